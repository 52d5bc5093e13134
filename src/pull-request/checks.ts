import type { Config } from '../config/schema.js';
import { checkResultOf } from '../core/check-result.js';
import type { Report } from '../core/report.js';
import { annotationsOf } from '../render/annotations.js';
import { headline, renderSummary } from '../render/summary.js';
import type { Job } from './job.js';
import type { Draft } from './publish/draft.js';
import { viewOf } from './publish/plan.js';
import { reply } from './respond.js';

const MAX_CHECK_SUMMARY = 60_000;

/** The optional check run. Its name differs from the job's, since two checks of one name compete. */
export function publishOwnCheck({ host, instance }: Job, draft: Draft, report: Report): Promise<void> {
  return host.publishCheckRun({
    name: instance ? `ai-review findings (${instance})` : 'ai-review findings',
    head: draft.pullRequest.headSha,
    conclusion: conclusionOf(report, draft.config),
    title: headline(report).replaceAll('**', ''),
    summary: renderSummary(report, viewOf(draft), MAX_CHECK_SUMMARY),
    annotations: annotationsOf(report),
  });
}

function conclusionOf(report: Report, config: Config) {
  if (checkResultOf(report, config) !== 'pass') return 'failure';
  return report.coverage === 'complete' ? 'success' : 'neutral';
}

/** A comment's job is not attached to the head, so only re-running the pull request's job changes the required check. */
export async function updateRequiredCheck(job: Job, draft: Draft, report: Report): Promise<void> {
  const head = draft.pullRequest.headSha;
  const shouldPass = checkResultOf(report, draft.config) === 'pass';
  const ownRunId = job.access.env.GITHUB_RUN_ID;
  const alignment = await job.host.alignRequiredCheck?.({ head, shouldPass, job: draft.state.job, ownRunId });
  if (alignment === 'running') job.warn('The review job is still running. If it ends out of date, re-run it.');
  if (alignment === 'not-found')
    job.warn('No review job was found on this head. If the check is out of date, re-run it.');
  if (alignment !== 'forbidden') return;

  const text =
    'The required check could not be brought up to date: give the commands workflow `actions: write`, ' +
    'or re-run the review job by hand.';
  job.warn(text);
  const command = `check ${head}`;
  if (!draft.recalled.replied.has(command)) await reply(job, undefined, text, { command, head });
}
