import { anyOf } from '../../languages/matches.js';
import { BRANCH, branchesAround, CONSTANT, givesUpARun, IN_CI } from './conditions.js';
import {
  type ChangedLine,
  essenceOf,
  indentOf,
  isComment,
  onAdded,
  type Weakening,
  withoutStrings,
  wordsIn,
} from './edit.js';
import { ANNOTATION, type TestBlock } from './test-blocks.js';
import { DISABLING_PREFIX, type Suite, type SuiteEdit } from './test-suite.js';

const EXPECTS_FAILURE = anyOf(
  [
    /\bmark\.xfail\b|\bpytest\.xfail\(|@(?:unittest\.)?expectedFailure\b/,
    /\b(?:it|test)(?:\.\w+)*\.(?:failing|fails|fail)\b/,
    /^\s*pending(?:\s*$|[ (]["'])|\[!(?:shouldfail|mayfail)\]|doctest::(?:should|may)_fail/,
  ],
  '',
);
const SKIPS = anyOf(
  [
    // JavaScript, RSpec, Kotest and Ginkgo
    /\b(?:it|test|describe|context|suite|specify)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fixme)\b(?! *[:;]|$)|\b(?:this|t|ctx|context)\.(?:skip|todo)\(/,
    /^\s*(?:(?:RSpec\.)?x(?:it|test|describe|context|specify|scenario|example|should)|[XP](?:It|Describe|Context|When|Entry))[ (.]/,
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
  ],
  '',
);
const MARK = anyOf([SKIPS, EXPECTS_FAILURE], '');

/** A mark only where a test is declared. In its body, it is data such as `create(:order, :pending)`. */
const SKIP_METADATA = /[{,] ?(?:skip|todo|pending): (?:true|["'])|, :(?:skip|pending)\b/;

/** Other ways to keep a test from running, which a mark may replace. */
const GATE =
  /^\s*(?:#!?\[cfg\(|(?:\* )?@[\w.]*(?:enabled|requires|needs|only|skip)|(?:\w+\.|\$this->)?(?:(?:import(?=or)|skip|omit|pend|assume)\w*\b(?! *=)|(?:require|need)\w*\(t\)))/i;
/** An option of node:test, tap or Vitest that takes its value from a variable. */
const SKIP_OPTION = /(?:^|[{,])\s*skip(?:: (?!false|true|\d|")| ?[,}]|$)/;
const CONDITION =
  /\b(?:if|unless)\b|[sS]kip[._]?(?:[iI]f|[uU]nless|When|[oO]n)|runIf|cfg_attr|@(?:Dis|En)abled[A-Z]|\b(?:skip|fixme)\([^")].*, ?""\)|mark\.xfail\(\s*(?!(?:reason|strict|raises|run) ?=)[\w(]/;
/** Its arguments are those of a test, and no reason. */
const DECLARES = /^\s*(?:x?(?:it|test|describe|context|suite|specify)|[XP][A-Z]\w+)\b(?!.*If\($)/;
const FAILS = /^(?!.*(?:skip|ignor|inconclusive|assum)).*(?:assert|expect|require|fail|fatal|error|panic|throw|raise)/i;
const RETURNS = /^\s*(?:if ?\(.*\) )?return(?: if .*|;?\s*(?:(?:#|\/\/).*)?)$/;
const OPENS_BODY = /(?:\((?:self)?\)(?: =>)? ?[{:]\W*| do)$/;
const SET_UP = /set_?up|before|init|around|autouse/i;

/** Tests that ran before the change and no longer do, or no longer have to pass. A test that is new lost nothing. */
export function findSkips(
  edit: SuiteEdit,
  departed: Departed,
  isNewPlace: (condition: string) => boolean,
): Weakening[] {
  const added = new Set(edit.added.map(({ index }) => index));
  const owners = edit.file.status === 'added' ? edit.now.blocks : [undefined, ...edit.now.blocks];
  const takesAway = (mark: ChangedLine, block?: TestBlock) => {
    const code = edit.now.codeOf(block);
    const replaced = replacedBy(mark, block, edit);
    if (replaced) return replaced.couldFail;
    const directive = edit.after[mark.index - 1]?.match(/^\s*#(?:if|el).*/)?.[0];
    const condition = conditionOf(mark, code) ?? (directive && `${directive} ${mark.text}`);
    if (condition === undefined) return true;
    // The run must have been there before, and not kept off in another way.
    return (
      givesUpARun(condition, mark, edit) &&
      (IN_CI.test(condition) || !isNewPlace(condition)) &&
      !movesGates(condition, edit) &&
      (!block || edit.earlier.has(block))
    );
  };
  return owners.flatMap((block) => {
    const mark = marksOf(block, edit.now).find(
      (line) =>
        added.has(line.index) &&
        !marksNewCase(line, block, edit) &&
        !isInHelper(line, block, edit.now) &&
        !isInNewCase(line, block, edit) &&
        !marksNewMember(line, block, edit) &&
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
  return MARK.test(code);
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
  if (isEmpty(same, old) || !runs(same.parent, old) || (same.isGroup && takesOverMarks(same, old))) return false;
  // A test that was skipped under one condition still ran under the others.
  const [marks, marksNow] = [marksOf(same, old), marksOf(block, now)];
  return (
    marks.every((mark) => conditionOf(mark, old.codeOf(same))) &&
    (marksNow.length > marks.length || marksNow.some((mark) => !conditionOf(mark, now.codeOf(block))))
  );
}

/** A test that has no code, and takes no fixture that could have some, checked nothing. */
function isEmpty(block: TestBlock, suite: Suite): boolean {
  const [head, ...body] = suite.codeOf(block).filter(({ index }) => index >= block.index);
  return !block.isGroup && OPENS_BODY.test(head?.text ?? '') && body.every(({ text }) => text.trim() === 'pass');
}

/** A mark with all that says when it holds, unless it always does. */
function conditionOf(mark: ChangedLine, code: readonly ChangedLine[]): string | undefined {
  const text = statementAt(mark, code);
  const bare = withoutStrings(text);
  const isConditional = CONDITION.test(bare) || (SKIP_OPTION.test(bare) && !isMark(mark.text));
  const branches = branchesAround(mark, code).filter((head) => !CONSTANT.test(head));
  return branches.length > 0 || (isConditional && !CONSTANT.test(bare)) ? [...branches, text].join(' ') : undefined;
}

/** A mark, with the arguments that follow it on other lines. Those of a test's own line are its body. */
function statementAt(mark: ChangedLine, code: readonly ChangedLine[]): string {
  if (!/[(,]$/.test(mark.text) || !isMark(mark.text) || DECLARES.test(mark.text)) return mark.text;
  const end = code.find(({ index, text }) => index > mark.index && indentOf(text) <= indentOf(mark.text));
  return code
    .flatMap(({ index, text }) => (index >= mark.index && index < (end?.index ?? Infinity) ? text : []))
    .join(' ');
}

/** The line with the mark's reason or arguments that the test loses. Unless it could fail, it is only respelled. */
function replacedBy(mark: ChangedLine, block: TestBlock | undefined, edit: SuiteEdit) {
  const same = block && edit.earlier.get(block);
  if (!same || mark.index === block.index || DECLARES.test(mark.text)) return undefined;
  const [code, oldCode] = [edit.now.codeOf(block), edit.old.codeOf(same)];
  const lettersOf = (text = '') => text.replace(/\breason ?=|\W/g, '');
  const said = lettersOf(statementAt(mark, code).split(MARK)[1]);
  const standsFor = (line: ChangedLine) =>
    lettersOf(line.text).endsWith(said) &&
    edit.removed.some(({ index }) => index === line.index) &&
    (conditionOf(mark, code) !== undefined || conditionOf(line, oldCode) === undefined);
  const line = said === '' ? undefined : oldCode.find(standsFor);
  return line && { couldFail: FAILS.test(withoutStrings(line.text)) };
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

/** A subclass opts out of a test by a new method with a mark. Nothing here shows that the test ran before. */
function marksNewMember(mark: ChangedLine, block: TestBlock | undefined, { now, added, removed }: SuiteEdit): boolean {
  if (!block?.isGroup || mark.index <= block.index || !ANNOTATION.test(mark.text)) return false;
  const member = now.codeOf(block).find(({ index, text }) => index > mark.index && !ANNOTATION.test(text));
  const name = /\w+\(/.exec(member?.text ?? '')?.[0];
  return (
    name !== undefined &&
    added.some(({ index }) => index === member?.index) &&
    !removed.some(({ text }) => text.includes(name))
  );
}

/** Of the functions beside the tests, only one that sets them up skips them. A class without tests has none to skip. */
function isInHelper(mark: ChangedLine, block: TestBlock | undefined, suite: Suite): boolean {
  if (!block?.isGroup || mark.index <= block.index) return false;
  const members = suite.codeOf(block).filter(({ index, text }) => index > block.index && /^\s*[\w$@[]/.test(text));
  const depth = indentOf(members[0]?.text ?? '');
  const heads = members.filter(({ index, text }) => index <= mark.index && indentOf(text) <= depth);
  const [above, head] = [heads.at(-2)?.text ?? '', heads.at(-1)];
  // Directly in a group, RSpec's `pending` declares an example.
  if (head === mark) return /^\s*(?:pending|skip)\b/.test(mark.text);
  if (!head || BRANCH.test(head.text)) return false;
  const setsUp = SET_UP.test(head.text) || (/^\s*[@[]/.test(above) && SET_UP.test(above));
  return !setsUp || !suite.blocks.some(({ parent }) => parent === block);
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
  return /skip|runIf|\.xdescribe|fail|pending|todo|fixme|omit|ignore|disabled|enabled|explicit|incomplete|inconclusive|assume|cfg|\[\.\]|\bCI\b|GITHUB_ACTIONS|^\s*(?:return;?\s*(?:$|#|\/\/)|[xp][a-z]+[ (.]|\/\*|=begin|#if 0)|[ _x]test/i.test(
    text,
  );
}
