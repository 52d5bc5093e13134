import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ChangedFile, changedLines, type Tree } from '../../core/change.js';
import { groupBy, unique } from '../../core/collections.js';
import type { Finding } from '../../core/finding.js';
import type { Analysis, Gap, Row } from '../../core/ledger.js';
import { count } from '../../core/text.js';
import { isNotebook } from '../../languages/path-kind.js';
import { type Redact, redactor } from '../../secrets/redact.js';
import { describe, toolId } from './describe.js';
import { failureOf, noRunsIn } from './failure.js';
import { readRuns, type SarifResult, type ToolRun } from './log.js';
import { type Checkout, repositoryPaths } from './paths.js';
import { codeLinesOf, linesOf, quotes, type SarifTarget } from './region.js';
import { normalisePath, pathOf } from './uri.js';

interface ImportRequest {
  /** The files that are reviewed. */
  files: readonly ChangedFile[];
  /** The repository's folder on this machine. It need not hold a checkout. */
  root: string;
  /** The code after the change. */
  tree?: Tree;
  knownSecrets: readonly string[];
}

interface ImportScope {
  targets: Map<string, SarifTarget>;
  checkout: Checkout;
  /** Scanners like to quote the credential that they found. */
  redact: Redact;
}

/** The check of a log that names no tool. */
const UNNAMED_TOOL = 'sarif';
const NO_PROBLEM = ['pass', 'notApplicable'];
const MOST_NAMED = 5;

/**
 * Other tools' results on the lines that the change adds, at the tools' own severity. A tool's check is the part of
 * its findings' rule before the first slash. A log does not say which files were read, so a tool that finished has
 * run on all.
 */
export async function importSarif(
  logs: readonly { name: string; bytes: Uint8Array }[],
  request: ImportRequest,
): Promise<Analysis> {
  const read = logs.map(({ name, bytes }) => ({ name, runs: readRuns(name, bytes) }));
  const scope = await scopeOf(request);
  const analyses: Analysis[] = [];
  for (const { name, runs } of read) {
    if (runs.length === 0)
      analyses.push({ findings: [], rows: rowsOf(UNNAMED_TOOL, scope, noRunsIn(name)), notes: [] });
    for (const run of runs) analyses.push(await importRun(name, run, scope));
  }
  const findings = analyses.flatMap((each) => each.findings);
  const distinct = new Map(findings.map((each) => [[each.path, each.line, each.rule, each.title].join('\n'), each]));
  return {
    findings: [...distinct.values()],
    rows: analyses.flatMap((each) => each.rows),
    notes: unique(analyses.flatMap((each) => each.notes)),
  };
}

async function scopeOf({ files, root, tree, knownSecrets }: ImportRequest): Promise<ImportScope> {
  const present = files.filter((file) => file.status !== 'deleted');
  const notebooks = await tree?.read(present.map(({ path }) => path).filter(isNotebook));
  const targets = new Map(
    present.map((file) => {
      const target = {
        file,
        added: new Set(changedLines(file, 'RIGHT')),
        code: codeLinesOf(notebooks?.get(file.path)),
      };
      return [file.path.normalize('NFC'), target];
    }),
  );
  const tracked = new Set(((await tree?.list()) ?? []).map(({ path }) => path.normalize('NFC')));
  const checkout = {
    root: normalisePath(root),
    changed: new Set(targets.keys()),
    tracked,
    has: (path: string) => tracked.has(path) || existsSync(join(root, path)),
  };
  return { targets, checkout, redact: redactor(knownSecrets) };
}

function rowsOf(check: string, { targets }: ImportScope, gap: Gap | undefined): Row[] {
  return Array.from(targets.values(), ({ file: { path } }) =>
    gap ? { path, check, result: 'missed', gap } : { path, check, result: 'ran' },
  );
}

async function importRun(name: string, run: ToolRun, scope: ImportScope): Promise<Analysis> {
  const check = toolId(run);
  const { placed, unplaced } = placeResults(run, scope);
  const findings: Finding[] = [];
  for (const [result, place] of placed) {
    findings.push({ ...(await describe(result, run, scope.redact)), ...place, source: 'sarif', side: 'RIGHT' });
  }
  const rows = rowsOf(check, scope, await failureOf(name, run, scope.redact));
  if (unplaced.length === 0) return { findings, rows, notes: [] };

  const named = [...groupBy(unplaced, ({ named }) => named)].map(
    ([path, results]) => `${count(results.length, 'result')} for ${path}`,
  );
  const listed = named.slice(0, MOST_NAMED).join(', ') + (named.length > MOST_NAMED ? ' and more' : '');
  const gap: Gap = {
    cause: 'failed',
    reason: `${check}'s results could not be placed`,
    advice: `Have ${check} write paths that start at the repository's root, for example by running it there.`,
  };
  const doubtful = unique(unplaced.flatMap(({ candidates }) => candidates));
  return {
    findings,
    rows: [...rows, ...doubtful.map((path): Row => ({ path, check, result: 'missed', gap }))],
    notes: [await scope.redact(`${name} has ${listed}, and does not say which file of the repository it means.`)],
  };
}

/** A result is unplaced when it would count on a changed file that its path may or may not mean. */
function placeResults(run: ToolRun, { targets, checkout }: ImportScope) {
  const located = (run.results ?? []).flatMap((result) =>
    (result.locations ?? []).flatMap(({ physicalLocation }) => {
      const named = physicalLocation?.artifactLocation && pathOf(physicalLocation.artifactLocation, run);
      return named ? [{ result, named, region: physicalLocation.region ?? {} }] : [];
    }),
  );
  const meanings = repositoryPaths(unique(located.map(({ named }) => named)), checkout);
  const tool = toolId(run);

  const placed = new Map<SarifResult, Pick<Finding, 'path' | 'line' | 'endLine'>>();
  const unplaced: { named: string; candidates: string[] }[] = [];
  for (const { result, named, region } of located) {
    const meaning = meanings.get(named);
    if (!meaning || !isStanding(result) || placed.has(result)) continue;
    const places = meaning.paths.flatMap((path) => {
      const target = targets.get(path);
      const lines = target && linesOf(region, target, tool);
      return lines ? [{ target, lines }] : [];
    });
    const sure = meaning.isSure ? places : places.filter(({ target }) => quotes(region, target));
    const [only] = sure;
    if (only && sure.length === 1) placed.set(result, { path: only.target.file.path, ...only.lines });
    else if (places.length > 0) unplaced.push({ named, candidates: places.map(({ target }) => target.file.path) });
  }
  return { placed, unplaced };
}

function isStanding({ kind, baselineState, suppressions }: SarifResult): boolean {
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return !isSuppressed && !NO_PROBLEM.includes(kind ?? 'fail') && baselineState !== 'absent';
}
