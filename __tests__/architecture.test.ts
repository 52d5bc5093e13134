import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { groupBy } from '../src/core/collections.js';
import { VERBS } from '../src/pull-request/commands/parse.js';
import { projectRoot } from './support/run.js';

/** A folder imports only from those before it. docs/architecture.md gives the same order. */
const ORDER =
  'core languages secrets providers config change repo llm analyzers review local render hosts pull-request index.ts apps'.split(
    ' ',
  );

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const filesIn = (folder, extension) =>
  readdirSync(join(projectRoot, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => posix.join(folder, name));
const sources = filesIn('src', '.ts');
const imports = sources.flatMap((file) =>
  [...read(file).matchAll(/(?:^(?:import|export|\}).* from |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
    file,
    target: name.startsWith('.') ? posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts') : name,
  })),
);
const folderOf = (path) => path.split('/')[1];
const importsWhere = (holds) => imports.filter(({ file, target }) => holds(file, target));

test('folders depend one way', () => {
  expect(readdirSync(join(projectRoot, 'src')).sort()).toEqual(ORDER.toSorted());
  const rank = (path) => (path.startsWith('src/') ? ORDER.indexOf(folderOf(path)) : -1);
  expect(importsWhere((file, target) => rank(target) > rank(file))).toEqual([]);
  expect(
    read('docs/architecture.md')
      .match(/^\| `[\w.-]+` /gm)
      .map((cell) => cell.slice(3, -2)),
  ).toEqual(ORDER);
});

test('no file imports itself, however indirectly', () => {
  const targets = groupBy(imports, ({ file }) => file);
  const cleared = new Set();
  const circlesFrom = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(' → ')];
    if (cleared.has(file)) return [];
    const circles = (targets.get(file) ?? []).flatMap(({ target }) => circlesFrom(target, [...trail, file]));
    cleared.add(file);
    return circles;
  };
  expect(sources.flatMap((file) => circlesFrom(file, []))).toEqual([]);
});

test.each([
  ['hosts import only core', /^src\/hosts\//, /^src\/(?!hosts|core)/],
  ['providers import only core', /^src\/providers\//, /^src\/(?!providers|core)/],
  ['only a host knows its API', /^src\/(?!hosts)/, /^(@octokit|src\/hosts\/\w+\/)/],
  ['only apps and their door choose a host', /^src\/(?!apps|index)/, /^src\/hosts\/registry/],
  ['only the Action imports @actions', /^src\/(?!apps\/action)/, /^@actions\//],
  ['only a provider imports its SDK', /^src\/(?!providers)/, /^(openai|@anthropic-ai|@aws-sdk|google-auth)/],
  ['apps start a review through the door', /^src\/apps\//, /^src\/review\/review\.ts/],
  [
    'the pure stages reach for no file, process or network',
    /^src\/(review\/(track|decide|coverage)|render|analyzers\/model\/gate)/,
    /^(node:(fs|child_process|http|net|os)|src\/(change\/git|hosts|llm|providers)\/)/,
  ],
])('%s', (_, files, forbidden) => {
  expect(importsWhere((file, target) => files.test(file) && forbidden.test(target))).toEqual([]);
});

test('the Action makes its first requests before the engine has loaded', () => {
  const loaded = new Set(['src/apps/action/main.ts']);
  for (const file of loaded) {
    for (const [, name] of read(file).matchAll(/^import (?!type )[^;]* from '(\.[^']+)\.js'/gm))
      loaded.add(posix.join(posix.dirname(file), `${name}.ts`));
  }
  expect(loaded).toContain('src/change/git/remote.ts');
  expect([...loaded].filter((file) => /^src\/(languages|analyzers|secrets|config\/schema)/.test(file))).toEqual([]);
});

test('every source file is used, or is an entry point of the bundle', () => {
  const used = new Set(imports.map(({ target }) => target));
  expect(sources.filter((file) => !used.has(file) && !read('scripts/bundle.mjs').includes(file))).toEqual([]);
});

test('an exported type has a name of its own', () => {
  const types = sources.flatMap((file) =>
    [...read(file).matchAll(/^export (?:interface|class|type) (\w+)/gm)].map(([, name]) => ({ name, file })),
  );
  expect([...groupBy(types, ({ name }) => name).values()].filter((same) => same.length > 1)).toEqual([]);
});

test('every input, output and comment command is documented', () => {
  const { inputs, outputs } = load(read('action.yml'));
  for (const name of [...Object.keys(inputs), ...Object.keys(outputs)])
    expect(read('docs/workflows.md')).toContain(`| \`${name}\``);
  for (const verb of VERBS) expect(read('docs/pull-requests.md')).toContain(`| \`${verb}`);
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
