import { type ChangedFile, type DiffLine, lineNumberOn, type Side } from '../core/change.js';
import { findFragments, type Passage, passageOf, quoteReadings } from './quote.js';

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

/** One side of a hunk, or with no `side` the hunk as the diff prints it. */
interface View {
  side?: Side;
  lines: DiffLine[];
  passage: Passage;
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
    const lines = this.file.hunks.flatMap((hunk) =>
      hunk.lines.filter(({ oldLine = 0 }) => oldLine >= anchor.line && oldLine <= anchor.endLine),
    );
    const removed = lines.filter((line) => line.kind === 'del');
    return removed.length > 0 ? spanOf(removed, 'LEFT') : spanOf(lines, 'RIGHT');
  }

  /** Every occurrence of the most literal reading of the quote that occurs at all. */
  find(quote: string): QuotedAnchor[] {
    this.#views ??= this.file.hunks.flatMap(({ lines }) => viewsOf(lines));
    for (const fragments of quoteReadings(quote)) {
      const found = this.#views.flatMap((view) => findInView(fragments, view));
      if (found.length > 0) return found;
    }
    return [];
  }
}

function viewsOf(hunkLines: DiffLine[]): View[] {
  const view = (lines: DiffLine[], side?: Side) => ({ side, lines, passage: passageOf(lines.map(({ text }) => text)) });
  const after = hunkLines.filter((line) => line.kind !== 'del');
  if (after.length === hunkLines.length) return [view(after, 'RIGHT')];
  const before = hunkLines.filter((line) => line.kind !== 'add');
  return [view(after, 'RIGHT'), view(before, 'LEFT'), view(hunkLines)];
}

function findInView(fragments: string[], view: View): QuotedAnchor[] {
  return findFragments(fragments, view.passage).flatMap(({ first, last, isWhole }) => {
    const lines = view.lines.slice(first, last + 1);
    const has = (kind: DiffLine['kind']) => lines.some((line) => line.kind === kind);
    // Each view answers only for what the others cannot see.
    if (view.side === 'LEFT' && !has('del')) return [];
    if (!view.side && !(has('add') && has('del'))) return [];
    return { ...spanOf(lines, view.side ?? 'RIGHT'), isWhole, isChanged: has('add') || has('del') };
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
