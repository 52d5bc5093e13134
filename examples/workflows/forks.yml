# Posts reviews on pull requests from forks too. Use it in place of review.yml.
# pull_request_target hands this job a write token and your secrets. That is safe only while the job runs nothing from
# the pull request, so never add a checkout, an install or a build to it.
name: AI Code Review

on:
  pull_request_target:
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
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
