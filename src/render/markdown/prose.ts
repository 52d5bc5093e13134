import { codeSpan, terminalSafe } from '../../core/plain-text.js';

/** What inline content is reduced to. A `mark` is an emphasis delimiter of our own. */
export interface ProsePiece {
  kind: 'text' | 'code' | 'mark';
  value: string;
}

/** Runs of ASCII rather than words, since Japanese and Chinese put no spaces around an address. */
const ASCII_RUN = /([!-~]+)/;
/**
 * Addresses, mentions, issue references and alerts. GitHub finds them after parsing, so a backslash does not stop it,
 * but it leaves code alone.
 */
const LIVE = /:\/\/|www\.|@.|.@|#\d|\bgh-\d|\[![a-z]+\]/i;
const AROUND_WORD = /^([("']*)(.*?)([.,;:!?"']{0,3})$/;

const INLINE_SYNTAX = /[\\`~]|(?<! )\*|\*(?! )|\[(?=\^)|(?<=\])\(/g;
const UNDERSCORES = /(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu;

/** Markdown that shows these pieces as they are and does nothing else. */
export function writeProse(pieces: readonly ProsePiece[]): string {
  const joined = joinNeighbours(pieces);
  const prose = joined.map((piece) => (piece.kind === 'text' ? piece.value : '')).join('');
  const mayBeMath = prose.indexOf('$') !== prose.lastIndexOf('$');
  const defused = joined.flatMap((piece) => (piece.kind === 'text' ? liveWordsAsCode(piece.value, mayBeMath) : piece));
  const lines = joinNeighbours(defused).map(writePiece).join('').split('\n');
  return lines
    .map((line) => escapeLineStart(line.trim()))
    .filter(Boolean)
    .join('\n');
}

/** Two texts can spell an address together, and two code spans that touch would be read as one broken span. */
function joinNeighbours(pieces: readonly ProsePiece[]): ProsePiece[] {
  const joined: ProsePiece[] = [];
  for (const piece of pieces.filter(({ value }) => value)) {
    const last = joined.at(-1);
    if (last?.kind === piece.kind) last.value += piece.value;
    else joined.push({ ...piece });
  }
  return joined;
}

function liveWordsAsCode(text: string, mayBeMath: boolean): ProsePiece[] {
  // Entities were decoded by now, and may have spelled control characters.
  return terminalSafe(text)
    .split(ASCII_RUN)
    .flatMap((word): ProsePiece[] => {
      const isLive = LIVE.test(word) || (mayBeMath && word.includes('$'));
      if (!isLive) return [{ kind: 'text', value: word }];
      const [, before = '', inner = '', after = ''] = AROUND_WORD.exec(word) ?? [];
      const bracket = inner.endsWith(')') && !inner.includes('(') ? ')' : '';
      return [
        { kind: 'text', value: before },
        { kind: 'code', value: bracket ? inner.slice(0, -1) : inner },
        { kind: 'text', value: bracket + after },
      ];
    });
}

function writePiece({ kind, value }: ProsePiece): string {
  if (kind === 'mark') return value;
  if (kind === 'code') return codeSpan(value);
  return value
    .replace(INLINE_SYNTAX, '\\$&')
    .replace(UNDERSCORES, (run) => '\\_'.repeat(run.length))
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/<(?![ =])/g, '&lt;');
}

/** Keeps a line from starting a heading, quote, list, task, definition, rule or table. */
function escapeLineStart(line: string): string {
  if (/^[-=:|\s]+$/.test(line)) return line.replace(/[-=]/, '\\$&');
  return line.replace(/^(?:[>[]|#(?=#*(?:\s|$))|[-+*](?=\s|$))/, '\\$&').replace(/^(\d+)(?=[.)](?:\s|$))/, '$1\\');
}
