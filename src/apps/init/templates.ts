import type { Provider } from '../../providers/provider.js';
import { PROVIDER_NAMES } from '../../providers/registry.js';

/** Stands in for the repository that the Action is published from. */
export const DEFAULT_ACTION = 'OWNER/ai-review@v1';

export const API_KEY_SECRET = 'AI_REVIEW_API_KEY';

export const BASE_URL_VARIABLE = 'AI_REVIEW_BASE_URL';

export interface WorkflowOptions {
  action: string;
  logOnly: boolean;
  model?: ModelChoice;
}

export interface ModelChoice extends Pick<Provider, 'signIn' | 'needsUrl' | 'needsKey' | 'defaultModel'> {
  provider: string;
  name?: string;
  baseUrl?: string;
}

const cloudOf = ({ model }: WorkflowOptions) => model?.signIn;

function modelPermissions(options: WorkflowOptions): string {
  const issues = options.model ? '  issues: read # shows the model the issues that a pull request closes\n' : '';
  return issues + (cloudOf(options) ? '  id-token: write # signs in to the cloud\n' : '');
}

export function reviewWorkflow(options: WorkflowOptions): string {
  return `name: AI Code Review

# No path filter and no "if:". A filtered check never reports, and a skipped job counts as passing.
on:
  pull_request:
    # "edited" catches a changed base. Code that was already reviewed costs no tokens.
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write
${modelPermissions(options)}
concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
${cloudOf(options)?.steps ?? ''}      - uses: ${options.action}
${inputs(options)}`;
}

export function commandsWorkflow(options: WorkflowOptions): string {
  return `name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal
${modelPermissions(options)}
jobs:
  # Never name this job ai-review: it is often skipped, and a skipped job satisfies a required check of its name.
  ai-review-commands:
    # It wakes for a command, and for a reply in a thread, which review.answerReplies may answer.
    if: >-
      (github.event.issue.pull_request || github.event.pull_request) &&
      (contains(github.event.comment.body, '/ai-review') || github.event.comment.in_reply_to_id) &&
      github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A group of its own, on the job: other comments never enter it, and it cancels no review.
    concurrency:
      group: ai-review-commands-\${{ github.event.issue.number || github.event.pull_request.number }}
    steps:
${cloudOf(options)?.steps ?? ''}      - id: review
        uses: ${options.action}
        continue-on-error: true # an open blocker is for the required check to report
${inputs(options)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`;
}

/** A config counts only once it is merged, and the first run comes before, so that run's settings are inputs. */
function inputs(options: WorkflowOptions): string {
  const { logOnly, model } = options;
  const lines = [
    !cloudOf(options) &&
      `api-key: \${{ secrets.${API_KEY_SECRET} }}${model ? '' : ' # used once .ai-review.yml names a provider'}`,
    model?.needsUrl &&
      `base-url: ${model.baseUrl ? JSON.stringify(model.baseUrl) : `\${{ vars.${BASE_URL_VARIABLE} }}`}`,
    model &&
      `config: | # holds until .ai-review.yml is merged, which then wins\n${modelLines(model)
        .replace(/^(?=.)/gm, ' '.repeat(12))
        .trimEnd()}`,
    logOnly && 'log-only: true # remove this line to post reviews and to fail on blockers',
  ];
  return `        with:\n${lines
    .filter(Boolean)
    .map((line) => `          ${line}\n`)
    .join('')}`;
}

function modelLines({ provider, name }: ModelChoice): string {
  return `provider: ${provider}\n${name ? `model: ${JSON.stringify(name)}\n` : ''}`;
}

export function schemaLine(action: string): string {
  const url = `https://raw.githubusercontent.com/${action.replace('@', '/')}/ai-review.schema.json`;
  return `# yaml-language-server: $schema=${url}`;
}

export function starterConfig({ action, model }: WorkflowOptions): string {
  const start = model
    ? `extends: recommended\n${modelLines(model)}`
    : `provider: none # rules only; or ${PROVIDER_NAMES.join(', ')}\n`;
  return `${schemaLine(action)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

${start}
# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
${model ? '' : '# review: {mode: context} # also finds what a change breaks in other files\n'}`;
}
