import { readFiles } from '../../analyzers/rules/passages.js';
import { type Change, type ChangedFile, changedLines, diffLines, removals, type Tree } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import type { Finding } from '../../core/finding.js';
import { declarationsOf, type WholeDeclaration } from '../../languages/declarations.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { isProse, isUnshipped } from '../../languages/path-kind.js';

/** What a move itself can break: names, imports and relative paths mean something else in the new place. */
const ABOUT_THE_MOVE =
  /\b(?:mov(?:e|ed|ing)|relocat\w+|new (?:location|file|module|folder|directory)|import(?:s|ed)?|in scope|relative path|undefined name|no-undef|undeclared|unresolved|not (?:defined|declared)|(?:Reference|Name)Error)\b/i;

const isIdle = (path: string) => isUnshipped(path) || isProse(path);

type Placed = WholeDeclaration & { path: string };

/** The findings that lie in a whole declaration which the change only moves or reformats, and are not about that. */
export async function findInMovedDeclarations(
  findings: readonly Finding[],
  { before, after }: Pick<Change, 'before' | 'after'>,
  reviewed: readonly ChangedFile[],
  parser: SyntaxParser,
): Promise<Finding[]> {
  const candidates = findings.filter(
    ({ side, rule, title, body, failure }) =>
      side === 'RIGHT' && !ABOUT_THE_MOVE.test([rule, title, body, failure].join('\n')),
  );
  const undone = candidates.length > 0 ? removals(reviewed) : [];
  if (undone.length === 0) return [];

  const paths = new Set(candidates.map(({ path }) => path));
  const homes = reviewed.filter(({ path }) => paths.has(path));
  const arrivals = await changedDeclarations(homes, after, parser);
  // Parsing every file of a large change would be slow, and a move leaves at least the finding's words behind.
  const wanted = new Set(homes.flatMap((file) => addedWords(file)));
  const sources = undone.filter((file) => addedWords(file).some((word) => wanted.has(word)));
  const departures = groupBy(await changedDeclarations(sources, before, parser), ({ shape }) => shape);
  const copies = groupBy(arrivals, ({ shape }) => shape);

  const wasMoved = ({ shape, path }: Placed) => {
    const wereLive = departures.get(shape)?.filter((old) => !isIdle(old.path) || isIdle(path)) ?? [];
    return wereLive.length >= (copies.get(shape)?.length ?? 1);
  };
  const moved = groupBy(arrivals.filter(wasMoved), ({ path }) => path);
  const changed = new Map(reviewed.map((file) => [file.path, new Set(changedLines(file, 'RIGHT'))]));
  const movedAround = ({ path, line, endLine = line }: { path: string; line: number; endLine?: number }) =>
    moved.get(path)?.some((declaration) => declaration.line <= line && endLine <= declaration.endLine);
  // Evidence in new code shows that the change did more than move the problem.
  return candidates.filter(
    (finding) =>
      movedAround(finding) &&
      !finding.evidence?.some((place) => changed.get(place.path)?.has(place.line) && !movedAround(place)),
  );
}

function addedWords(file: ChangedFile): string[] {
  return diffLines(file).flatMap(({ kind, text }) => (kind === 'add' && text.match(/\w{3,}/g)) || []);
}

async function changedDeclarations(files: readonly ChangedFile[], tree: Tree | undefined, parser: SyntaxParser) {
  const placed: Placed[] = [];
  for (const { path, added, passages } of await readFiles(files, tree)) {
    for (const { text, offset } of passages) {
      for (const { line, endLine, shape } of await declarationsOf(path, text, parser)) {
        const lines = Array.from({ length: endLine - line + 1 }, (_, index) => offset + line + index);
        if (lines.some((each) => added.has(each)))
          placed.push({ path, shape, line: offset + line, endLine: offset + endLine });
      }
    }
  }
  return placed;
}
