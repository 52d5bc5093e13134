# Also shows the findings in GitHub's code scanning. Use it in place of review.yml.
name: AI Code Review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write
  security-events: write
  actions: read # the upload needs it in a private repository

concurrency:
  group: ai-review-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - id: review
        uses: OWNER/ai-review@v1
        with:
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
      # A blocker fails the step above, and its findings should still be uploaded.
      - if: ${{ !cancelled() && github.event.pull_request && steps.review.outputs.sarif-path }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.review.outputs.sarif-path }}
          category: ai-review
          # Lines are those of the head commit, not of the test merge.
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
