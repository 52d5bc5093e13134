import { mentions } from '../../core/tokens.js';
import {
  type Definition,
  type ImportBinding,
  INSTANCE,
  implicitConstructor,
  type Module,
  type Reference,
  WHOLE,
} from '../../languages/modules/module.js';
import { isPackageInit } from '../../languages/python/modules/resolver.js';
import { isPython } from '../index/paths.js';
import type { Program } from './program.js';

/** A file that a reference leads through and, unless it only loads the file, the export that it takes there. */
export interface Hop {
  path: string;
  name?: string;
  line: number;
}

export interface Found {
  kind: 'definition';
  path: string;
  definition: Definition;
  /** As people would name it: `total` or `Cart.total`. */
  label: string;
  /** It is an instance of the class, or was reached through one. */
  isInstance?: boolean;
}

export const isSamePlace = (a: Found, b: Found): boolean =>
  a.path === b.path && a.definition.line === b.definition.line;

export type Target =
  | Found
  | { kind: 'module'; path: string }
  /** Certainly not there: an export, or without a name a whole file. */
  | { kind: 'missing'; name?: string }
  /** `untyped` is a member of a value whose class is not known. */
  | { kind: 'unknown' | 'untyped' };

const MISSING: Target = { kind: 'missing' };
const UNKNOWN: Target = { kind: 'unknown' };
const UNTYPED: Target = { kind: 'untyped' };
const MAX_STEPS = 5000;

/** Follows one reference through imports and re-exports to what it means, and records the way. */
export class Trace {
  readonly hops: Hop[] = [];
  isCertain = true;
  readonly #program: Program;
  readonly #open = new Set<string>();
  #steps = 0;

  constructor(program: Program) {
    this.#program = program;
  }

  async follow(from: string, { specifier, names }: Reference): Promise<Target> {
    const [first = '', ...rest] = names;
    let target = specifier === undefined ? await this.#local(from, first) : await this.#load(from, specifier);
    for (const name of specifier === undefined ? rest : names) target = await this.#member(target, name);
    return target;
  }

  /** The function or constructor that runs when a target is called. */
  async callee(target: Target): Promise<Found | undefined> {
    const called = target.kind === 'module' ? await this.exported(target.path, WHOLE) : target;
    if (called.kind !== 'definition') return undefined;
    if (!called.definition.members) return called;
    if (called.isInstance) return undefined;
    const made = await this.#member(
      { ...called, isInstance: true },
      isPython(called.path) ? '__init__' : 'constructor',
    );
    if (made.kind === 'untyped') return { ...called, definition: implicitConstructor(called.definition.line) };
    return made.kind === 'definition' ? made : undefined;
  }

  async exported(path: string, name: string): Promise<Target> {
    const module = await this.#program.module(path);
    const isBarePackage = isPackageInit(path) && !this.#program.revision.blobs.has(path);
    if (!module && !isBarePackage) return UNKNOWN;
    const own = module ? await this.#once(`${path}\0${name}`, () => this.#ownExport(path, module, name)) : MISSING;
    if (own.kind === 'definition' || own.kind === 'module') return own;
    const submodule = (await this.#program.resolver()).submodule(path, name);
    if (!submodule) return own.kind === 'missing' ? { ...own, name: own.name ?? name } : own;
    this.hops.push({ path: submodule, line: 1 });
    return { kind: 'module', path: submodule };
  }

  async #ownExport(path: string, module: Module, name: string): Promise<Target> {
    const binding = module.exports.get(name);
    if (binding) {
      this.hops.push({ path, name, line: binding.line });
      return this.#bound(path, binding, name);
    }
    if (module.isCommonJs && name === 'default') return { kind: 'module', path };
    const starred = name === 'default' ? MISSING : await this.#throughStars(path, module, name);
    if (starred.kind !== 'missing') return starred;
    if (module.isOpen) {
      const whole = name === WHOLE || !module.exports.has(WHOLE) ? UNKNOWN : await this.exported(path, WHOLE);
      return whole.kind === 'definition' ? this.#member(whole, name) : UNKNOWN;
    }
    // The grammar may have missed a declaration in syntax that it does not know.
    const mayBeUnread = module.hasSyntaxError && mentions((await this.#program.revision.text(path)) ?? '', name);
    return mayBeUnread ? UNKNOWN : MISSING;
  }

  async #throughStars(path: string, module: Module, name: string): Promise<Target> {
    if (module.stars.length === 0) return MISSING;
    const stars = await this.#program.stars(path, module);
    let outcome: Target = stars.isOpen ? UNKNOWN : { kind: 'missing', name };
    for (const { source, line } of stars.offering(name)) {
      const offered = (await this.#program.module(source.path))?.starNames;
      if (offered && !offered.has(name)) continue;

      const known = this.hops.length;
      this.hops.push({ path, name, line });
      const target = await this.exported(source.path, name);
      if (this.hops.length > known + 1 && target.kind !== 'missing') {
        this.isCertain &&= source.isCertain;
        return target;
      }
      this.hops.length = known;
      if (target.kind !== 'missing') outcome = UNKNOWN;
    }
    return outcome;
  }

  async #load(from: string, specifier: string): Promise<Target> {
    const resolver = await this.#program.resolver();
    const resolved = resolver.resolve(from, specifier);
    if (!resolved) return resolver.mayBeExternal(from, specifier) ? UNKNOWN : MISSING;
    this.isCertain &&= resolved.isCertain;
    this.hops.push({ path: resolved.path, line: 1 });
    return { kind: 'module', path: resolved.path };
  }

  async #local(path: string, name: string): Promise<Target> {
    const module = await this.#program.module(path);
    const binding = module?.locals.get(name);
    if (binding) return this.#once(`${path}\0${name}\0local`, () => this.#bound(path, binding, name));
    return module && isPython(path) && module.stars.length > 0 ? this.#throughStars(path, module, name) : UNKNOWN;
  }

  async #bound(path: string, binding: ImportBinding, label: string): Promise<Target> {
    if (binding.kind === 'definition') return { kind: 'definition', path, definition: binding, label };
    const target = await this.follow(path, binding);
    if (target.kind !== 'missing') return target;
    // Only a re-export passes on that a name is missing. One from a file that is not committed may be generated.
    const { specifier, names } = binding;
    // A Python assignment binds its name whatever its value, which may be a built-in, as in `str = str`.
    if (specifier === undefined) return names.length === 1 && !isPython(path) ? target : UNKNOWN;
    return (await this.#program.resolver()).resolve(path, specifier) && !names.includes(INSTANCE) ? target : UNKNOWN;
  }

  async #member(owner: Target, name: string): Promise<Target> {
    if (owner.kind === 'module') {
      return name === INSTANCE
        ? this.#member(await this.exported(owner.path, WHOLE), name)
        : this.exported(owner.path, name);
    }
    if (owner.kind !== 'definition') return owner;
    const { members, bases = [] } = owner.definition;
    if (!members) return UNTYPED;
    if (name === INSTANCE) return owner.isInstance ? UNTYPED : { ...owner, isInstance: true };

    const binding = members.get(name);
    const label = `${owner.label}.${name}`;
    if (binding) {
      const member = await this.#once(`${owner.path}\0${label}`, () => this.#bound(owner.path, binding, label));
      if (member.kind === 'missing') return UNKNOWN;
      return binding.kind === 'definition' && member.kind === 'definition'
        ? { ...member, isInstance: owner.isInstance }
        : member;
    }
    const inherited: Target[] = [];
    for (const base of bases) {
      const found = await this.#once(`${owner.path}\0${label}`, async () => {
        const parent = base && (await this.follow(owner.path, base));
        const whole = parent?.kind === 'module' ? await this.exported(parent.path, WHOLE) : parent;
        return whole?.kind === 'definition' ? this.#member({ ...whole, isInstance: owner.isInstance }, name) : UNKNOWN;
      });
      if (found.kind !== 'untyped') inherited.push(found);
    }
    const [first = UNTYPED] = inherited;
    if (first.kind !== 'definition') return first.kind === 'missing' ? UNKNOWN : first;
    // With several bases, Python's order of look-up is not simply left to right: a later one may come before an ancestor.
    this.isCertain &&= bases.length === 1;
    const isOwnedByBase = bases.some((base) => first.label === `${base?.names.at(-1)}.${name}`);
    const hasRival = inherited.some((other) => other.kind === 'definition' && !isSamePlace(other, first));
    return hasRival && !isOwnedByBase ? UNKNOWN : first;
  }

  /** A look-up that leads back to itself finds nothing. */
  async #once(key: string, lookUp: () => Promise<Target>): Promise<Target> {
    if (++this.#steps > MAX_STEPS) return UNKNOWN;
    if (this.#open.has(key)) return MISSING;
    this.#open.add(key);
    const target = await lookUp();
    this.#open.delete(key);
    return target;
  }
}
