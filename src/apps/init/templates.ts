import { PROVIDERS, type ProviderName } from '../../config/schema.js';

/** Stands in for the repository that the Action is published from. */
export const DEFAULT_ACTION = 'OWNER/ai-review@v1';

export const API_KEY_SECRET = 'AI_REVIEW_API_KEY';

export const BASE_URL_VARIABLE = 'AI_REVIEW_BASE_URL';

export interface WorkflowOptions {
  action: string;
  logOnly: boolean;
  model?: ModelChoice;
}

export interface ModelChoice {
  provider: Exclude<ProviderName, 'none'>;
  name?: string;
  baseUrl?: string;
}

/** Providers that sign in to a cloud, with no key: the step that does so, and the repository variables that it reads. */
export const CLOUDS: Partial<Record<ProviderName, { step: string; variables: string[] }>> = {
  bedrock: {
    variables: ['AI_REVIEW_AWS_ROLE', 'AI_REVIEW_AWS_REGION'],
    step: `      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: \${{ vars.AI_REVIEW_AWS_ROLE }}
          aws-region: \${{ vars.AI_REVIEW_AWS_REGION }}
`,
  },
  vertex: {
    variables: ['AI_REVIEW_GCP_PROJECT', 'AI_REVIEW_GCP_IDENTITY_PROVIDER'],
    step: `      - uses: actions/checkout@v7 # the next step writes its credentials into the workspace
      - uses: google-github-actions/auth@v3
        with:
          project_id: \${{ vars.AI_REVIEW_GCP_PROJECT }}
          workload_identity_provider: \${{ vars.AI_REVIEW_GCP_IDENTITY_PROVIDER }}
`,
  },
};

const cloudOf = ({ model }: WorkflowOptions) => model && CLOUDS[model.provider];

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
${cloudOf(options)?.step ?? ''}      - uses: ${options.action}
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
${cloudOf(options)?.step ?? ''}      - id: review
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
    model?.provider === 'openai-compatible' &&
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
    : `provider: none # rules only; or ${PROVIDERS.slice(1).join(', ')}\n`;
  return `${schemaLine(action)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

${start}
# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
${model ? '' : '# review: {mode: context} # also finds what a change breaks in other files\n'}`;
}
