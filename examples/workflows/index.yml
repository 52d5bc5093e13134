# Keeps the index that context.yml restores up to date. A pull request can read the default branch's cache.
name: AI Code Review index

on:
  push:
    branches: [main] # your default branch

permissions:
  contents: read

concurrency:
  group: ai-review-index

jobs:
  # Not named ai-review: this job reviews nothing, so it must not satisfy the required check.
  ai-review-index:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ai-review
          key: ai-review-index-${{ github.sha }}
          restore-keys: ai-review-index-
      - uses: OWNER/ai-review@v1
        with:
          api-key: ${{ secrets.AI_REVIEW_API_KEY }} # used only with index.embeddingModel
