import type { Config } from '../../config/schema.js';
import type { Excerpt } from '../../core/surroundings.js';
import type { Revision } from '../index/revision.js';
import { shownLines } from '../index/shown.js';

/** Lines that are worth showing. */
export interface Passage {
  path: string;
  why: string;
  first: number;
  last: number;
}

/** What a line number, and the heading of an excerpt, add in the prompt. */
const LINE_OVERHEAD = 7;
const HEADING_OVERHEAD = 40;

interface PackedFile {
  lines: string[];
  /** For each line that is shown, the passage that first asked for it. */
  shown: Map<number, Passage>;
  bytes: number;
}

/** Takes passages in order of importance until the `context` budget is spent. No line is shown twice. */
export class Packer {
  readonly #head: Revision;
  readonly #budget: Config['context'];
  readonly #opened = new Map<string, PackedFile>();
  /** The opened files that have a line shown. */
  readonly #files = new Map<string, PackedFile>();
  readonly #order: Passage[] = [];
  #bytes = 0;

  constructor(head: Revision, budget: Config['context']) {
    this.#head = head;
    this.#budget = budget;
  }

  /** The parts of the byte and file budgets that are used, whichever is greater. */
  get usedShare(): number {
    return Math.max(this.#bytes / this.#budget.maxBytes, this.#files.size / this.#budget.maxFiles);
  }

  /** Adds the whole passage or, when it does not fit, nothing. */
  async add(passage: Passage): Promise<boolean> {
    const { path, why } = passage;
    if (!this.#files.has(path) && this.#files.size >= this.#budget.maxFiles) return false;
    const file = this.#opened.get(path) ?? (await this.#open(path));

    const fresh: number[] = [];
    let bytes = 0;
    for (let line = Math.max(1, passage.first); line <= Math.min(passage.last, file.lines.length); line++) {
      if (file.shown.has(line)) continue;
      fresh.push(line);
      bytes += Buffer.byteLength(file.lines[line - 1] ?? '') + 1;
    }
    if (fresh.length === 0) return true;
    const cost = bytes + fresh.length * LINE_OVERHEAD + Buffer.byteLength(path + why) + HEADING_OVERHEAD;
    if (file.bytes + bytes > this.#budget.maxFileBytes || this.#bytes + cost > this.#budget.maxBytes) return false;

    for (const line of fresh) file.shown.set(line, passage);
    file.bytes += bytes;
    this.#bytes += cost;
    this.#files.set(path, file);
    this.#order.push(passage);
    return true;
  }

  /** Touching passages are joined, and take the place and the reason of the most important. */
  excerpts(): Excerpt[] {
    const ranks = new Map(this.#order.map((passage, rank) => [passage, rank]));
    const runs: { path: string; startLine: number; lines: string[]; rank: number }[] = [];
    for (const [path, { lines, shown }] of this.#files) {
      for (const [line, passage] of [...shown].sort(([a], [b]) => a - b)) {
        if (!shown.has(line - 1)) runs.push({ path, startLine: line, lines: [], rank: Infinity });
        const run = runs.at(-1);
        if (!run) continue;
        run.lines.push(lines[line - 1] ?? '');
        run.rank = Math.min(run.rank, ranks.get(passage) ?? Infinity);
      }
    }
    return runs
      .sort((a, b) => a.rank - b.rank)
      .map(({ path, startLine, lines, rank }) => ({
        path,
        why: this.#order[rank]?.why ?? '',
        startLine,
        text: lines.join('\n'),
      }));
  }

  async #open(path: string): Promise<PackedFile> {
    const file = { lines: await shownLines(path, await this.#head.text(path)), shown: new Map(), bytes: 0 };
    this.#opened.set(path, file);
    return file;
  }
}
