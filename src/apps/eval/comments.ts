import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';
import { grammarFor } from '../../languages/languages.js';
import { descendantsOf, syntaxOf } from '../../languages/nodes.js';
import type { SyntaxParser } from '../../languages/parser.js';

const HASH_COMMENT = /(?:^|\s)#(?![{!]).*/g;
const SLASH_COMMENT = /(?:^|\s)\/(?:\/.*|\*[\s\S]*?(?:\*\/|$))/g;
const DASH_COMMENT = /(?:^|\s)--(?:\s.*|$)/gm;

/** Languages without a grammar. A mistake here only blurs the old side of a diff; the reviewed code stays as it was. */
const COMMENT_PATTERNS = new Map<string, RegExp[]>([
  ...extensions('m mm scala swift dart groovy zig sol vue svelte', [SLASH_COMMENT]),
  ...extensions('sh bash pl pm r ex exs jl ps1 nim', [HASH_COMMENT]),
  ...extensions('tf', [SLASH_COMMENT, HASH_COMMENT]),
  ...extensions('sql lua hs elm', [DASH_COMMENT]),
]);

function extensions(names: string, patterns: RegExp[]) {
  return names.split(' ').map((name) => [`.${name}`, patterns] as const);
}

/** Source code whose comments can be found. */
export function isCode(path: string): boolean {
  return grammarFor(path) !== undefined || patternsFor(path).length > 0;
}

/** `text` without the comments on the given lines, counted from 1. A line that held nothing else goes altogether. */
export async function withoutComments(
  path: string,
  text: string,
  lineNumbers: ReadonlySet<number>,
  parser: SyntaxParser,
): Promise<string> {
  const isComment = new Uint8Array(text.length);
  for (const [start, end] of await commentRanges(path, text, parser)) isComment.fill(1, start, end);

  let offset = 0;
  const lines = text.split(/(?<=\n)/).map((line, index) => {
    const marks = isComment.subarray(offset, offset + line.length);
    offset += line.length;
    if (!lineNumbers.has(index + 1) || !marks.includes(1)) return line;
    const characters = line.split('').filter((_, column) => !marks[column]);
    const code = characters.join('').trimEnd();
    return code && code + (/\r?\n$/.exec(line)?.[0] ?? '');
  });
  return lines.join('');
}

async function commentRanges(path: string, text: string, parser: SyntaxParser): Promise<[number, number][]> {
  const grammar = grammarFor(path);
  if (grammar) {
    const rangeOf = (node: Node): [number, number] => [node.startIndex, node.endIndex];
    return (
      (await parser.withTree(grammar, text, (root) =>
        descendantsOf(root, 'comment')
          .concat(syntaxOf(root).docstringsIn?.(root) ?? [])
          .map(rangeOf),
      )) ?? []
    );
  }
  const matches = patternsFor(path).flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.map(({ 0: match, index }) => [index + match.search(/\S/), index + match.length]);
}

function patternsFor(path: string): RegExp[] {
  return COMMENT_PATTERNS.get(posix.extname(path).toLowerCase()) ?? [];
}
