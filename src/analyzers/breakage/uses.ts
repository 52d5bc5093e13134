import { type ChangedFile, changedLines } from '../../core/change.js';
import { isDistinctive, mentions } from '../../core/tokens.js';
import { INSTANCE, type Reference, type Use } from '../../languages/modules/module.js';
import type { Deadline } from '../../repo/deadline.js';
import { isPython } from '../../repo/index/paths.js';
import { type Found, type Target, Trace } from '../../repo/modules/trace.js';
import type { View } from '../../repo/view.js';
import type { Break } from './break.js';
import { type CallSite, judgeCall } from './calls.js';
import { blameMissing, strandedImport } from './imports.js';
import { isBuiltInMethod } from './methods.js';
import { mayBeIntercepted } from './mixins.js';
import type { ChangedMethod } from './touched.js';

interface Traced {
  trace: Trace;
  target: Target;
}

/** Checks the uses in one module at the head against both sides of the change. */
export class UseChecker {
  readonly #view: View;
  readonly #path: string;
  readonly #methods: readonly ChangedMethod[];
  readonly #file?: ChangedFile;
  readonly #addedLines: number[];

  /** `methods` are the changed methods whose name nothing else in the repository has. */
  constructor(view: View, path: string, methods: readonly ChangedMethod[]) {
    this.#view = view;
    this.#path = path;
    this.#methods = methods;
    this.#file = view.changed.get(path);
    this.#addedLines = this.#file ? changedLines(this.#file, 'RIGHT') : [];
  }

  async check(uses: readonly Use[], deadline: Deadline): Promise<Break[]> {
    const breaks: Break[] = [];
    for (const use of uses) {
      deadline.check();
      const found = use.guard === 'expected' ? undefined : await this.#checkUse(use);
      if (found) breaks.push({ ...found, isCertain: found.isCertain && use.guard === undefined });
    }
    return breaks;
  }

  async #checkUse(use: Use): Promise<Break | undefined> {
    const { reference } = use;
    if (!reference) return this.#checkUntypedCall(use);
    const trace = new Trace(this.#view.after);
    const target = await trace.follow(this.#path, reference);
    if (target.kind === 'missing') return this.#checkMissing(use, reference, { trace, target });
    if (target.kind === 'untyped') return this.#checkUntypedCall(use);
    return this.#checkCall(use, reference, { trace, target });
  }

  /** What the reference meant before the change. A moved file may have been rewritten for its new folder. */
  async #followBefore(reference: Reference): Promise<Traced> {
    const follow = async (from: string) => {
      const trace = new Trace(this.#view.before);
      return { trace, target: await trace.follow(from, reference) };
    };
    const fromOldPlace = await follow(this.#file?.oldPath ?? this.#path);
    return fromOldPlace.target.kind === 'missing' && this.#file?.oldPath ? follow(this.#path) : fromOldPlace;
  }

  async #checkMissing(use: Use, reference: Reference, now: Traced): Promise<Break | undefined> {
    const missing = now.target.kind === 'missing' ? now.target.name : undefined;
    // A missing file is reported where it is loaded, not at each use of its exports.
    if (missing === undefined && (reference.names.length > 0 || use.call)) return undefined;
    // What is done with a missing thing, or with its result, is no further use of it.
    const isOfValue =
      reference.names.includes(INSTANCE) || (use.member && reference.names.slice(0, -1).includes(missing ?? ''));
    if (isOfValue) return undefined;
    const before = await this.#followBefore(reference);
    if (before.target.kind === 'missing' || before.trace.hops.length === 0) return undefined;

    const source = before.trace.hops[0]?.path ?? '';
    const isStranded = missing === undefined && this.#file?.oldPath && this.#view.after.revision.blobs.has(source);
    const fault = isStranded
      ? strandedImport(this.#file, reference.specifier ?? '', use.line)
      : await blameMissing(this.#view, before.trace.hops, missing);
    if (!fault) return undefined;
    const isCertain = fault.isCertain && before.trace.isCertain && now.trace.isCertain;
    return { ...fault, rule: 'broken-import', place: { path: this.#path, line: use.line }, isCertain };
  }

  async #checkCall(use: Use, reference: Reference, now: Traced): Promise<Break | undefined> {
    const site = this.#siteOf(use);
    const callee = site && (await now.trace.callee(now.target));
    const file = callee && this.#view.changed.get(callee.path);
    const after = callableThrough(callee);
    if (!site || !callee || !file || !after) return undefined;
    const { trace, target } = await this.#followBefore(reference);
    const before = callableThrough(await trace.callee(target));
    const found = before && judgeCall(site, { file, label: callee.label, before, after }, now.trace.isCertain);
    const { superOf, member } = use;
    return found && superOf && member && (await mayBeIntercepted(this.#view, superOf, member, callee))
      ? undefined
      : found;
  }

  /** `thing.method()` where nothing says what `thing` is. It counts where the name can hardly mean anything else. */
  async #checkUntypedCall(use: Use): Promise<Break | undefined> {
    const site = this.#siteOf(use);
    const method = this.#methods.find(({ name }) => name === use.member);
    if (!site || !method || use.superOf) return undefined;
    const { file, owner, name, before, after } = method;
    if (isPython(file.path) !== isPython(this.#path) || isBuiltInMethod(name)) return undefined;
    const text = (await this.#view.after.revision.text(this.#path)) ?? '';
    if (!isDistinctive(name) && !mentions(text, owner)) return undefined;
    return judgeCall(site, { file, label: `${owner}.${name}`, before, after }, false);
  }

  #siteOf({ line, endLine, call }: Use): CallSite | undefined {
    const isEdited = this.#addedLines.some((added) => line <= added && added <= endLine);
    return call && { path: this.#path, line, call, isEdited };
  }
}

/** `Class.method(instance)` in Python passes one more argument than the signature lists, so it is not judged. */
function callableThrough(callee: Found | undefined) {
  const callable = callee?.definition.callable;
  return callable?.needsInstance && !callee?.isInstance ? undefined : callable;
}
