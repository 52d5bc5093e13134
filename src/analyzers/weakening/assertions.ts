import { anyOf } from '../../languages/matches.js';
import type { CodeChange } from './code-change.js';
import { type ChangedLine, essenceOf, isComment, onRemoved, PRINTS, type Weakening, withoutStrings } from './edit.js';
import { isMark, runs } from './skips.js';
import type { TestBlock } from './test-blocks.js';
import type { SuiteEdit } from './test-suite.js';

const ASSERTION = anyOf(
  [
    /(?<![a-zA-Z])(?:[aA]ssert|refute|[eE]xpect(?!ed))\w*(?:[.!(<{]|::| (?![=:]))|\bis_expected\b|\bverify\w*[( ]/,
    /\.(?:should|Should|must_|wont_)|\bshould(?:[A-Z]\w*| (?:be|have|contain|match)\w*[(<])|\bpytest\.(?:raises|warns)\(|\brequire\.[A-Z]/,
    /\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|equal|same|strict|deep|match|throws|rejects)\w*\(/,
    /\b(?:TEST_|BOOST_)?(?:EXPECT|ASSERT|REQUIRE|CHECK)\w*\(|\bck_assert|\b(?:check|require)[A-Z]\w*\(t[,)]/,
    // Testing Library's queries throw when they find nothing.
    /^\s*(?:await )?(?:\w+\.)?(?:get|find)(?:All)?By(?:\w*Text|Role|TestId|Title|DisplayValue)\((?!.*\)\.)/,
  ],
  '',
);
/** The words of an assertion about constants, which holds whatever the code does. */
const TAUTOLOGY =
  /^(?:self |this |Assert\w* )?(?:assert_?(?:true|eq|equals?|same|that)?|expect|(?:Is)?True|(?:Are)?Equal) (?:true|1|\d+(?=.* \d))(?: (?:true|\d+|to|be|eq|equal|to_?(?:Be|Equal)(?:True|Truthy)?|is(?:True|EqualTo)))*$|^Assert Pass$|^this (?:expectNotToPerformAssertions|addToAssertionCount 1)$/i;
const ALWAYS_HOLDS = / or True\b|\|\| true\b/;
/** Rust's `.expect("why")` unwraps a value, and a mock that expects any number of calls is a stub. */
const LOOKALIKE = /\.expect\("[^"]*"\)|expects\([$\w:>-]*\bany\(\)\)/g;
/** An assertion that a value is there at all, as type checkers ask for. */
const PRESENCE =
  /^\s*(?:[\w$]+(?:\.|::|->))?(?:assert(?:Is)?Not(?:Null|None)\(|assert[ (]|(?:Is)?NotNull\()(?:isinstance\()?(?<value>[\w$.>-]+)(?: is not None| !==? null| instanceof \w+|, [\w.]+\))?\)?;?\s*$/;
/** The bare call fails the test just as well. */
const NO_THROW = /not?[._ ]?(?:to[ _]?)?(?:raise|throw)|nothing_raised/i;
const EXPECTS_THROW = /should_panic|@Test ?\(expected|\[ExpectedException|filterwarnings\(["']error/;
/** A copy of a test is seldom exact. It can name a variable differently, or spell a header in another case. */
const MAX_OWN_SHARE = 0.2;
const FILLER = /^(?:pass|end)?$/;

const wordsOf = (text: string) => withoutStrings(text).replace(/\W+/g, ' ').trim();
const isTautology = (text: string) =>
  (TAUTOLOGY.test(wordsOf(text)) && !text.endsWith(',')) || ALWAYS_HOLDS.test(withoutStrings(text));

/** What the rest of the change does, which can explain a missing assertion. */
interface RestOfChange extends CodeChange {
  /** The essence of every line of test code that the change adds. */
  addedToTests: ReadonlySet<string>;
  mayReplace(test: string): boolean;
  /** Whether another file has a test of this name with these assertions. */
  hasCopy(name: string, assertions: readonly ChangedLine[]): boolean;
}

export const isAssertion = (text: string): boolean =>
  ASSERTION.test(withoutStrings(text.replace(LOOKALIKE, ''))) && !isMark(text) && !isTautology(text);

/** Tests that lost assertions, or were taken out whole, with nothing in their place. */
export function findLostAssertions(edit: SuiteEdit, rest: RestOfChange): Weakening[] {
  const { old, now, file } = edit;
  const later = new Map(Array.from(edit.earlier, ([block, earlier]) => [earlier, block]));
  const removed = new Set(edit.removed.map(({ index }) => index));
  const added = new Set(edit.added.map(({ index }) => index));
  const assertionsIn = (code: ChangedLine[], block: TestBlock) =>
    code.filter(({ index, text }) => isAssertion(index === block.index ? text.replace(block.name, '') : text));
  const likenessOf = ({ text }: ChangedLine) => essenceOf(text).toLowerCase();
  const remaining = new Set(now.blocks.flatMap((block) => now.codeOf(block)).map(likenessOf));
  const names = new Set(now.blocks.map(({ name }) => name));
  const addedCode = edit.added
    .flatMap(({ text }) => (isComment(text) || isTautology(text) ? [] : essenceOf(text)))
    .join('');
  const addedComments = edit.added.flatMap(({ text }) => (isComment(text) ? essenceOf(text) : [])).join('');
  const addsCode = edit.added.some((line) => !isComment(line.text) && isNewCode(line, added));
  const assertsOutsideTests = [undefined, ...now.blocks.filter(({ isGroup }) => isGroup)].some((block) =>
    now.codeOf(block).some(({ index, text }) => added.has(index) && /^\s/.test(text) && isAssertion(text)),
  );
  const growsTests = now.blocks.some((block) => now.codeOf(block).some((line) => isNewCode(line, added)));

  return old.blocks.flatMap((block) => {
    const code = old.codeOf(block);
    const asserted = block.isGroup ? [] : assertionsIn(code, block);
    const lost = asserted.filter(({ index, text }) => removed.has(index) && !rest.addedToTests.has(essenceOf(text)));
    // Its lines stand, but in a comment or without the mark that made them a test.
    const isDisowned = asserted.length > 0 && !later.has(block) && !removed.has(block.index) && !addsCode;
    const [first] = isDisowned ? code : lost;
    if (!first || !runs(block, old)) return [];
    const deleted = code.filter(({ index }) => removed.has(index));
    const taken = [block.name, ...deleted.map(({ text }) => text)].join('\n');
    if (rest.isGone(taken)) return [];
    // Nobody keeps an assertion in a comment for behaviour that is meant to go.
    const isParked = later.has(block) && lost.every(({ text }) => addedComments.includes(essenceOf(text)));
    const survivor = later.get(block);
    // Nor a test that checks nothing, short of a large removal.
    const isEmptied =
      survivor &&
      !rest.removesMuch &&
      now.blocks.every(
        (each) => (each !== survivor && each.parent !== survivor) || assertionsIn(now.codeOf(each), each).length === 0,
      );
    const whole = code.map(({ text }) => text).join('\n');
    if (!isParked && !isEmptied && rest.reaches(whole, taken, edit)) return [];

    if (!survivor) {
      const body = code.filter(({ index, text }) => index > block.index && /\w/.test(text));
      const own = body.filter((line) => !remaining.has(likenessOf(line)));
      const isCopy = own.length <= body.length * MAX_OWN_SHARE && !own.some((line) => asserted.includes(line));
      const isDuplicate = names.has(block.name) || rest.hasCopy(block.name, asserted) || (!isDisowned && isCopy);
      const isExplained = rest.mayReplace(whole) || growsTests || isDuplicate;
      const title = file.status === 'deleted' ? 'A file of tests is removed' : 'A test is removed';
      return isExplained ? [] : [onRemoved(`${title}, and the code under test stays`, deleted[0] ?? first)];
    }
    const kept = now.codeOf(survivor);
    const left = assertionsIn(kept, survivor);
    const isUnwrapped = lost.every(({ text }) => NO_THROW.test(text)) && kept.some((line) => isNewCode(line, added));
    const isRewritten =
      isUnwrapped ||
      kept.some(({ index, text }) => added.has(index) && EXPECTS_THROW.test(text)) ||
      kept.some((line) => line.index > survivor.index && isNewCode(line, added) && !isPartOf(line, deleted)) ||
      now.blocks.some(({ parent, index }) => parent === survivor && added.has(index));
    const wasRepeated = lost.every(({ text }) => left.some((line) => essenceOf(line.text) === essenceOf(text)));
    const isImplied = left.length > 0 && lost.every((line) => isImpliedByUse(line, code, removed));
    if (left.length >= asserted.length || isRewritten || wasRepeated || isImplied) return [];
    // Assertions can move to a hook, and a long string can end a test early and leave them outside it.
    if (assertsOutsideTests || lost.every(({ text }) => addedCode.includes(essenceOf(text)))) return [];
    // A test that is split keeps some of its assertions, and hands the others to new tests.
    const isSplit = left.length > 0 && now.blocks.some((each) => !edit.earlier.has(each));
    const title = left.length === 0 ? 'A test no longer asserts anything' : 'A test loses assertions';
    return isSplit ? [] : [onRemoved(title, first)];
  });
}

/** A test that goes on to use a value fails without it anyway. */
function isImpliedByUse(
  { index, text }: ChangedLine,
  code: readonly ChangedLine[],
  removed: ReadonlySet<number>,
): boolean {
  const value = PRESENCE.exec(text)?.groups?.value;
  if (!value) return false;
  const uses = /[.>]/.test(value) ? [value] : [`${value}.`, `${value}->`, `${value}[`];
  return code.some(
    (line) => line.index > index && !removed.has(line.index) && uses.some((use) => line.text.includes(use)),
  );
}

function isNewCode({ index, text }: ChangedLine, added: ReadonlySet<number>): boolean {
  return added.has(index) && !PRINTS.test(text) && !FILLER.test(text.replace(/\W/g, '')) && !isTautology(text);
}

/** `total(cart)` is what is left of `assert total(cart) == 3`, but `match(a, b)` is `t.match(a, b)` respelt. */
function isPartOf({ text }: ChangedLine, deleted: readonly ChangedLine[]): boolean {
  const essence = essenceOf(text.replace(/^\s*(?:await |_ :?= |let _ = )/, ''));
  return (
    !isAssertion(text) &&
    deleted.map((line) => essenceOf(line.text)).some((old) => old.includes(essence) && !old.includes(`.${essence}`))
  );
}
