# For Gitea, save this as .gitea/workflows/ai-review.yml; for Forgejo, as .forgejo/workflows/ai-review.yml.
name: AI Code Review

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]

jobs:
  ai-review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # Put the full address of your copy here, unless the server's DEFAULT_ACTIONS_URL already leads to it.
      - uses: OWNER/ai-review@v1
        with:
          host: gitea
          api-key: ${{ secrets.AI_REVIEW_API_KEY }}
