import { posix } from 'node:path';
import { type Change, type ChangedFile, diffLines, pathBefore } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isFixture, isProse, isTest, testSubject } from '../../core/path-kind.js';
import { findLostAssertions, isAssertion, type RestOfChange } from './assertions.js';
import { changedOn, essenceOf, isComment, readEdits, type Weakening } from './edit.js';
import { findSkips, mayAddSkip } from './skips.js';
import { TEST_MARK } from './test-blocks.js';
import { compareSuites, type SuiteEdit } from './test-suite.js';

export const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|java|kts?|rb|php|cs|rs|c|cc|cpp|cxx|h|hpp)$/;

/** Rust keeps tests beside the code. */
export function mayHoldTests(path: string): boolean {
  return CODE.test(path) && !isFixture(path) && (isTest(path) || path.endsWith('.rs'));
}

export async function findWeakenedTests(files: readonly ChangedFile[], change: Change) {
  const tests = files.filter(({ path }) => mayHoldTests(path));
  const isSuspect = (file: ChangedFile) =>
    diffLines(file).some(({ kind, text }) =>
      kind === 'add' ? mayAddSkip(text) : kind === 'del' && (isAssertion(text) || TEST_MARK.test(text)),
    );
  // Where no test existed before, none can be weakened.
  const suspects = tests.some(({ status }) => status !== 'added') ? tests.filter(isSuspect) : [];
  const found = new Map<ChangedFile, Weakening[]>();
  if (suspects.length === 0) return found;

  const edits = (await readEdits(suspects, change)).map(compareSuites);
  const rest = await restOf(change, edits);
  for (const edit of edits) {
    const subject = testSubject(edit.file.path);
    const wentWithIt = change.files.some(
      ({ path, status }) => status === 'deleted' && !isTest(path) && posix.parse(path).name === subject,
    );
    found.set(edit.file, [...findSkips(edit, edits), ...(wentWithIt ? [] : findLostAssertions(edit, rest))]);
  }
  return found;
}

const wordsIn = (text: string) => text.match(/[A-Za-z_]\w{2,}/g) ?? [];

async function restOf({ files, after }: Change, edits: readonly SuiteEdit[]): Promise<RestOfChange> {
  const texts = files.filter(({ kind, path }) => kind === 'text' && !isProse(path));
  const addedToTests = texts
    .filter(({ path }) => mayHoldTests(path) || isTest(path))
    .flatMap((file) => changedOn('RIGHT', file))
    .filter(({ text }) => !isComment(text));

  const sources = texts.filter(({ path }) => !isTest(path) || isFixture(path));
  const removed = new Set<string>();
  const staying = new Set<string>();
  const edited = sources.filter(({ status, removed }) => status !== 'deleted' && removed > 0).map(({ path }) => path);
  const contents = await after?.read(edited, LIMITS.addedBytesPerFile);
  for (const file of sources) {
    // The tests inside a Rust file are not the code under test.
    const edit = edits.find((each) => each.file === file);
    const inTests = new Set(edit?.old.blocks.flatMap((block) => edit.old.codeOf(block).map(({ index }) => index)));
    const lost = changedOn('LEFT', file).filter(({ index, text }) => !inTests.has(index) && !isComment(text));
    const name = file.status === 'deleted' ? posix.parse(pathBefore(file)).name : '';
    for (const word of [name, ...lost.map(({ text }) => text)].flatMap(wordsIn)) removed.add(word);
    const kept =
      contents?.get(file.path) ??
      diffLines(file)
        .flatMap(({ kind, text }) => (kind === 'del' ? [] : text))
        .join('\n');
    for (const word of wordsIn(kept)) staying.add(word);
  }
  const shrinks =
    sources.reduce(
      (lines, file) => lines + (edits.some((edit) => edit.file === file) ? 0 : file.removed - file.added),
      0,
    ) > 0;
  return {
    addedToTests: new Set(addedToTests.map(({ text }) => essenceOf(text))),
    addsAssertions: addedToTests.some(({ text }) => isAssertion(text)),
    isGone: (text) => wordsIn(text).some((word) => removed.has(word) && !staying.has(word)),
    isEdited: (text) => shrinks && wordsIn(text).some((word) => removed.has(word)),
  };
}
