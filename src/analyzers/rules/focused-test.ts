import { isFixture } from '../../core/path-kind.js';
import { textFrom } from '../../languages/matches.js';
import { isCode } from '../../languages/nodes.js';
import { examplesIn, type TreeRule } from './rule.js';

/** `fit` and `fdescribe` count only as statements that start with a title, since `fit` is an ordinary word. */
const FOCUS =
  /(?<![\w.$`])((describe|it|test|suite|context|specify)(\.(describe|concurrent|serial|parallel)){0,2}\s*\.only\s*(\(|\.each\b)|f(it|describe)\s*\(\s*(['"`])[^\n]{0,200}['"`]\s*,\s*(async\b|function\b|\(|\w+\s*=>|\w*[aA]sync\())/g;

export const focusedTest: TreeRule = {
  id: 'focused-test',
  severity: 'major',
  title: 'A focused test is left in',
  rationale: 'The runner skips the tests around it, so the suite passes without having run them.',
  advice: 'Remove `.only`, or the `f` before the name.',
  languages: ['JavaScript', 'TypeScript', 'Go (Ginkgo)'],
  appliesTo: (path) => !isFixture(path),
  reach: 1,
  requires: /\.only\b|\bf(it|describe)\b|ginkgo|FDescribe|FIt/,
  candidates: { javascript: FOCUS, go: /(?<![\w.]|func )F(It|Describe|DescribeTable|Context|When|Entry)\("/g },
  check(leaf, file, match) {
    if (!isCode(leaf)) return undefined;
    return { lines: [match.line], code: textFrom(file.text, match).split(',', 1)[0] ?? match.text };
  },
  examples: {
    fires: [
      ...examplesIn('test/cart.test.js', "it.only('adds tax', () => {});", "fdescribe('cart', () => {});"),
      ...examplesIn('shop/cart_test.go', 'var _ = FDescribe("cart", func() {})'),
    ],
    silent: examplesIn(
      'test/cart.test.js',
      "it.skip('adds tax', () => {});",
      "const sample = `it.only('adds tax')`;",
      'const run = focus ? it.only : it;',
      "fit('cover', image);",
    ),
  },
};
