import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { VERBS } from '../src/pull-request/commands/parse.js';
import { projectRoot } from './support/run.js';

/** A folder imports only from those before it. docs/architecture.md gives the same order. */
const ORDER =
  `core markdown syntax git secrets config change select rules sarif context model validate gate state commands
  track decide render github memory pipeline publish pull-request eval init cli action`.split(/\s+/);

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const filesIn = (folder, extension) =>
  readdirSync(join(projectRoot, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => posix.join(folder, name));
const imports = filesIn('src', '.ts').flatMap((file) =>
  [...read(file).matchAll(/(?:^(?:import|export|\}).* from |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
    file,
    target: name.startsWith('.') ? posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts') : name,
  })),
);
const folderOf = (path) => path.split('/')[1];

test('folders depend one way', () => {
  expect(readdirSync(join(projectRoot, 'src')).sort()).toEqual(ORDER.toSorted());
  const backwards = imports.filter(
    ({ file, target }) => target.startsWith('src/') && ORDER.indexOf(folderOf(target)) > ORDER.indexOf(folderOf(file)),
  );
  expect(backwards).toEqual([]);
});

test('the pure stages reach for no file, process or network', () => {
  const pure = ['validate', 'gate', 'state', 'commands', 'track', 'decide', 'render'];
  const effects = /^(node:(fs|child_process|http|net|os)|src\/(git|github|change|model)\/)/;
  expect(imports.filter(({ file, target }) => pure.includes(folderOf(file)) && effects.test(target))).toEqual([]);
});

test('only the Action imports @actions', () => {
  expect(imports.filter(({ file, target }) => target.startsWith('@actions/') && folderOf(file) !== 'action')).toEqual(
    [],
  );
});

test('every source file is used', () => {
  const used = new Set(imports.map(({ target }) => target));
  expect(filesIn('src', '.ts').filter((file) => !used.has(file))).toEqual([
    'src/apps/action/main.ts',
    'src/apps/cli/main.ts',
  ]);
});

test('every input, output and comment command is documented', () => {
  const { inputs, outputs } = load(read('action.yml'));
  for (const name of [...Object.keys(inputs), ...Object.keys(outputs)])
    expect(read('docs/action.md')).toContain(`| \`${name}\``);
  for (const verb of VERBS) expect(read('docs/findings.md')).toContain(`| \`${verb}`);
});

test('every link between pages leads somewhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of ['README.md', ...filesIn('docs', '.md')]) {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? posix.join(posix.dirname(page), path).replace(/\/$/, '') : page;
      expect([page, ...readdirSync(join(projectRoot, posix.dirname(target)))]).toContain(posix.basename(target));
      if (anchor) expect([page, ...anchorsOf(target)]).toContain(anchor);
    }
  }
});

test("the README's workflow is the example, which is linted", () => {
  expect(read('README.md')).toContain(read('examples/workflows/review.yml'));
});
