name: ai-review
description: Reviews a pull request with deterministic rules and, if you name one, your own model.
branding:
  icon: check-circle
  color: green

# Only the token has a default: any other would override .ai-review.yml.
inputs:
  github-token:
    description: Reads the pull request and posts the review. With a read-only or empty one, nothing is posted.
    default: ${{ github.token }}
  host:
    description: github, gitea or forgejo. Without it, the runner's own kind.
  provider:
    description: openai, anthropic, openai-compatible, gemini, bedrock, vertex or none.
  model:
    description: The model to ask.
  api-key:
    description: The provider's key. Without it, the provider's usual variables are used, such as OPENAI_API_KEY.
  base-url:
    description: The provider's endpoint. openai-compatible needs one.
  mode:
    description: How much the model sees, one of diff, context and deep.
  effort:
    description: How hard the model thinks, one of none, minimal, low, medium, high, xhigh and max.
  config-path:
    description: The config file's path on the base branch, if it is not .ai-review.yml.
  config:
    description: Settings as YAML text. They lie beneath the repository's own config file, so a shared workflow can carry a policy.
  config-token:
    description: A token that can read the repositories which extends names. Without it, github-token is used.
  log-only:
    description: With true, nothing is posted and no finding fails the step.
  fail-on-coverage:
    description: The coverage that fails the step, one of failed, partial and never.
  pr-number:
    description: The pull request to review, for an event that names none.
  sarif:
    description: Other tools' SARIF files, or folders of them, on separate lines or between commas.
  id:
    description: A name that keeps two workflows on one pull request apart.

outputs:
  decision:
    description: APPROVE, COMMENT or REQUEST_CHANGES.
  lane:
    description: auto, review or block.
  coverage:
    description: complete, partial or failed.
  findings:
    description: The number of open findings.
  blocking:
    description: The number of open findings that block.
  report-path:
    description: The path of the JSON report.
  sarif-path:
    description: The path of the open findings as SARIF 2.1.0.

runs:
  using: node24
  main: dist/action.js
