import { appendFile, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '@actions/core';
import type { Environment } from '../../core/fetch.js';
import type { Format, Report } from '../../core/report.js';
import { count } from '../../core/text.js';
import type { PullRequestResult } from '../../pull-request/conclude.js';
import { chooseAnnotations } from '../../render/annotations.js';
import { renderReport } from '../../render/format.js';
import { renderSummary } from '../../render/summary.js';
import { redactResult } from '../../secrets/redact.js';

/** GitHub shows no more of a step's errors, of its warnings and of its notices. */
const MAX_ANNOTATIONS = 10;
/** GitHub drops a summary above 1 MiB, and a character takes up to three bytes. */
const MAX_JOB_SUMMARY_LENGTH = 340_000;

const ANNOTATE = { failure: core.error, warning: core.warning, notice: core.notice };

/** What a step can say without any permission: its log, annotations, the job summary and its outputs. */
export async function writeOutputs(
  { files, view, ...result }: Pick<PullRequestResult, 'report' | 'files' | 'view'>,
  env: Environment,
  knownSecrets: string[],
  /** How many errors and warnings the step gives beside its findings. */
  others = { errors: 0, warnings: 0 },
): Promise<void> {
  const report = await redactResult(result.report);
  const render = (format: Format) => renderReport(report, format, { files, knownSecrets, colour: false });
  core.info(await render('text'));
  annotate(report, others);
  if (env.GITHUB_STEP_SUMMARY) {
    await appendFile(env.GITHUB_STEP_SUMMARY, `${renderSummary(report, view, MAX_JOB_SUMMARY_LENGTH)}\n`);
  }

  const folder = await mkdtemp(join(env.RUNNER_TEMP || tmpdir(), 'ai-review-report-'));
  const [reportPath, sarifPath] = [join(folder, 'report.json'), join(folder, 'report.sarif')];
  await writeFile(reportPath, await render('json'));
  await writeFile(sarifPath, await render('sarif'));

  const open = report.findings.filter(({ status }) => status === 'open');
  const outputs = {
    decision: report.decision,
    lane: report.lane,
    coverage: report.coverage,
    findings: open.length,
    blocking: open.filter(({ blocking }) => blocking).length,
    'report-path': reportPath,
    'sarif-path': sarifPath,
  };
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
}

function annotate(report: Report, { errors, warnings }: { errors: number; warnings: number }): void {
  const room = { failure: MAX_ANNOTATIONS - errors, warning: MAX_ANNOTATIONS - warnings, notice: MAX_ANNOTATIONS };
  const all = chooseAnnotations(report, room);
  const { shown, left } = all.left === 0 ? all : chooseAnnotations(report, { ...room, notice: MAX_ANNOTATIONS - 1 });
  for (const { level, message, title, path, line, endLine } of shown) {
    ANNOTATE[level](message, { title, file: path, startLine: line, endLine });
  }
  if (left === 0) return;
  core.notice(
    `${count(left, 'more finding')} got no annotation, since a step can show only ten of each kind. ` +
      'The job summary and this log list the rest, and `checkRun: true` annotates them all.',
  );
}
