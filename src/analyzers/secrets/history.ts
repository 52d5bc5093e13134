import { type Change, type ChangedFile, type Commit, removals } from '../../core/change.js';
import { UserError } from '../../core/errors.js';
import { type Finding, SECRET_IN_HISTORY } from '../../core/finding.js';
import type { Analysis, Gap } from '../../core/ledger.js';
import { type AddedSecret, findAddedSecrets } from '../../secrets/scan.js';

/** Credentials that a commit of the change adds and a later one removes. `present` are those that it still adds. */
export async function scanEarlierCommits(change: Change, present: readonly Finding[]): Promise<Analysis> {
  const accountedFor = new Set(present.map(({ traits }) => traits?.fingerprint));
  const findings: Finding[] = [];
  try {
    for await (const commit of change.earlierCommits?.() ?? []) {
      const added = (await secretsIn(commit.files)).filter(({ isTestKey }) => !isTestKey);
      if (added.length === 0) continue;
      // What a commit moves, or a merge brings along, was published before.
      const paths = added.map(({ path }) => path);
      const older = [...removals(commit.files), ...(await asAtBase(change, paths))];
      for (const { valueDigest } of await secretsIn(older)) accountedFor.add(valueDigest);
      for (const secret of added) {
        if (!accountedFor.has(secret.valueDigest)) findings.push(toFinding(secret, commit));
        accountedFor.add(secret.valueDigest);
      }
    }
    return { findings, rows: [], notes: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const gap: Gap = {
      cause: 'unreadable',
      reason: 'not every commit was searched for secrets',
      advice: `Not every commit of the change was searched for secrets. ${error.message}`,
    };
    // The gap is the whole change's, and a row needs a file.
    const path = change.files[0]?.path ?? '';
    return { findings, rows: [{ path, check: SECRET_IN_HISTORY, result: 'missed', gap }], notes: [] };
  }
}

async function secretsIn(files: readonly ChangedFile[]): Promise<(AddedSecret & { path: string })[]> {
  const secrets = [];
  for (const file of files) secrets.push((await findAddedSecrets(file)).map((each) => ({ ...each, path: file.path })));
  return secrets.flat();
}

/** These files before the change, as if all their lines were added. */
async function asAtBase({ before }: Change, paths: readonly string[]): Promise<ChangedFile[]> {
  return Array.from((await before?.read(paths)) ?? [], ([path, content]) => {
    const lines = content.split(/\r?\n/).map((text, index) => ({ kind: 'add' as const, text, newLine: index + 1 }));
    return { path, status: 'modified', kind: 'text', hunks: [{ heading: '', lines }], added: lines.length, removed: 0 };
  });
}

function toFinding({ name, path, line, endLine }: AddedSecret & { path: string }, { id }: Commit): Finding {
  return {
    rule: SECRET_IN_HISTORY,
    source: 'rule',
    severity: 'minor',
    path,
    line,
    endLine,
    side: 'LEFT',
    title: `${name} in an earlier commit: rotate it`,
    body:
      `Commit ${id.slice(0, 7)} adds it, and a later one removes it. Anyone who can read that commit can still use it, ` +
      'so rotate it: revoke the credential and issue a new one. Then dismiss this finding, or rewrite the branch ' +
      'without that commit.',
    // The author has nothing left to change in the code.
    traits: { isUnproven: true },
  };
}
