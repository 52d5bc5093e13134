# Reviews under your own GitHub App's name. Use it in place of review.yml, and give commands.yml the same token.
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
      - id: app
        # Forks and Dependabot get no secrets, so they go on with the workflow's own token.
        if: github.secret_source == 'Actions'
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ vars.AI_REVIEW_APP_CLIENT_ID }}
          private-key: ${{ secrets.AI_REVIEW_APP_KEY }}
      - uses: OWNER/ai-review@v1
        with:
          github-token: ${{ steps.app.outputs.token || github.token }}
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
