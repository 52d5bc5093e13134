import { linesOf } from '../../languages/matches.js';
import { isCode } from '../../languages/nodes.js';
import { fromPacks, type TreeRule } from './rule.js';

const SAYS_SO = /\b(ignored?|expected|unused)\s*\)/;

export const emptyCatch: TreeRule = {
  ...fromPacks('empty-catch'),
  severity: 'minor',
  title: 'An error is caught and dropped',
  rationale: 'The program carries on as if nothing had happened, and leaves no trace of what went wrong.',
  advice: 'Handle, log or rethrow the error. If it is safe to drop, say why in a comment inside the block.',
  relaxedInTests: true,
  reach: 4,
  check: ({ leaf, match }) =>
    isCode(leaf) && !SAYS_SO.test(match.text) ? { lines: linesOf(match), code: match.text } : undefined,
};
