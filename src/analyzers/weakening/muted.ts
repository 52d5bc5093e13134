// Tests whose assertions all stay, and whose failure no longer fails them.
import { isAssertion } from './assertions.js';
import {
  type ChangedLine,
  essenceOf,
  essenceOfAll,
  indentOf,
  onAdded,
  PRINTS,
  type Weakening,
  withoutStrings,
} from './edit.js';
import { runs } from './skips.js';
import type { SuiteEdit } from './test-suite.js';

const PANICS = /^\s*#\[should_panic\b/;
const TRIES = /^\s*(?:try\b|begin$)/;
const SUPPRESSES = /^\s*with (?:contextlib\.)?suppress\(.*\b(?:AssertionError|(?:Base)?Exception)\b/;
const HANDLER = /^[\s}]*(?:catch|except|rescue)\b(?<caught> *\([^)]*\)|[^:{]*(?:::\w+)*)[\s:{]*(?<rest>.*)/;
/** On the JVM and in Ruby, a failed assertion is no ordinary exception. */
const CATCHES_ERRORS = /Assertion|Throwable|NotMet|\bError\b/;
const CATCHES_ALL = /^\W*(?:[a-z_]\w*(?:: \w+)?)?\W*$|\b(?:Base)?Exception\b/;
const EXPECTS_ERROR =
  /\b(?:pytest\.raises|assert_?(?:Raises|Throws)\w*|Assert\.Throws\w*)\b|\.toThrow|\braise_error\b/i;
const FAILS = /\b(?:fail\w*|flunk|raise|throw)\b/i;
const DOES_NOTHING = /^\W*(?:pass|return|nil)?\W*(?:\/[/*].*|#.*)?$/;

export const mayMute = (text: string): boolean => PANICS.test(text) || TRIES.test(text) || SUPPRESSES.test(text);

export function findMutedTests({ file, earlier, old, now, added }: SuiteEdit): Weakening[] {
  const muting = new Set(added.flatMap(({ index, text }) => (mayMute(text) ? index : [])));
  return [...earlier].flatMap(([block, same]) => {
    const [code, oldCode] = [now.codeOf(block), old.codeOf(same)];
    const line = code.find(({ index }) => muting.has(index));
    if (!line || block.isGroup || !runs(same, old) || oldCode.some(({ text }) => mayMute(text))) return [];
    if (PANICS.test(line.text)) {
      const isUnchanged = essenceOfAll(code.filter((each) => each !== line)) === essenceOfAll(oldCode);
      return isUnchanged ? [onAdded('A test is newly expected to fail', line)] : [];
    }
    if (dropsExpectedError(code, oldCode) && swallowedBy(line, code, () => true).length > 0)
      return [onAdded('A test no longer demands an error', line)];
    const asserted = oldCode.flatMap(({ text }) => (isAssertion(text) ? essenceOf(text) : []));
    const isMuted = swallowedBy(line, code, (caught) => takesFailures(caught, file.path)).some((text) =>
      asserted.some((assertion) => essenceOf(text).includes(assertion)),
    );
    return isMuted ? [onAdded('The failure of an assertion is now caught and ignored', line)] : [];
  });
}

/** Whether a test expects fewer errors, and gains no other way to fail when none comes. */
function dropsExpectedError(code: readonly ChangedLine[], oldCode: readonly ChangedLine[]): boolean {
  const expected = (lines: readonly ChangedLine[]) => lines.filter(({ text }) => EXPECTS_ERROR.test(text)).length;
  const known = new Set(oldCode.map(({ text }) => essenceOf(text)));
  const canFail = (text: string) => isAssertion(text) || FAILS.test(withoutStrings(text));
  return expected(code) < expected(oldCode) && code.every(({ text }) => known.has(essenceOf(text)) || !canFail(text));
}

function takesFailures(caught: string, path: string): boolean {
  const catchesAll = path.endsWith('.rb') ? /\bException\b/.test(caught) : CATCHES_ALL.test(caught);
  return CATCHES_ERRORS.test(caught) || (catchesAll && !/\.(?:java|kt)$/.test(path));
}

/** The lines of a `try` whose handler takes the error in question and does no more than print it. */
function swallowedBy(start: ChangedLine, code: readonly ChangedLine[], takes: (caught: string) => boolean): string[] {
  const depth = indentOf(start.text);
  const [head = '', tail] = start.text.split(/(?=\} *catch\b)/);
  const lines = [...(tail ? [tail] : []), ...code.flatMap(({ index, text }) => (index > start.index ? text : []))];
  const takeBody = () => {
    const end = lines.findIndex((text) => indentOf(text) <= depth && /\w/.test(text));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  const body = [head, ...takeBody()];
  if (SUPPRESSES.test(head)) return body;

  const { caught, rest = '' } = HANDLER.exec(lines.shift() ?? '')?.groups ?? {};
  if (caught === undefined || !takes(caught)) return [];
  return [rest, ...takeBody()].every((text) => DOES_NOTHING.test(text) || PRINTS.test(text)) ? body : [];
}
