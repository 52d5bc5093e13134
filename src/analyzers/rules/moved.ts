import { type ChangedFile, type DiffLine, pathBefore } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';

const OPPOSITE_KIND = { add: 'del', del: 'add', context: 'context' } as const;
const OPPOSITE_STATUS = { added: 'deleted', deleted: 'added', modified: 'modified', renamed: 'renamed' } as const;

/** The change that would undo this one. Rules that run on it see what the change removes. */
export function removals(files: readonly ChangedFile[]): ChangedFile[] {
  return files.filter((file) => file.kind === 'text' && file.removed > 0).map(reversed);
}

function reversed(file: ChangedFile): ChangedFile {
  const reverse = ({ kind, text, oldLine, newLine }: DiffLine): DiffLine => ({
    kind: OPPOSITE_KIND[kind],
    text,
    oldLine: newLine,
    newLine: oldLine,
  });
  return {
    path: pathBefore(file),
    status: OPPOSITE_STATUS[file.status],
    kind: file.kind,
    hunks: file.hunks.map((hunk) => ({ heading: hunk.heading, lines: hunk.lines.map(reverse) })),
    added: file.removed,
    removed: file.added,
  };
}

/** Code without what formatters change: layout, quote style, and optional brackets and separators. */
export function unformatted(code: string): string {
  return code.replace(/[\s'"`\\(),;]+/g, '');
}

/**
 * The arrivals that match a departure. Each departure accounts for one arrival, so a copy is not a move, and for one
 * in its own file if it can.
 */
export function findMoves<Item extends { path: string }>(
  arrivals: readonly Item[],
  departures: readonly Item[],
  identify: (item: Item) => string,
): Set<Item> {
  const moved = new Set<Item>();
  const spent = new Set<Item>();
  for (const keyOf of [(item: Item) => `${item.path}\0${identify(item)}`, identify]) {
    const unspent = departures.filter((departure) => !spent.has(departure));
    const available = groupBy(unspent, keyOf);
    for (const arrival of arrivals) {
      const departure = moved.has(arrival) ? undefined : available.get(keyOf(arrival))?.pop();
      if (!departure) continue;
      spent.add(departure);
      moved.add(arrival);
    }
  }
  return moved;
}
