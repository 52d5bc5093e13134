import type { Language } from './languages.js';

/** What opens and closes a literal that can span lines. */
const LONG_QUOTE: Record<Language, RegExp> = {
  javascript: /`/g,
  go: /`/g,
  python: /"""|'''/g,
  java: /"""/g,
};

/** Longer text may be only the end of its line. */
const MAX_LINE = 250;

/** Whether the start of a line, `before`, ends within what looks like a comment. It may be inside a long literal. */
export function looksCommentedOut(before: string, language: Language): boolean {
  if (before.length > MAX_LINE) return false;
  if (language === 'python') return /^[^"'#]*#[^{"']*$/.test(before);
  return /^(\s*(\/\*|\* )|[^"'`/<>]*\/\/)/.test(before) && !/\*\/|\$\{/.test(before);
}

/** The first line, counted from 1, that may leave a literal open. Above it, what looks like a comment is one. */
export function firstLongLiteral(text: string, language: Language): number {
  const opens = (line: string) => (line.match(LONG_QUOTE[language])?.length ?? 0) % 2 === 1 || line.endsWith('\\');
  const index = text.split('\n').findIndex((line) => opens(line) && !looksCommentedOut(line, language));
  return index < 0 ? Infinity : index + 1;
}
