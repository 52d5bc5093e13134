import { grammarFor } from '../../languages/languages.js';
import type { Module } from '../../languages/modules/module.js';
import type { Depth } from '../../languages/modules/system.js';
import type { SyntaxParser } from '../../languages/parser.js';
import type { Revision } from '../index/revision.js';
import { Resolver } from './resolver.js';
import { indexStars, type Stars } from './stars.js';
import { type ModuleSystems, moduleLanguageOf } from './systems.js';

/** The modules of one revision, each parsed when it is first asked for. */
export class Program {
  readonly revision: Revision;
  readonly #parser: SyntaxParser;
  readonly #systems: ModuleSystems;
  readonly #modules: Map<string, Promise<Module | undefined>>;
  readonly #stars = new Map<string, Promise<Stars>>();
  #resolver?: Promise<Resolver>;

  /** A file that `sibling` has too is parsed once for both. */
  constructor(revision: Revision, parser: SyntaxParser, systems: ModuleSystems, sibling?: Program) {
    this.revision = revision;
    this.#parser = parser;
    this.#systems = systems;
    this.#modules = sibling ? sibling.#modules : new Map();
  }

  resolver(): Promise<Resolver> {
    this.#resolver ??= Resolver.open(this.revision, this.#systems);
    return this.#resolver;
  }

  /** Undefined for a file that is missing, unreadable or in another language. */
  async module(path: string, depth: Depth = 'declarations'): Promise<Module | undefined> {
    const keyAt = (at: Depth) => `${at}:${this.revision.blobs.get(path)}:${path}`;
    const module = this.#modules.get(keyAt('uses')) ?? this.#modules.get(keyAt(depth)) ?? this.#parse(path, depth);
    this.#modules.set(keyAt(depth), module);
    return module;
  }

  stars(path: string, module: Module): Promise<Stars> {
    const stars =
      this.#stars.get(path) ?? this.resolver().then((resolver) => indexStars(path, module, resolver, this.revision));
    this.#stars.set(path, stars);
    return stars;
  }

  async #parse(path: string, depth: Depth): Promise<Module | undefined> {
    const [system, grammar] = [this.#systems.get(moduleLanguageOf(path)), grammarFor(path)];
    const text = system && (await this.revision.text(path));
    if (text === undefined || !system || !grammar) return undefined;
    return this.#parser.withTree(grammar, text, (root) => system.read(root, { path, text, depth }));
  }
}
