// How many of the cases in Semgrep's rule tests our rules report too.
// Usage: --language NAME [--misses] REPOSITORY, which is semgrep/semgrep-rules as a URL or a folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '../../src/core/collections.js';
import { blocks } from '../../src/core/finding.js';
import { reviewRepository } from './review.js';

/** Our rule for each of theirs, by its id. */
const COUNTERPARTS: Record<string, RegExp> = {
  'sql-concat': /sqli|sql-(injection|string)|check-sql|dangerous-query|formatted-sql/,
  'no-eval': /\beval\b/,
  'shell-injection': /\bexec\b|subshell|backticks|shell-call|command-injection/,
  'tls-verification-off': /no-verify|verifypeer|ssl-verify|accept-invalid|rustls-dangerous/,
  'unsafe-deserialization': /deserialization|unserialize/,
};
/** A test says on a line of its own whether the next line must be reported. */
const ANNOTATION = /^\s*(?:#|\/\/)\s*(ruleid|ok):\s*([\w-]+)/;
/** Tools anchor a statement of several lines differently. */
const SLACK = 3;

const { values, positionals } = parseArgs({
  options: { language: { type: 'string' }, misses: { type: 'boolean' } },
  allowPositionals: true,
});
const [repository] = positionals;
if (!repository || !values.language) throw new Error('Give --language NAME and the repository of the rule tests.');
const { folder, paths, findings } = await reviewRepository(repository, values.language);

const cases = [...paths].flatMap((path) => {
  const lines = readFileSync(join(folder, path), 'utf8').split('\n');
  return lines.flatMap((text, index) => {
    const [, verdict, id = ''] = ANNOTATION.exec(text) ?? [];
    const rule = Object.keys(COUNTERPARTS).find((each) => COUNTERPARTS[each]?.test(id));
    if (!rule) return [];
    const line = index + 2;
    const next = lines.slice(line, line + SLACK).findIndex((each) => ANNOTATION.test(each));
    const last = line + (next < 0 ? SLACK : next);
    const ours = findings.filter((it) => it.rule === rule && it.path === path && it.line >= line && it.line <= last);
    const isBlocked = ours.some(({ severity }) => blocks(severity));
    const place = `${path}:${line} ${lines[index + 1]?.trim()}`;
    return [{ rule, place, isUnsafe: verdict === 'ruleid', isFound: ours.length > 0, isBlocked }];
  });
});

console.log(
  '| Rule | Their unsafe cases | Reported | Blocked | Their safe cases | Blocked |\n|---|--:|--:|--:|--:|--:|',
);
for (const [rule, all] of groupBy(cases, ({ rule }) => rule)) {
  const [unsafe, safe] = [all.filter(({ isUnsafe }) => isUnsafe), all.filter(({ isUnsafe }) => !isUnsafe)];
  const blocked = (some: typeof all) => some.filter(({ isBlocked }) => isBlocked);
  const groups = [unsafe, unsafe.filter(({ isFound }) => isFound), blocked(unsafe), safe, blocked(safe)];
  console.log(`| ${[rule, ...groups.map(({ length }) => length)].join(' | ')} |`);
  if (!values.misses) continue;
  for (const { place, isFound } of unsafe) if (!isFound) console.log(`  missed ${place}`);
  for (const { place } of blocked(safe)) console.log(`  blocked ${place}`);
}
