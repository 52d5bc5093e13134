import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../src/core/collections.js';
import { digest } from '../../src/core/text.js';
import { isTest } from '../../src/languages/path-kind.js';
import { readPrompt } from '../index/cases.js';
import { fetchPackage, type Package } from '../packages.js';
import { type Plant, PYTHON, TYPESCRIPT } from './plants.js';
import { Workspace } from './workspace.js';

/** The changes from the `older` release supply other edits for a bug to hide among. */
const PACKAGES: (Package & { older: string; sources: RegExp })[] = [
  { ecosystem: 'npm', name: 'livekit-client', version: '2.7.0', older: '2.0.0', sources: /^src\/[^.]*\.ts$/ },
  { ecosystem: 'npm', name: 'rxjs', version: '7.8.1', older: '7.4.0', sources: /^src\/[^.]*\.ts$/ },
  { ecosystem: 'pypi', name: 'scrapy', version: '2.12.0', older: '2.11.2', sources: /^scrapy\/.*[a-z]\.py$/ },
  { ecosystem: 'pypi', name: 'celery', version: '5.4.0', older: '5.2.7', sources: /^celery\/.*[a-z]\.py$/ },
];
const BYSTANDERS = 6;
const OTHER_EDITS = 10;

interface Outcome {
  row: string;
  isAlone: boolean;
  isShown: boolean;
  isReported: boolean;
}

function importPath(from: string, to: string): string {
  if (to.endsWith('.py')) return to.slice(0, -3).replaceAll('/', '.');
  return `./${posix.relative(posix.dirname(from), to.slice(0, -3))}`;
}

async function plantIn(pkg: (typeof PACKAGES)[number]): Promise<Outcome[]> {
  const workspace = new Workspace();
  workspace.load(fetchPackage(pkg));
  const older = fetchPackage({ ...pkg, version: pkg.older });
  const paths = workspace.git('ls-files').split('\n');
  const real = new Map(
    paths.filter((path) => pkg.sources.test(path) && !isTest(path)).map((path) => [path, workspace.read(path)]),
  );
  // The victim goes at the end of the largest file, where showing a file's head would miss it.
  const [victim = '', ...rest] = [...real].sort(([, a], [, b]) => b.length - a.length).map(([path]) => path);

  async function attempt(plant: Plant, isAlone: boolean): Promise<Outcome> {
    const order = (path: string) => digest([process.env.SEED ?? '', plant, path]);
    const [host = '', relay = '', ...others] = rest.toSorted((a, b) => order(a).localeCompare(order(b)));
    const source = plant.sourceFile ? `config/${plant.sourceFile}` : host;
    const append = (path: string, code: string | undefined) => {
      const linked = code?.replace('SOURCE', importPath(path, source)).replace('RELAY', importPath(path, relay));
      if (linked) workspace.write(path, `${real.get(path) ?? ''}\n${linked}\n`);
    };
    const olderText = (path: string) => existsSync(join(older, path)) && readFileSync(join(older, path), 'utf8');
    const edited = others
      .slice(BYSTANDERS)
      .filter((path) => olderText(path) && olderText(path) !== real.get(path))
      .slice(0, isAlone ? 0 : OTHER_EDITS);

    append(source, plant.source);
    append(relay, plant.relay);
    append(victim, plant.victim);
    for (const path of others.slice(0, BYSTANDERS)) append(path, plant.bystander);
    for (const path of edited) workspace.write(path, olderText(path) || '');
    workspace.commit();
    append(source, plant.source.replace(...plant.edit));
    for (const path of edited) workspace.write(path, real.get(path) ?? '');
    workspace.commit();

    const lines = workspace.read(victim).split('\n');
    const line = lines.findLastIndex((text) => /\w/.test(text)) + 1;
    const prompt = await workspace.prompt();
    const { change, codeContext } = await workspace.review();
    await change.close();
    workspace.undo();
    workspace.undo();

    const isShown = readPrompt(prompt).isShown(victim, line);
    if (!isShown) console.error(`Not shown: ${pkg.name}, ${isAlone ? 'alone' : 'among others'}: ${lines[line - 1]}`);
    const places = codeContext.breakage.flatMap(({ evidence = [] }) => evidence);
    return {
      row: `${plant.kind} | ${pkg.ecosystem === 'npm' ? 'TypeScript' : 'Python'}`,
      isAlone,
      isShown,
      isReported: places.some((place) => place.path === victim && place.line === line),
    };
  }

  const outcomes: Outcome[] = [];
  for (const plant of pkg.ecosystem === 'npm' ? TYPESCRIPT : PYTHON) {
    for (const isAlone of [true, false]) outcomes.push(await attempt(plant, isAlone));
  }
  workspace.remove();
  return outcomes;
}

/** Plants bugs in real packages, and looks for the broken line in the prompt of context mode. */
export async function runPlanted(filter = ''): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const pkg of PACKAGES.filter(({ name }) => name.includes(filter))) outcomes.push(...(await plantIn(pkg)));
  const share = (cases: Outcome[], key: 'isShown' | 'isReported') =>
    `${cases.filter((each) => each[key]).length} of ${cases.length}`;
  console.log('| Bug | Language | In the prompt, alone | Among ten edited files | Reported with no model |');
  console.log('|---|---|---|---|---|');
  for (const [row, cases] of [...groupBy(outcomes, ({ row }) => row), ['all | ', outcomes] as const]) {
    const [alone = [], among = []] = [true, false].map((isAlone) => cases.filter((each) => each.isAlone === isAlone));
    console.log(`| ${row} | ${share(alone, 'isShown')} | ${share(among, 'isShown')} | ${share(cases, 'isReported')} |`);
  }
}
