// Most skips under a condition spare a test that could not pass there. Few signs show that one gives up a run.
import { type ChangedLine, type Edit, indentOf, withoutStrings } from './edit.js';

/** A line under which code runs only sometimes. */
export const BRANCH = /^[\s}]*(?:end |return )?(?:if|unless|else|elif|elsif|switch|case|when|catch|except|rescue)\b/;
export const CONSTANT =
  /(?:(?:\b|skip_?)(?:if|when)|xfail|\bskip)[ (]+(?:condition=)?(?:true|1) ?(?:[,){:]|$)|(?:unless|runIf)[ (]+false ?(?:[,)]|$)/i;
/** A condition that holds in every run of CI, wherever that is. */
export const IN_CI = /^(?!.*(?:&&| and )).*env\w*\W{1,4}(?:get\W{1,3})?(?:CI|GITHUB_ACTIONS)\b/i;

/** Systems, runtimes, their versions and the environment, in words that are split as `wordsOf` splits them. */
const WHERE_TESTS_RUN = new RegExp(
  `\\b(?:${[
    'windows|win|nt|mswin|mingw|cygwin|msvc|linux|musl|darwin|mac|macos|osx|apple|unix|posix|\\w*bsd|android|ios|wasm|wasi',
    '(?:sys|process|os|ruby|current) platform|platform (?:system|machine|python)|goos|goarch|arch|os name|(?:target|php|host|on|is) os|os family',
    'runtime|jruby|truffleruby|rbx|pypy|cpython|graal\\w*|miri|mono|bun|deno|jre|jdk|jvm|hhvm',
    '(?:ruby|php|python|py|node|java|go|process) (?:versions?|engine|major|\\d+)|sys (?:version|implementation)',
    'ci|github actions|travis|appveyor|(?:get)?env|environ|environment',
  ].join('|')})\\b`,
);
/** "Failed" tells of a probe, as in "failed to connect", and a bare "failure" is often what a test is about. */
const ADMITS_FAILURE =
  /flak|\bfail(?:s|ing)\b|(?:known|random|sporadic|test) failure|\bbr(?:oken|eaks)\b|\bhang(?:s|ing)?\b|crash|segfault|tim(?:es|ing) out|unstable|unreliabl|intermittent|\bbug(?:gy)?\b|\/issues\/\d|\b(?:todo|fixme|for now|temporarily|CI)\b/i;

const wordsOf = (code: string) => (code.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(' ').toLowerCase();

/** Whether a condition asks where the tests run, or its reason admits that the test fails. */
export function givesUpARun(condition: string, mark: ChangedLine, { after }: Edit): boolean {
  const code = withoutStrings(condition).replace(/ (?:#|\/\/) .*/, '');
  const names = new Set(code.match(/(?<![.\w])\w+(?![.(\w])/g));
  const definitions = after
    .slice(0, mark.index)
    .filter((text = '') => names.has(/^\s*(?:const |let |va[lr] )?(\w+) :?= /.exec(text)?.[1] ?? ''));
  const compared = condition.match(/(?<=[=!]= ?["'])\w+/g) ?? [];
  const reasons = condition.match(/(["'`])(?:\\.|(?!\1)[^\\])*\1| (?:#|\/\/) .*/g) ?? [];
  return (
    WHERE_TESTS_RUN.test(
      wordsOf([code, ...compared, ...definitions.map((text = '') => withoutStrings(text))].join(' ')),
    ) || reasons.some((reason) => ADMITS_FAILURE.test(reason))
  );
}

/** The heads of the branches that a line stands in. An `else` has the heads before it, and a long one all its lines. */
export function branchesAround(line: ChangedLine, code: readonly ChangedLine[]): string[] {
  const heads: string[][] = [];
  let depth = indentOf(line.text);
  /** The last line taken at this depth, if it continues a statement that starts further up. */
  let continuing: string | undefined;
  for (const { text } of code.filter(({ index }) => index < line.index).reverse()) {
    if (indentOf(text) < depth) heads.push([]);
    else if (!continuing) continue;
    if (indentOf(text) <= depth) {
      depth = indentOf(text);
      continuing = /^\s*(?:[{})]|(?:else|elif|elsif|case|when)\b)/.exec(text)?.[0];
    } else if (!continuing?.endsWith(')')) continue;
    heads.at(-1)?.unshift(text);
  }
  return heads.filter((head) => head.some((text) => BRANCH.test(text))).map((head) => head.join(' '));
}
