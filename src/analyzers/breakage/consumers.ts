import { posix } from 'node:path';
import { diffLines } from '../../core/change.js';
import { foldersAbove } from '../../core/folders.js';
import { isDistinctive, type Mention, mentions, mentionsOf } from '../../core/tokens.js';
import { type ImportBinding, type Module, WHOLE } from '../../languages/modules/module.js';
import type { Deadline } from '../../repo/deadline.js';
import { isPython } from '../../repo/index/paths.js';
import type { View } from '../../repo/view.js';
import type { Touch } from './touched.js';

/** The names by which a file offers something that changed. `any` after a file or a star export went away. */
interface Offer {
  path: string;
  names: ReadonlySet<string> | 'any';
}

const FORWARDS_ALL = /export\s+(?:type\s+)?\*|import\s+\*\s*(?:$|#)|\.\.\.require|exports\s*=\s*require/m;
const MAX_ROUNDS = 12;

/** By the path of a module, the names in it that may lead to what changed. */
class Consumers extends Map<string, Set<string> | 'any'> {
  add(path: string, names: Iterable<string> | 'any'): void {
    const known = this.get(path) ?? new Set();
    if (known === 'any' || names === 'any') this.set(path, 'any');
    else this.set(path, new Set([...known, ...names]));
  }
}

/**
 * The modules that may use what changed. It walks the import graph outwards through re-exports, and parses only
 * importers that mention a changed name.
 */
export async function findConsumers(view: View, touches: readonly Touch[], deadline: Deadline): Promise<Consumers> {
  const consumers = new Consumers();
  const widened = touches.flatMap((touch) => [...touch.widened]);
  for (const file of widened.length > 0 ? view.changed.values() : []) {
    const code =
      file.added > 0
        ? diffLines(file)
            .flatMap(({ kind, text }) => (kind === 'del' ? [] : text))
            .join('\n')
        : '';
    const called = widened.filter((name) => [...mentionsOf(name, code)].some(isCall));
    if (called.length > 0) consumers.add(file.path, called);
  }

  let offers: Offer[] = [];
  for (const { path, names: changed, methods, isWhole } of touches) {
    // A method with a telling name is searched for by that name, wherever its instances travel.
    const common = methods.filter(({ name }) => !isDistinctive(name) || name.startsWith('__'));
    const names = new Set([...changed, ...common.map(({ owner }) => owner)]);
    if (!isWhole && names.size === 0) continue;
    const module = await view.after.module(path, 'uses');
    if (module) consumers.add(path, isWhole ? 'any' : reachedFrom(names, module));
    offers.push({ path, names: isWhole ? 'any' : new Set([...names, ...(module ? aliasesOf(names, module) : [])]) });
  }
  const importers = offers.length > 0 ? await view.importers() : new Map<string, never>();

  const seen = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS && offers.length > 0; round++) {
    const pairs = offers
      .flatMap(withPackages)
      .flatMap((offer) => [...(importers.get(offer.path) ?? [])].map((importer) => ({ offer, importer })));
    const texts = await view.after.revision.read(pairs.map(({ importer }) => importer));
    offers = [];
    for (const { offer, importer } of pairs) {
      deadline.check();
      const text = texts.get(importer) ?? '';
      const module = mayUse(text, offer) ? await view.after.module(importer, 'uses') : undefined;
      if (!module) continue;
      consumers.add(importer, isOpenEnded(offer.names) ? 'any' : reachedFrom(offer.names, module));
      const names = await forwardedBy(view, importer, module, offer);
      const key = JSON.stringify([importer, names === 'any' ? names : [...names]]);
      if ((names === 'any' || names.size > 0) && !seen.has(key)) offers.push({ path: importer, names });
      seen.add(key);
    }
  }
  return consumers;
}

const isCall = (site: Mention) => /^\s?[(<]/.test(site.after) && !/\b(?:def|class|function) $/.test(site.before);

/** Importers give a default export any name that they like. */
function isOpenEnded(names: Offer['names']): boolean {
  return names === 'any' || names.has('default') || names.has(WHOLE);
}

function mayUse(text: string, { names }: Offer): boolean {
  if (isOpenEnded(names)) return true;
  return [...names].some((name) => mentions(text, name)) || FORWARDS_ALL.test(text);
}

/** `import pkg` also reaches `pkg.module.name`. */
function withPackages(offer: Offer): Offer[] {
  if (!isPython(offer.path)) return [offer];
  const moduleName = posix.basename(offer.path.replace(/(\/__init__)?\.pyi?$/, ''));
  const names = offer.names === 'any' ? new Set([moduleName]) : offer.names;
  return [offer, ...foldersAbove(offer.path).map((folder) => ({ path: posix.join(folder, '__init__.py'), names }))];
}

function leadsTo(binding: ImportBinding, names: ReadonlySet<string>): boolean {
  const references = binding.kind === 'alias' ? [binding] : (binding.bases ?? []);
  return references.some((reference) => reference?.names.some((name) => names.has(name)));
}

/** These names, and a module's aliases, instances and subclasses of them. */
function reachedFrom(names: Iterable<string>, module: Module): Set<string> {
  const reached = new Set(names);
  for (const table of [module.locals, module.exports]) {
    for (const [name, binding] of table) if (leadsTo(binding, reached)) reached.add(name);
  }
  return reached;
}

function aliasesOf(names: ReadonlySet<string>, module: Module): string[] {
  return [...reachedFrom(names, module)].filter((name) => module.exports.has(name));
}

async function forwardedBy(view: View, importer: string, module: Module, offer: Offer): Promise<Offer['names']> {
  const resolver = await view.after.resolver();
  const isSource = (specifier?: string) =>
    specifier !== undefined && resolver.resolve(importer, specifier)?.path === offer.path;
  const isStarred = module.stars.some(({ specifier }) => isSource(specifier));
  if (isStarred && offer.names === 'any') return 'any';

  const offered = offer.names === 'any' ? undefined : offer.names;
  const takes = (binding: ImportBinding) => {
    if (binding.kind !== 'alias' || !isSource(binding.specifier)) return false;
    const [name] = binding.names;
    return name === undefined || !offered || offered.has(name) || (name === 'default' && offered.has(WHOLE));
  };
  const taken = [...module.locals, ...module.exports].filter(([, binding]) => takes(binding));
  const forwarded = aliasesOf(new Set(taken.map(([name]) => name)), module);
  // Through a star or a namespace, the names stay what they were.
  const isNamespace =
    forwarded.length > 0 && taken.some(([, binding]) => binding.kind === 'alias' && binding.names.length === 0);
  return new Set([...forwarded, ...(isStarred || isNamespace ? (offered ?? []) : [])].sort());
}
