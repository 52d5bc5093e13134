import type { Config } from '../../config/schema.js';
import type { Change, ChangedFile } from '../../core/change.js';
import { globMatcher } from '../../core/globs.js';
import { LIMITS } from '../../core/limits.js';
import { hasSourceName } from '../../core/path-kind.js';
import { count } from '../../core/text.js';
import { builtInSkipReason } from './built-in.js';
import { isLfsPointer, looksMinified } from './content.js';
import { findGenerated } from './generated.js';
import { assessRisk } from './risk.js';

export interface SkippedFile {
  file: ChangedFile;
  reason: string;
  /** The file should have been reviewed, so coverage is partial. */
  uncovered: boolean;
}

export interface Selection {
  /** Riskiest first. */
  reviewed: { file: ChangedFile; risks: string[] }[];
  skipped: SkippedFile[];
  /** The paths that this change itself makes look generated, whether or not that was believed. */
  newlyGenerated: string[];
}

/** With `trustNewHeaders` false, a generated header that this change adds skips nothing. */
export async function selectFiles(
  change: Change,
  config: Pick<Config, 'skip'>,
  { trustNewHeaders }: { trustNewHeaders: boolean },
): Promise<Selection> {
  const { reasons, newlyGenerated } = await findUnwanted(change, config.skip, trustNewHeaders);
  const skipped: SkippedFile[] = [];
  const candidates: { file: ChangedFile; score: number; risks: string[] }[] = [];
  for (const file of change.files) {
    const reason = reasons.get(file);
    const skip = reason ? { reason, uncovered: false } : whyUnreadable(file);
    if (skip) skipped.push({ file, ...skip });
    else candidates.push({ file, ...assessRisk(file) });
  }

  candidates.sort((a, b) => b.score - a.score);
  for (const { file } of candidates.splice(LIMITS.files)) {
    skipped.push({ file, reason: `past the limit of ${count(LIMITS.files, 'file')} a change`, uncovered: true });
  }
  return { reviewed: candidates.map(({ file, risks }) => ({ file, risks })), skipped, newlyGenerated };
}

/** The files that nobody wants reviewed, each with the reason. */
async function findUnwanted(change: Change, globs: readonly string[], trustNewHeaders: boolean) {
  const isSkippedByUser = globMatcher(globs);
  const isSkippable = globs.some((glob) => glob.startsWith('!')) ? globMatcher(['**', ...globs]) : () => true;
  const reasons = new Map<ChangedFile, string>();
  const undecided: ChangedFile[] = [];
  for (const file of change.files.filter(({ path }) => isSkippable(path))) {
    const reason = isSkippedByUser(file.path) ? 'matches a skip pattern' : builtInSkipReason(file.path);
    if (reason) reasons.set(file, reason);
    else undecided.push(file);
  }

  const withText = undecided.filter((file) => file.kind === 'text' && file.hunks.length > 0);
  const [marks, generated] = await Promise.all([
    change.linguistAttributes(undecided.map((file) => file.path)),
    findGenerated(change, withText),
  ]);
  const newlyGenerated: string[] = [];
  for (const file of undecided) {
    const mark = marks.get(file.path);
    const header = generated.get(file);
    if (mark) {
      reasons.set(file, `${mark} (linguist-${mark})`);
    } else if (header || looksMinified(file)) {
      // Whoever writes the file can also make it look minified, so that is trusted no more than a new header.
      const isNew = header?.isNew ?? true;
      if (isNew) newlyGenerated.push(file.path);
      if (trustNewHeaders || !isNew) reasons.set(file, header ? 'generated' : 'minified');
    }
  }
  return { reasons, newlyGenerated };
}

function whyUnreadable(file: ChangedFile): Omit<SkippedFile, 'file'> | undefined {
  if (file.unread) return { reason: file.unread, uncovered: true };
  if (file.kind !== 'text') return { reason: file.kind, uncovered: false };
  if (isLfsPointer(file)) return { reason: 'stored in Git LFS', uncovered: hasSourceName(file.path) };
  if (file.hunks.length > 0) return undefined;
  const reasons = { added: 'empty', deleted: 'empty', renamed: 'renamed only', modified: 'text unchanged' };
  return { reason: reasons[file.status], uncovered: false };
}
