import { appendFile, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '@actions/core';
import type { Environment } from '../../core/fetch.js';
import type { Format } from '../../core/report.js';
import type { PullRequestResult } from '../../pull-request/review-pull-request.js';
import { annotationsOf } from '../../render/annotations.js';
import { renderReport } from '../../render/format.js';
import { renderSummary } from '../../render/summary.js';

/** GitHub shows no more of a job's annotations. The log and the job summary list every finding. */
const MAX_ANNOTATIONS = 50;
/** GitHub drops a summary above 1 MiB, and a character takes up to three bytes. */
const MAX_JOB_SUMMARY_LENGTH = 340_000;

const ANNOTATE = { failure: core.error, warning: core.warning, notice: core.notice };

/** What a step can say without any permission: its log, annotations, the job summary and its outputs. */
export async function writeOutputs(
  { report, files, view }: Pick<PullRequestResult, 'report' | 'files' | 'view'>,
  env: Environment,
  knownSecrets: string[],
): Promise<void> {
  const render = (format: Format) => renderReport(report, format, { files, knownSecrets, colour: false });
  core.info(await render('text'));
  for (const { level, message, title, path, line, endLine } of annotationsOf(report).slice(0, MAX_ANNOTATIONS)) {
    ANNOTATE[level](message, { title, file: path, startLine: line, endLine });
  }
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
