import { posix } from 'node:path';
import { addedTexts, type Change, type ChangedFile, diffLines, type Side } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isFixture, isPackCode, isProse, isTest, testSubject } from '../../languages/path-kind.js';
import { changedOn, essenceOf, isComment, wordsIn } from './edit.js';
import type { Suite, SuiteEdit } from './test-suite.js';

const REWORKED_LINES = 10;
const REDONE_LINES = 5;
const OVERHAULED_LINES = 50;
/** A name of several words is the project's own, where a single word may be anybody's. */
const COMPOUND = /[a-z][A-Z]|[a-z]_[a-z]/;
const SIGNATURE = /\b(?:function|def|fn|fun|func(?: \([^)]*\))?) (\w+)\([^{]*/;

/** `isValidBase64` has the parts valid and base64. */
const partsOf = (name: string) => (name.match(/[A-Z]?[a-z][a-z\d]{2,}/g) ?? []).map((part) => part.toLowerCase());

const termsIn = (text: string) => [...new Set([...wordsIn(text), ...partsOf(text)])];

/** What the change does to the code outside its tests, which can explain a missing assertion. */
export interface CodeChange {
  /** Whether the code that this text of a test is about has been taken out. */
  isGone(text: string): boolean;
  /** Whether the change rewrites or removes any line of that code. */
  isEdited(text: string, path: string): boolean;
  /** The code outside tests loses more lines than it gains, or a part of it is deprecated. */
  shrinks: boolean;
  /** The change takes this word out of the code more often than it puts it in. */
  isUsedLess(word: string): boolean;
  isOnChangedLine(word: string): boolean;
  /** The function of this name takes or returns something else now. */
  hasNewSignature(word: string): boolean;
  /** Much of the file that this test file is named after is written anew. */
  isReworked(path: string): boolean;
  /** The change is more than a small edit, and rewrites lines that hold a name from this text. In a large one, part of a name will do. */
  redoes(text: string): boolean;
  /** A string that this text quotes is taken out of the code. */
  dropsTextOf(text: string): boolean;
  /** Lines go from a function that the test is named after. */
  cutsInto(test: string): boolean;
}

export async function readCodeChange({ files, after }: Change, edits: readonly SuiteEdit[]): Promise<CodeChange> {
  const texts = files.filter(({ kind, path }) => kind === 'text' && !isProse(path));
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
  const code = sources.filter(({ file }) => isPackCode(file.path));
  const [lostLines, wonLines] = [code.flatMap(({ lost }) => lost), code.flatMap(({ won }) => won)];
  const uses = new Map<string, number>();
  for (const word of lostLines.flatMap(termsIn)) uses.set(word, (uses.get(word) ?? 0) - 1);
  for (const word of wonLines.flatMap(termsIn)) uses.set(word, (uses.get(word) ?? 0) + 1);
  const signatures = new Set(wonLines.map((text) => essenceOf(SIGNATURE.exec(text)?.[0] ?? '')));
  const redeclared = new Set(
    lostLines.flatMap((text) => {
      const [signature, name] = SIGNATURE.exec(text) ?? [];
      return signature && !signatures.has(essenceOf(signature)) ? name : [];
    }),
  );
  const reworked = new Set(
    code.flatMap(({ file, lost }) => (lost.length >= REWORKED_LINES ? posix.parse(file.path).name : [])),
  );
  const cutFunctions = new Set(
    cut
      .flatMap(({ file }) => file.hunks.filter(({ lines }) => lines.some(({ kind }) => kind === 'del')))
      .flatMap(({ heading, lines }) => [heading, ...lines.map(({ text }) => text)])
      .flatMap((text) => partsOf(SIGNATURE.exec(text)?.[1] ?? '')),
  );
  const isUsedLess = (word: string) => (uses.get(word) ?? 0) < 0;
  const lostWords = new Set(lostLines.flatMap(wordsIn));
  const [lostText, wonText] = [lostLines.join('\n'), wonLines.join('\n')];
  return {
    isGone: (text) => wordsIn(text).some((word) => removed.has(word) && !staying.has(word)),
    isEdited: (text, path) =>
      cutSubjects.has(testSubject(path) ?? '') || wordsIn(text).some((word) => removed.has(word)),
    shrinks:
      lostLines.length > wonLines.length ||
      code.some(({ file }) => addedTexts(file).some((text) => /deprecat/i.test(text))),
    isUsedLess,
    isOnChangedLine: (word) => uses.has(word),
    hasNewSignature: (word) => redeclared.has(word),
    isReworked: (path) => reworked.has(testSubject(path) ?? ''),
    redoes(text) {
      const names = wordsIn(text).filter((word) => COMPOUND.test(word));
      if (lostLines.length >= OVERHAULED_LINES && names.flatMap(partsOf).some(isUsedLess)) return true;
      return lostLines.length >= REDONE_LINES && names.some((name) => lostWords.has(name));
    },
    dropsTextOf: (text) =>
      Array.from(text.matchAll(/(["'`])(.*?)\1/g), ([, , quoted = '']) => quoted).some(
        (quoted) => quoted.length > 4 && lostText.includes(quoted) && !wonText.includes(quoted),
      ),
    cutsInto: (test) => partsOf(test).some((part) => cutFunctions.has(part)),
  };
}

/** A file's changed lines of code, without the tests that a Rust file holds. */
function codeOn(side: Side, file: ChangedFile, suite?: Suite): string[] {
  const inTests = new Set(suite?.blocks.flatMap((block) => suite.codeOf(block).map(({ index }) => index)));
  return changedOn(side, file).flatMap(({ index, text }) =>
    inTests.has(index) || isComment(text) || !/\w/.test(text) ? [] : text,
  );
}
