import { type Confidence, type Match, spanOf, type TextRange } from './match.js';
import { runFinder } from './runs.js';
import { looksRandom, wordShare } from './values.js';

const KEY = { kind: 'private-key', name: 'Private key' };

const MENTIONS_KEY = /PRIVATE KEY|Private-Lines:/;
const HEADER = /-{4,5} ?BEGIN [A-Z0-9 ]{1,40}-{4,5}|Private-Lines: \d+/g;
const FOOTER = /-{4,5} ?END [A-Z0-9 ]{1,40}-{4,5}|Private-MAC:/;
const FIELD = /\b(?:Proc-Type|DEK-Info|Version|Comment): .*/g;
const WORD = /[A-Za-z0-9+/]{2,}={0,2}/g;
const findLongWords = runFinder(/[A-Za-z0-9+/=]/, 60);

/** The widths at which PEM, OpenSSH and MIME wrap base64. */
const WIDTHS = [64, 70, 76];
/** The body of the smallest key, Ed25519. */
const SHORTEST_KEY = 64;
/** How far a line of a key can be from the next, or from its header. */
const REACH = 400;

/** Consecutive lines of base64, whatever quotes, escapes or indentation lie between them. */
interface Block extends TextRange {
  lines: TextRange[];
}

/**
 * Private keys, whole or in part: a hunk may show only the start, the end or the middle of one.
 * A middle cannot be told from other base64, so it is only `possible` unless the file is named like a key.
 */
export function findPrivateKeys(source: string, { inKeyFile, eager }: { inKeyFile: boolean; eager: boolean }): Match[] {
  const mentionsKey = MENTIONS_KEY.test(source);
  if (!mentionsKey && !inKeyFile && !eager) return [];
  const text = source.replace(/\\[nr]/g, ' \n');
  const words = mentionsKey ? Array.from(text.matchAll(WORD), spanOf) : findLongWords(text);
  const lines = words.filter(({ start, end }) => isKeyMaterial(text.slice(start, end)));
  return joinLines(lines, text).flatMap((block) => weigh(block, text, inKeyFile) ?? []);
}

function isKeyMaterial(word: string): boolean {
  if (word.length < 32) return word.length >= 12 && looksRandom(word);
  return /[A-Z]/.test(word) && (WIDTHS.includes(word.length) || wordShare(word) < 0.85);
}

function joinLines(lines: TextRange[], text: string): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const last = blocks.at(-1);
    if (last && line.start - last.end <= REACH && isGlue(text.slice(last.end, line.start))) {
      last.end = line.end;
      last.lines.push(line);
    } else {
      blocks.push({ ...line, lines: [line] });
    }
  }
  return blocks;
}

/** Two words leave room for `key.append(` or a line number. */
function isGlue(gap: string): boolean {
  return !gap.includes('----') && (gap.replace(FIELD, '').match(WORD) ?? []).length <= 2;
}

function weigh(block: Block, text: string, inKeyFile: boolean): Match | undefined {
  const header = headerBefore(block, text);
  const { footer, lastLines } = endOf(block, text);
  const marker = header ?? footer;
  const body = block.lines.map((line) => text.slice(line.start, line.end));
  const key = (confidence: Confidence): Match => {
    const parts = [...block.lines, ...lastLines];
    return { ...KEY, start: block.start, end: parts.at(-1)?.end ?? block.end, confidence, parts };
  };

  if (marker === undefined) {
    const wrapped = body.filter((line) => WIDTHS.includes(line.length) && /[a-z]/.test(line) && looksRandom(line));
    if (inKeyFile && wrapped.length > 0) return key('likely');
    return wrapped.length >= 2 ? key('possible') : undefined;
  }
  if (!/private/i.test(marker)) return undefined;
  const material = body.join('');
  const isAbridged = /\.{3}|…/.test(text.slice(block.start, block.end + 8));
  const isReal = material.length >= SHORTEST_KEY && new Set(material).size > 20 && !isAbridged;
  return key(isReal ? 'certain' : 'possible');
}

function headerBefore(block: Block, text: string): string | undefined {
  const lead = text.slice(Math.max(block.start - REACH, 0), block.start);
  const header = Array.from(lead.matchAll(HEADER)).at(-1);
  return header && isGlue(lead.slice(spanOf(header).end)) ? header[0] : undefined;
}

/** The footer, and a last line of the key that is too short to be recognised by itself. */
function endOf(block: Block, text: string): { footer?: string; lastLines: TextRange[] } {
  const trail = text.slice(block.end, block.end + REACH);
  const footer = FOOTER.exec(trail);
  const isClosed = footer !== null && isGlue(trail.slice(0, footer.index));
  // Where a hunk stops before the footer, the last line is all that is left of it.
  if (!isClosed && !isGlue(trail)) return { lastLines: [] };
  const lastLines = Array.from(trail.slice(0, footer?.index).matchAll(WORD))
    .filter(([word]) => word.length % 4 === 0 && (isClosed || word.endsWith('=') || looksRandom(word)))
    .map(spanOf)
    .map(({ start, end }) => ({ start: block.end + start, end: block.end + end }));
  return { footer: isClosed ? footer[0] : undefined, lastLines };
}
