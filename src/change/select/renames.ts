import { posix } from 'node:path';
import type { Config } from '../../config/schema.js';
import type { ChangedFile, Tree } from '../../core/change.js';
import { globMatcher, type PathMatcher } from '../../core/globs.js';
import { formatOf, hasBinaryName, isChore, isFixture, isProse, isUnshipped } from '../../core/path-kind.js';
import { isText, unreadableAs } from '../hidden-text.js';
import { HunkReader } from '../hunks.js';
import { OVER_LIMIT, UNREADABLE } from '../unread.js';
import { readInBatches } from './content.js';

const isOutsideWorkflows: PathMatcher = (path) => !path.startsWith('.github/workflows/');

/** Tells whether a rename takes a file out of a place where less is asked of it. */
export function strictnessTest({ overrides }: Pick<Config, 'overrides'>): (from: string, to: string) => boolean {
  const relaxed = overrides.filter(({ rules }) => Object.values(rules).some((to) => !/critical|major/.test(to)));
  const lenient = [
    isUnshipped,
    isFixture,
    isChore,
    isOutsideWorkflows,
    ...relaxed.map(({ paths }) => globMatcher(paths)),
  ];
  return (from, to) => lenient.some((isIn) => isIn(from) && !isIn(to));
}

/** A rename from .txt to .js makes code of what was none. One from .js to .ts does not. */
export function changesFormat(from: string, to: string): boolean {
  return formatOf(from) !== formatOf(to) && !isProse(to);
}

/**
 * These renamed files with all their lines as added. A script that only gains or loses its extension keeps its diff,
 * since its `#!` line said what it was all along.
 */
export async function readAsNew(stricter: ChangedFile[], reformatted: ChangedFile[], after?: Tree) {
  const mayBeScript = new Set(
    reformatted.filter(({ path, oldPath = '' }) => !posix.extname(path) || !posix.extname(oldPath)),
  );
  const files = [...stricter, ...reformatted].filter(
    (file) => file.kind === 'text' && !file.unread && (file.hunks.length > 0 || !hasBinaryName(file.path)),
  );
  if (!after) return new Map(files.map((file) => [file, { ...file, unread: UNREADABLE.renamedInDiff }]));

  const reader = new HunkReader();
  const asNew = new Map<ChangedFile, ChangedFile>();
  for await (const [file, text] of readInBatches(after, files, 'RIGHT')) {
    if (text === undefined) asNew.set(file, { ...file, unread: OVER_LIMIT.fileBytes });
    else if (!isText(file.path, text)) asNew.set(file, { ...file, ...unreadableAs(file.path) });
    else if (!(mayBeScript.has(file) && hadShebang(file, text))) {
      asNew.set(file, { ...file, ...reader.readWhole(text), treatAsNew: true });
    }
  }
  return asNew;
}

function hadShebang(file: ChangedFile, text: string): boolean {
  const oldFirstLine = file.hunks[0]?.lines.find(({ oldLine }) => oldLine === 1)?.text;
  return (oldFirstLine ?? text).startsWith('#!');
}
