import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ruleSettings } from '../../config/rule-settings.js';
import type { Config } from '../../config/schema.js';
import { type ChangedFile, changedLines } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import type { Finding } from '../../core/finding.js';
import { describe, toolId } from './describe.js';
import { type Region, type Result, type Run, readRuns } from './log.js';
import { type Repository, repositoryPaths } from './paths.js';
import { normalisePath, pathOf } from './uri.js';

interface Options {
  files: readonly ChangedFile[];
  config: Config;
  /** The repository's folder on this machine. It need not hold a checkout. */
  root: string;
}

interface Target {
  file: ChangedFile;
  added: Set<number>;
}

const NO_PROBLEM = ['pass', 'notApplicable'];

/** Other tools' results on the lines that the change adds. Their text is not yet redacted. */
export function importSarif(
  logs: readonly { name: string; bytes: Uint8Array }[],
  { files, config, root }: Options,
): { findings: Finding[]; tools: string[]; notes: string[] } {
  const runs = logs.flatMap(({ name, bytes }) => readRuns(name, bytes).map((run) => ({ name, run })));
  const targets = new Map(files.map((file) => [file.path.normalize('NFC'), targetOf(file)]));
  const repository = {
    root: normalisePath(root),
    changed: new Set(targets.keys()),
    has: (path: string) => existsSync(join(root, path)),
  };
  const settingFor = ruleSettings(config);

  const findings = runs
    .flatMap(({ run }) => findingsOf(run, targets, repository))
    .flatMap((finding) => {
      const severity = settingFor(finding.rule, finding.path) ?? finding.severity;
      return severity === 'off' ? [] : [{ ...finding, severity }];
    });
  const distinct = new Map(
    findings.map((found) => [[found.path, found.line, found.rule, found.title].join('\n'), found]),
  );
  const notes = runs
    .filter(({ run }) => run.invocations?.some((invocation) => invocation.executionSuccessful === false))
    .map(({ name, run }) => `${name} says that ${toolId(run)} met errors, so its results may be incomplete.`);
  return { findings: [...distinct.values()], tools: unique(runs.map(({ run }) => toolId(run))), notes: unique(notes) };
}

function targetOf(file: ChangedFile): Target {
  return { file, added: new Set(changedLines(file, 'RIGHT')) };
}

function findingsOf(run: Run, targets: Map<string, Target>, repository: Repository): Finding[] {
  const located = (run.results ?? []).flatMap((result) =>
    (result.locations ?? []).flatMap(({ physicalLocation }) => {
      const path = physicalLocation?.artifactLocation && pathOf(physicalLocation.artifactLocation, run);
      return path ? [{ result, path, region: physicalLocation.region }] : [];
    }),
  );
  const paths = repositoryPaths(unique(located.map(({ path }) => path)), repository);

  const findings = new Map<Result, Finding>();
  for (const { result, path, region } of located) {
    const target = targets.get(paths.get(path) ?? '');
    const lines = target && isStanding(result) && !findings.has(result) && addedLinesIn(region ?? {}, target);
    if (!lines) continue;
    findings.set(result, {
      ...describe(result, run),
      ...lines,
      source: 'sarif',
      path: target.file.path,
      side: 'RIGHT',
    });
  }
  return [...findings.values()];
}

function isStanding({ kind, baselineState, suppressions }: Result): boolean {
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return !isSuppressed && !NO_PROBLEM.includes(kind ?? 'fail') && baselineState !== 'absent';
}

/** The first run of added lines in a region. A result about a whole file counts only when the file is new. */
function addedLinesIn(region: Region, { file, added }: Target): { line: number; endLine: number } | undefined {
  const first = region.startLine || (file.status === 'added' ? 1 : 0);
  // A region that ends in column 1 has nothing on that line.
  const last = Math.max(first, (region.endLine ?? first) - (region.endColumn === 1 ? 1 : 0));
  const line =
    added.has(first) || first === last ? first : [...added].find((number) => number > first && number <= last);
  if (line === undefined || !added.has(line)) return undefined;
  let endLine = line;
  while (endLine < last && added.has(endLine + 1)) endLine++;
  return { line, endLine };
}
