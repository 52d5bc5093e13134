import {
  type ChangedLine,
  essenceOf,
  essenceOfAll,
  indentOf,
  isComment,
  onAdded,
  type Weakening,
  withoutStrings,
  wordsIn,
} from './edit.js';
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
  /^\s*(?:#!?\[cfg\(|(?:\* )?@[\w.]*(?:enabled|requires|needs|only|skip)|(?:\w+\.|\$this->)?(?:(?:import(?=or)|skip|omit|pend|assume)\w*\b(?! *=)|(?:require|need)\w*\(t\)))/i;
/** An option of node:test, tap or Vitest that takes its value from a variable. */
const SKIP_OPTION = /(?:^|[{,])\s*skip(?:: (?!false|true|\d|")| ?[,}]|$)/;
const CONDITION =
  /\b(?:if|unless)\b|[sS]kip[._]?(?:[iI]f|[uU]nless|When|[oO]n)|runIf|cfg_attr|@Disabled[A-Z]|mark\.xfail\(\s*(?!(?:reason|strict|raises|run) ?=)[\w(]/;
/** A line under which code runs only sometimes. A long condition ends in a line of its own. */
const BRANCH = /^[\s}]*(?:end |return )?(?:if|unless|else|elif|elsif|case|when|catch|except|rescue)\b|^\s*\)(?::| \{)$/;
/** A condition that holds in every run of CI, wherever that is. */
const IN_CI = /^(?!.*(?:&&| and )).*env\w*\W{1,4}(?:get\W{1,3})?(?:CI|GITHUB_ACTIONS)\b/i;
/** A test could not pass without what it needs, and still runs wherever it did. */
const LACKS_SOMETHING = /(?:\bnot |n't |\bun|![\w.]{0,40})(?:available|installed|reachable)\b|\bno \w+ on\b|privilege/i;
const ADMITS_FAILURE = /flak|fail|broken|\bhang|\bCI\b/i;
const RETURNS = /^\s*(?:if ?\(.*\) )?return(?: if .*|;?\s*(?:(?:#|\/\/).*)?)$/;
const SET_UP = /set_?up|before|init/i;

/** Tests that ran before the change and no longer do, or no longer have to pass. A test that is new lost nothing. */
export function findSkips(
  edit: SuiteEdit,
  departed: Departed,
  isNewPlace: (condition: string) => boolean,
): Weakening[] {
  const added = new Set(edit.added.map(({ index }) => index));
  const owners = edit.file.status === 'added' ? edit.now.blocks : [undefined, ...edit.now.blocks];
  // Under a condition, a skip takes something away only if all else stays: the test, its other skips, and where it runs.
  const takesAway = (mark: ChangedLine, block?: TestBlock) => {
    const condition = conditionOf(mark, edit.now.codeOf(block));
    if (condition === undefined) return true;
    const said = `${condition} ${mark.text}`;
    if (LACKS_SOMETHING.test(said) && !ADMITS_FAILURE.test(said)) return false;
    return (
      (IN_CI.test(condition) || !isNewPlace(condition)) &&
      !movesGates(condition, edit) &&
      !isRewritten(mark, condition, block, edit)
    );
  };
  return owners.flatMap((block) => {
    const mark = marksOf(block, edit.now).find(
      (line) =>
        added.has(line.index) &&
        !marksNewCase(line, block, edit) &&
        !isInNewHelper(line, block, edit) &&
        !isInNewCase(line, block, edit) &&
        takesAway(line, block),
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
  const isOption = isInCallOf(block, code);
  const leavesAtOnce = (line: ChangedLine) => {
    const condition = conditionOf(line, code);
    return condition === undefined ? line === first : IN_CI.test(condition) && line.index <= (first?.index ?? 0) + 1;
  };
  return code.filter(
    (line) =>
      isMark(line.text) ||
      ((line.index === block.index || isOption(line)) && SKIP_METADATA.test(withoutStrings(line.text))) ||
      (isOption(line) && SKIP_OPTION.test(withoutStrings(line.text))) ||
      (line.index === block.index && DISABLING_PREFIX.test(block.name)) ||
      (RETURNS.test(line.text) && leavesAtOnce(line)),
  );
}

/** Whether a line is among a test's arguments ahead of its function, where options stand. */
function isInCallOf(block: TestBlock, code: readonly ChangedLine[]): (line: ChangedLine) => boolean {
  const body = code.find(({ index, text }) => index >= block.index && /=>|\bfunction\b/.test(withoutStrings(text)));
  return ({ index }) => /^\s*(?:await )?[\w.]+\(/.test(code[0]?.text ?? '') && index <= (body?.index ?? -1);
}

/** Text in a string is no mark, except for Catch2's tags. */
export function isMark(text: string): boolean {
  const code = text.includes('TEST_CASE') ? text : withoutStrings(text);
  return SKIPS.test(code) || EXPECTS_FAILURE.test(code);
}

export function runs(block: TestBlock | undefined, suite: Suite): boolean {
  return marksOf(block, suite).length === 0 && (!block || runs(block.parent, suite));
}

/** The lines of the tests that ran and have left their files, perhaps for another. Each is led by its test's name. */
type Departed = ReadonlySet<string>;

const bodyOf = (block: TestBlock, suite: Suite) =>
  suite
    .codeOf(block)
    .flatMap(({ index, text }) => (index > block.index && /\w/.test(text) ? `${block.name}\n${essenceOf(text)}` : []));

export function departedTests(edits: readonly SuiteEdit[]): Departed {
  return new Set(
    edits.flatMap(({ old, earlier }) => {
      const staying = new Set(earlier.values());
      const ranFreely = (block: TestBlock) =>
        runs(block, old) && !old.codeOf(block).some(({ text }) => GATE.test(text));
      const gone = old.blocks.filter((block) => !block.isGroup && !staying.has(block) && ranFreely(block));
      return gone.flatMap((block) => bodyOf(block, old));
    }),
  );
}

function ranBefore(block: TestBlock | undefined, { earlier, old, now }: SuiteEdit, departed: Departed): boolean {
  if (!block) return runs(undefined, old);
  const same = earlier.get(block);
  // A test that moves brings its body along, where a subclass that opts out of one does not.
  if (!same) return bodyOf(block, now).some((line) => departed.has(line));
  if (!runs(same.parent, old) || (same.isGroup && takesOverMarks(same, old))) return false;
  // A test that was skipped under one condition still ran under the others.
  const [marks, marksNow] = [marksOf(same, old), marksOf(block, now)];
  return (
    marks.every((mark) => conditionOf(mark, old.codeOf(same))) &&
    (marksNow.length > marks.length || marksNow.some((mark) => !conditionOf(mark, now.codeOf(block))))
  );
}

/** The text that says when a mark holds, unless it always does. */
function conditionOf(mark: ChangedLine, code: readonly ChangedLine[]): string | undefined {
  const text = statementAt(mark, code)
    .map((line) => line.text)
    .join(' ');
  const bare = withoutStrings(text);
  if (/skip_?if\(\s*true\b/i.test(bare)) return undefined;
  if (CONDITION.test(bare) || (SKIP_OPTION.test(bare) && !isMark(mark.text))) return text;
  const above = code.findLast((line) => line.index < mark.index && indentOf(line.text) < indentOf(mark.text));
  return above && BRANCH.test(above.text) ? above.text : undefined;
}

/** A mark, with the arguments that follow it on other lines. Those of a test's own line are its body. */
function statementAt(mark: ChangedLine, code: readonly ChangedLine[]): ChangedLine[] {
  if (!/[(,]$/.test(mark.text) || !isMark(mark.text) || /^\s*x?(?:it|test|describe)\b(?!.*If\($)/.test(mark.text))
    return [mark];
  const end = code.find(({ index, text }) => index > mark.index && indentOf(text) <= indentOf(mark.text));
  return code.filter(({ index }) => index >= mark.index && index < (end?.index ?? Infinity));
}

/** Whether the file loses another way to keep tests from running, for which this condition may stand. */
function movesGates(condition: string, { added, removed }: SuiteEdit): boolean {
  const staying = new Set(added.map(({ text }) => essenceOf(text)));
  const said = new Set(wordsIn(condition));
  return removed.some(({ text }) => {
    if (isComment(text)) return false;
    if (isMark(text) || GATE.test(text) || SKIP_OPTION.test(withoutStrings(text))) return true;
    if (!BRANCH.test(text) || staying.has(essenceOf(text))) return false;
    // An `if` can have held the whole file, or held the test, or left it early.
    const words = wordsIn(text.replace(BRANCH, '').replace(/\b(?:not|return)\b/g, ''));
    return indentOf(text) === 0 || (words.length > 0 && words.every((word) => said.has(word)));
  });
}

/** Whether a test gains more than the mark and what its condition needs. It may then skip only what it gains. */
function isRewritten(mark: ChangedLine, condition: string, block: TestBlock | undefined, edit: SuiteEdit): boolean {
  if (!block) return false;
  const same = edit.earlier.get(block);
  if (!same) return true;
  const [code, oldCode] = [edit.now.codeOf(block), edit.old.codeOf(same)];
  const [is, was] = [essenceOfAll(code), essenceOfAll(oldCode)];
  // A group needs a new hook to hold the mark, so only what it loses tells.
  if (block.isGroup) return oldCode.some(({ index, text }) => index > same.index && !is.includes(essenceOf(text)));
  const ofMarks = marksOf(block, edit.now).flatMap((each) => statementAt(each, code));
  const isInCall = isInCallOf(block, code);
  const needed = new Set(condition.match(/\w+/g));
  const isNew = (line: ChangedLine) =>
    !ofMarks.includes(line) &&
    !(isInCall(mark) && isInCall(line)) &&
    !BRANCH.test(line.text) &&
    !was.includes(essenceOf(line.text));
  return code.toReversed().some((line) => {
    if (!isNew(line) || /^\W*(?:end|return|(?:from \S+ )?import .*)?\W*$/.test(line.text)) return false;
    const assigned = /^\s*(?:const |let |va[lr] )?\$?(\w+)(?:, \w+)? :?= /.exec(line.text)?.[1];
    if (!assigned || !needed.has(assigned) || line.index > mark.index) return true;
    for (const word of line.text.match(/\w+/g) ?? []) needed.add(word);
    return false;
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
  return /skip|runIf|fail|pending|todo|fixme|omit|ignore|disabled|enabled|explicit|incomplete|inconclusive|assume|cfg|\[\.\]|\bCI\b|GITHUB_ACTIONS|^\s*(?:return;?\s*(?:$|#|\/\/)|[xp][a-z]+[ (.]|\/\*|=begin|#if 0)|[ _x]test/i.test(
    text,
  );
}
