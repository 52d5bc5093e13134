import { posix } from 'node:path';
import type { Config } from '../../config/schema.js';
import { type Change, type ChangedFile, pathBefore, type Tree } from '../../core/change.js';
import { blocks } from '../../core/finding.js';
import { globMatcher, type PathMatcher } from '../../core/globs.js';
import {
  fileFormatOf,
  hasBinaryName,
  holdsExamples,
  isChore,
  isFixture,
  isProse,
  isUnshipped,
} from '../../languages/path-kind.js';
import { isText, unreadableAs } from '../hidden-text.js';
import { HunkReader } from '../hunks.js';
import { OVER_LIMIT, UNREADABLE } from '../unread.js';
import { readInBatches } from './content.js';

const SET_ASIDE = /\.(bak|old|orig|disabled|example|sample)$/;
const isOutsideWorkflows: PathMatcher = (path) => !path.startsWith('.github/workflows/');

/** The change's files, with each rename that changes how a file is treated turned into a new file. */
export async function withRenamesAsNew(change: Change, config: Pick<Config, 'overrides'>, isExempt: PathMatcher) {
  const lenientPlaces = [isExempt, ...placesOfLeniency(config)];
  const stricter: ChangedFile[] = [];
  const reformatted: ChangedFile[] = [];
  for (const file of change.files) {
    const { oldPath: from, path: to } = file;
    if (from === undefined || (isExempt(from) && isExempt(to))) continue;
    if (lenientPlaces.some((isIn) => isIn(from) && !isIn(to))) stricter.push(file);
    else if (changesFormat(from, to)) reformatted.push(file);
  }
  const asNew = await readAsNew(stricter, reformatted, change.after);
  const wereReviewed = reformatted.filter((file) => asNew.get(file)?.treatAsNew && !isExempt(pathBefore(file)));
  const former = await readFormer(wereReviewed, change.before);
  return change.files.map((file) => (asNew.has(file) ? { ...file, ...asNew.get(file), ...former.get(file) } : file));
}

/** What a check finds in the old file, as in a.js that became a.vue, has only moved. */
async function readFormer(files: ChangedFile[], before?: Tree) {
  const reader = new HunkReader();
  const former = new Map<ChangedFile, Pick<ChangedFile, 'formerly'>>();
  if (!before) return former;
  for await (const [file, text = ''] of readInBatches(before, files, 'LEFT')) {
    former.set(file, {
      formerly: { path: pathBefore(file), status: 'added', kind: 'text', ...reader.readWhole(text) },
    });
  }
  return former;
}

/** Where less is asked of a file than elsewhere. */
function placesOfLeniency({ overrides }: Pick<Config, 'overrides'>): PathMatcher[] {
  const relaxed = overrides.filter(({ rules }) => Object.values(rules).some((to) => to === 'off' || !blocks(to)));
  return [
    isUnshipped,
    isFixture,
    isChore,
    holdsExamples,
    isOutsideWorkflows,
    ...relaxed.map(({ paths }) => globMatcher(paths)),
  ];
}

/** A rename from .txt to .js makes code of what was none. One from .js to .ts or to .js.bak does not. */
function changesFormat(from: string, to: string): boolean {
  return fileFormatOf(from) !== fileFormatOf(to) && !isProse(to) && !SET_ASIDE.test(to);
}

/**
 * These renamed files with all their lines as added. A script that only gains or loses its extension keeps its diff,
 * since its `#!` line said what it was all along.
 */
async function readAsNew(stricter: ChangedFile[], reformatted: ChangedFile[], after?: Tree) {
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
