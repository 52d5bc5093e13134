import {
  addedTexts,
  type ChangedFile,
  type DiffLine,
  diffLines,
  lineNumberOn,
  pathBefore,
  type Side,
} from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import { digest, withoutLayout } from '../../core/text.js';

const MAX_SKETCHED_LINES = 400;

export interface Span {
  line: number;
  endLine: number;
  side: Side;
}

/** A digest that stays the same when a formatter rewraps the code or changes its quotes and trailing marks. */
export function codeDigest(code: string, length = 8): string {
  return digest(
    withoutLayout(code)
      .replaceAll("'", '"')
      .replace(/[,;](?=[)\]}]|$)/g, ''),
    length,
  );
}

function lineDigest(text: string): string {
  return codeDigest(text, 5);
}

/** A digest of what a file's diff says, free of line numbers. */
export function patchDigest(file: ChangedFile): string {
  const hunks = file.hunks.map((hunk) => hunk.lines.map((line) => `${line.kind[0]}${line.text}`));
  return digest([pathBefore(file), hunks]);
}

/** Finds code in one file's diff by its digest. */
export class CodeMap {
  readonly file: ChangedFile;
  readonly #lines = new Map<Side, Map<number, DiffLine>>();
  readonly #spans = new Map<string, Map<string, Span[]>>();

  constructor(file: ChangedFile) {
    this.file = file;
  }

  textAt(span: Span): string[] {
    return this.#linesAt(span).map((line) => line?.text ?? '');
  }

  isChanged(span: Span): boolean {
    return this.#linesAt(span).some((line) => line !== undefined && line.kind !== 'context');
  }

  anchorAt(span: Span): string {
    return codeDigest(this.textAt(span).join(''));
  }

  /** Unlike the anchor, this notices layout, which is all that some fixes change. */
  verbatimAt(span: Span): string {
    return digest(this.textAt(span), 4);
  }

  /** A digest of the two neighbouring lines, which tells identical lines apart. */
  scopeAt({ line, endLine, side }: Span): string {
    const lines = this.#linesOn(side);
    return codeDigest(`${lines.get(line - 1)?.text ?? ''}\0${lines.get(endLine + 1)?.text ?? ''}`, 4);
  }

  /** Every place that holds this code. */
  find(wanted: Span & { anchor: string }): Span[] {
    const { side } = wanted;
    const extent = wanted.endLine - wanted.line;
    const key = `${side} ${extent}`;
    let byAnchor = this.#spans.get(key);
    if (!byAnchor) {
      const spans = [...this.#linesOn(side).keys()].map((line) => ({ line, endLine: line + extent, side }));
      byAnchor = groupBy(spans, (span) => this.anchorAt(span));
      this.#spans.set(key, byAnchor);
    }
    return byAnchor.get(wanted.anchor) ?? [];
  }

  /** Digests of the added lines outside `span`, to tell later that it was only deleted. Undefined for a large diff. */
  sketchAround(span: Span): string | undefined {
    if (this.file.added > MAX_SKETCHED_LINES) return undefined;
    const own = new Set(this.textAt(span).map(lineDigest));
    return [...this.#addedDigests()].filter((line) => !own.has(line)).join(' ');
  }

  addsNothingBeyond(sketch = ''): boolean {
    const known = new Set(sketch.split(' '));
    return [...this.#addedDigests()].every((line) => known.has(line));
  }

  #addedDigests(): Set<string> {
    const added = addedTexts(this.file).filter((text) => text.trim());
    return new Set(added.map(lineDigest));
  }

  #linesAt({ line, endLine, side }: Span): (DiffLine | undefined)[] {
    const lines = this.#linesOn(side);
    return Array.from({ length: endLine - line + 1 }, (_, offset) => lines.get(line + offset));
  }

  #linesOn(side: Side): Map<number, DiffLine> {
    let lines = this.#lines.get(side);
    if (!lines) {
      lines = new Map();
      for (const line of diffLines(this.file)) {
        const number = lineNumberOn(side, line);
        if (number !== undefined) lines.set(number, line);
      }
      this.#lines.set(side, lines);
    }
    return lines;
  }
}

/** The code maps of a whole change. */
export class ChangeMap {
  readonly all: CodeMap[];
  readonly #byPath: Map<string, CodeMap>;
  readonly #byOrigin: Map<string, CodeMap>;

  constructor(files: readonly ChangedFile[]) {
    this.all = files.map((file) => new CodeMap(file));
    this.#byPath = new Map(this.all.map((map) => [map.file.path, map]));
    this.#byOrigin = new Map(this.all.map((map) => [pathBefore(map.file), map]));
  }

  at(path: string): CodeMap | undefined {
    return this.#byPath.get(path);
  }

  /** The file that an earlier finding was in, followed through renames. */
  homeOf({ path, origin }: { path: string; origin?: string }): CodeMap | undefined {
    return this.#byOrigin.get(origin ?? path) ?? this.#byPath.get(path);
  }
}
