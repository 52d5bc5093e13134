import { type ChangedLine, onAdded, type Weakening, withoutStrings } from './edit.js';
import type { TestBlock } from './test-blocks.js';
import { DISABLING_PREFIX, type Suite, type SuiteEdit } from './test-suite.js';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

const EXPECTS_FAILURE = anyOf(
  /\bmark\.xfail\b|\bpytest\.xfail\(|@(?:unittest\.)?expectedFailure\b/,
  /\b(?:it|test)(?:\.\w+)*\.(?:failing|fails|fail)\b/,
  /^\s*pending(?:\s*$|[ (]["'])|\[!(?:shouldfail|mayfail)\]|doctest::(?:should|may)_fail/,
);
const SKIPS = anyOf(
  // JavaScript, RSpec, Kotest and Ginkgo
  /\b(?:it|test|describe|context|suite|specify)(?:\.\w+)*\.(?:skip|skipIf|todo|fixme)\b|\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
  /^\s*(?:x(?:it|test|describe|context|specify|scenario|example|should)|[XP](?:It|Describe|Context|When|Entry))[ (.]/,
  /[{,] ?(?:skip|todo|pending): (?:true|["'])|, :(?:skip|pending)\b|^\s*(?:skip|omit)(?:\s*$| ?\(?["']| if | unless )|\.config\(enabled = false/,
  // Python
  /\bmark\.skip(?:if)?\b|\bpytest\.skip\(|@(?:unittest\.)?skip(?:If|Unless)?\b|\.skipTest\(|\braise (?:unittest\.)?SkipTest/,
  // Go
  /\b(?:t|b|tb|s\.T\(\))\.Skip(?:f|Now)?\(|^\/\/go:build ignore/,
  // Java and Kotlin
  /^\s*@(?:[\w.]+\.)?(?:Ignore|Disabled\w*)\b|@Test\(.*enabled ?= ?false|\bassumeTrue\(false|\bassumeFalse\(true/,
  // C#
  /^\s*\[.*(?:\bSkip ?= ?["\w]|\b(?:Ignore|Explicit)[\](,])|\bAssert\.(?:Ignore|Inconclusive|Skip)\(/,
  // PHP
  /\bmarkTest(?:Skipped|Incomplete)\(|^\s*(?:\}\))?->(?:skip|todo)\(/,
  // Rust, C and C++
  /#\[(?:ignore\b|cfg_attr\(.*\bignore\b|cfg\(any\(\)\))/,
  /\b(?:GTEST_SKIP|SKIP|TEST_IGNORE(?:_MESSAGE)?)\(|"\[\.\]|doctest::skip\(|\bdisabled\(\)\)/,
);

/** Tests that ran before the change and no longer do, or no longer have to pass. A test that is new lost nothing. */
export function findSkips(edit: SuiteEdit, departed: ReadonlySet<string>): Weakening[] {
  const added = new Set(edit.added.map(({ index }) => index));
  const owners = edit.file.status === 'added' ? edit.now.blocks : [undefined, ...edit.now.blocks];
  return owners.flatMap((block) => {
    const mark = marksOf(block, edit.now).find(({ index }) => added.has(index));
    if (!mark || !ranBefore(block, edit, departed)) return [];
    const tests = block && !block.isGroup ? 'A test is' : 'Tests are';
    const how = EXPECTS_FAILURE.test(mark.text) ? 'expected to fail' : 'skipped';
    return [onAdded(`${tests} newly ${how}`, mark)];
  });
}

function marksOf(block: TestBlock | undefined, suite: Suite): ChangedLine[] {
  const code = suite.codeOf(block);
  if (!block) return code.filter(({ text }) => /^(?:pytestmark|pytest\.|\/\/go:|test\.)/.test(text) && isMark(text));
  const first = code.find(({ index, text }) => index > block.index && text.trim() !== '{');
  return code.filter(
    (line) =>
      isMark(line.text) ||
      (line.index === block.index && DISABLING_PREFIX.test(block.name)) ||
      (line === first && /^\s*return;?\s*$/.test(line.text)),
  );
}

/** Text in a string is no mark, except for Catch2's tags. */
function isMark(text: string): boolean {
  const code = text.includes('TEST_CASE') ? text : withoutStrings(text);
  return SKIPS.test(code) || EXPECTS_FAILURE.test(code);
}

export function runs(block: TestBlock | undefined, suite: Suite): boolean {
  return marksOf(block, suite).length === 0 && (!block || runs(block.parent, suite));
}

/** The names of the tests that ran and have left their files, perhaps for another. */
export function departedTests(edits: readonly SuiteEdit[]): Set<string> {
  const names = edits.flatMap(({ old, earlier }) => {
    const staying = new Set(earlier.values());
    return old.blocks.filter((block) => !block.isGroup && !staying.has(block) && runs(block, old));
  });
  return new Set(names.map(({ name }) => name));
}

function ranBefore(block: TestBlock | undefined, { earlier, old }: SuiteEdit, departed: ReadonlySet<string>): boolean {
  const same = block && earlier.get(block);
  if (block && !same) return departed.has(block.name);
  return runs(same, old) && !(same?.isGroup && takesOverMarks(same, old));
}

/** One mark on a group, in place of one on each of its tests. */
function takesOverMarks(group: TestBlock, suite: Suite): boolean {
  const tests = suite.blocks.filter(({ parent }) => parent === group);
  return tests.length > 0 && tests.every((test) => marksOf(test, suite).length > 0);
}

/** A quick look at one added line. */
export function mayAddSkip(text: string): boolean {
  return /skip|fail|pending|todo|fixme|omit|ignore|disabled|enabled|explicit|incomplete|inconclusive|assume|cfg|\[\.\]|^\s*(?:return;?\s*$|[xp][a-z]+[ (.]|\/\*|=begin)|[ _x]test/i.test(
    text,
  );
}
