import type { DiffLine, Hunk } from '../core/change.js';
import type { Span } from './match.js';

/** One side of a hunk as a text, with the way back from an offset to its line. */
export class HunkText {
  readonly text: string;
  private readonly starts: number[] = [];

  private constructor(private readonly lines: readonly DiffLine[]) {
    let offset = 0;
    for (const line of lines) {
      this.starts.push(offset);
      offset += line.text.length + 1;
    }
    this.text = lines.map((line) => line.text).join('\n');
  }

  static after(hunk: Pick<Hunk, 'lines'>): HunkText {
    return new HunkText(hunk.lines.filter((line) => line.kind !== 'del'));
  }

  static before(hunk: Pick<Hunk, 'lines'>): HunkText {
    return new HunkText(hunk.lines.filter((line) => line.kind !== 'add'));
  }

  /** The line that holds a span, and the span's place in it. No part of a secret crosses a line break. */
  locate({ start, end }: Span): { line: DiffLine; span: Span } {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.starts[middle] ?? 0) <= start) low = middle;
      else high = middle - 1;
    }
    const offset = this.starts[low] ?? 0;
    return { line: this.lines[low] as DiffLine, span: { start: start - offset, end: end - offset } };
  }
}
