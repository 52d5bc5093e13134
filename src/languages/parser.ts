import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import type { Node, Parser, Tree } from 'web-tree-sitter';
import type { Grammar } from './languages.js';

/** Defined by the bundler, which copies the wasm files beside the code. */
declare const BUNDLED: true | undefined;

const PARSE_TIMEOUT_MS = 10_000;
const OPTIMISE_AFTER_BYTES_RUN = 500_000_000;

/** The space before `<T>(…)` on a new line. Without a semicolon there, the grammar joins it to the member above. */
const GENERIC_SIGNATURE = /[ \t](?=<[A-Z])(?<=^[ \t]{1,40})/gm;

function wasmPath(specifier: string): string {
  return typeof BUNDLED === 'undefined'
    ? createRequire(import.meta.url).resolve(specifier)
    : fileURLToPath(new URL(posix.basename(specifier), import.meta.url));
}

async function loadRuntime() {
  // V8 would optimise the parser in the background for even one file, and the process cannot exit until it has.
  setFlagsFromString(`--wasm-tiering-budget=${OPTIMISE_AFTER_BYTES_RUN}`);
  const runtime = await import('web-tree-sitter');
  await runtime.Parser.init({ locateFile: () => wasmPath('web-tree-sitter/web-tree-sitter.wasm') });
  return runtime;
}

function parse(parser: Parser, text: string): Tree | null {
  const deadline = Date.now() + PARSE_TIMEOUT_MS;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) parser.reset();
  return tree;
}

/** Parses source text, loading each grammar on first use. One instance serves a whole run. */
export class SyntaxParser {
  #runtime?: ReturnType<typeof loadRuntime>;
  readonly #parsers = new Map<Grammar, Promise<Parser>>();

  /** Gives undefined when parsing takes too long. The tree is freed afterwards, so `use` must not keep its nodes. */
  async withTree<Result>(grammar: Grammar, text: string, use: (root: Node) => Result): Promise<Result | undefined> {
    const parser = await this.#parserFor(grammar);
    const tree = parse(parser, text);
    const mended = tree?.rootNode.hasError && grammar === 'typescript' ? text.replace(GENERIC_SIGNATURE, ';') : text;
    const retry = mended === text ? null : parse(parser, mended);
    try {
      const best = retry && !retry.rootNode.hasError ? retry : tree;
      return best ? use(best.rootNode) : undefined;
    } finally {
      tree?.delete();
      retry?.delete();
    }
  }

  #parserFor(grammar: Grammar): Promise<Parser> {
    const parser = this.#parsers.get(grammar) ?? this.#load(grammar);
    this.#parsers.set(grammar, parser);
    return parser;
  }

  async #load(grammar: Grammar): Promise<Parser> {
    this.#runtime ??= loadRuntime();
    const { Language, Parser } = await this.#runtime;
    const language = await Language.load(wasmPath(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`));
    return new Parser().setLanguage(language);
  }
}
