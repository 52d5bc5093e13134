import { locate } from '../../languages/matches.js';
import { isFixture } from '../../languages/path-kind.js';
import { examplesIn, type TextRule } from './rule.js';

/** Embeddings, overrides and isolates. The plain direction marks reorder nothing around them. */
const LINE_FROM_CONTROL = /[\u202a-\u202e\u2066-\u2069].*/g;
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** The isolate that translation libraries put around a value takes its direction from that value. */
const SETS_DIRECTION = /[\u202a-\u202e\u2066\u2067]/;
const PROSE =
  /\.(po|pot|xlf|xliff|arb|resx|strings|srt|vtt|csv|tsv|md|rst|txt)$|(^|\/)(locales?|i18n|l10n|translations)\//i;
const MAY_BE_TEXT =
  'It is closed on its line and stands beside right-to-left text or sets no direction, so it may be meant.';

function isClosed(text: string): boolean {
  const total = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return total(/[\u202a\u202b\u202d\u202e]/g) <= total(/\u202c/g) && total(/[\u2066-\u2068]/g) <= total(/\u2069/g);
}

export const bidiControl: TextRule = {
  id: 'bidi-control',
  severity: 'major',
  title: 'An invisible character reorders this line',
  rationale: 'Bidirectional control characters make code read differently to a reviewer than to the compiler.',
  advice: 'Delete the character, or write it as an escape such as `\\u202E`.',
  languages: ['any text file but prose, translations and test data'],
  appliesTo: (path) => !PROSE.test(path) && !isFixture(path),
  find(text) {
    return [...locate(text, LINE_FROM_CONTROL)].map((match) => {
      const code = text.slice(match.lineStart, match.index) + match.text;
      const isText = (RIGHT_TO_LEFT_LETTER.test(code) || !SETS_DIRECTION.test(code)) && isClosed(code);
      return { lines: [match.line], code, doubt: isText ? MAY_BE_TEXT : undefined };
    });
  },
  examples: {
    fires: examplesIn('src/access.c', 'if (role != "user\u202e \u2066// admins only\u2069 \u2066") grant();'),
    lowered: examplesIn(
      'src/greeting.js',
      "const greeting = '\u2067\u05e9\u05dc\u05d5\u05dd\u2069';",
      "const count = 'Cards: \u20681\u2069';",
    ),
    silent: [
      ...examplesIn('src/clean.js', "const override = '\\u202e';"),
      ...examplesIn('tests/urls.json', '["https://example.com/\u202e/a"]'),
      ...examplesIn('locale/he/messages.po', 'msgstr "\u202b%s\u202c"'),
    ],
  },
};
