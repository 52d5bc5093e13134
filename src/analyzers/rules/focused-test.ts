import { textFrom } from '../../languages/matches.js';
import { isCode } from '../../languages/nodes.js';
import { isFixture } from '../../languages/path-kind.js';
import { fromPacks, type TreeRule } from './rule.js';

export const focusedTest: TreeRule = {
  ...fromPacks('focused-test'),
  severity: 'major',
  title: 'A focused test is left in',
  rationale: 'The runner skips the tests around it, so the suite passes without having run them.',
  advice: 'Remove `.only`, or the `f` before the name.',
  appliesTo: (path) => !isFixture(path),
  reach: 1,
  check({ leaf, file, match }) {
    if (!isCode(leaf)) return undefined;
    return { lines: [match.line], code: textFrom(file.text, match).split(',', 1)[0] ?? match.text };
  },
};
