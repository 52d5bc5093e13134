import { unique } from '../../../core/collections.js';
import { withoutLayout } from '../../../core/text.js';

/** Lines that a quote covers, as indexes into a passage. */
interface QuoteMatch {
  first: number;
  last: number;
  /** The quote is these lines in full, not a part of them. */
  isWhole: boolean;
}

/** Consecutive lines, searchable without regard to layout. */
export interface QuotableText {
  text: string;
  /** Where each line ends in `text`. */
  ends: number[];
}

const FENCE_LINE = /^\s*(?:```|~~~)[`~]*[\w+#-]*$/;
const LINE_NUMBERS = /^[+-]?\s*[LR]?\d+(?:\s+\d+(?=\s))?(?:\s*[:|→│]|(?=[\s+-]|$))/;
/** Strictest first, since an unchanged line of a YAML list also starts with a dash. */
const DIFF_SIGNS = [/^[+-]/, /^ ?[+-]/, /^\s*[+-]/];
/** A line such as `// ... rest of the loop`, or dots within a line. */
const ELLIPSIS = /^[ \t]*(?:\/\/|#|\/\*)[ \t]*(?:\.{3}|…).*$|\.{3}|…/m;

/** How far an ellipsis may reach, in characters. */
const MAX_GAP = 4000;

export function passageOf(lines: readonly string[]): QuotableText {
  const bare = lines.map(comparable);
  let offset = 0;
  const ends = bare.map((line) => {
    offset += line.length;
    return offset;
  });
  return { text: bare.join(''), ends };
}

/**
 * The ways to read a quote, the most literal first, so that code which really starts with a number or a minus sign is
 * found as it is. Each is a list of fragments that must occur in order.
 */
export function quoteReadings(quote: string): string[][] {
  const lines = quote.split('\n').map((line) => line.trimEnd());
  const unfenced = lines.filter((line) => !FENCE_LINE.test(line) && !line.startsWith('@@'));
  const unnumbered = unfenced.map((line) => line.replace(LINE_NUMBERS, ''));
  const unsigned = (signed: string[]) => DIFF_SIGNS.map((sign) => signed.map((line) => line.replace(sign, '')));
  const texts = [lines, unfenced, ...unsigned(unfenced), unnumbered, ...unsigned(unnumbered)].map((form) =>
    form.join('\n'),
  );
  const unwrapped = quote.trim().replace(/^(`{1,3}|["'“])(.*)(?:\1|”)$/s, '$2');
  const unescaped = unwrapped.replaceAll('\\n', '\n').replaceAll('\\"', '"');
  const forms = unique([...texts, unwrapped, unescaped]);
  return [...forms.map((form) => [form]), ...forms.map((form) => form.split(ELLIPSIS)).filter(hasGap)]
    .map((fragments) => fragments.map(comparable).filter(Boolean))
    .filter((fragments) => fragments.length > 0);
}

/** Every place where the fragments occur in order, at most one starting on each line. */
export function findFragments(fragments: readonly string[], { text, ends }: QuotableText): QuoteMatch[] {
  const [head = '', ...rest] = fragments;
  const matches: QuoteMatch[] = [];
  let first = 0;
  for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, ends[first])) {
    first = lineAt(start, ends, first);
    const end = endOfFragments(rest, text, start + head.length);
    if (end === undefined) continue;
    const last = lineAt(end - 1, ends, first);
    matches.push({ first, last, isWhole: rest.length === 0 && start === (ends[first - 1] ?? 0) && end === ends[last] });
  }
  return matches;
}

function endOfFragments(fragments: readonly string[], text: string, from: number): number | undefined {
  let end = from;
  for (const fragment of fragments) {
    const gap = text.slice(end, end + MAX_GAP + fragment.length).indexOf(fragment);
    if (gap < 0) return undefined;
    end += gap + fragment.length;
  }
  return end;
}

function lineAt(offset: number, ends: readonly number[], from: number): number {
  let line = from;
  while ((ends[line] ?? Infinity) <= offset) line++;
  return line;
}

function hasGap(fragments: string[]): boolean {
  return fragments.length > 1;
}

/** Models swap quotation marks as freely as indentation. */
function comparable(code: string): string {
  return withoutLayout(code).replace(/['‘’“”]/g, '"');
}
