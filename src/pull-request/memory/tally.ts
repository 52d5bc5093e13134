import type { Config } from '../../config/schema.js';
import { groupBy, unique } from '../../core/collections.js';
import { blocks } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import type { TeamMemory } from '../../review/history.js';
import type { MemoryEntry } from './entry.js';

const FAVOUR_AFTER = 2;
const MAX_GUIDANCE_LINE = 400;
const MAX_GUIDANCE_BYTES = 2000;

/** `entries` are oldest first. */
export function tallyMemory(entries: readonly MemoryEntry[], config: Pick<Config, 'memory'>): TeamMemory {
  // The rule of a model's finding is its whole category, such as `bug`.
  const muted = scores(entries.filter(({ source }) => source !== 'model'))
    .filter(({ dismissed, accepted }) => prevails(dismissed, accepted, config.memory.muteAfter))
    .map(({ rule }) => rule);
  const favoured = scores(entries)
    .filter(({ dismissed, accepted }) => prevails(accepted, dismissed, FAVOUR_AFTER))
    .sort((a, b) => b.accepted.length - a.accepted.length)
    .map(({ rule }) => rule);
  return {
    isMuted: ({ rule, source, severity }) => source !== 'model' && !blocks(severity) && muted.includes(rule),
    favoured,
    guidance: guidanceFrom(entries),
  };
}

function scores(entries: readonly MemoryEntry[]) {
  return [...groupBy(entries, ({ rule }) => rule)].flatMap(([rule, ofRule]) => {
    const dismissed = ofRule.filter(({ kind }) => kind === 'dismissed');
    const accepted = ofRule.filter(({ kind }) => kind === 'accepted');
    return rule === undefined ? [] : [{ rule, dismissed, accepted }];
  });
}

/** It takes several pull requests, so that one noisy change cannot decide for the team. */
function prevails(votes: MemoryEntry[], against: MemoryEntry[], minPullRequests: number): boolean {
  return votes.length > against.length && unique(votes.map((vote) => vote.pullRequest)).length >= minPullRequests;
}

function guidanceFrom(entries: readonly MemoryEntry[]): string[] {
  const noted = entries.filter(({ note }) => note.trim() !== '').reverse();
  const lessons = noted.filter(({ kind }) => kind === 'learned').map(({ note }) => note);
  const dismissals = noted
    .filter(({ kind }) => kind === 'dismissed')
    .map(({ rule, note }) => `A finding${rule ? ` (${rule})` : ''} was dismissed: ${note}`);

  const lines: string[] = [];
  let room = MAX_GUIDANCE_BYTES;
  for (const line of unique([...lessons, ...dismissals].map((text) => truncate(text, MAX_GUIDANCE_LINE)))) {
    room -= Buffer.byteLength(line);
    if (room < 0) break;
    lines.push(line);
  }
  return lines;
}
