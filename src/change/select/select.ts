import type { Config } from '../../config/schema.js';
import { type Change, type ChangedFile, pathBefore } from '../../core/change.js';
import { globMatcher } from '../../core/globs.js';
import type { Gap } from '../../core/ledger.js';
import { LIMITS } from '../../core/limits.js';
import { hasSourceName, isAsset, isProse } from '../../languages/path-kind.js';
import { gapFor, OVER_LIMIT, UNREADABLE } from '../unread.js';
import { isLfsPointer } from './content.js';
import { findGenerated, type Generated } from './generated.js';
import { type Exemption, exemptLocations } from './location.js';
import { withRenamesAsNew } from './renames.js';
import { assessRisk } from './risk.js';
import { type Concealment, concealmentByKind, describeUnseen } from './unseen.js';

/** With a gap when the file should have been reviewed, else with the basis on which it need not be. */
type Skip = { reason: string } & ({ gap: Gap; basis?: undefined } | { basis: Exemption['basis']; gap?: undefined });
type SkippedFile = Skip & { file: ChangedFile };

export interface Selection {
  /** Every file of the change as it is to be treated: see `ChangedFile.treatAsNew`. */
  files: ChangedFile[];
  /** Riskiest first. */
  reviewed: { file: ChangedFile; risks: string[] }[];
  skipped: SkippedFile[];
  /** What the change hides from review, as Markdown sentences. Each withholds approval. */
  unseen: string[];
}

interface SelectOptions {
  /** Whether a new file may bring its own evidence: a generated header, minified text, or a manifest beside its folder. */
  trustNewHeaders: boolean;
  /** No evidence that the change brings skips these. */
  pathsWithOpenFindings?: Iterable<string>;
}

interface Evidence {
  /** By where the file is, and where it was. */
  here?: Exemption;
  there?: Exemption;
  generated?: Generated;
  mayVouchForItself: boolean;
  replacesFile: boolean;
}

/** A file is skipped on evidence, and a change cannot supply the evidence for code that was reviewed before it. */
export async function selectFiles(
  change: Change,
  config: Pick<Config, 'skip' | 'overrides'>,
  { trustNewHeaders, pathsWithOpenFindings }: SelectOptions,
): Promise<Selection> {
  const isSkippable = config.skip.some((glob) => glob.startsWith('!'))
    ? globMatcher(['**', ...config.skip])
    : () => true;
  const paths = change.files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path])).filter(isSkippable);
  const exempt = await exemptLocations(change, paths, config.skip);
  const isExempt = (path: string) => Boolean(exempt.get(path) && !exempt.get(path)?.isNew);

  const files = await withRenamesAsNew(change, config, isExempt);

  const links = files.filter(({ kind, status }) => kind === 'symlink' && status === 'modified').map(({ path }) => path);
  const withText = files.filter((file) => file.kind === 'text' && file.hunks.length > 0 && isSkippable(file.path));
  const [generated, replaced] = await Promise.all([
    findGenerated(
      change,
      withText.filter((file) => !(isExempt(file.path) && isExempt(pathBefore(file)))),
    ),
    change.before?.read(links),
  ]);
  const open = new Set(pathsWithOpenFindings);
  const outcomes = files.map((file) => ({
    file,
    ...judge(file, {
      here: exempt.get(file.path),
      there: exempt.get(pathBefore(file)),
      generated: generated.get(file),
      mayVouchForItself: trustNewHeaders && !open.has(file.path) && !open.has(pathBefore(file)),
      replacesFile: replaced?.has(file.path) ?? file.status === 'modified',
    }),
  }));

  const skipped = outcomes.flatMap(({ file, skip }): SkippedFile[] => (skip ? [{ file, ...skip }] : []));
  const ranked = outcomes.flatMap(({ file, skip }) => (skip ? [] : [{ file, ...assessRisk(file) }]));
  ranked.sort((a, b) => b.score - a.score);
  for (const { file } of ranked.splice(LIMITS.files)) skipped.push({ file, ...missed(OVER_LIMIT.files) });
  const reviewed = ranked.map(({ file, risks }) => ({ file, risks }));
  return { files, reviewed, skipped, unseen: describeUnseen(outcomes) };
}

function judge(file: ChangedFile, evidence: Evidence): { skip?: Skip; hides?: Concealment } {
  const { here, there, generated, mayVouchForItself } = evidence;
  const unlessUnreadable = (hides = concealmentByKind(file)) => ({ skip: whyUnreadable(file, evidence), hides });
  if (file.kind === 'submodule') return unlessUnreadable();
  // An exempt place covers what was exempt before, not code that the change moves there.
  if (here && !here.isNew) {
    const wasExempt = (there && !there.isNew) || generated?.before;
    if (wasExempt || isAsset(file.path)) return { skip: { reason: here.reason, basis: here.basis } };
    return unlessUnreadable('moved');
  }
  const reason = here?.reason ?? generated?.reason;
  if (!reason || file.kind === 'symlink') return unlessUnreadable();
  const skip: Skip = { reason, basis: 'content' };
  if (generated?.before && file.status !== 'renamed') return { skip };
  // From here on the evidence is the change's own, and a renamed file's header is a claim about a new path.
  const isNewToReview = file.status === 'added' || file.treatAsNew || generated?.before;
  return isNewToReview && mayVouchForItself ? { skip, hides: 'declared' } : unlessUnreadable('declared');
}

function whyUnreadable(file: ChangedFile, { replacesFile }: Evidence): Skip | undefined {
  const { path, kind, status } = file;
  if (file.unread) return missed(file.unread);
  if (kind === 'symlink' && replacesFile && !isProse(path) && !isAsset(path)) return missed(UNREADABLE.linked);
  if (kind !== 'text') return { reason: kind, basis: 'content' };
  if (isLfsPointer(file)) {
    return hasSourceName(path) ? missed(UNREADABLE.inLfs) : { reason: UNREADABLE.inLfs, basis: 'content' };
  }
  if (file.hunks.length > 0) return undefined;
  const reasons = { added: 'empty', deleted: 'empty', renamed: 'renamed only', modified: 'text unchanged' };
  return { reason: reasons[status], basis: 'content' };
}

function missed(reason: string): Skip {
  return { reason, gap: gapFor(reason) };
}
