import type { ChangedFile } from '../../core/change.js';
import type { Finding } from '../../core/finding.js';
import { globMatcher } from '../../core/globs.js';
import type { Analysis } from '../../core/ledger.js';
import { count } from '../../core/text.js';
import { isFixture, isPackCode, looksDerived } from '../../languages/path-kind.js';
import type { AnalyzerInput } from '../input.js';
import { weakenedCheck } from '../rules/weakened-check.js';
import { findWeakenedPipelines } from './ci.js';
import { readEdits, type Weakening } from './edit.js';
import { withoutEnforced } from './enforced.js';
import { findExcludedFiles, findExemptingLines } from './exemptions.js';
import { findNarrowedRuns } from './selection.js';
import { findWeakenedSettings, holdsSettings } from './settings.js';
import { findWeakenedTests } from './tests.js';

/** A folder such as googletest-1.16.0 holds somebody else's release, with that project's checks. */
const RELEASE_FOLDER = /[a-z]-v?\d+\.\d+\.\d+\//i;

/** Looks for edits that make tests, pipelines, linters and type checkers demand less. */
export async function analyzeWeakening({ change, reviewed, settings, isOff }: AnalyzerInput): Promise<Analysis> {
  const isSkipped = globMatcher(settings.config.skip);
  const deleted = change.files.filter(
    ({ status, path }) => status === 'deleted' && !isSkipped(path) && !looksDerived(path),
  );
  const readable = [...new Set([...reviewed, ...deleted])].filter(
    ({ kind, path }) =>
      kind === 'text' && !RELEASE_FOLDER.test(path) && (holdsSettings(path) || (isPackCode(path) && !isFixture(path))),
  );
  const files = readable.filter(({ path }) => !isOff(weakenedCheck.id, path));

  const edits = await readEdits(
    files.filter(({ path }) => holdsSettings(path)),
    change,
  );
  const found = [
    await findWeakenedTests(files, change),
    await findWeakenedPipelines(edits, change),
    findNarrowedRuns(edits, change),
    await withoutEnforced(await findWeakenedSettings(edits, change.after), change.after),
    await findExcludedFiles(edits, change.before),
    await withoutEnforced(await findExemptingLines(files, change), change.after),
  ];
  const findings = files.flatMap((file) =>
    toFinding(
      file,
      found.flatMap((each) => each.get(file) ?? []),
    ),
  );
  const check = weakenedCheck.id;
  return {
    findings,
    rows: readable.map(({ path }) => ({ path, check, result: isOff(check, path) ? 'off' : 'ran' })),
    notes: [],
  };
}

/** One finding for all that a file weakens. */
function toFinding({ path }: ChangedFile, [first, ...others]: Weakening[]): Finding[] {
  if (!first) return [];
  const { id, severity, rationale, advice } = weakenedCheck;
  const more = others.length > 0 ? `This file has ${count(others.length, 'more such edit')}.` : '';
  const body = [rationale.split('\n', 1)[0], more, advice].filter(Boolean).join(' ');
  const line = first.index + 1;
  return [
    { rule: id, source: 'rule', severity, path, line, endLine: line, side: first.side, title: first.title, body },
  ];
}
