import { type DiffLine, textAfter } from '../core/change.js';
import type { TextRange } from './match.js';

/** One side of a hunk as a text, with the way back from an offset to its line. */
export class HunkText {
  /** Where each line starts. Most texts hold no secret and never need it. */
  private starts?: number[];

  private constructor(
    private readonly lines: readonly DiffLine[],
    readonly text: string,
  ) {}

  static after(lines: readonly DiffLine[]): HunkText {
    return new HunkText(
      lines.filter((line) => line.kind !== 'del'),
      textAfter(lines),
    );
  }

  static before(lines: readonly DiffLine[]): HunkText {
    const old = lines.filter((line) => line.kind !== 'add');
    return new HunkText(old, old.map((line) => line.text).join('\n'));
  }

  /** The line that holds a span, and the span's place in it. No part of a secret crosses a line break. */
  locate({ start, end }: TextRange): { line: DiffLine; span: TextRange } {
    this.starts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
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
