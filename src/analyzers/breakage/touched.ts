import { type ChangedFile, pathBefore } from '../../core/change.js';
import type { Binding, Callable, Module } from '../../languages/modules/module.js';
import { isModule } from '../../repo/index/paths.js';
import { isGone, type View } from '../../repo/view.js';

/** What a change does to one file that its users could notice. */
export interface Touch {
  path: string;
  /** Top-level names and exports that are gone or differ. */
  names: Set<string>;
  /** The file or one of its star exports is gone, so any importer may break. */
  isWhole: boolean;
  methods: ChangedMethod[];
}

export interface ChangedMethod {
  file: ChangedFile;
  owner: string;
  name: string;
  before: Callable;
  after: Callable;
}

/** Compares each file with its earlier self. Nothing else in the repository is read. */
export async function findTouches(view: View, files: readonly ChangedFile[]): Promise<Touch[]> {
  const edited = files.filter((file) => file.status !== 'added' && file.hunks.length > 0 && isModule(file.path));
  await view.after.revision.read(edited.map(({ path }) => path));
  await view.before.revision.read(edited.filter(({ status }) => status !== 'deleted').map(pathBefore));

  const touches = files
    .filter(isGone)
    .map((file): Touch => ({ path: pathBefore(file), names: new Set(), isWhole: true, methods: [] }));
  for (const file of edited) {
    const after = await view.after.module(file.path);
    const before = after && (await view.before.module(pathBefore(file)));
    if (before && after) touches.push(compare(file, before, after));
  }
  return touches.filter(({ names, isWhole }) => isWhole || names.size > 0);
}

function compare(file: ChangedFile, before: Module, after: Module): Touch {
  const names = new Set<string>();
  const methods: ChangedMethod[] = [];
  for (const [name, binding] of before.exports) {
    if (shapeOf(binding) !== shapeOf(after.exports.get(name))) names.add(name);
  }
  for (const name of before.starNames ?? []) {
    if (after.starNames?.has(name) === false) names.add(name);
  }
  for (const table of ['locals', 'exports'] as const) {
    for (const [owner, old] of before[table]) {
      const current = after[table].get(owner);
      if (old.kind !== 'definition' || !current) continue;
      if (shapeOf(old) !== shapeOf(current)) names.add(owner);
      for (const [name, member] of old.members ?? []) {
        const [was, is] = [
          callableOf(member),
          callableOf(current.kind === 'definition' ? current.members?.get(name) : undefined),
        ];
        if (was && is && differ(was, is)) methods.push({ file, owner, name, before: was, after: is });
      }
      const gainsConstructor = current.kind === 'definition' && constructorShape(old) !== constructorShape(current);
      if (gainsConstructor) names.add(owner);
    }
  }
  for (const { owner } of methods) names.add(owner);
  const isWhole = before.stars.some((old) => !after.stars.some(({ specifier }) => specifier === old.specifier));
  return { path: file.path, names, isWhole, methods };
}

export function differ(a: Callable, b: Callable): boolean {
  return JSON.stringify(a.signatures) !== JSON.stringify(b.signatures);
}

function callableOf(binding: Binding | undefined): Callable | undefined {
  return binding?.kind === 'definition' ? binding.callable : undefined;
}

function constructorShape(binding: Binding): string {
  const members = binding.kind === 'definition' ? binding.members : undefined;
  return shapeOf(members?.get('constructor') ?? members?.get('__init__'));
}

/** All that a user can depend on. Types, bodies and line numbers are no part of it. */
function shapeOf(binding: Binding | undefined): string {
  if (!binding) return 'absent';
  return JSON.stringify(
    binding.kind === 'alias' ? [binding.specifier, binding.names] : (binding.callable?.signatures ?? []),
  );
}
