import { posix } from 'node:path';
import { addedTexts, type Change, type ChangedFile, diffLines } from '../../core/change.js';
import { fileTypeOf } from '../../languages/languages.js';
import { isFixture, isPackCode, isProse, isTest, testSubject } from '../../languages/path-kind.js';
import { findLostAssertions, isAssertion } from './assertions.js';
import { readCodeChange, subjectsOf } from './code-change.js';
import { readCopies } from './copies.js';
import { essenceOf, isComment, isRetired, readEdits, type Weakening } from './edit.js';
import { findMutedTests, mayMute } from './muted.js';
import { readNewPlaces } from './platforms.js';
import { departedTests, findSkips, mayAddSkip } from './skips.js';
import { TEST_MARK } from './test-blocks.js';
import { compareSuites } from './test-suite.js';

/** Rust keeps tests beside the code. */
export function mayHoldTests(path: string): boolean {
  return isPackCode(path) && !isFixture(path) && (isTest(path) || fileTypeOf(path)?.language.isInTest !== undefined);
}

export async function findWeakenedTests(files: readonly ChangedFile[], change: Change) {
  const tests = files.filter(({ path }) => mayHoldTests(path));
  const isSuspect = (file: ChangedFile) =>
    diffLines(file).some(({ kind, text }) =>
      kind === 'add'
        ? mayAddSkip(text) || mayMute(text)
        : kind === 'del' && (isAssertion(text) || TEST_MARK.test(text)),
    );
  // Where no test existed before, none can be weakened.
  const suspects = tests.some(({ status }) => status !== 'added') ? tests.filter(isSuspect) : [];
  const found = new Map<ChangedFile, Weakening[]>();
  if (suspects.length === 0) return found;

  const edits = (await readEdits(suspects, change)).map(compareSuites);
  const additions = change.files
    .filter(({ kind, path }) => kind === 'text' && !isProse(path) && (mayHoldTests(path) || isTest(path)))
    .map((file) => ({ file, lines: addedTexts(file).filter((text) => !isComment(text)) }));
  const rest = {
    ...(await readCodeChange(change, edits)),
    addedToTests: new Set(additions.flatMap(({ lines }) => lines.map(essenceOf))),
    mayReplace: replacementsIn(additions),
    hasCopy: () => false,
  };
  const isNewPlace = await readNewPlaces(change);
  const departed = departedTests(edits);
  const deleted = change.files.filter(({ status }) => status === 'deleted');
  const deletedNames = new Set(deleted.map(({ path }) => posix.parse(path).name));
  for (const edit of edits) {
    const wentWithIt = isRetired(edit.file, change.files) || deletedNames.has(testSubject(edit.file.path) ?? '');
    // Other files are read only where something seems lost.
    const seemsLost = !wentWithIt && findLostAssertions(edit, rest).length > 0;
    const lost = seemsLost
      ? findLostAssertions(edit, { ...rest, hasCopy: await readCopies(edit.file.path, change.after) })
      : [];
    found.set(edit.file, [...findSkips(edit, departed, isNewPlace), ...findMutedTests(edit), ...lost]);
  }
  return found;
}

/** Whether the change adds a test that may stand for one that goes, since it speaks of the same things. */
function replacementsIn(additions: readonly { file: ChangedFile; lines: string[] }[]): (test: string) => boolean {
  // A new file among the tests can hold a case as data.
  if (additions.some(({ file }) => file.status === 'added' && !isPackCode(file.path))) return () => true;
  const asserting = additions.filter(({ lines }) => lines.some(isAssertion));
  const subjects = new Set(asserting.flatMap(({ file, lines }) => subjectsOf([file.path, ...lines].join('\n'))));
  return (test) => subjectsOf(test).some((name) => subjects.has(name));
}
