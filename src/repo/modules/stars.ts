import { identifiersIn } from '../../core/tokens.js';
import type { Module } from '../../languages/modules/module.js';
import type { ImportResolver, Resolved } from '../../languages/modules/system.js';
import type { Revision } from '../index/revision.js';

/** Without any of these, a file cannot offer a name that it does not mention. */
const MAY_FORWARD =
  /export\s+(?:type\s+)?[*=]|\bexports\b|import\s+\*\s*(?:$|#)|globals\(|locals\(|vars\(|exec\(|sys\.modules/m;

interface Star {
  source: Resolved;
  line: number;
}

/** The `export *` lines of one file, indexed so that a look-up does not go through all of them. */
export interface Stars {
  /** One of them leads to no file that can be read. */
  isOpen: boolean;
  /** Those that may offer a name, in order. */
  offering(name: string): Star[];
}

export async function indexStars(
  path: string,
  module: Module,
  resolver: ImportResolver,
  revision: Revision,
): Promise<Stars> {
  const stars = module.stars.flatMap(({ specifier, line }): Star[] => {
    const source = resolver.resolve(path, specifier);
    return source ? [{ source, line }] : [];
  });
  const texts = await revision.read(stars.map(({ source }) => source.path));
  const readable = stars.filter(({ source }) => texts.has(source.path));
  const forwarding: Star[] = [];
  const byWord = new Map<string, Star[]>();
  for (const star of readable) {
    const text = texts.get(star.source.path) ?? '';
    if (MAY_FORWARD.test(text)) forwarding.push(star);
    else for (const word of identifiersIn(text)) byWord.get(word)?.push(star) ?? byWord.set(word, [star]);
  }
  return {
    isOpen: readable.length < module.stars.length,
    offering(name) {
      const [word] = identifiersIn(name);
      return word ? [...(byWord.get(word) ?? []), ...forwarding] : readable;
    },
  };
}
