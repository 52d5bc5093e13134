import { checkResultOf } from '../../core/check-result.js';
import type { CodeHost } from '../../hosts/host.js';
import { annotationsOf } from '../../render/annotations.js';
import { headline, renderSummary } from '../../render/summary.js';
import { isBlocking } from '../../review/state.js';
import { reply } from '../commands/respond.js';
import { type PublishInput, viewOf } from './input.js';

const MAX_CHECK_SUMMARY = 60_000;

/** The optional check run. Its name differs from the job's, since two checks of one name compete. */
export function publishCheckRun(host: CodeHost, input: PublishInput): Promise<void> {
  const { report, config, instance, pullRequest } = input;
  const passing = report.coverage === 'complete' ? 'success' : 'neutral';
  return host.publishCheckRun({
    name: instance ? `ai-review findings (${instance})` : 'ai-review findings',
    head: pullRequest.headSha,
    conclusion: checkResultOf(report, config) === 'pass' ? passing : 'failure',
    title: headline(report).replaceAll('**', ''),
    summary: renderSummary(report, viewOf(input), MAX_CHECK_SUMMARY),
    annotations: annotationsOf(report),
  });
}

/** A comment's job is not attached to the head, so only re-running the pull request's job changes the required check. */
export async function updateRequiredCheck(
  host: CodeHost,
  { report, config, state, own, pullRequest }: PublishInput,
  ownRunId: string | undefined,
  warn: (line: string) => void,
): Promise<void> {
  const { headSha: head, number } = pullRequest;
  const shouldPass = checkResultOf(report, config) === 'pass';
  const tellOnce = async (text: string) => {
    warn(text);
    const command = `check ${head}`;
    if (!own.replied.has(command)) await reply(host, number, undefined, text, { command, head });
  };
  if (!host.alignRequiredCheck) {
    const mayDiffer = report.override !== null || own.state.findings.some(isBlocking) === shouldPass;
    if (mayDiffer)
      await tellOnce(`${host.name} lets no program re-run a job. Re-run the review job to update its check.`);
    return;
  }
  const alignment = await host.alignRequiredCheck({ head, shouldPass, job: state.job, ownRunId });
  if (alignment === 'running') warn('The review job is still running. If it ends out of date, re-run it.');
  if (alignment === 'not-found') warn('No review job was found on this head. If the check is out of date, re-run it.');
  if (alignment === 'forbidden') {
    await tellOnce(
      'The required check could not be brought up to date: give the commands workflow `actions: write`, ' +
        'or re-run the review job by hand.',
    );
  }
}
