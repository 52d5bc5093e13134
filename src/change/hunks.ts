import parseDiff from 'parse-diff';
import type { ChangedFile, DiffLine, Hunk } from '../core/change.js';
import { LIMITS } from '../core/limits.js';
import { decodeText } from '../core/text.js';
import { OVER_LIMIT } from './unread.js';

export type Content = Pick<ChangedFile, 'hunks' | 'added' | 'removed' | 'unread'>;

const [NEWLINE, PLUS, MINUS] = Buffer.from('\n+-');
const BYTE_ORDER_MARK = '\ufeff';

export function noContent(): Content {
  return { hunks: [], added: 0, removed: 0 };
}

/** Turns the patches of one change into hunks, within the limits. */
export class HunkReader {
  private bytesLeft: number = LIMITS.changeBytes;
  private linesLeft: number = LIMITS.changeLines;

  /** `patch` is one file's, with or without its header. */
  read(patch: Buffer): Content {
    const start = patch.toString('latin1', 0, 3) === '@@ ' ? 0 : patch.indexOf('\n@@ ');
    if (start < 0) return noContent();
    const body = patch.subarray(start);
    if (body.length <= Math.min(LIMITS.addedBytesPerFile, this.bytesLeft, this.linesLeft)) return this.parse(body);

    // The start of a file that is too large is kept, for the secret scan.
    const { added, removed, fitting } = measure(body);
    if (fitting.bytes > this.bytesLeft) return { hunks: [], added, removed, unread: OVER_LIMIT.changeBytes };
    if (fitting.lines > this.linesLeft) return { hunks: [], added, removed, unread: OVER_LIMIT.changeLines };
    const content = this.parse(body.subarray(0, fitting.bytes));
    return fitting.bytes < body.length ? { ...content, added, removed, unread: OVER_LIMIT.addedBytes } : content;
  }

  /** A whole text as added lines. */
  readWhole(text: string): Content {
    if (text === '') return noContent();
    return this.read(Buffer.from(`@@ -0,0 +1 @@\n+${text.replace(/\n$/, '').replaceAll('\n', '\n+')}\n`));
  }

  private parse(body: Buffer): Content {
    const text = decodeText(body.at(-1) === NEWLINE ? body.subarray(0, -1) : body).trimStart();
    const hunks = (isNewFile(text) ? [newFileHunk(text)] : parseHunks(text)).filter((hunk) => hunk.lines.length > 0);
    this.bytesLeft -= body.length;
    for (const hunk of hunks) this.linesLeft -= hunk.lines.length;
    return contentOf(hunks);
  }
}

export function contentOf(hunks: Hunk[]): Content {
  const content = { hunks, added: 0, removed: 0 };
  for (const hunk of hunks) {
    for (const { kind } of hunk.lines) {
      if (kind === 'add') content.added++;
      else if (kind === 'del') content.removed++;
    }
  }
  return content;
}

/** Counts a patch's lines without decoding it, and finds how much of it stays within the limit on added text. */
function measure(body: Buffer) {
  const totals = { added: 0, removed: 0, fitting: { bytes: 0, lines: 0 } };
  let addedBytes = 0;
  for (let start = 0, end = 0; start < body.length; start = end) {
    while (end < body.length && body[end++] !== NEWLINE);
    if (body[start] === MINUS) totals.removed++;
    if (body[start] === PLUS) {
      totals.added++;
      addedBytes += end - start - 1;
    }
    if (addedBytes <= LIMITS.addedBytesPerFile) {
      totals.fitting.bytes = end;
      totals.fitting.lines++;
    }
  }
  return totals;
}

function isNewFile(body: string): boolean {
  return /^@@ -0,0 \+1\b/.test(body) && !body.includes('\n@@');
}

/** Large changes are mostly new files, which this reads in a third of parse-diff's time. */
function newFileHunk(body: string): Hunk {
  const lines: DiffLine[] = [];
  for (let start = 0, end = 0; start < body.length; start = end + 1) {
    end = body.indexOf('\n', start);
    if (end < 0) end = body.length;
    const newLine = lines.length + 1;
    if (body[start] === '+') lines.push({ kind: 'add', text: textOf(body, newLine, start, end), newLine });
  }
  return { heading: '', lines };
}

function parseHunks(body: string): Hunk[] {
  // parse-diff gets no real header: it misreads unusual names, and slowly when they are long.
  return parseDiff(`diff \n${body}`).flatMap((file) => file.chunks.map(toHunk));
}

function toHunk({ content: header, changes }: parseDiff.Chunk): Hunk {
  const lines: DiffLine[] = [];
  for (const change of changes) {
    // parse-diff reports "\ No newline at end of file" as one more changed line.
    if (!change.content.startsWith('\\')) lines.push(toLine(change));
  }
  return { heading: header.slice(header.indexOf('@@', 2) + 2).trim(), lines };
}

function toLine(change: parseDiff.Change): DiffLine {
  if (change.type === 'add') return { kind: 'add', text: textOf(change.content, change.ln), newLine: change.ln };
  if (change.type === 'del') return { kind: 'del', text: textOf(change.content, change.ln), oldLine: change.ln };
  return { kind: 'context', text: textOf(change.content, change.ln2), oldLine: change.ln1, newLine: change.ln2 };
}

/** The line between two offsets of a patch, without its prefix and its line ending. */
function textOf(patch: string, number: number, start = 0, end = patch.length): string {
  const prefix = number === 1 && patch[start + 1] === BYTE_ORDER_MARK ? 2 : 1;
  return patch.slice(start + prefix, patch[end - 1] === '\r' ? end - 1 : end);
}
