import { posix } from 'node:path';
import { type Change, type ChangedFile, diffLines, type Side, textAfter } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isFixture, isPackCode, isProse, isTest } from '../../languages/path-kind.js';
import { changedOn, isComment, wordsIn } from './edit.js';
import { holdsSettings } from './settings.js';
import type { Suite, SuiteEdit } from './test-suite.js';

/** With this many lines of code, a feature can go in ways that no name shows. */
const LARGE_REMOVAL_LINES = 50;
const DECLARED =
  /(?<=\b(?:function|def|fn|fun|func(?: \([^)]{0,80}\))?|class|struct|enum|type|module|export const) (?:self\.)?)\w+|\b\w+(?=\([^()\n]{0,200}\)\s{0,20}\{)/g;
/** An import of a package's entry point, which names none of its files. */
const WHOLE_PACKAGE = /(?:require\(|from )["'](?:\.\.\/?)+(?:src\/?|lib\/?)?(?:index[.\w]*)?["']/;
/** Words that any two files share. */
const COMMON = new Set(
  `src lib main index test tests spec const let var val def end fun func function class public private static void int
  string new return returns async await import export from for not and the with when should self this true false null
  nil none err error assert expect equal get set has result response status code statuscode value data`.split(/\s+/),
);

/** `isValidSlug` and `is_valid_slug` are one name, and tests are often named after a part of it. */
const namesIn = (text: string) =>
  wordsIn(text)
    .flatMap((word) => [word.replaceAll('_', ''), ...(word.match(/[A-Z]?[a-z][a-z\d]{2,}/g) ?? [])])
    .map((name) => name.toLowerCase())
    .filter((name) => !COMMON.has(name));

/** The names that a test takes from the code, which its own variables are not. */
export function subjectsOf(test: string): string[] {
  const own = new Set(test.match(/(?<![.>\w])\w+(?=(?:, \w+)? :?= )/g));
  return namesIn(test.replace(/(?<![.>\w])\w+\b(?!\()/g, (word) => (own.has(word) ? '' : word)));
}

/** The name under which a file is imported. Most files of a project share the folders above it. */
function moduleOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return /^(?:index|mod|lib|main|__init__)$/.test(name) || path.endsWith('.go')
    ? `${posix.basename(dir)} ${name}`
    : name;
}

/** What the change does to the code outside its tests, which can explain a missing assertion. */
export interface CodeChange {
  /** Whether the code that this text of a test is about has been taken out. */
  isGone(text: string): boolean;
  /** Whether so much code is taken out that a feature may have gone with it. */
  removesMuch: boolean;
  /** Whether the change edits code that this test may run, or that the lines taken out of it name. */
  reaches(test: string, taken: string, edit: SuiteEdit): boolean;
}

export async function readCodeChange({ files, after }: Change, edits: readonly SuiteEdit[]): Promise<CodeChange> {
  const editOf = new Map(edits.map((edit) => [edit.file, edit]));
  const sources = files
    .filter(({ kind, path }) => kind === 'text' && !isProse(path) && (!isTest(path) || isFixture(path)))
    .map((file) => {
      const lost = codeOn('LEFT', file, editOf.get(file)?.old);
      return { file, lost, changed: [...lost, ...codeOn('RIGHT', file, editOf.get(file)?.now)] };
    })
    .filter(({ changed }) => changed.length > 0);
  const contents = await after?.read(
    sources.flatMap(({ file }) => (file.status === 'added' ? [] : file.path)),
    LIMITS.addedBytesPerFile,
  );
  const textOf = (file: ChangedFile) => contents?.get(file.path) ?? textAfter(diffLines(file));
  const deletedNames = sources.flatMap(({ file }) => (file.status === 'deleted' ? posix.parse(file.path).name : []));
  const removed = new Set([...deletedNames, ...sources.flatMap(({ lost }) => lost)].flatMap(wordsIn));
  const staying = new Set(sources.flatMap(({ file }) => wordsIn(textOf(file))));

  const product = sources.filter(({ file }) => !holdsSettings(file.path));
  const code = product.filter(({ file }) => isPackCode(file.path));
  const modules = new Set(code.flatMap(({ file }) => namesIn(moduleOf(file.path))));
  const changedNames = new Set(product.flatMap(({ changed }) => changed).flatMap(namesIn));
  const declared = new Set(
    code
      .flatMap(({ file }) => [...file.hunks.map(({ heading }) => heading), ...(textOf(file).match(DECLARED) ?? [])])
      .flatMap(namesIn),
  );
  const units = new Set(code.map(({ file }) => unitOf(file.path)));
  const importing = new Set(
    edits.filter(({ file, before }) => {
      const text = [file.path, ...before].join('\n');
      return (code.length > 0 && WHOLE_PACKAGE.test(text)) || namesIn(text).some((name) => modules.has(name));
    }),
  );
  return {
    isGone: (text) => wordsIn(text).some((word) => removed.has(word) && !staying.has(word)),
    removesMuch: code.flatMap(({ lost }) => lost).length >= LARGE_REMOVAL_LINES,
    reaches: (test, taken, edit) =>
      units.has(unitOf(edit.file.path)) ||
      importing.has(edit) ||
      subjectsOf(test).some((name) => declared.has(name)) ||
      subjectsOf(taken).some((name) => changedNames.has(name)),
  };
}

/** The code that a test sees without an import: its own file, or its package in Go. */
const unitOf = (path: string) => (path.endsWith('.go') ? posix.dirname(path) : path);

/** A file's changed lines of code, without the tests that a Rust file holds. */
function codeOn(side: Side, file: ChangedFile, suite?: Suite): string[] {
  const inTests = new Set(suite?.blocks.flatMap((block) => suite.codeOf(block).map(({ index }) => index)));
  return changedOn(side, file).flatMap(({ index, text }) =>
    inTests.has(index) || isComment(text) || !/\w/.test(text) ? [] : text,
  );
}
