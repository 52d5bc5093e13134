import { grammarFor } from '../../languages/languages.js';
import type { Module } from '../../languages/modules/module.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { isModule } from '../index/paths.js';
import type { Revision } from '../index/revision.js';
import { Resolver } from './resolver.js';
import { indexStars, type Stars } from './stars.js';
import { moduleSystemFor } from './systems.js';

/** The modules of one revision, each parsed when it is first asked for. */
export class Program {
  readonly revision: Revision;
  readonly #parser: SyntaxParser;
  readonly #modules: Map<string, Promise<Module | undefined>>;
  readonly #stars = new Map<string, Promise<Stars>>();
  #resolver?: Promise<Resolver>;

  /** A file that `sibling` has too is parsed once for both. */
  constructor(revision: Revision, parser: SyntaxParser, sibling?: Program) {
    this.revision = revision;
    this.#parser = parser;
    this.#modules = sibling ? sibling.#modules : new Map();
  }

  resolver(): Promise<Resolver> {
    this.#resolver ??= Resolver.open(this.revision);
    return this.#resolver;
  }

  /** Undefined for a file that is missing, unreadable or in another language. */
  async module(path: string): Promise<Module | undefined> {
    const blob = this.revision.blobs.get(path);
    if (blob === undefined || !isModule(path)) return undefined;
    const key = `${blob}:${path}`;
    const module = this.#modules.get(key) ?? this.#parse(path);
    this.#modules.set(key, module);
    return module;
  }

  stars(path: string, module: Module): Promise<Stars> {
    const stars =
      this.#stars.get(path) ?? this.resolver().then((resolver) => indexStars(path, module, resolver, this.revision));
    this.#stars.set(path, stars);
    return stars;
  }

  async #parse(path: string): Promise<Module | undefined> {
    const text = await this.revision.text(path);
    const grammar = grammarFor(path);
    if (text === undefined || !grammar) return undefined;
    return this.#parser.withTree(grammar, text, (root) => moduleSystemFor(path)?.read(root, text, path));
  }
}
