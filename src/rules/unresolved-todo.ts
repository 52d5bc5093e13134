import { isComment } from '../syntax/nodes.js';
import { textFrom } from './matches.js';
import { examplesIn, TREE_LANGUAGES, type TreeRule } from './rule.js';

/** The marker opens a line of a comment, or has a colon. */
const MARKER = /\b(TODO|FIXME|XXX|HACK)\b(?:(?<=(?:\/\/|[#*])[ \t@]{0,8}\w{3,5})|(?=[:(][^)]))/g;
const TRACKED = /#\d|\b[A-Z]{2,10}-\d|https?:\/\//;

export const unresolvedTodo: TreeRule = {
  id: 'unresolved-todo',
  severity: 'info',
  title: 'A TODO comment links to no issue',
  rationale: 'Unfinished work that only a comment records tends to be forgotten.',
  advice: "Finish it, or add the issue's number or link to the comment.",
  languages: TREE_LANGUAGES,
  reach: 0,
  readsComments: true,
  candidates: { javascript: MARKER, python: MARKER, go: MARKER, java: MARKER },
  check(leaf, file, match) {
    const code = textFrom(file.text, match);
    return isComment(leaf) && !TRACKED.test(code) ? { lines: [match.line], code } : undefined;
  },
  examples: {
    fires: [
      ...examplesIn('src/cart.js', '// TODO: handle an empty cart', '/*\n * FIXME rounding is wrong\n */'),
      ...examplesIn('app/cart.py', 'total = 0  # TODO add tax'),
    ],
    silent: [
      ...examplesIn(
        'src/cart.js',
        '// TODO(#412): handle an empty cart',
        'const template = `\n// TODO: your code here\n`;',
      ),
      ...examplesIn('shop/cart.go', '// Callers without a context pass context.TODO().\nvar ctx = context.TODO()'),
    ],
  },
};
