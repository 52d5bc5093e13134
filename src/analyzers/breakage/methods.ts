import { unique } from '../../core/collections.js';
import { isDistinctive, lineBefore, mentionsOf } from '../../core/tokens.js';
import { isModule } from '../../repo/index/paths.js';
import type { View } from '../../repo/view.js';
import type { ChangedMethod } from './touched.js';

const MAX_CALLING_FILES = 200;

/**
 * Instances are handed around, so a method is also called by files that import nothing which changed. This finds
 * those files, and the methods whose name is defined once in the repository.
 */
export async function searchMethods(
  view: View,
  methods: readonly ChangedMethod[],
): Promise<{ unambiguous: ChangedMethod[]; callers: string[] }> {
  const named = methods.filter(({ name }) => name !== 'constructor' && !name.startsWith('__'));
  const mentioning = await view.repository.search(unique(named.map(({ name }) => name)));
  const unambiguous: ChangedMethod[] = [];
  const callers: string[] = [];
  for (const method of named) {
    const files = [...(mentioning.get(method.name) ?? [])].filter(([path]) => isModule(path));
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
    if (isDistinctive(method.name)) callers.push(...files.slice(0, MAX_CALLING_FILES).map(([path]) => path));
  }
  return { unambiguous, callers };
}
