import { unique } from '../../core/collections.js';
import { isDistinctive, lineBefore, mentionsOf } from '../../core/tokens.js';
import type { Deadline } from '../../repo/deadline.js';
import { isModule } from '../../repo/modules/systems.js';
import type { View } from '../../repo/view.js';
import type { ChangedMethod } from './touched.js';

const BUILT_IN_METHODS = new Set([
  ...[Object, Array, String, Map, Set, Promise, Date, RegExp, Function].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
  ...'append close copy count decode emit encode extend format index insert items on read remove send strip update write'.split(
    ' ',
  ),
]);

export const isBuiltInMethod = (name: string): boolean => BUILT_IN_METHODS.has(name);

/**
 * Instances are handed around, so a method is also called by files that import nothing which changed. This finds
 * those files, and the methods whose name is defined once in the repository.
 */
export async function searchMethods(
  view: View,
  methods: readonly ChangedMethod[],
  deadline: Deadline,
): Promise<{ unambiguous: ChangedMethod[]; callers: { path: string; name: string }[] }> {
  const named = methods.filter(({ name }) => name !== 'constructor' && !name.startsWith('__'));
  const mentioning = await view.repository.search(unique(named.map(({ name }) => name)), {
    accepts: isModule,
    deadline,
  });
  const unambiguous: ChangedMethod[] = [];
  const callers: { path: string; name: string }[] = [];
  for (const method of named) {
    deadline.check();
    const files = [...(mentioning.get(method.name) ?? [])];
    const sites = files.flatMap(([path, text]) =>
      [...mentionsOf(method.name, text)].map((site) => ({ path, ...site })),
    );
    const isDefinedElsewhere = sites.some((site) => {
      const isOwn =
        site.path === method.file.path && method.after.line <= site.line && site.line <= method.after.endLine;
      return (
        !isOwn &&
        /^\s*(?:(?:async|def|function|static|public|private|protected|abstract|export) )*$|prototype\.$/.test(
          lineBefore(site),
        ) &&
        /^\??(?:[(<:]| = )/.test(site.after)
      );
    });
    if (!isDefinedElsewhere) unambiguous.push(method);
    const calls = isDistinctive(method.name) ? sites.filter(({ before }) => /\.#?$/.test(before)) : [];
    for (const path of unique(calls.map((site) => site.path))) callers.push({ path, name: method.name });
  }
  return { unambiguous, callers };
}
