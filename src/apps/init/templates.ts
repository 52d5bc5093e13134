/** Stands in for the repository that the Action is published from. */
export const DEFAULT_ACTION = 'OWNER/ai-review@v1';

export const API_KEY_SECRET = 'AI_REVIEW_API_KEY';

export interface WorkflowOptions {
  action: string;
  logOnly: boolean;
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

concurrency:
  group: ai-review-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: ${options.action}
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

jobs:
  # Never name this job ai-review: it is often skipped, and a skipped job satisfies a required check of its name.
  ai-review-commands:
    if: >-
      (github.event.issue.pull_request || github.event.pull_request) &&
      contains(github.event.comment.body, '/ai-review') &&
      github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A group of its own, on the job: other comments never enter it, and it cancels no review.
    concurrency:
      group: ai-review-commands-\${{ github.event.issue.number || github.event.pull_request.number }}
    steps:
      - id: review
        uses: ${options.action}
        continue-on-error: true # an open blocker is for the required check to report
${inputs(options)}      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
`;
}

/** Log-only is an input, not a setting: a config counts only once it is merged, and the first run comes before. */
function inputs({ logOnly }: WorkflowOptions): string {
  return `        with:
          api-key: \${{ secrets.${API_KEY_SECRET} }} # used once .ai-review.yml names a provider
${logOnly ? '          log-only: true # remove this line to post reviews and to fail on blockers\n' : ''}`;
}

export function schemaLine(action: string): string {
  const url = `https://raw.githubusercontent.com/${action.replace('@', '/')}/ai-review.schema.json`;
  return `# yaml-language-server: $schema=${url}`;
}

export function starterConfig(action: string): string {
  return `${schemaLine(action)}
# Every key is optional. "ai-review config" checks this file and prints the settings in effect.

provider: none # rules only; or openai, anthropic, openai-compatible

# skip: [legacy/, "*.snap"]
# rules: {unresolved-todo: off}
# review: {mode: context} # also finds what a change breaks in other files
`;
}
