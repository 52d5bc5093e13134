import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../../__tests__/support/repository.js';
import { dist } from '../../__tests__/support/run.js';
import { CACHE, fetchPackage } from '../packages.js';
import { filesOf } from './files.js';
import { type Measurement, sideBySide } from './measure.js';

const PRESET = '@secretlint/secretlint-rule-preset-recommend';
const node = process.execPath;
const review = (...args: string[]) => [node, join(dist, 'cli.js'), 'review', ...args];
const seconds = ({ ms }: Measurement) => `${(ms / 1000).toFixed(2)} s`;
const cost = (measured: Measurement) => `${seconds(measured)}, ${Math.round(measured.megabytes)} MB`;

function secretlint(): string[] {
  const folder = join(CACHE, 'secretlint');
  const [bin, config] = [join(folder, 'node_modules/.bin/secretlint'), join(folder, 'config.json')];
  if (!existsSync(bin)) {
    mkdirSync(folder, { recursive: true });
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', 'secretlint@12.0.0', `${PRESET}@12.0.0`]);
  }
  writeFileSync(config, JSON.stringify({ rules: [{ id: PRESET }] }));
  return [node, bin, '--secretlintrc', config, 'lib/**/*'];
}

function adding(files: Record<string, Buffer>) {
  const repository = createRepository({ 'README.md': '# A project\n' });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.commit(files);
  const lines = Number(/(\d+) insertion/.exec(repository.git('diff', '--shortstat', 'main', 'feature'))?.[1]);
  return { ...repository, label: `Rules on ${lines.toLocaleString('en-US')} added lines` };
}

export async function rulesRows(): Promise<string[][]> {
  const eslint = filesOf(fetchPackage({ ecosystem: 'npm', name: 'eslint', version: '9.26.0' }), 'lib');
  const once = adding(eslint);
  const { ours, start, diff, peer } = await sideBySide(once.dir, 9, {
    ours: review('--base', 'main'),
    start: [node, '-e', '0'],
    diff: ['git', 'diff', 'main', 'feature'],
    peer: secretlint(),
  });

  // Each copy ends in another line, so that git stores ten times as much too.
  const copies = Array.from({ length: 10 }, (_, copy) =>
    Object.entries(eslint).map(([path, text]) => [
      `copy-${copy}/${path}`,
      Buffer.concat([text, Buffer.from('\n'.repeat(copy))]),
    ]),
  );
  const tenfold = adding(Object.fromEntries(copies.flat()));
  const { large } = await sideBySide(tenfold.dir, 3, { large: review('--base', 'main') });

  const path = 'lib/linter/timing.js';
  const stage = async (statement: string) => {
    once.write({ [path]: `${eslint[path]}\nfunction report(rows) {\n\t${statement}\n}\n` });
    once.git('add', path);
    return Math.round((await sideBySide(once.dir, 21, { staged: review('--staged') })).staged.ms);
  };
  const [clean, parsed] = [await stage('return rows;'), await stage('console.log(rows);')];

  return [
    [
      once.label,
      `${cost(ours)}, ${(ours.ms / (start.ms + diff.ms)).toFixed(1)} × \`node -e 0\` plus \`git diff\``,
      '8 ×, 300 MB',
    ],
    ["secretlint's command line on the same files", seconds(peer), 'slower than ours'],
    [tenfold.label, `${cost(large)}, ${(large.ms / ours.ms).toFixed(1)} × as long`, '12 ×, 1 GB'],
    ['A small staged change', `${clean} ms; ${parsed} ms with a finding that needs a parse`, '300 ms'],
  ];
}
