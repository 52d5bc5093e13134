import { openWorkingTree } from '../../change/working-tree.js';
import { LIMITS } from '../../core/limits.js';
import type { ReportedFinding } from '../../core/report.js';
import { reviewChange } from '../../index.js';
import { applyFixes, type Fixable, type FixResult } from '../../local/fix/apply.js';
import { describeRecheck } from '../../render/agent.js';
import { renderFixes } from '../../render/fixes.js';
import { renderJson } from '../../render/json.js';
import type { FixGrounds } from '../../review/fixes/check.js';
import { redactResult } from '../../secrets/redact.js';
import { type CacheOptions, type ChangeOptions, withChange } from './change.js';
import { EXIT, type Io } from './io.js';
import type { HostFlags, ResultOptions, SettingsOptions } from './options.js';
import { recheckFor } from './recheck.js';
import { exitAfter } from './result.js';

type FixOptions = ChangeOptions &
  CacheOptions &
  SettingsOptions &
  ResultOptions &
  HostFlags & { pr?: number; dryRun: boolean };

/** The exit code is that of a review, without the findings that were fixed. */
export async function fix(ids: string[], options: FixOptions, io: Io): Promise<void> {
  const { root } = await openWorkingTree(io);
  const apply = async (fixable: Fixable, grounds: FixGrounds, cache = options.cache): Promise<ReportedFinding[]> => {
    const result = await applyFixes(fixable, { ...grounds, root, env: io.env, ids, dryRun: options.dryRun });
    const { patch, ...lists } = result;
    printFixes({ ...(await redactResult(lists)), patch }, { ...options, cache }, io);
    return fixable.findings.filter((finding) => !result.applied.includes(finding));
  };

  if (options.pr !== undefined) {
    const { fixablePullRequest } = await import('./pull-request.js');
    const { fixable, grounds } = await fixablePullRequest(options.pr, options, io);
    const left = await apply(fixable, grounds);
    return io.exitWith(left.some(({ blocking }) => blocking) ? EXIT.blocked : EXIT.pass);
  }
  await withChange(options, io, async (change, { cache, ...request }) => {
    // The ids on the command line come from the last review, so one that was kept is used without being asked for.
    const { report, state, run, isCached } = await reviewChange(change, {
      ...request,
      cache: cache && { ...cache, ifKept: true },
    });
    const readReviewed = async (paths: string[]) => change.after?.read(paths, LIMITS.addedBytesPerFile);
    const findings = await apply({ findings: report.findings, records: state.findings, readReviewed }, run, isCached);
    if (report.coverage !== 'complete') io.warn('Not everything was reviewed, so there may be more to fix.');
    exitAfter({ ...report, findings }, run.settings.config, io);
  });
}

function printFixes(result: FixResult, options: FixOptions, io: Io): void {
  const lines = renderFixes(result, options);
  if (options.dryRun) {
    io.printBytes(result.patch);
    for (const line of lines) io.warn(line);
  } else if (options.format === 'json') {
    io.print(
      renderJson({ applied: result.applied, left: result.left.map(({ finding, reason }) => ({ ...finding, reason })) }),
    );
  } else {
    const next = `The edits are not staged. ${describeRecheck(recheckFor(options))}`;
    io.print([...lines, ...(result.applied.length > 0 ? [next] : [])].join('\n'));
  }
}
