import { type ChangedLine, essenceOf, indentOf, onAdded, type Weakening, withoutStrings, wordsIn } from './edit.js';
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
  /\b(?:it|test|describe|context|suite|specify)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fixme)\b(?! *[:;]|$)|\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
  /^\s*(?:x(?:it|test|describe|context|specify|scenario|example|should)|[XP](?:It|Describe|Context|When|Entry))[ (.]/,
  /^\s*(?:before \{ )?(?:skip|omit)(?:\s*$| ?\(?["']| if | unless )|\.config\(enabled = false/,
  // Python
  /\bmark\.skip(?:if)?\b|\bpytest\.skip\(|^\s*@(?:\w+\.)*skip(?:If\w*|Unless\w*|_(?:if|unless|on)\w*)?\b|\.skipTest\(|\braise (?:unittest\.)?SkipTest/,
  // Go
  /\b(?:t|b|tb|s\.T\(\))\.Skip(?:f|Now)?\(|^\s*(?:\w+\.)?[sS]kip\.?(?:If|Unless|On|When)\w*\(t[,)]|^\/\/go:build ignore/,
  // Java and Kotlin
  /^\s*(?:@\w+ )*@(?:[\w.]+\.)?(?:Ignore|Disabled\w*)\b|@Test\(.*enabled ?= ?false|\bassumeTrue\(false|\bassumeFalse\(true/,
  // C#
  /^\s*\[.*(?:\bSkip ?= ?["\w]|\b(?:Ignore|Explicit)[\](,])|\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\(/,
  // PHP
  /\bmarkTest(?:Skipped|Incomplete)\(|^\s*(?:\}\))?->(?:skip|todo)\(/,
  // Rust, C and C++
  /#\[(?:ignore\b|cfg_attr\(.*\bignore\b|cfg\(any\(\)\))/,
  /\b(?:GTEST_SKIP|SKIP|TEST_IGNORE(?:_MESSAGE)?)\(|"\[\.\]|doctest::skip\(|\* ?[\w:]*disabled\(\)/,
);

/** A mark only where a test is declared. In its body, it is data such as `create(:order, :pending)`. */
const SKIP_METADATA = /[{,] ?(?:skip|todo|pending): (?:true|["'])|, :(?:skip|pending)\b/;

/** Other ways to keep a test from running, which a mark may replace. */
const GATE =
  /^\s*(?:#\[cfg\(|(?:\* )?@[\w.]*(?:enabled|requires|needs|only|skip)|(?:\w+\.|\$this->)?(?:(?:import(?=or)|skip|omit|assume)\w*\b(?! *=)|(?:require|need)\w*\(t\)))/i;
/** An option of node:test, tap or Vitest that takes its value from a variable. */
const SKIP_OPTION = /(?:^|[{,])\s*skip(?:: (?!false|true|\d|")| ?[,}]|$)/;
const CONDITION = /\b(?:if|unless)\b|[sS]kip[._]?(?:[iI]f|[uU]nless|When|[oO]n)|runIf|cfg_attr|@Disabled[A-Z]/;
const BRANCH = /^\s*(?:end |return )?(?:if|unless)\b/;
const SET_UP = /set_?up|before|init/i;

/** Tests that ran before the change and no longer do, or no longer have to pass. A test that is new lost nothing. */
export function findSkips(
  edit: SuiteEdit,
  departed: ReadonlySet<string>,
  isNewPlatform: (condition: string) => boolean,
): Weakening[] {
  const isForNewPlatform = (line: ChangedLine, block?: TestBlock) => {
    const condition = conditionOf(line, edit.now.codeOf(block));
    return condition !== undefined && isNewPlatform(condition);
  };
  const added = new Set(edit.added.map(({ index }) => index));
  const owners = edit.file.status === 'added' ? edit.now.blocks : [undefined, ...edit.now.blocks];
  return owners.flatMap((block) => {
    const mark = marksOf(block, edit.now).find(
      (line) =>
        added.has(line.index) &&
        !marksNewCase(line, block, edit) &&
        !isInNewHelper(line, block, edit) &&
        !isInNewCase(line, block, edit) &&
        !replacesBranch(line, edit) &&
        !isForNewPlatform(line, block),
    );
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
  const body = code.find(({ index, text }) => index >= block.index && /=>|\bfunction\b/.test(withoutStrings(text)));
  const isOption = ({ index }: ChangedLine) =>
    /^\s*(?:await )?[\w.]+\(/.test(code[0]?.text ?? '') && index <= (body?.index ?? -1);
  return code.filter(
    (line) =>
      isMark(line.text) ||
      ((line.index === block.index || isOption(line)) && SKIP_METADATA.test(withoutStrings(line.text))) ||
      (isOption(line) && SKIP_OPTION.test(withoutStrings(line.text))) ||
      (line.index === block.index && DISABLING_PREFIX.test(block.name)) ||
      (line === first && /^\s*return;?\s*$/.test(line.text)),
  );
}

/** Text in a string is no mark, except for Catch2's tags. */
export function isMark(text: string): boolean {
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
    const ranFreely = (block: TestBlock) => runs(block, old) && !old.codeOf(block).some(({ text }) => GATE.test(text));
    return old.blocks.filter((block) => !block.isGroup && !staying.has(block) && ranFreely(block));
  });
  return new Set(names.map(({ name }) => name));
}

function ranBefore(block: TestBlock | undefined, edit: SuiteEdit, departed: ReadonlySet<string>): boolean {
  const { earlier, old, now, removed } = edit;
  const isRemoved = (line: ChangedLine) => removed.some(({ index }) => index === line.index);
  const same = block && earlier.get(block);
  if (!block) return runs(undefined, old);
  // A test that moves brings its body along, where a subclass that opts out of one leaves it empty.
  if (!same)
    return (
      departed.has(block.name) && now.codeOf(block).some(({ index, text }) => index > block.index && /\w/.test(text))
    );
  if (!runs(same.parent, old) || (same.isGroup && takesOverMarks(same, old))) return false;
  const [code, marks, marksNow] = [old.codeOf(same), marksOf(same, old), marksOf(block, now)];
  if (!marks.every((mark) => conditionOf(mark, code))) return false;
  // A test that was skipped under one condition still ran under the others, unless the condition is only respelt.
  const gates = code.filter((line) => marks.includes(line) || (GATE.test(line.text) && isRemoved(line)));
  // The condition may also have stood outside the tests, for the whole file.
  const wasGatedAbove = old
    .codeOf(undefined)
    .some(
      (line) => isRemoved(line) && (isMark(line.text) || GATE.test(line.text) || /^(?:if|unless)\b/.test(line.text)),
    );
  const hasMore = marksNow.length > gates.length && !wasGatedAbove;
  return hasMore || marksNow.some((mark) => !conditionOf(mark, now.codeOf(block)));
}

/** The text that says when a mark holds, unless it always does. */
function conditionOf({ index, text }: ChangedLine, code: readonly ChangedLine[]): string | undefined {
  const above = code.findLast((line) => line.index < index && indentOf(line.text) < indentOf(text));
  const bare = withoutStrings(text);
  if (CONDITION.test(bare) || (SKIP_OPTION.test(bare) && !isMark(text))) {
    return text.endsWith('(') ? `${text}${code.find((line) => line.index > index)?.text}` : text;
  }
  return above && BRANCH.test(above.text) ? above.text : undefined;
}

/** A mark that takes over the condition of an `if` which held the test, or left it early. */
function replacesBranch({ index, text }: ChangedLine, { added, removed, after }: SuiteEdit): boolean {
  const said = new Set(wordsIn(text.endsWith('(') ? `${text}${after[index + 1]}` : text));
  return removed.some((line) => {
    const words = BRANCH.test(line.text)
      ? wordsIn(line.text.replace(BRANCH, '').replace(/\b(?:not|return)\b/g, ''))
      : [];
    const isTakenOver = words.length > 0 && words.every((word) => said.has(word));
    return isTakenOver && !added.some((each) => essenceOf(each.text) === essenceOf(line.text));
  });
}

/** A table of cases can gain one with a function of its own, which never ran. */
function isInNewCase(mark: ChangedLine, block: TestBlock | undefined, { now, added, removed }: SuiteEdit): boolean {
  if (!block || block.isGroup) return false;
  let depth = indentOf(mark.text);
  for (const { index, text } of now.codeOf(block).toReversed()) {
    if (index >= mark.index || index <= block.index || indentOf(text) >= depth) continue;
    depth = indentOf(text);
    const isNew =
      added.some((line) => line.index === index) && !removed.some((line) => essenceOf(line.text) === essenceOf(text));
    if (isNew && /\bfunc\(t /.test(text)) return true;
  }
  return false;
}

/** A function that the change adds beside the tests skips only those that call it, unless it sets them all up. */
function isInNewHelper(mark: ChangedLine, block: TestBlock | undefined, { now, added }: SuiteEdit): boolean {
  if (!block?.isGroup) return false;
  const members = now.codeOf(block).filter(({ index, text }) => index > block.index && /^\s*[\w$]/.test(text));
  const depth = indentOf(members[0]?.text ?? '');
  const head = members.findLast(({ index, text }) => index <= mark.index && indentOf(text) <= depth);
  if (!head || head === mark || BRANCH.test(head.text) || SET_UP.test(head.text)) return false;
  return added.some(({ index }) => index === head.index);
}

/** In a list of cases, pytest and rstest can mark a single one. One that the change only adds never ran. */
function marksNewCase({ index, text }: ChangedLine, block: TestBlock | undefined, edit: SuiteEdit): boolean {
  const addedAt = (at: number) => edit.added.find((line) => line.index === at)?.text;
  const isOnAddedCase = /\bmarks ?=/.test(text)
    ? text.includes('param(') || addedAt(index - 1) !== undefined
    : /^\s*#\[case\b/.test(addedAt(index + 1) ?? '');
  const same = block && edit.earlier.get(block);
  return isOnAddedCase && !(same && edit.removed.some((line) => line.index >= same.start && line.index < same.index));
}

/** One mark on a group, in place of one on each of its tests. */
function takesOverMarks(group: TestBlock, suite: Suite): boolean {
  const tests = suite.blocks.filter(({ parent }) => parent === group);
  return tests.length > 0 && tests.every((test) => marksOf(test, suite).length > 0);
}

/** A quick look at one added line. */
export function mayAddSkip(text: string): boolean {
  return /skip|runIf|fail|pending|todo|fixme|omit|ignore|disabled|enabled|explicit|incomplete|inconclusive|assume|cfg|\[\.\]|^\s*(?:return;?\s*$|[xp][a-z]+[ (.]|\/\*|=begin|#if 0)|[ _x]test/i.test(
    text,
  );
}
