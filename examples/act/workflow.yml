# review.yml as it runs without GitHub: the Action comes from the checkout, and with no token nothing is posted.
name: AI Code Review

on: pull_request

permissions:
  contents: read

jobs:
  ai-review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - id: review
        uses: ./
        with:
          log-only: true
      - name: Show the outputs
        env:
          DECISION: ${{ steps.review.outputs.decision }}
          FINDINGS: ${{ steps.review.outputs.findings }}
          BLOCKING: ${{ steps.review.outputs.blocking }}
        run: |
          echo "$DECISION: $FINDINGS findings, $BLOCKING blocking"
          test "$DECISION" = REQUEST_CHANGES
