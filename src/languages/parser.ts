import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import type { Node, Parser, Tree } from 'web-tree-sitter';
import { postponeWasmOptimisation } from '../core/wasm.js';
import { FILE_TYPES } from './languages.js';
import { Dialect } from './nodes.js';
import type { Grammar } from './pack.js';

/** Defined by the bundler, which puts the wasm files, compressed, beside the code. */
declare const BUNDLED: true | undefined;

const PARSE_TIMEOUT_MS = 10_000;

interface Loaded extends Grammar {
  parser: Parser;
  dialect: Dialect;
}

function readWasm(specifier: string): Buffer {
  return typeof BUNDLED === 'undefined'
    ? readFileSync(createRequire(import.meta.url).resolve(specifier))
    : brotliDecompressSync(readFileSync(new URL(`${posix.basename(specifier)}.br`, import.meta.url)));
}

async function loadRuntime() {
  const library = await import('web-tree-sitter');
  postponeWasmOptimisation();
  await library.Parser.init({ wasmBinary: readWasm('web-tree-sitter/web-tree-sitter.wasm') });
  return library;
}

function parse(parser: Parser, text: string): Tree | null {
  const deadline = Date.now() + PARSE_TIMEOUT_MS;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) parser.reset();
  return tree;
}

/**
 * The library has one WebAssembly instance for the whole process, and never unloads a grammar. Two runs that each
 * started it would overwrite each other's, and a server would grow with every review.
 */
let runtime: ReturnType<typeof loadRuntime> | undefined;
const loaded = new Map<string, Promise<Loaded>>();

/** Parses source text, loading each grammar on first use. */
export class SyntaxParser {
  /** Gives undefined when parsing takes too long. The tree is freed afterwards, so `use` must not keep its nodes. */
  async withTree<Result>(grammar: string, text: string, use: (root: Node) => Result): Promise<Result | undefined> {
    const loading = loaded.get(grammar) ?? this.#load(grammar);
    loaded.set(grammar, loading);
    const { parser, dialect, mend } = await loading;
    const tree = parse(parser, text);
    const mended = tree?.rootNode.hasError && mend ? mend(text) : text;
    const retry = mended === text ? null : parse(parser, mended);
    try {
      const best = retry && !retry.rootNode.hasError ? retry : tree;
      return best ? use(dialect.adopt(best)) : undefined;
    } finally {
      tree?.delete();
      retry?.delete();
    }
  }

  async #load(name: string): Promise<Loaded> {
    const type = FILE_TYPES.find(({ grammar }) => grammar.name === name);
    if (!type) throw new Error(`No language pack has the grammar ${name}`);
    runtime ??= loadRuntime();
    const { Language, Parser } = await runtime;
    const parser = new Parser().setLanguage(await Language.load(readWasm(type.grammar.wasm)));
    return { ...type.grammar, parser, dialect: new Dialect(type.language.syntax) };
  }
}
