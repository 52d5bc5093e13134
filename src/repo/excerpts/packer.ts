import type { Config } from '../../config/schema.js';
import { groupBy, unique } from '../../core/collections.js';
import type { Excerpt, IsShown } from '../../core/context.js';
import { MAX_LINE_LENGTH, openForShowing } from '../index/shown.js';
import type { Layout } from '../layout/layout.js';
import type { Lead } from './leads.js';
import { passageOf } from './passages.js';

/** What a line's number, and the heading of an excerpt, add in the prompt. */
const LINE_OVERHEAD = 6;
const HEADING_OVERHEAD = 70;
/** What is left of a lead's worth for each passage of its topic that is already shown. */
const REPEAT = { declares: 0.5, mentions: 0.7, nearby: 0.85, breaks: 0.9 };
/** The least worth, for its size, that a passage needs when a third of the budget is spent. */
const PRICE_AT_A_THIRD = 0.09;
const MAX_CANDIDATES = 600;
const NAMES_IN_LABEL = 2;

interface Passage {
  lead: Lead;
  lines: number[];
  /** Every lead on those lines. */
  leads: Lead[];
}

/**
 * Takes the passages that are worth most for their size. The fuller the budget, the more the next must be worth, so
 * a small repository is shown generously and a large one does not fill the budget with noise.
 */
export class Packer {
  readonly #budget: Config['context'];
  readonly #isInDiff: IsShown;
  /** By file, the rank of the passage that shows each line. */
  readonly #shown = new Map<Layout, Map<number, number>>();
  readonly #bytesOf = new Map<Layout, number>();
  /** By topic, the file of each passage that shows it. */
  readonly #topics = new Map<string, Layout[]>();
  readonly #taken: Passage[] = [];
  #bytes = 0;

  constructor(budget: Config['context'], isInDiff: IsShown) {
    this.#budget = budget;
    this.#isInDiff = isInDiff;
  }

  pack(leads: readonly Lead[]): this {
    const unseen = leads.filter((lead) => needsItsPassage(lead) || !this.#isInDiff(lead.layout.path, lead.line));
    const best = unseen.sort((a, b) => b.worth - a.worth).slice(0, MAX_CANDIDATES);
    const byFile = groupBy(best, ({ layout }) => layout);
    const waiting = best.map((lead) => {
      const lines = passageOf(lead);
      const within = (other: Lead) => other === lead || (other.kind !== 'declares' && lines.includes(other.line));
      return { lead, lines, leads: byFile.get(lead.layout)?.filter(within) ?? [] };
    });
    for (;;) {
      const price = PRICE_AT_A_THIRD * ((3 * this.#bytes) / this.#budget.maxBytes) ** 4;
      const bids = waiting.map((passage) => this.#bid(passage));
      const highest = Math.max(0, ...bids);
      const [passage] = highest > price ? waiting.splice(bids.indexOf(highest), 1) : [];
      if (!passage) return this;
      this.#take(passage);
    }
  }

  /** Touching passages are joined, and take the place of the most important. */
  async excerpts(): Promise<Excerpt[]> {
    const ranked: { excerpt: Excerpt; rank: number }[] = [];
    for (const [layout, shown] of this.#shown) {
      const { show } = await openForShowing(layout.path, layout.text);
      const leads = this.#taken.flatMap((passage) =>
        passage.lead.layout === layout ? [passage.lead, ...passage.leads] : [],
      );
      for (const startLine of [...shown.keys()].filter((line) => !shown.has(line - 1))) {
        let [endLine, rank] = [startLine - 1, Infinity];
        while (shown.has(endLine + 1)) rank = Math.min(rank, shown.get(++endLine) ?? rank);
        const text = (await show(startLine, endLine)).join('\n');
        // A name that was masked in the text must not come back in its label.
        const named = leads.filter(
          ({ line, kind, name }) => startLine <= line && line <= endLine && (kind === 'breaks' || text.includes(name)),
        );
        const why = labelOf(layout, startLine, named);
        if (/\w/.test(text)) ranked.push({ excerpt: { path: layout.path, why, startLine, text }, rank });
      }
    }
    return ranked.sort((a, b) => a.rank - b.rank).map(({ excerpt }) => excerpt);
  }

  /** A passage's worth for its size, or 0 when a limit keeps it out. */
  #bid(passage: Passage): number {
    const { layout, clue, kind, topic } = passage.lead;
    const { maxBytes, maxFiles, maxFileBytes, maxCallers } = this.#budget;
    const { bytes, cost, fresh } = this.#measure(passage);
    if (fresh.length === 0 || this.#bytes + cost > maxBytes) return 0;
    if ((this.#bytesOf.get(layout) ?? 0) + bytes > maxFileBytes) return 0;
    if (!this.#shown.has(layout) && this.#shown.size >= maxFiles) return 0;
    if (kind === 'mentions' && clue?.edit) {
      const callers = unique([...(this.#topics.get(topic) ?? []), layout]).filter(({ path }) => path !== clue.path);
      if (layout.path !== clue.path && callers.length > maxCallers) return 0;
    }
    const byTopic = new Map<string, number>();
    for (const lead of passage.leads) {
      const isSeen = !this.#isFresh(layout, lead.line);
      if (isSeen && !(lead === passage.lead && needsItsPassage(lead))) continue;
      const share = isSeen ? fresh.length / passage.lines.length : 1;
      const worth = share * lead.worth * REPEAT[lead.kind] ** (this.#topics.get(lead.topic)?.length ?? 0);
      byTopic.set(lead.topic, Math.max(worth, byTopic.get(lead.topic) ?? 0));
    }
    const worths = [...byTopic.values()];
    const worth = (Math.max(0, ...worths) + worths.reduce((sum, each) => sum + each, 0)) / 2;
    // Size counts for less than worth, or a whole function could never win against a stray line.
    return worth / Math.sqrt((cost + 400) / 1000);
  }

  #isFresh(layout: Layout, line: number): boolean {
    return !this.#shown.get(layout)?.has(line) && !this.#isInDiff(layout.path, line);
  }

  #measure({ lead: { layout }, lines }: Passage): { fresh: number[]; bytes: number; cost: number } {
    const fresh = lines.filter((line) => this.#isFresh(layout, line));
    const sizeOf = (line: number) => Buffer.byteLength((layout.lines[line - 1] ?? '').slice(0, MAX_LINE_LENGTH)) + 1;
    const bytes = fresh.reduce((sum, line) => sum + sizeOf(line), 0);
    const headings = fresh.filter((line, index) => fresh[index - 1] !== line - 1).length;
    return {
      fresh,
      bytes,
      cost: bytes + fresh.length * LINE_OVERHEAD + headings * (layout.path.length + HEADING_OVERHEAD),
    };
  }

  #take(passage: Passage): void {
    const { layout } = passage.lead;
    const { fresh, bytes, cost } = this.#measure(passage);
    const shown = this.#shown.get(layout) ?? new Map<number, number>();
    for (const line of fresh) shown.set(line, this.#taken.length);
    for (const topic of unique(passage.leads.map((lead) => lead.topic))) {
      this.#topics.set(topic, [...(this.#topics.get(topic) ?? []), layout]);
    }
    this.#shown.set(layout, shown);
    this.#bytesOf.set(layout, (this.#bytesOf.get(layout) ?? 0) + bytes);
    this.#bytes += cost;
    this.#taken.push(passage);
  }
}

/** To have seen the first line of a function, or the bare call of an edited one, is not to have seen enough. */
const needsItsPassage = ({ kind, clue }: Lead) => kind === 'declares' || clue?.edit !== undefined;

/** Says only what can be seen in the lines themselves: a model believes a label, and a name may be a namesake. */
function labelOf(layout: Layout, startLine: number, leads: readonly Lead[]): string {
  const named = (kind: Lead['kind'], verb: string = kind) => {
    const names = unique(leads.flatMap((lead) => (lead.kind === kind ? lead.name : []))).slice(0, NAMES_IN_LABEL);
    return names.length > 0 && `${verb} ${names.join(', ')}`;
  };
  const holders = layout.around(startLine).filter(({ line, endLine }) => line < startLine && startLine <= endLine);
  const place =
    holders.length > 0 &&
    `starts in ${holders
      .slice(-2)
      .map(({ name }) => name)
      .join('.')}`;
  const what = named('breaks', 'named by the rule') || named('declares') || named('mentions');
  return [what, place].filter(Boolean).join('; ') || 'more of this file';
}
