# Rules, then a model. Use it in place of review.yml, and give commands.yml the same inputs.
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
      - uses: OWNER/ai-review@v1
        with:
          provider: anthropic # or openai; or openai-compatible, with base-url and model
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
