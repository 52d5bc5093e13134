# A model for people's pull requests, and rules alone for Dependabot's, which get no Actions secrets.
# Use it in place of review.yml.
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
          provider: ${{ github.event.pull_request.user.login == 'dependabot[bot]' && 'none' || 'openai' }}
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
