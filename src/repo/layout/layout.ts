import { posix } from 'node:path';
import { linesOf } from '../../core/tokens.js';
import { fileTypeOf } from '../../languages/languages.js';
import { type Heading, headingAt } from './headings.js';

export interface Declaration extends Heading {
  line: number;
  endLine: number;
}

const FAMILIES = [
  'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  'c h cc cpp cxx hh hpp m mm',
  'py pyi pyx',
  'java kt',
];
const FAMILY_OF = new Map(
  FAMILIES.flatMap((list) => list.split(' ').map((each, _, [first]) => [each, first] as const)),
);

/** Files of one family can call each other. It goes by its first extension. */
export function familyOfFile(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return FAMILY_OF.get(extension) ?? fileTypeOf(path)?.language.name ?? extension;
}

const COMMENT = /^(?:\/[/*]|\*(?:[\s/*]|$)|#(?:[\s#!:]|$)|--(?:[\s[-]|$)|<!--)/;
const DOCSTRING = /^[rub]{0,2}("""|''')/;
/** PHP's long strings often stand at the margin. */
const HEREDOC = /<<<['"]?(\w+)['"]?$/;
/** At the depth of a block's first line, these carry the block on. */
const CONTINUES = /^(?:[)\]}{]|(?:end|rescue|ensure|where)\b)/;
/** Directives and labels stand at the margin wherever they are. */
const UNINDENTED = /^(?:#\s*(?:if|el|endif|pragma|undef)|\w+:$)/;

/**
 * The declarations of a file, read from its indentation. It needs no grammar, so it serves every language, and is
 * quick enough for the hundreds of files that one search meets. Lines are counted from 1.
 */
export class Layout {
  readonly lines: readonly string[];
  readonly #family: string;
  readonly #isCode: boolean[] = [];
  /** For each line, the one that starts its block, or 0. */
  readonly #parents: number[] = [];
  readonly #ends: number[] = [];
  readonly #declarations = new Map<number, Declaration | undefined>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.lines = linesOf(text);
    this.#family = familyOfFile(path);
    this.#findBlocks();
  }

  /** False for a blank line, a comment and a docstring. */
  isCode(line: number): boolean {
    return this.#isCode[line] ?? false;
  }

  /** The declaration that starts on a line. A function's local variables are none. */
  declarationOn(line: number): Declaration | undefined {
    if (!this.#declarations.has(line)) {
      const heading = this.isCode(line) ? headingAt(this.lines, line - 1, this.#family === 'js') : undefined;
      const parent = this.#parents[line];
      const isLocal = heading?.kind === 'value' && parent && this.declarationOn(parent)?.kind !== 'type';
      const endLine = this.#ends[line] ?? line;
      this.#declarations.set(line, heading && !isLocal ? { ...heading, line, endLine } : undefined);
    }
    return this.#declarations.get(line);
  }

  /** The declarations that hold a line, outermost first. */
  around(line: number): Declaration[] {
    const found: Declaration[] = [];
    for (let at = line; at; at = this.#parents[at] ?? 0) {
      const declaration = this.declarationOn(at);
      if (declaration) found.unshift(declaration);
    }
    return found;
  }

  /** The outermost function that holds a line, or else the nearest declaration. */
  ownerOf(line: number): Declaration | undefined {
    const around = this.around(line);
    return around.find(({ kind }) => kind === 'function') ?? around.at(-1);
  }

  /** The innermost function that holds a line, or else the nearest declaration. */
  holderOf(line: number): Declaration | undefined {
    let nearest: Declaration | undefined;
    for (let at = line; at; at = this.#parents[at] ?? 0) {
      const declaration = this.declarationOn(at);
      if (declaration?.kind === 'function') return declaration;
      nearest ??= declaration;
    }
    return nearest;
  }

  #findBlocks(): void {
    const open: { line: number; indent: number }[] = [];
    const hasLabels = this.#family === 'c' || this.#family === 'go' || this.#family === 'csharp';
    let openQuote: string | undefined;
    let heredoc: string | undefined;
    for (const [index, text] of this.lines.entries()) {
      const [line, code] = [index + 1, text.trim()];
      const quote: string | undefined = openQuote ?? (this.#family === 'py' ? DOCSTRING.exec(code)?.[1] : undefined);
      const mark: string | undefined = quote ?? (this.#family === 'py' ? /"""|'''/.exec(code)?.[0] : undefined);
      if (mark && code.split(mark).length % 2 === 0) openQuote = openQuote ? undefined : mark;
      this.#isCode[line] = code !== '' && !quote && !COMMENT.test(code);
      const isPlaced = this.#isCode[line] && !heredoc && !(hasLabels && UNINDENTED.test(code));
      if (heredoc) heredoc = code.startsWith(heredoc) ? undefined : heredoc;
      else if (isPlaced && this.#family === 'php') heredoc = HEREDOC.exec(code)?.[1];
      const continues = CONTINUES.test(code);
      const indent = text.indexOf(code);
      while (isPlaced && (open.at(-1)?.indent ?? -1) >= indent + Number(continues)) open.pop();
      this.#parents[line] = open.at(-1)?.line ?? 0;
      if (code !== '' && (isPlaced || quote)) for (const block of open) this.#ends[block.line] = line;
      if (isPlaced && !continues) open.push({ line, indent });
    }
  }
}
