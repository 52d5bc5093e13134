import { posix } from 'node:path';
import { addedTexts, type Change, type ChangedFile, diffLines, type Side } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isFixture, isProse, isTest, testSubject } from '../../core/path-kind.js';
import { findLostAssertions, isAssertion, type RestOfChange } from './assertions.js';
import { changedOn, essenceOf, isComment, readEdits, type Weakening } from './edit.js';
import { departedTests, findSkips, mayAddSkip } from './skips.js';
import { TEST_MARK } from './test-blocks.js';
import { compareSuites, type Suite, type SuiteEdit } from './test-suite.js';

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
  const departed = departedTests(edits);
  const deletedSources = change.files.filter(({ path, status }) => status === 'deleted' && !isTest(path));
  const deletedNames = new Set(deletedSources.map(({ path }) => posix.parse(path).name));
  for (const edit of edits) {
    const wentWithIt = deletedNames.has(testSubject(edit.file.path) ?? '');
    found.set(edit.file, [...findSkips(edit, departed), ...(wentWithIt ? [] : findLostAssertions(edit, rest))]);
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

  const editOf = new Map(edits.map((edit) => [edit.file, edit]));
  const sources = texts
    .filter(({ path }) => !isTest(path) || isFixture(path))
    .map((file) => ({
      file,
      lost: codeOn('LEFT', file, editOf.get(file)?.old),
      won: codeOn('RIGHT', file, editOf.get(file)?.now),
    }));
  const cut = sources.filter(({ lost }) => lost.length > 0);
  const deletedNames = cut.flatMap(({ file }) => (file.status === 'deleted' ? posix.parse(file.path).name : []));
  const removed = new Set([...deletedNames, ...cut.flatMap(({ lost }) => lost)].flatMap(wordsIn));
  const contents = await after?.read(
    cut.map(({ file }) => file.path),
    LIMITS.addedBytesPerFile,
  );
  const keptText = (file: ChangedFile) =>
    contents?.get(file.path) ?? diffLines(file).flatMap(({ kind, text }) => (kind === 'del' ? [] : text));
  const staying = new Set(sources.flatMap(({ file }) => keptText(file)).flatMap(wordsIn));
  const cutSubjects = new Set(cut.map(({ file }) => posix.parse(file.path).name));
  const code = sources.filter(({ file }) => CODE.test(file.path));
  return {
    addedToTests: new Set(addedToTests.map(({ text }) => essenceOf(text))),
    addsAssertions: addedToTests.some(({ text }) => isAssertion(text)),
    isGone: (text) => wordsIn(text).some((word) => removed.has(word) && !staying.has(word)),
    isEdited: (text, path) =>
      cutSubjects.has(testSubject(path) ?? '') || wordsIn(text).some((word) => removed.has(word)),
    shrinks:
      code.reduce((lines, { lost, won }) => lines + lost.length - won.length, 0) > 0 ||
      code.some(({ file }) => addedTexts(file).some((text) => /deprecat/i.test(text))),
  };
}

/** A file's changed lines of code, without the tests that a Rust file holds. */
function codeOn(side: Side, file: ChangedFile, suite?: Suite): string[] {
  const inTests = new Set(suite?.blocks.flatMap((block) => suite.codeOf(block).map(({ index }) => index)));
  return changedOn(side, file).flatMap(({ index, text }) =>
    inTests.has(index) || isComment(text) || !/\w/.test(text) ? [] : text,
  );
}
