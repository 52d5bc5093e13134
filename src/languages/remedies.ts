// For packs: the fixes that look alike in many languages.
import type { Node } from 'web-tree-sitter';
import type { Site } from './pack.js';

/** A longer line is generated, and one edit seldom mends it. */
const MAX_LINE_LENGTH = 1000;

/** The match's line, cut where the match starts. Undefined for a match that spans lines. */
function around({ file, match }: Site): [before: string, from: string] | undefined {
  const line = file.text.slice(match.lineStart, match.lineStart + MAX_LINE_LENGTH).split('\n', 1)[0] ?? '';
  const column = match.index - match.lineStart;
  const isWhole = line.length < MAX_LINE_LENGTH && !match.text.trimEnd().includes('\n');
  return isWhole ? [line.slice(0, column), line.slice(column)] : undefined;
}

/** A fix that removes the first `marker` from the match onwards. */
export function removing(marker: RegExp): (site: Site) => string | undefined {
  return (site) => {
    const [before, from] = around(site) ?? [];
    return from !== undefined && marker.test(from) ? before + from.replace(marker, '') : undefined;
  };
}

/**
 * A fix that deletes a line which holds this statement and nothing else, where `isSpare` finds that the code around it
 * means the same without it.
 */
export function deleting(statement: RegExp, isSpare: (leaf: Node) => boolean): (site: Site) => '' | undefined {
  return (site) => {
    const [before, from = ''] = around(site) ?? [];
    return before?.trim() === '' && statement.test(from.trim()) && isSpare(site.leaf) ? '' : undefined;
  };
}
