import type { Config } from '../config/schema.js';
import { groupBy, unique } from '../core/collections.js';
import { blocks, type Finding } from '../core/finding.js';
import { truncate } from '../core/text.js';
import type { MemoryEntry } from './entry.js';

export interface Tally {
  isMuted(finding: Pick<Finding, 'rule' | 'source' | 'severity'>): boolean;
  /** Rules that keep being accepted, the most accepted first. */
  favoured: string[];
  /** Lines for the model: what the team taught it, then why findings were dismissed, each newest first. */
  guidance: string[];
}

const FAVOUR_AFTER = 2;
const MAX_GUIDANCE_LINE = 400;
const MAX_GUIDANCE_BYTES = 2000;

/** `entries` are oldest first. */
export function tallyMemory(entries: readonly MemoryEntry[], config: Pick<Config, 'memory'>): Tally {
  const rules = [...groupBy(entries, (entry) => entry.rule)].flatMap(([rule, ofRule]) =>
    rule === undefined ? [] : [{ rule, ...score(ofRule) }],
  );
  const muted = new Set(
    rules
      .filter(({ dismissed, accepted }) => dismissed >= config.memory.muteAfter && dismissed > accepted)
      .map(({ rule }) => rule),
  );
  const favoured = rules
    .filter(({ dismissed, accepted }) => accepted >= FAVOUR_AFTER && accepted > dismissed)
    .sort((a, b) => b.accepted - a.accepted)
    .map(({ rule }) => rule);
  return {
    // The rule of a model's finding is its whole category, such as `bug`.
    isMuted: ({ rule, source, severity }) => source !== 'model' && !blocks(severity) && muted.has(rule),
    favoured,
    guidance: guidanceFrom(entries),
  };
}

/** Counts pull requests, so that one noisy change cannot decide for the team. */
function score(entries: MemoryEntry[]): { dismissed: number; accepted: number } {
  const pullRequests = (chosen: MemoryEntry[]) => unique(chosen.map((entry) => entry.pullRequest)).length;
  return {
    dismissed: pullRequests(entries.filter(({ kind }) => kind === 'dismissed')),
    accepted: pullRequests(entries.filter(({ kind }) => kind === 'accepted')),
  };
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
