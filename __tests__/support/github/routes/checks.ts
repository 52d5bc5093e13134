import { requirePush, requireRead, requireWrite, signedIn } from '../access.js';
import type { Json } from '../openapi.js';
import { type Caller, type CheckRun, found, type Job, Refusal, validationFailed, type WorkflowRun } from '../world.js';
import type { Routes } from './route.js';

function checkWriter(caller: Caller | undefined): Caller {
  if (!signedIn(caller).permissions) throw new Refusal(403, 'You must authenticate via a GitHub App.');
  return requireWrite(caller, 'checks');
}

/** The description itself limits the number of annotations and the summary's length in characters. */
function applyTo(run: CheckRun, { status, conclusion, output }: Json) {
  const annotations = output?.annotations ?? [];
  const texts = [output?.summary ?? '', ...annotations.map(({ message }: Json) => message)];
  if (texts.some((text) => Buffer.byteLength(text) > 65_535) || annotations.some((a: Json) => a.title?.length > 255)) {
    throw validationFailed('CheckRun', 'output', 'output is too long');
  }
  run.conclusion = conclusion ?? run.conclusion;
  run.status = run.conclusion ? 'completed' : (status ?? run.status);
  run.title = output?.title ?? run.title;
  run.summary = output?.summary ?? run.summary;
  run.annotations.push(...annotations);
}

function checkRun({ id, name, head, externalId, status, conclusion, title, summary, annotations }: CheckRun) {
  const output = { title, summary, annotations_count: annotations.length };
  return { id, name, head_sha: head, external_id: externalId, status, conclusion, output };
}

function runStatus({ jobs }: WorkflowRun) {
  if (jobs.length === 0) return 'queued';
  return jobs.every((job) => job.conclusion) ? 'completed' : 'in_progress';
}

function workflowRun(run: WorkflowRun) {
  const { id, workflow, path, event, head, attempt, jobs } = run;
  const status = runStatus(run);
  const worst = jobs.find((job) => job.conclusion !== 'success' && job.conclusion !== 'skipped') ?? jobs[0];
  const conclusion = status === 'completed' ? worst.conclusion : null;
  return { id, name: workflow, path, event, head_sha: head, run_attempt: attempt, status, conclusion };
}

function job(run: WorkflowRun, { id, name, conclusion, steps }: Job) {
  const status = conclusion ? 'completed' : 'in_progress';
  const fields = { id, name, status, conclusion, run_id: run.id, head_sha: run.head, workflow_name: run.workflow };
  return { ...fields, steps: steps.map((name, index) => ({ name, status, conclusion, number: index + 1 })) };
}

export const checkRoutes: Routes = {
  'checks/create': ({ world, caller, body }) => {
    const { login } = checkWriter(caller);
    if (!world.git.resolve(body.head_sha)) throw new Refusal(422, `No commit found for SHA: ${body.head_sha}`);
    const identity = { id: world.nextId(), author: login, name: body.name, head: body.head_sha };
    const blank = { status: 'queued', conclusion: null, title: null, summary: null, annotations: [] };
    const run = { ...identity, ...blank, externalId: body.external_id ?? '' };
    applyTo(run, body);
    world.checkRuns.push(run);
    return [201, checkRun(run)];
  },

  'checks/update': ({ world, caller, params, body }) => {
    const run = found(world.checkRuns.find(({ id }) => id === Number(params.check_run_id)));
    if (checkWriter(caller).login !== run.author) throw new Refusal(403, 'Invalid app_id for this check run');
    applyTo(run, body);
    return [200, checkRun(run)];
  },

  'checks/list-for-ref': ({ world, caller, params, page }) => {
    requireRead(world, caller, 'checks');
    const head = world.git.resolve(params.ref);
    const named = world.checkRuns.filter((run) => run.head === head && run.name === (params.check_name ?? run.name));
    const latest = [...new Map(named.map((run) => [run.name, run])).values()];
    return [200, { total_count: latest.length, check_runs: page(latest).map(checkRun) }];
  },

  'actions/list-workflow-runs-for-repo': ({ world, caller, params, page }) => {
    requireRead(world, caller, 'actions');
    const runs = world.workflowRuns
      .filter(({ head, event }) => head === (params.head_sha ?? head) && event === (params.event ?? event))
      .reverse();
    return [200, { total_count: runs.length, workflow_runs: page(runs).map(workflowRun) }];
  },

  'actions/list-jobs-for-workflow-run': ({ world, caller, params, page }) => {
    requireRead(world, caller, 'actions');
    const run = found(world.workflowRuns.find(({ id }) => id === Number(params.run_id)));
    return [200, { total_count: run.jobs.length, jobs: page(run.jobs).map((listed) => job(run, listed)) }];
  },

  'actions/re-run-job-for-workflow-run': ({ world, caller, params }) => {
    requirePush(world, caller, 'actions');
    const jobId = Number(params.job_id);
    const run = found(world.workflowRuns.find(({ jobs }) => jobs.some(({ id }) => id === jobId)));
    if (runStatus(run) !== 'completed')
      throw new Refusal(403, 'The workflow run containing this job is already running');
    const repeated = found(run.jobs.find(({ id }) => id === jobId));
    world.reruns.push({ runId: run.id, jobId, job: repeated.name });
    run.attempt += 1;
    Object.assign(repeated, { id: world.nextId(), conclusion: null });
    return [201, {}];
  },
};
