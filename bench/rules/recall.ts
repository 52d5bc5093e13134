// How many findings of the matching ESLint, Bandit and gosec rules ours report too. `--misses` shows the others.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../src/core/collections.js';
import { isTooling, isUnshipped } from '../../src/languages/path-kind.js';
import { CORPUS } from './corpus.js';
import { LINTERS, type Reference, referencesOf } from './linters.js';
import { type Review, reviewPackage } from './review.js';

/** Tools anchor a statement of several lines differently. */
const SLACK = 3;

function sourceOf({ folder }: Review, { path, line, endLine }: Reference): string {
  const lines = readFileSync(join(folder, path), 'utf8').split('\n');
  return lines
    .slice(line - 1, endLine)
    .join(' ')
    .replace(/\s+/g, ' ');
}

/** Tests and examples are left out, as are empty blocks other than `catch` and the output of command-line tools. */
function isComparable(review: Review, reference: Reference): boolean {
  const { rule, path } = reference;
  if (!review.paths.has(path) || isUnshipped(path)) return false;
  if (rule === 'empty-catch') return /catch|except/.test(sourceOf(review, reference));
  return rule !== 'debug-output' || !isTooling(path);
}

function isFound({ findings }: Review, { rule, path, line, endLine }: Reference): boolean {
  return findings.some(
    (ours) => ours.rule === rule && ours.path === path && ours.line >= line - SLACK && ours.line <= endLine + SLACK,
  );
}

console.log('| Linter | Their rules | Our rule | Their findings | Ours too |\n|---|---|---|--:|--:|');
for (const linter of LINTERS) {
  const cases: { review: Review; reference: Reference }[] = [];
  for (const pkg of CORPUS.filter(({ ecosystem }) => ecosystem === linter.ecosystem)) {
    const review = await reviewPackage(pkg);
    const references = referencesOf(linter, review.folder).filter((reference) => isComparable(review, reference));
    cases.push(...references.map((reference) => ({ review, reference })));
  }
  const byRule = groupBy(cases, ({ reference }) => reference.rule);
  for (const [rule, ids] of Object.entries(linter.rules)) {
    const theirs = byRule.get(rule) ?? [];
    const missed = theirs.filter(({ review, reference }) => !isFound(review, reference));
    console.log(`| ${[linter.name, ids.join(', '), rule, theirs.length, theirs.length - missed.length].join(' | ')} |`);
    for (const { review, reference } of process.argv.includes('--misses') ? missed : []) {
      console.log(`  ${review.name} ${reference.path}:${reference.line} ${sourceOf(review, reference).slice(0, 200)}`);
    }
  }
}
