import { extended, INSTANCE } from '../../languages/modules/module.js';
import { isPython } from '../../repo/index/paths.js';
import { type Found, isSamePlace, Trace } from '../../repo/modules/trace.js';
import type { View } from '../../repo/view.js';

const MAX_SUBCLASSES = 20;

/**
 * Python's `super()` means the next class of the instance, not of the class that calls it. This tells whether some
 * subclass of `caller` has a later base whose own `method` may take the call before `callee` does.
 */
export async function mayBeIntercepted(view: View, caller: string, method: string, callee: Found): Promise<boolean> {
  const family = new Set([caller]);
  for (const name of family) {
    const holders = (await view.repository.search([name], { accepts: isPython })).get(name) ?? [];
    for (const [path] of holders) {
      for (const [subclass, binding] of (await view.after.module(path))?.locals ?? []) {
        const bases = (binding.kind === 'definition' && binding.bases) || [];
        const position = bases.findIndex((base) => base?.names.at(-1) === name);
        if (position === -1) continue;
        if (family.size < MAX_SUBCLASSES) family.add(subclass);
        for (const base of bases.slice(position + 1)) {
          const reference = extended(base, INSTANCE, method);
          const other = reference && (await new Trace(view.after).follow(path, reference));
          if (!other || (other.kind === 'definition' && !isSamePlace(other, callee))) return true;
        }
      }
    }
  }
  return false;
}
