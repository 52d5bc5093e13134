import { digest } from '../../core/text.js';
import type { Refusal } from '../../review/fixes/check.js';
import type { FindingRecord } from '../../review/state.js';
import { codeDigest } from '../../review/track/code-map.js';

export type Quote = Pick<FindingRecord, 'line' | 'endLine' | 'anchor' | 'verbatim'>;

const CHANGED = 'the code is no longer what the finding quotes';
const AMBIGUOUS = 'the file has changed, and the quoted code stands in it more than once';

/** Finds quoted code in one version of a file. Many findings may ask, so each length of quote is indexed once. */
export function quoteFinder(lines: readonly string[]) {
  const anchors = new Map<number, string[]>();
  const placesOf = ({ line, endLine, anchor, verbatim }: Quote): number[] => {
    const length = endLine - line + 1;
    const at = (index: number) => lines.slice(index, index + length);
    const all = anchors.get(length) ?? lines.slice(length - 1).map((_, index) => codeDigest(at(index).join('')));
    anchors.set(length, all);
    const isExact = (index: number) => verbatim === undefined || digest(at(index), verbatim.length) === verbatim;
    return all.flatMap((each, index) => (each === anchor && isExact(index) ? index + 1 : []));
  };
  const neighboursOf = (line: number, quote: Quote) =>
    `${lines[line - 2]}\n${lines[line + quote.endLine - quote.line]}`;
  return { placesOf, neighboursOf };
}

type Finder = ReturnType<typeof quoteFinder>;

/**
 * The line on which a finding's code now starts. The file as it was `reviewed` tells the finding's own lines from
 * others that read the same, which must not get the fix once its own are gone.
 */
export function locateQuote(quote: Quote, now: Finder, reviewed?: Finder): number | Refusal {
  const places = now.placesOf(quote);
  const former = reviewed?.placesOf(quote) ?? [];
  if (places.length === 0) return CHANGED;
  if (!reviewed || !former.includes(quote.line)) {
    return places.includes(quote.line) ? quote.line : places.length === 1 ? (places[0] ?? CHANGED) : AMBIGUOUS;
  }
  const neighbours = reviewed.neighboursOf(quote.line, quote);
  const amongThem = (finder: Finder) => (line: number) => finder.neighboursOf(line, quote) === neighbours;
  const inSameOrder = (then: number[], here: number[]) =>
    then.length === here.length ? here[then.indexOf(quote.line)] : undefined;
  return (
    inSameOrder(former.filter(amongThem(reviewed)), places.filter(amongThem(now))) ??
    inSameOrder(former, places) ??
    (places.length < former.length ? CHANGED : AMBIGUOUS)
  );
}
