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
import { layoutDigest } from './layout.js';

const MAX_SKETCHED_LINES = 400;

export interface Span {
  line: number;
  endLine: number;
  side: Side;
}

export interface CodeMatch extends Span {
  scope: string;
  isChanged: boolean;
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

function lineKeys(lines: readonly (DiffLine | undefined)[]): string[] {
  const changed = lines
    .filter((line) => line !== undefined)
    .filter(({ kind, text }) => kind !== 'context' && /\w/.test(text));
  return changed.map(({ kind, text }) => codeDigest(kind + text, 5));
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
  readonly #spans = new Map<string, Map<string, CodeMatch[]>>();
  #added?: Set<string>;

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

  /** Unlike the anchor, this notices every character, as applying a fix must. */
  verbatimAt(span: Span): string {
    return digest(this.textAt(span), 4);
  }

  layoutAt(span: Span): string {
    return layoutDigest(this.file.path, this.textAt(span));
  }

  /** Whether code with a finding's anchor also means the same. Version 1.0.0 stored no `layout`. */
  isLaidOutAs(span: Span, { verbatim, layout }: { verbatim?: string; layout?: string }): boolean {
    return this.verbatimAt(span) === verbatim || this.layoutAt(span) === layout;
  }

  /** A digest of the two neighbouring lines, which tells identical lines apart. */
  scopeAt({ line, endLine, side }: Span): string {
    const lines = this.#linesOn(side);
    return codeDigest(`${lines.get(line - 1)?.text ?? ''}\0${lines.get(endLine + 1)?.text ?? ''}`, 4);
  }

  /** Every place that holds this code. */
  find(wanted: Span & { anchor: string }): CodeMatch[] {
    const { side } = wanted;
    const extent = wanted.endLine - wanted.line;
    const key = `${side} ${extent}`;
    let byAnchor = this.#spans.get(key);
    if (!byAnchor) {
      const spans = [...this.#linesOn(side).keys()].map((line) => ({ line, endLine: line + extent, side }));
      const matches = spans.map((span) => ({ ...span, scope: this.scopeAt(span), isChanged: this.isChanged(span) }));
      byAnchor = groupBy(matches, (span) => this.anchorAt(span));
      this.#spans.set(key, byAnchor);
    }
    return byAnchor.get(wanted.anchor) ?? [];
  }

  /** A key for each added or removed line of code: in a span, or in the whole file. */
  changedLineKeys(span?: Span): string[] {
    return lineKeys(span ? this.#linesAt(span) : diffLines(this.file));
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
    this.#added ??= new Set(addedTexts(this.file).flatMap((text) => (text.trim() ? [lineDigest(text)] : [])));
    return this.#added;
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
  /** Those that a finding may be followed into. A review of some paths says nothing of the others. */
  readonly inView: CodeMap[];
  /** Identifies the patches as they stand, whatever commits carry them. */
  readonly digest: string;
  #lineKeys?: Set<string>;
  readonly #byPath: Map<string, CodeMap>;
  readonly #byOrigin: Map<string, CodeMap>;

  /** Without `isTracked` there is no other run to compare with, and the digest is not worth its time. */
  constructor(files: readonly ChangedFile[], { isTracked = true, includes = (_path: string): boolean => true } = {}) {
    this.digest = isTracked ? digest(files.map(patchDigest).sort(), 8) : '';
    this.all = files.map((file) => new CodeMap(file));
    this.inView = this.all.filter(({ file }) => includes(file.path));
    this.#byPath = new Map(this.all.map((map) => [map.file.path, map]));
    this.#byOrigin = new Map(this.all.map((map) => [pathBefore(map.file), map]));
  }

  at(path: string): CodeMap | undefined {
    return this.#byPath.get(path);
  }

  changedLineKeys(): ReadonlySet<string> {
    this.#lineKeys ??= new Set(this.all.flatMap((map) => map.changedLineKeys()));
    return this.#lineKeys;
  }

  /** The file that an earlier finding was in, followed through renames. */
  homeOf({ path, origin }: { path: string; origin?: string }): CodeMap | undefined {
    return this.#byOrigin.get(origin ?? path) ?? this.#byPath.get(path);
  }

  /** Whether a finding's file is no more. Git sees no rename of a file that the change added, or of one much edited. */
  hasLostHome(record: { path: string; origin?: string; side: Side }): boolean {
    const home = this.homeOf(record);
    return !home || (home.file.status === 'deleted' && record.side === 'RIGHT');
  }
}
