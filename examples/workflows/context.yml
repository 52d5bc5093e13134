# For "review: {mode: context}" or "deep" in .ai-review.yml. Use it in place of review.yml, beside index.yml.
name: AI Code Review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ai-review-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: false # a cancelled run on the latest commit would block a required check

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/ai-review
          key: ai-review-index-${{ github.event.pull_request.base.sha }}
          restore-keys: ai-review-index-
      - uses: OWNER/ai-review@v1
        with:
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
