import type { Config } from '../../config/schema.js';
import { groupBy, unique } from '../../core/collections.js';
import type { Excerpt, IsShown } from '../../core/context.js';
import { MAX_LINE_LENGTH, openForShowing } from '../index/shown.js';
import { SMALLEST_GAP, withGapsFilled } from '../layout/gaps.js';
import type { Layout } from '../layout/layout.js';
import { labelOf } from './labels.js';
import type { Lead } from './leads.js';
import type { RelatedPassage } from './passages.js';

/** What a line's share of the numbers, the heading of an excerpt, and that of a file add in the prompt. */
const OVERHEAD = { line: 3, excerpt: 32, file: 15 };
/** Fixes are seldom made in the callers and callees that explain a bug, so these get a chance beyond their odds. */
const CHANCE_PER_WORTH = 0.01;
/** What is left of that for each passage of its topic that is already shown. */
const REPEAT = 0.7;
/** Added to a passage's size, so that a scrap does not win by being small. */
const HANDICAP = 40;
const SMALLEST_PASSAGE = 100;

/** What is shown of one file. */
interface Shown {
  /** The rank of the passage that shows each line. */
  ranks: Map<number, number>;
  bytes: number;
}

export interface PackOptions {
  limits: Config['context'];
  /** How many bytes to fill. Only known breaks may take more. */
  room: number;
  isShown: IsShown;
}

/** Takes the passages that are most likely to decide the review, for their size. */
export class Packer {
  readonly #options: PackOptions;
  readonly #shown = new Map<Layout, Shown>();
  /** By topic, the file of each passage that shows it. */
  readonly #topics = new Map<string, Layout[]>();
  #taken = 0;
  #bytes = 0;
  #cost = 0;

  constructor(options: PackOptions) {
    this.#options = options;
  }

  pack(passages: readonly RelatedPassage[]): this {
    let offers = passages.map((passage) => ({ passage, bid: this.#bid(passage) }));
    while (offers.length > 0) {
      const best = offers.reduce((a, b) => (b.bid > a.bid ? b : a));
      // Since it bid, the room has shrunk.
      const earlier = best.bid;
      best.bid = this.#bid(best.passage);
      if (best.bid > 0 && best.bid >= earlier) {
        const { layout, lead } = best.passage;
        const opensFile = !this.#shown.has(layout);
        this.#take(best.passage);
        for (const offer of offers) {
          const isOfTopic = lead !== undefined && offer.passage.lead?.topic === lead.topic;
          if (isOfTopic || (offer.passage.layout === layout && (opensFile || touch(offer.passage, best.passage))))
            offer.bid = this.#bid(offer.passage);
        }
        best.bid = 0;
      }
      if (this.#options.room - this.#cost < SMALLEST_PASSAGE && best.passage.lead?.kind !== 'breaks') break;
      offers = offers.filter(({ bid }) => bid > 0);
    }
    return this;
  }

  /** Touching passages are joined, and take the place of the most important. */
  async excerpts(leads: readonly Lead[]): Promise<Excerpt[]> {
    const leadsIn = groupBy(leads, ({ layout }) => layout);
    const ranked: { excerpt: Excerpt; rank: number }[] = [];
    for (const [layout, { ranks }] of this.#shown) {
      const { show } = await openForShowing(layout.path, layout.text);
      for (let startLine of [...ranks.keys()].filter((line) => !ranks.has(line - 1))) {
        let [endLine, rank] = [startLine - 1, Infinity];
        while (ranks.has(endLine + 1)) rank = Math.min(rank, ranks.get(++endLine) ?? rank);
        while (startLine < endLine && !layout.lines[startLine - 1]?.trim()) startLine++;
        const text = (await show(startLine, endLine)).join('\n');
        // A name that was masked in the text must not come back in its label.
        const named = (leadsIn.get(layout) ?? []).filter(
          ({ line, kind, name }) => startLine <= line && line <= endLine && (kind === 'breaks' || text.includes(name)),
        );
        const why = labelOf(layout, startLine, endLine, named);
        if (/\w/.test(text)) ranked.push({ excerpt: { path: layout.path, why, startLine, text }, rank });
      }
    }
    return ranked.sort((a, b) => a.rank - b.rank).map(({ excerpt }) => excerpt);
  }

  /** A passage's worth for its size, or 0 when a limit keeps it out. */
  #bid(passage: RelatedPassage): number {
    const { layout, lines, lead, odds } = passage;
    const { maxBytes, maxFiles, maxFileBytes, maxCallers } = this.#options.limits;
    const { fresh, bytes, overhead, cost } = this.#measure(passage);
    if (fresh.length === 0 || this.#bytes + bytes + overhead > maxBytes) return 0;
    if (this.#cost + cost > this.#options.room && lead?.kind !== 'breaks') return 0;
    if ((this.#shown.get(layout)?.bytes ?? 0) + bytes > maxFileBytes) return 0;
    if (!this.#shown.has(layout) && this.#shown.size >= maxFiles) return 0;
    const alike = (lead && this.#topics.get(lead.topic)) ?? [];
    if (lead?.kind === 'mentions' && lead.clue?.edit && layout.path !== lead.clue.path) {
      if (unique([...alike, layout]).filter(({ path }) => path !== lead.clue?.path).length > maxCallers) return 0;
    }
    const chance = fresh.reduce((sum, line) => sum + (odds.get(line) ?? 0), 0);
    const isDirect = lead && (lead.kind !== 'mentions' || lead.clue?.edit) && fresh.includes(lead.line);
    const direct = isDirect
      ? (CHANCE_PER_WORTH * lead.worth * REPEAT ** alike.length * fresh.length) / lines.length
      : 0;
    return (chance + direct) / (cost + HANDICAP);
  }

  /** `bytes` and `overhead` count against the configured limits, and `cost` is what the prompt grows by. */
  #measure({ layout, lines }: RelatedPassage) {
    const ranks = this.#shown.get(layout)?.ranks;
    const isFresh = (line: number) => !ranks?.has(line) && !this.#options.isShown(layout.path, line);
    const fresh = withGapsFilled(lines.filter(isFresh), (line) => ranks?.has(line) ?? false).filter(isFresh);
    let [bytes, indent, overhead] = [0, Infinity, ranks ? 0 : layout.path.length + OVERHEAD.file];
    for (const [index, line] of fresh.entries()) {
      const text = (layout.lines[line - 1] ?? '').slice(0, MAX_LINE_LENGTH);
      bytes += Buffer.byteLength(text) + 1;
      if (text) indent = Math.min(indent, text.length - text.trimStart().length);
      if (fresh[index - 1] !== line - 1 && !ranks?.has(line - 1)) overhead += OVERHEAD.excerpt;
      overhead += OVERHEAD.line - 1 - (ranks?.has(line + 1) ? OVERHEAD.excerpt : 0);
    }
    // An excerpt is shown without the indentation that its lines share.
    const cost = Math.max(1, bytes + overhead - (indent === Infinity ? 0 : indent * fresh.length));
    return { fresh, bytes, overhead, cost };
  }

  #take(passage: RelatedPassage): void {
    const { layout, lead } = passage;
    const { fresh, bytes, overhead, cost } = this.#measure(passage);
    const shown = this.#shown.get(layout) ?? { ranks: new Map(), bytes: 0 };
    for (const line of fresh) shown.ranks.set(line, this.#taken);
    if (lead) this.#topics.set(lead.topic, [...(this.#topics.get(lead.topic) ?? []), layout]);
    this.#shown.set(layout, shown);
    shown.bytes += bytes;
    this.#bytes += bytes + overhead;
    this.#cost += cost;
    this.#taken++;
  }
}

function touch({ lines: a }: RelatedPassage, { lines: b }: RelatedPassage): boolean {
  return Math.max(a[0] ?? 0, b[0] ?? 0) - Math.min(a.at(-1) ?? 0, b.at(-1) ?? 0) <= SMALLEST_GAP + 1;
}
