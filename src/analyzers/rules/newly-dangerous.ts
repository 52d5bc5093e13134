import { type ChangedFile, lineBefore, pathBefore, type Tree } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import { blocks } from '../../core/finding.js';
import { LIMITS } from '../../core/limits.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { type PlacedHit, scanFile } from './scan.js';

/**
 * The blockers on unchanged lines that were harmless before: the change deletes the comment marks around them or an
 * argument that made them safe, or gives them another value. Only the whole old file can show that.
 */
export async function newlyDangerous(
  nearby: readonly PlacedHit[],
  files: readonly ChangedFile[],
  before: Tree | undefined,
  parser: SyntaxParser,
): Promise<PlacedHit[]> {
  const blockers = nearby.filter(({ rule, doubt }) => 'check' in rule && blocks(rule.severity) && !doubt);
  const byPath = groupBy(blockers, ({ path }) => path);
  const homes = files.filter(({ path }) => byPath.has(path));
  const texts = homes.length > 0 ? await before?.read(homes.map(pathBefore), LIMITS.addedBytesPerFile) : undefined;

  const found: PlacedHit[] = [];
  for (const file of homes) {
    const text = texts?.get(pathBefore(file))?.replaceAll('\r\n', '\n');
    if (text === undefined) continue;
    const hits = byPath.get(file.path) ?? [];
    const oldLineOf = lineBefore(file);
    const added = new Set(hits.flatMap(({ lines }) => lines.map(oldLineOf)));
    const passages = [{ text, offset: 0, isWholeFile: true }];
    const rules = unique(hits.map(({ rule }) => rule));
    const old = await scanFile({ path: pathBefore(file), added, context: new Set(), passages }, rules, parser);
    if (!old.isComplete) continue;
    // A doubt that has gone proves little, since it rests on how the code around the hit is worded.
    const known = groupBy(
      old.occurrences.flatMap((hit) => hit.lines.map((line) => ({ ...hit, line }))),
      ({ rule, line }) => `${rule.id}:${line}`,
    );
    for (const hit of hits) {
      const earlier = hit.lines.flatMap((line) => known.get(`${hit.rule.id}:${oldLineOf(line)}`) ?? []);
      if (!earlier.some(({ isExposed }) => isExposed || !hit.isExposed)) found.push({ ...hit, fix: undefined });
    }
  }
  return found;
}
