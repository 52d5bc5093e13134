import { groupBy } from '../../src/core/collections.js';
import { blocks } from '../../src/core/finding.js';
import { fetchPackage, type Package } from '../packages.js';
import { checkWithTsc, checkWithTy } from './checkers.js';
import { CONFIRMED_BY, type Mutation, mutationsOf } from './mutations.js';
import { Workspace } from './workspace.js';

const PACKAGES: (Package & { sources: RegExp })[] = [
  { ecosystem: 'npm', name: 'rxjs', version: '7.8.1', sources: /^src\/.*\.ts$/ },
  { ecosystem: 'npm', name: '@tanstack/query-core', version: '5.62.0', sources: /^src\/.*\.ts$/ },
  { ecosystem: 'npm', name: 'mobx', version: '6.13.5', sources: /^src\/.*\.ts$/ },
  { ecosystem: 'npm', name: '@trpc/server', version: '10.45.2', sources: /^src\/.*\.ts$/ },
  { ecosystem: 'npm', name: 'fastify', version: '5.2.0', sources: /^(lib\/.*|fastify)\.js$/ },
  { ecosystem: 'pypi', name: 'httpx', version: '0.28.1', sources: /^httpx\/.*\.py$/ },
  { ecosystem: 'pypi', name: 'rich', version: '13.9.4', sources: /^rich\/.*\.py$/ },
  { ecosystem: 'pypi', name: 'click', version: '8.1.8', sources: /^src\/.*\.py$/ },
  { ecosystem: 'pypi', name: 'scrapy', version: '2.12.0', sources: /^scrapy\/.*\.py$/ },
];
const CASES_PER_KIND: Record<Mutation['kind'], number> = {
  'rename an export': 6,
  'add a required parameter to a function': 6,
  'add a required parameter to a method or constructor': 4,
  'delete a file': 2,
};
const TRIES_PER_CASE = 3;

interface Outcome {
  kind: string;
  label: string;
  /** The checker reports a new error of the expected kind in another file. */
  isConfirmed: boolean;
  /** A finding names one of the checker's lines. */
  isFound: boolean;
  isBlocked: boolean;
  /** One of the checker's lines is among the excerpts. */
  isShown: boolean;
  /** A blocker names checked files, but no line on which the checker has a new error. */
  hasStrayBlocker: boolean;
}

async function breakPackage(pkg: (typeof PACKAGES)[number]): Promise<Outcome[]> {
  const workspace = new Workspace();
  workspace.load(fetchPackage(pkg));
  const paths = workspace
    .git('ls-files')
    .split('\n')
    .filter((path) => pkg.sources.test(path));
  const check = pkg.ecosystem === 'npm' ? checkWithTsc : checkWithTy;
  const known = new Set(check(workspace.dir, paths).map((diagnostic) => JSON.stringify(diagnostic)));

  async function attempt({ kind, path, name, text }: Mutation): Promise<Outcome> {
    workspace.write(path, text);
    workspace.commit();
    const errors = check(
      workspace.dir,
      paths.filter((other) => text !== null || other !== path),
    ).filter((each) => !known.has(JSON.stringify(each)));
    const expected = errors.filter((error) => error.path !== path && CONFIRMED_BY[kind].test(error.code));
    const { change, codeContext } = await workspace.review();
    const excerpts = await codeContext.excerptsFor([path]);
    await change.close();
    workspace.undo();

    // An import of several lines is reported on different ones by different tools.
    const slack = kind === 'delete a file' ? 40 : 0;
    const naming = (places: typeof errors) =>
      codeContext.breakage.filter(({ evidence = [] }) =>
        evidence.some((a) => places.some((b) => a.path === b.path && Math.abs(a.line - b.line) <= slack)),
      );
    const blockers = codeContext.breakage.filter(
      ({ severity, evidence = [] }) => blocks(severity) && evidence.some((place) => paths.includes(place.path)),
    );
    return {
      kind,
      label: `${pkg.name} ${path} ${name}`,
      isConfirmed: expected.length > 0,
      isFound: naming(expected).length > 0,
      isBlocked: naming(expected).some(({ severity }) => blocks(severity)),
      isShown: excerpts.some(({ path, startLine, text }) =>
        expected.some(
          ({ line, ...at }) => at.path === path && line >= startLine && line < startLine + text.split('\n').length,
        ),
      ),
      hasStrayBlocker: blockers.some((blocker) => !naming(errors).includes(blocker)),
    };
  }

  const outcomes: Outcome[] = [];
  const mutations = mutationsOf(new Map(paths.map((path) => [path, workspace.read(path)])));
  for (const [kind, ofKind] of groupBy(mutations, (mutation) => mutation.kind)) {
    let confirmed = 0;
    for (const mutation of ofKind.slice(0, CASES_PER_KIND[kind] * TRIES_PER_CASE)) {
      const outcome = await attempt(mutation);
      outcomes.push(outcome);
      if (outcome.isConfirmed && !outcome.isFound) console.error(`Missed: ${kind}: ${outcome.label}`);
      if (outcome.hasStrayBlocker) console.error(`Blocker not confirmed: ${kind}: ${outcome.label}`);
      if (outcome.isConfirmed && ++confirmed === CASES_PER_KIND[kind]) break;
    }
  }
  workspace.remove();
  return outcomes;
}

/** Breaks real packages one edit at a time, and compares the findings with a type checker's errors. */
export async function runMechanical(filter = ''): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const pkg of PACKAGES.filter(({ name }) => name.includes(filter))) outcomes.push(...(await breakPackage(pkg)));
  const confirmed = outcomes.filter(({ isConfirmed }) => isConfirmed);
  console.log('| Edit | Confirmed | Found | As a blocker | Broken line among the excerpts |\n|---|---|---|---|---|');
  for (const [kind, cases] of [...groupBy(confirmed, ({ kind }) => kind), ['all', confirmed] as const]) {
    const counts = (['isFound', 'isBlocked', 'isShown'] as const).map(
      (key) => cases.filter((each) => each[key]).length,
    );
    console.log(`| ${[kind, cases.length, ...counts].join(' | ')} |`);
  }
  const stray = outcomes.filter(({ hasStrayBlocker }) => hasStrayBlocker).length;
  console.log(`\n${outcomes.length} edits were tried; ${stray} gave a blocker that the checker does not confirm.`);
}
