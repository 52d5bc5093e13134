import { loadPolicy, type Policy, settingsDigest } from '../analyzers/model/guidelines.js';
import type { Brief } from '../analyzers/model/pass.js';
import type { ChangedFile } from '../core/change.js';
import { unique } from '../core/collections.js';
import { blocks } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import type { Surroundings } from '../core/surroundings.js';
import { digest } from '../core/text.js';
import type { ModelSession } from '../llm/session.js';
import { redact, redactFiles } from '../secrets/redact.js';
import { earlierRecords } from './conclude.js';
import type { Run } from './request.js';
import { patchDigest } from './track/code-map.js';
import { locateAll } from './track/locate.js';
import { pathsToRead } from './track/verdicts.js';

/** What the model is to read in this run. */
export interface Assignment {
  run: Run;
  session: ModelSession;
  /** Every reviewed file, redacted, riskiest first. */
  files: ChangedFile[];
  policy: Policy;
  /** Each path's key: its patch and the settings that shape its review. */
  patches: Map<string, string>;
  /** Identifies what a verdict was given on. While it holds, a second opinion would be paying twice. */
  basis: string;
  paths: string[];
  evidence: Map<string, string>;
}

export async function assignFiles(run: Run, session: ModelSession): Promise<Assignment> {
  const { config } = run.settings;
  const { state, directives } = run.history;
  const reviewed = run.selection.reviewed.map(({ file }) => file);
  const findings = earlierRecords(run, run.history);
  const cited = findings.flatMap((record) => (record.status === 'open' && record.evidence) || []);
  const [files, policy, evidence] = await Promise.all([
    redactFiles(reviewed, run.knownSecrets),
    loadPolicy(
      run.change.trusted,
      config,
      reviewed.map((file) => file.path),
    ),
    readEvidence(
      run,
      cited.map(({ path }) => path),
    ),
  ]);
  const patches = new Map(
    reviewed.map((file) => [file.path, digest([patchDigest(file), settingsDigest(file.path, config, policy)], 10)]),
  );
  const verdicts = directives.fullPass && !run.modelWithheld ? [] : state.verdicts;
  const dismissedBlockers = findings.filter((record) => record.status === 'dismissed' && blocks(record.severity));
  const basis = digest([run.changeDigest, dismissedBlockers.map(({ id }) => id).sort()], 8);
  const paths = pathsToRead(patches, { verdicts, findings }, run.map, evidence);
  return { run, session, files, policy, patches, basis, paths, evidence };
}

export function briefFor({ run, files, policy, paths }: Assignment, surroundings: Surroundings): Brief {
  const assigned = new Set(paths);
  const unchanged = new Set(files.map((file) => file.path).filter((path) => !assigned.has(path)));
  const records = earlierRecords(run, run.history).filter((record) => record.source === 'model');
  const locations = locateAll(records, run.map, unchanged);
  const earlier = records.map((record) => {
    const { id, severity, title, status, dismissal } = record;
    const location = locations.get(id);
    const path = (location?.map ?? run.map.homeOf(record))?.file.path ?? record.path;
    const note = dismissal?.note ? [`${dismissal.by}: ${dismissal.note}`] : [];
    const replies = [...(run.history.directives.replies.get(id) ?? []), ...note];
    return { id, path, line: location?.line ?? record.line, severity, title, status, replies };
  });
  return {
    files: files.filter((file) => assigned.has(file.path)),
    otherPaths: [...unchanged],
    title: run.title,
    description: run.description,
    guidance: run.memory?.guidance ?? [],
    policy,
    surroundings,
    earlier,
  };
}

export async function readEvidence(
  { change, knownSecrets }: Run,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const evidence = new Map<string, string>();
  if (paths.length === 0 || !change.after) return evidence;
  for (const [path, text] of await change.after.read(unique(paths), LIMITS.addedBytesPerFile)) {
    evidence.set(path, await redact(text, knownSecrets, path));
  }
  return evidence;
}
