# Carries out /ai-review comments on Gitea or Forgejo. Save it beside gitea.yml, and give it the same inputs.
name: AI Code Review commands

on:
  issue_comment:
    types: [created]

jobs:
  # Never name this job ai-review: it often reviews nothing, so it must not pass for the required check.
  ai-review-commands:
    if: contains(github.event.comment.body, '/ai-review')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: OWNER/ai-review@v1
        with:
          host: gitea
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
