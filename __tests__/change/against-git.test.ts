import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readPatch } from '../../src/change/patch/read.js';
import { type ChangedFile, diffLines } from '../../src/core/change.js';
import { cleanEnv, createRepository } from '../support/repository.js';
import { openLocal } from './helpers.js';

/** Raise this, or vary the seed, for a longer search. */
const RUNS = Number(process.env.PROPERTY_RUNS ?? 30);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);

const path = fc.constantFrom(
  ...['a.js', 'b/c.js', 'a/b/c.js', 'x b/y.sh', 'two words.txt', 'end ', 'café/日本.py', 'q"uote.js', "it's.js"],
  ...['back\\slash', 'tab\there', 'app/[id].ts', 'a and b', '-- x', 'dev/null'],
);
const line = fc.oneof(
  fc.constantFrom('', ' ', '-- ', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a/x b/x', '-', '+', '--', 'é日本'),
  fc.constantFrom('\\ No newline at end of file', 'Binary files a and b differ', 'crlf\r', '\ttab', 'a\u2028b'),
  { weight: 4, arbitrary: fc.nat(999).map((number) => `statement(${number});`) },
);
const lines = (maxLength: number) => fc.array(line, { maxLength, size: 'max' });
const edit = fc.oneof(
  fc.record({ type: fc.constant('write'), path, lines: lines(30), finalNewline: fc.boolean() }),
  { weight: 4, arbitrary: fc.record({ type: fc.constant('splice'), at: fc.nat(30), cut: fc.nat(3), lines: lines(3) }) },
  fc.record({ type: fc.constant('rename'), path }),
  fc.record({ type: fc.constant('delete') }),
  fc.record({ type: fc.constant('chmod') }),
);
const commits = fc.array(fc.array(fc.tuple(fc.nat(9), edit), { minLength: 1, maxLength: 5 }), {
  minLength: 1,
  maxLength: 4,
});
const start = fc.array(fc.tuple(path, lines(30)), { minLength: 1, maxLength: 4 });

type Files = Map<string, { text: string; executable?: boolean }>;

function applyEdit(files: Files, pick: number, change) {
  const [name, file] = [...files][pick % files.size] ?? [];
  if (change.type === 'write') {
    files.set(change.path, { text: change.lines.join('\n') + (change.finalNewline ? '\n' : '') });
  } else if (name && file) {
    const text = change.lines && file.text.split('\n').toSpliced(change.at, change.cut, ...change.lines);
    if (change.type === 'splice') files.set(name, { ...file, text: text.join('\n') });
    if (change.type === 'chmod') files.set(name, { ...file, executable: !file.executable });
    if (change.type === 'delete' || change.type === 'rename') files.delete(name);
    if (change.type === 'rename') files.set(change.path, file);
  }
}

/** Writes each version as a commit on main, in one process. */
function importVersions(dir: string, versions: Files[]) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const entries = (files: Files) =>
    [...files].map(
      ([name, file]) => `M ${file.executable ? 755 : 644} inline ${JSON.stringify(name)}\n${data(file.text)}`,
    );
  const header = `commit refs/heads/main\ncommitter test <test@example.com> 1 +0000\n${data('change')}deleteall\n`;
  const input = versions.map((files) => header + entries(files).join('')).join('');
  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: dir, env: cleanEnv, input });
}

const linesOf = (text = '') => text.match(/[^\n]*\n|[^\n]+/g)?.map((whole) => whole.replace(/\r?\n?$/, '')) ?? [];

/** The hunks must turn the first version into the last, and every line must be where its numbers say. */
function expectToLeadFrom(before: Files, after: Files, changed: ChangedFile[]) {
  const result = new Map([...before].map(([name, file]) => [name, linesOf(file.text)]));
  for (const file of changed) result.delete(file.oldPath ?? file.path);
  for (const file of changed.filter(({ status }) => status !== 'deleted')) {
    const old = file.status === 'added' ? [] : linesOf(before.get(file.oldPath ?? file.path)?.text);
    const shown = diffLines(file);
    const deleted = new Set(shown.filter(({ kind }) => kind === 'del').map(({ oldLine }) => oldLine));
    const patched = old.filter((_, index) => !deleted.has(index + 1));
    for (const { kind, text, oldLine, newLine = 0 } of shown) {
      if (kind === 'add') patched.splice(newLine - 1, 0, text);
      else expect(old[(oldLine as number) - 1]).toBe(text);
      if (kind === 'context') expect(patched[newLine - 1]).toBe(text);
    }
    result.set(file.path, patched);
  }
  expect(result).toEqual(new Map([...after].map(([name, file]) => [name, linesOf(file.text)])));
}

test('random histories read the same from objects, from a saved diff and from a patch series', async () => {
  const { dir } = createRepository();
  const git = (...args: string[]) => execFileSync('git', args, { cwd: dir, env: cleanEnv });
  const style = fc.constantFrom([], ['--no-prefix'], ['--color=always'], ['--src-prefix=i/', '--dst-prefix=w/']);

  const property = fc.asyncProperty(start, commits, style, fc.nat(3), async (initial, history, options, context) => {
    const versions: Files[] = [new Map(initial.map(([name, text]) => [name, { text: `${text.join('\n')}\n` }]))];
    for (const edits of history) {
      const files: Files = new Map(versions.at(-1));
      for (const [pick, change] of edits) applyEdit(files, pick, change);
      versions.push(files);
    }
    importVersions(dir, versions);
    const [first, last, base] = [versions[0] as Files, versions.at(-1) as Files, `main~${history.length}`];

    const { files } = await openLocal(dir, { base });
    expectToLeadFrom(first, last, files);
    const counts =
      git('diff', '--numstat', base, 'main')
        .toString()
        .match(/^\d+\t\d+/gm) ?? [];
    expect(files.map((file) => `${file.added}\t${file.removed}`)).toEqual(counts);
    expect(readPatch(git('diff', ...options, base, 'main'), 'saved')).toEqual(files);
    expectToLeadFrom(first, last, readPatch(git('format-patch', '--stdout', `-U${context}`, base), 'series'));
    // The path leaves out empty commits: a log of nothing else holds no diff, and is refused.
    expectToLeadFrom(first, last, readPatch(git('log', '--patch', `${base}..main`, '--', '.'), 'log'));
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS });
});
