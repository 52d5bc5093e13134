import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineTracker } from './anchors.js';
import * as shapes from './shapes.js';
import { found, type Post, type Pull, type World } from './world.js';

export interface EventOptions {
  pull?: { state: Pull };
  /** For `issue_comment` and `pull_request_review_comment`. */
  comment?: Post;
  action?: string;
  actor?: string;
  workflow?: string;
  job?: string;
  runId?: number;
}

export const DEFAULT_JOB = { workflow: 'AI Code Review', job: 'ai-review' };

function payloadOf(world: World, name: string, { pull, comment }: EventOptions, tip: string): object {
  if (name === 'push') return { ref: `refs/heads/${world.settings.defaultBranch}`, after: tip };
  if (name === 'merge_group') return { action: 'checks_requested', merge_group: { head_sha: tip, base_sha: tip } };
  if (!pull) return {};
  const { state } = pull;
  if (name === 'issue_comment') {
    const written = shapes.comment(world, state, found(comment));
    return { action: 'created', issue: shapes.issue(world, state), comment: written };
  }
  const pullRequest = shapes.pullRequest(world, state);
  if (name !== 'pull_request_review_comment')
    return { action: 'synchronize', number: state.number, pull_request: pullRequest };
  const thread = found(world.locate(found(comment).id)?.thread);
  const written = shapes.reviewComment(world, state, thread, found(comment), lineTracker(world, state)(thread));
  return { action: 'created', pull_request: pullRequest, comment: written };
}

/** What a runner gives a step: the payload, and variables that name it and fresh files for outputs and the summary. */
export function createEvent(world: World, parentFolder: string, name: string, options: EventOptions) {
  world.followBranches();
  const { defaultBranch, owner } = world.settings;
  const pull = options.pull?.state;
  const tip = found(world.git.resolve(defaultBranch));
  const actor = options.actor ?? options.comment?.author ?? pull?.author ?? owner;
  const payload = {
    ...payloadOf(world, name, options, tip),
    ...(options.action && { action: options.action }),
    repository: shapes.repository(world),
    sender: shapes.user(actor),
  };

  const folder = mkdtempSync(join(parentFolder, 'run-'));
  const file = (name: string, content = '') => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const emptyFolder = (name: string) => {
    mkdirSync(join(folder, name));
    return join(folder, name);
  };
  const onMergeRef = pull && name.startsWith('pull_request') && name !== 'pull_request_target';
  const env = {
    ...apiEnvironment(world),
    CI: 'true',
    GITHUB_ACTIONS: 'true',
    GITHUB_REPOSITORY: world.fullName,
    GITHUB_ACTOR: actor,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify(payload)),
    GITHUB_REF: onMergeRef ? `refs/pull/${pull.number}/merge` : `refs/heads/${defaultBranch}`,
    // The test merge, which is not the head and which nothing should read.
    GITHUB_SHA: onMergeRef ? 'f'.repeat(40) : tip,
    GITHUB_WORKFLOW: options.workflow ?? DEFAULT_JOB.workflow,
    GITHUB_JOB: options.job ?? DEFAULT_JOB.job,
    GITHUB_RUN_ID: String(options.runId ?? world.nextId()),
    GITHUB_OUTPUT: file('output'),
    GITHUB_STEP_SUMMARY: file('summary.md'),
    GITHUB_WORKSPACE: emptyFolder('workspace'),
    RUNNER_TEMP: emptyFolder('temp'),
  };
  return { payload, env };
}

export function apiEnvironment({ url }: World) {
  return { GITHUB_SERVER_URL: url, GITHUB_API_URL: `${url}/api/v3`, GITHUB_GRAPHQL_URL: `${url}/api/graphql` };
}
