import { type ChangedFile, pathBefore } from '../../core/change.js';
import type { Callable, ImportBinding, Module } from '../../languages/modules/module.js';
import type { Deadline } from '../../repo/deadline.js';
import { isPython } from '../../repo/index/paths.js';
import { isModule } from '../../repo/modules/systems.js';
import { isGone, type View } from '../../repo/view.js';
import { onlyWidens } from './fit.js';

/** What a change does to one file that its users could notice. */
export interface Touch {
  path: string;
  /** Top-level names and exports that are gone or differ. */
  names: Set<string>;
  /** Functions, classes and methods that take all they took and more. Only a call that the change edits can misfit. */
  widened: Set<string>;
  /** The file or one of its star exports is gone, so any importer may break. */
  isWhole: boolean;
  methods: ChangedMethod[];
  removedMembers: RemovedMember[];
}

/** A Python method or property that its class no longer declares. */
export interface RemovedMember {
  file: ChangedFile;
  owner: string;
  name: string;
  line: number;
  isProperty: boolean;
}

export interface ChangedMethod {
  file: ChangedFile;
  owner: string;
  name: string;
  before: Callable;
  after: Callable;
}

/** Compares each file with its earlier self. Nothing else in the repository is read. */
export async function findTouches(
  view: View,
  files: readonly ChangedFile[],
  deadline: Deadline,
): Promise<{ touches: Touch[]; unparsed: ChangedFile[] }> {
  const { isReadable } = view.after.revision;
  const edited = files
    .filter(({ status, hunks }) => (status === 'modified' || status === 'renamed') && hunks.length > 0)
    .filter((file) => [file.path, pathBefore(file)].every((path) => isModule(path) && isReadable(path)));
  await view.after.revision.read(edited.map(({ path }) => path));
  await view.before.revision.read(edited.map(pathBefore));

  const touches = files.filter(isGone).map(
    (file): Touch => ({
      path: pathBefore(file),
      names: new Set(),
      widened: new Set(),
      isWhole: true,
      methods: [],
      removedMembers: [],
    }),
  );
  const unparsed: ChangedFile[] = [];
  for (const file of edited) {
    deadline.check();
    const after = await view.after.module(file.path);
    const before = after && (await view.before.module(pathBefore(file)));
    if (before && after) touches.push(compare(file, before, after));
    else unparsed.push(file);
  }
  const isFelt = (touch: Touch) =>
    touch.isWhole || touch.names.size + touch.widened.size + touch.methods.length + touch.removedMembers.length > 0;
  return { touches: touches.filter(isFelt), unparsed };
}

function compare(file: ChangedFile, before: Module, after: Module): Touch {
  const [names, widened] = [new Set<string>(), new Set<string>()];
  const methods: ChangedMethod[] = [];
  const note = (name: string, old: ImportBinding | undefined, current: ImportBinding | undefined) => {
    if (shapeOf(old) !== shapeOf(current))
      (onlyWidens(callableOf(old), callableOf(current)) ? widened : names).add(name);
  };
  for (const [name, binding] of before.exports) note(name, binding, after.exports.get(name));
  for (const name of before.starNames ?? []) {
    if (after.starNames?.has(name) === false) names.add(name);
  }
  for (const table of before.locals === before.exports ? (['locals'] as const) : (['locals', 'exports'] as const)) {
    for (const [owner, old] of before[table]) {
      const current = after[table].get(owner);
      if (old.kind !== 'definition' || !current) continue;
      note(owner, old, current);
      if (current.kind === 'definition') note(owner, constructorOf(old), constructorOf(current));
      for (const [name, member] of old.members ?? []) {
        const [was, is] = [callableOf(member), callableOf(membersOf(current)?.get(name))];
        if (!was || !is || !differ(was, is)) continue;
        if (onlyWidens(was, is)) widened.add(name);
        else methods.push({ file, owner, name, before: was, after: is });
      }
    }
  }
  const starred = new Set(after.stars.map(({ specifier }) => specifier));
  const isWhole = before.stars.some(({ specifier }) => !starred.has(specifier));
  const removedMembers = isPython(file.path) && !after.hasSyntaxError ? membersRemoved(file, before, after) : [];
  return { path: file.path, names, widened, isWhole, methods, removedMembers };
}

function membersRemoved(file: ChangedFile, before: Module, after: Module): RemovedMember[] {
  return [...before.locals].flatMap(([owner, old]) => {
    const kept = membersOf(after.locals.get(owner));
    return [...((kept && membersOf(old)) ?? [])].flatMap(([name, member]) => {
      if (kept?.has(name) || name.startsWith('__') || member.kind !== 'definition') return [];
      const { line, callable, isProperty = false } = member;
      return callable || isProperty ? [{ file, owner, name, line, isProperty }] : [];
    });
  });
}

function membersOf(binding: ImportBinding | undefined): Map<string, ImportBinding> | undefined {
  return binding?.kind === 'definition' ? binding.members : undefined;
}

export function differ(a: Callable, b: Callable): boolean {
  return JSON.stringify(a.signatures) !== JSON.stringify(b.signatures);
}

function callableOf(binding: ImportBinding | undefined): Callable | undefined {
  return binding?.kind === 'definition' ? binding.callable : undefined;
}

function constructorOf(binding: ImportBinding): ImportBinding | undefined {
  const members = membersOf(binding);
  return members?.get('constructor') ?? members?.get('__init__');
}

/** All that a user can depend on. Types, bodies and line numbers are no part of it. */
function shapeOf(binding: ImportBinding | undefined): string {
  if (!binding) return 'absent';
  return JSON.stringify(
    binding.kind === 'alias' ? [binding.specifier, binding.names] : (binding.callable?.signatures ?? []),
  );
}
