import {
  type ChangedFile,
  type DiffLine,
  diffLines,
  type Hunk,
  lineNumberOn,
  type Side,
} from '../../../core/change.js';
import { groupBy } from '../../../core/collections.js';
import { findFragments, passageOf, type QuotableText, quoteReadings } from './quote.js';

/** A range that GitHub accepts for a comment: on one side of one hunk. */
export interface Anchor {
  side: Side;
  line: number;
  endLine: number;
}

export interface QuotedAnchor extends Anchor {
  /** The quote is these lines in full. */
  isWhole: boolean;
  /** At least one of the lines was added or removed. */
  isChanged: boolean;
}

/** One side of a file's diff, or with no `side` the diff as it is printed. */
interface View {
  side?: Side;
  rows: { line: DiffLine; hunk: Hunk }[];
  passage: QuotableText;
}

/** Finds line numbers and quotes in one file's diff. */
export class DiffSearch {
  #views?: View[];

  constructor(readonly file: ChangedFile) {}

  /** The range, cut off where its hunk ends; undefined unless it starts on a line of the diff. */
  clamp({ side, line, endLine }: Anchor): Anchor | undefined {
    for (const hunk of this.file.hunks) {
      const numbers = hunk.lines.flatMap((candidate) => lineNumberOn(side, candidate) ?? []);
      if (numbers.includes(line)) return { side, line, endLine: Math.min(endLine, numbers.at(-1) ?? line) };
    }
    return undefined;
  }

  /** GitHub takes LEFT for removed lines and RIGHT for unchanged ones, so a LEFT range must start and end on removals. */
  settle(anchor: Anchor): Anchor {
    if (anchor.side === 'RIGHT') return anchor;
    const lines = diffLines(this.file).filter(({ oldLine = 0 }) => oldLine >= anchor.line && oldLine <= anchor.endLine);
    const removed = lines.filter((line) => line.kind === 'del');
    return removed.length > 0 ? spanOf(removed, 'LEFT') : spanOf(lines, 'RIGHT');
  }

  /** Every occurrence of the most literal reading of the quote that occurs at all. */
  find(quote: string): QuotedAnchor[] {
    this.#views ??= viewsOf(this.file);
    for (const fragments of quoteReadings(quote)) {
      const found = this.#views.flatMap((view) => findInView(fragments, view));
      if (found.length > 0) return found;
    }
    return [];
  }
}

function viewsOf(file: ChangedFile): View[] {
  const printed = file.hunks.flatMap((hunk) => hunk.lines.map((line) => ({ line, hunk })));
  const view = (side?: Side): View => {
    const rows = printed.filter(({ line }) => !side || lineNumberOn(side, line) !== undefined);
    return { side, rows, passage: passageOf(rows.map(({ line }) => line.text)) };
  };
  return file.removed > 0 ? [view('RIGHT'), view('LEFT'), view()] : [view('RIGHT')];
}

function findInView(fragments: string[], view: View): QuotedAnchor[] {
  return findFragments(fragments, view.passage).flatMap(({ first, last, isWhole }) => {
    // A quote may run across hunks, but a comment may not.
    const parts = [...groupBy(view.rows.slice(first, last + 1), ({ hunk }) => hunk).values()];
    return parts.flatMap((rows) => {
      const lines = rows.map(({ line }) => line);
      const has = (kind: DiffLine['kind']) => lines.some((line) => line.kind === kind);
      // Each view answers only for what the others cannot see.
      if (view.side === 'LEFT' && !has('del')) return [];
      if (!view.side && !(has('add') && has('del'))) return [];
      const isChanged = has('add') || has('del');
      return { ...spanOf(lines, view.side ?? 'RIGHT'), isWhole: isWhole && parts.length === 1, isChanged };
    });
  });
}

function spanOf(lines: DiffLine[], side: Side): Anchor {
  const numbers = lines.flatMap((line) => lineNumberOn(side, line) ?? []);
  return { side, line: numbers[0] ?? 0, endLine: numbers.at(-1) ?? 0 };
}

/** The item with the lowest ranks, compared in order. */
export function best<Item>(items: readonly Item[], ranks: (item: Item) => (number | boolean)[]): Item | undefined {
  const ranked = items.map((item) => ({ item, ranks: ranks(item).map(Number) }));
  ranked.sort((a, b) => a.ranks.map((rank, index) => rank - (b.ranks[index] ?? 0)).find(Boolean) ?? 0);
  return ranked[0]?.item;
}
