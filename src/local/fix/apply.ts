import { groupBy } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import type { ReportedFinding } from '../../core/report.js';
import { decodeText } from '../../core/text.js';
import { LANGUAGES } from '../../languages/languages.js';
import type { FixGrounds, Refusal } from '../../review/fixes/check.js';
import type { FindingRecord } from '../../review/state.js';
import { redact } from '../../secrets/redact.js';
import { patchFor } from './patch.js';
import { NO_FIX, planFile, type QuotedFinding } from './plan.js';
import { openWorkingFile } from './working-file.js';

/** Findings, and where they come from. */
export interface Fixable {
  findings: readonly ReportedFinding[];
  records: readonly FindingRecord[];
  /** The text of these files when they were reviewed, as far as it is at hand. */
  readReviewed(paths: string[]): Promise<ReadonlyMap<string, string> | undefined>;
}

interface FixRequest extends FixGrounds {
  root: string;
  env: Environment;
  /** With none, every open finding is meant. */
  ids: readonly string[];
  dryRun: boolean;
}

export interface FixResult {
  applied: ReportedFinding[];
  left: { finding: ReportedFinding; reason: Refusal }[];
  /** Of a dry run, which writes nothing. */
  patch: Buffer;
}

/** Applies findings' fixes to the working tree. It never stages or commits. */
export async function applyFixes(fixable: Fixable, request: FixRequest): Promise<FixResult> {
  const chosen = choose(fixable.findings, request.ids);
  const records = new Map(fixable.records.map((record) => [record.id, record]));
  const refusals = new Map<string, Refusal>();
  const targets: QuotedFinding[] = [];
  for (const finding of chosen) {
    const quote = records.get(finding.id);
    if (finding.status !== 'open') refusals.set(finding.id, `it is already ${finding.status}`);
    else if (quote && mayHaveFix(finding)) targets.push({ finding, quote });
    else refusals.set(finding.id, NO_FIX);
  }

  const byPath = groupBy(targets, ({ finding }) => finding.path);
  const reviewed = await fixable.readReviewed([...byPath.keys()]);
  const patches: Buffer[] = [];
  for (const [path, inFile] of byPath) {
    const outcome = await fixFile(path, inFile, reviewed?.get(path), request);
    for (const [id, reason] of outcome.refusals) refusals.set(id, reason);
    if (outcome.patch) patches.push(outcome.patch);
  }
  return {
    applied: chosen.filter(({ id }) => !refusals.has(id)),
    left: chosen.flatMap((finding) => {
      const reason = refusals.get(finding.id);
      return reason ? { finding, reason } : [];
    }),
    patch: Buffer.concat(patches),
  };
}

/** A rule's fix is not stored, but made when it is applied. */
function mayHaveFix({ source, rule, side, fix }: ReportedFinding): boolean {
  return (
    side === 'RIGHT' && (source === 'rule' ? LANGUAGES.some(({ dangers }) => dangers[rule]?.fix) : fix !== undefined)
  );
}

function choose(findings: readonly ReportedFinding[], typed: readonly string[]): ReportedFinding[] {
  const ids = typed.map((id) => id.toLowerCase());
  const open = findings.filter(({ status }) => status === 'open');
  const unknown = ids.find((id) => !findings.some((finding) => finding.id === id));
  if (unknown === undefined) return ids.length === 0 ? open : findings.filter(({ id }) => ids.includes(id));
  const known = open.slice(0, 20).map(({ id }) => id);
  const advice = known.length > 0 ? `Open findings: ${known.join(', ')}.` : 'No finding is open.';
  throw new UserError(`There is no finding ${JSON.stringify(unknown)}, so nothing was changed. ${advice}`);
}

async function fixFile(
  path: string,
  targets: readonly QuotedFinding[],
  reviewed: string | undefined,
  request: FixRequest,
): Promise<{ refusals: Map<string, Refusal>; patch?: Buffer }> {
  const refuseRest = (reason: Refusal, refusals = new Map<string, Refusal>()) => ({
    refusals: new Map(targets.map(({ finding: { id } }) => [id, refusals.get(id) ?? reason])),
  });
  const file = openWorkingFile(request.root, path);
  if (typeof file === 'string') return refuseRest(`the file is left alone, because ${file}`);
  const { bytes, refusals } = await planFile({ path, bytes: file.bytes, reviewed }, targets, request);
  if (refusals.size === targets.length) return { refusals };

  if (!request.dryRun) {
    const failure = file.replaceWith(bytes);
    return failure ? refuseRest(`the file is left alone, because ${failure}`, refusals) : { refusals };
  }
  const isFitToShow = await secretsCheck(path, file.bytes, request.knownSecrets);
  const patch = await patchFor({ path, mode: file.mode, before: file.bytes, after: bytes }, request.env, isFitToShow);
  return patch ? { refusals, patch } : refuseRest('its patch would show a secret; leave out --dry-run', refusals);
}

/** A patch has to be exact, so it cannot be redacted. It can only stay clear of the lines that would be. */
async function secretsCheck(path: string, bytes: Buffer, knownSecrets: readonly string[]) {
  const text = decodeText(bytes);
  const asAscii = (line: string) => line.replace(/[^!-~]/g, '');
  const redacted = new Set((await redact(text, knownSecrets, path)).split('\n'));
  const secretLines = text.split('\n').flatMap((line) => (!redacted.has(line) && asAscii(line)) || []);
  return (patch: Buffer) => {
    const shown = asAscii(patch.toString('latin1'));
    return !secretLines.some((line) => shown.includes(line));
  };
}
