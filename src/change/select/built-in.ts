import { looksDerived, provenanceHints } from '../../core/path-kind.js';

/** Why a file at this path is not worth reading, whatever it holds. */
export function builtInSkipReason(path: string): string | undefined {
  return looksDerived(path) ? provenanceHints(path)[0]?.kind : undefined;
}
