import { unique } from '../../core/collections.js';
import { LANGUAGES } from '../../languages/languages.js';
import { escapeRegExp, textBefore, textFrom } from '../../languages/matches.js';
import { type CommentRule, examplesIn, languageTitles } from './rule.js';

const SIGN = unique(LANGUAGES.map(({ lineComment }) => escapeRegExp(lineComment))).join('|');
/** The marker opens a line of a comment, or has a colon. In small letters it needs both. */
const MARKER = new RegExp(
  String.raw`\b(TODO|FIXME|XXX|HACK)\b(?:(?<=(?:${SIGN}|\*)[ \t@]{0,8}\w{3,5})|(?=[:(][^)]))|\b([tT]odo|[fF]ixme)(?=:)(?<=(?:${SIGN}) ?\w{4,5})`,
  'g',
);
/** The next line, if it goes on with the same note. */
const CONTINUATION = new RegExp(String.raw`^\n[ \t]*(${SIGN}|\*)(?!.*\b(TODO|FIXME)).*`);
const TRACKED = /#\d|\b[A-Z]{2,10}-\d|https?:\/\//;

export const unresolvedTodo: CommentRule = {
  id: 'unresolved-todo',
  severity: 'info',
  title: 'A TODO comment links to no issue',
  rationale: 'Unfinished work that only a comment records tends to be forgotten.',
  advice: "Finish it, or add the issue's number or link to the comment.",
  languages: languageTitles(),
  marker: MARKER,
  judge(text, match) {
    const code = textFrom(text, match);
    if (TRACKED.test(code) || /`\W{0,3}$/.test(textBefore(text, match))) return undefined;
    const end = match.index + code.length;
    const [continuation = ''] = CONTINUATION.exec(text.slice(end, end + 300)) ?? [];
    return TRACKED.test(continuation) ? undefined : { lines: [match.line], code };
  },
  examples: {
    fires: [
      ...examplesIn('src/cart.js', '// TODO: handle an empty cart', '/*\n * FIXME rounding is wrong\n */'),
      ...examplesIn('app/cart.py', 'total = 0  # TODO add tax', '# todo: round the total'),
    ],
    silent: [
      ...examplesIn(
        'src/cart.js',
        '// TODO(#412): handle an empty cart',
        '// FIXME: drop this once the bug is fixed\n// https://example.com/bugs/7',
        '// This matches `//TODO later` too.',
        'const template = `\n// TODO: your code here\n`;',
      ),
      ...examplesIn('shop/cart.go', '// Callers without a context pass context.TODO().\nvar ctx = context.TODO()'),
    ],
  },
};
