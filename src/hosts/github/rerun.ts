import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { call, inRepository } from '../api/request.js';
import { isHostError } from '../errors.js';
import type { Alignment, RequiredCheck } from '../host.js';
import type { GitHub } from './client.js';

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const workflowRun = z.object({ id: z.number(), name: text, path: text, event: z.string(), status: text });
const workflowJob = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  workflow_name: text,
  steps: z.array(z.object({ name: z.string() })).nullish(),
});
type WorkflowRun = z.output<typeof workflowRun>;
type WorkflowJob = z.output<typeof workflowJob>;

const RERUN = { action: "re-run the pull request's review job", permission: 'actions: write' };
const OUR_NAME = /\bai[-_ ](code[-_ ])?review\b/i;
const POLLS = 10;

/** A comment's own job is not attached to the head, so only a re-run of the pull request's job can change its check. */
export async function alignRequiredCheck(github: GitHub, check: RequiredCheck): Promise<Alignment> {
  try {
    for (let poll = 0; ; poll++) {
      const alignment = await alignOnce(github, check);
      if (alignment !== 'running' || poll === POLLS) return alignment;
      await sleep(github.patience.runningJob / POLLS);
    }
  } catch (error) {
    if (!isHostError(error, 'forbidden', 'not-found', 'unauthorized')) throw error;
    // A run that is too old to repeat is a 403 as well, but no permission would help.
    const isGone = error.kind === 'not-found' || /month ago|cannot be (retried|re-?run)/i.test(error.failure.detail);
    return isGone ? 'not-found' : 'forbidden';
  }
}

async function alignOnce(github: GitHub, check: RequiredCheck): Promise<Alignment> {
  const found = await findReviewJob(github, check);
  if (!found) return 'not-found';
  const { run, job } = found;
  if (job?.status !== 'completed') return 'running';
  if (['success', 'neutral'].includes(job.conclusion) === check.shouldPass) return 'agrees';
  // GitHub repeats a job only once its whole run has ended.
  if (run.status !== 'completed') return 'running';

  const restart = async (): Promise<Alignment> => {
    await github.octokit.rest.actions.reRunJobForWorkflowRun({ ...inRepository(github), job_id: job.id });
    return 'restarted';
  };
  const findRestart = async () => {
    const now = await findReviewJob(github, check);
    return now?.job?.id === job.id && now.run.status === 'completed' ? undefined : 'restarted';
  };
  try {
    return await call(github, RERUN, restart, findRestart);
  } catch (error) {
    if (isHostError(error) && /already running/i.test(error.failure.detail)) return 'running';
    throw error;
  }
}

/** The likeliest job, and of equally likely ones the newest. A queued run has no jobs yet. */
async function findReviewJob(
  github: GitHub,
  check: RequiredCheck,
): Promise<{ run: WorkflowRun; job?: WorkflowJob } | undefined> {
  const runs = await listRuns(github, check);
  const isHinted = (run: WorkflowRun) => check.job !== undefined && [run.name, run.path].includes(check.job.workflow);
  const searched = runs.some(isHinted) ? runs.filter(isHinted) : runs;
  const listed = await Promise.all(searched.map(async (run) => ({ run, jobs: await listJobs(github, run) })));

  const candidates = listed.flatMap(({ run, jobs }) => {
    const inOurWorkflow = isHinted(run) || OUR_NAME.test(`${run.name} ${run.path}`);
    return jobs.map((job) => {
      const isAlone = jobs.length === 1;
      const signs = [
        (isHinted(run) || job.workflow_name === check.job?.workflow) && isNamed(job, check.job?.name),
        OUR_NAME.test(job.name),
        job.steps?.some((step) => OUR_NAME.test(step.name)),
        inOurWorkflow && (isAlone || /review/i.test(job.name)),
      ];
      return { run, job, rank: signs.findIndex(Boolean) };
    });
  });
  const [best] = candidates.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank || b.run.id - a.run.id);

  const queued = listed.find(({ run, jobs }) => {
    const isOurs = best ? run.name === best.run.name && run.id > best.run.id : isHinted(run) || OUR_NAME.test(run.name);
    return isOurs && jobs.length === 0 && run.status !== 'completed';
  });
  return queued ?? best;
}

/** The API shows a matrix job as `name (values)`, and a job of a reusable workflow as `caller / name`. */
function isNamed(job: WorkflowJob, name: string | undefined): boolean {
  return job.name.split(' (')[0]?.split(' / ').at(-1) === name;
}

async function listRuns(github: GitHub, { head, ownRunId }: RequiredCheck): Promise<WorkflowRun[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage, head_sha: head };
  const runs = await call(github, RERUN, async () =>
    z.array(workflowRun).parse(await paginate(rest.actions.listWorkflowRunsForRepo, parameters)),
  );
  return runs.filter(
    (run) =>
      ['pull_request', 'pull_request_target'].includes(run.event) &&
      run.id !== Number(ownRunId) &&
      !/review[-_ ]commands?\b/i.test(`${run.name} ${run.path}`),
  );
}

/** Without skipped jobs: a re-run would skip them again. */
async function listJobs(github: GitHub, run: WorkflowRun): Promise<WorkflowJob[]> {
  const { paginate, rest } = github.octokit;
  const parameters = { ...inRepository(github), ...github.fullPage, run_id: run.id };
  const jobs = await call(github, RERUN, async () =>
    z.array(workflowJob).parse(await paginate(rest.actions.listJobsForWorkflowRun, parameters)),
  );
  return jobs.filter((job) => job.conclusion !== 'skipped');
}
