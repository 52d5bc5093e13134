name: AI Code Review commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the review job, so that the required check follows a dismissal

jobs:
  # Never name this job ai-review: it is often skipped, and a skipped job satisfies a required check of its name.
  ai-review-commands:
    # It wakes for a command, and for a reply in a thread, which review.answerReplies may answer.
    if: >-
      (github.event.issue.pull_request || github.event.pull_request) &&
      (contains(github.event.comment.body, '/ai-review') || github.event.comment.in_reply_to_id) &&
      github.event.comment.user.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A group of its own, on the job: other comments never enter it, and it cancels no review.
    concurrency:
      group: ai-review-commands-${{ github.event.issue.number || github.event.pull_request.number }}
    steps:
      - id: review
        uses: OWNER/ai-review@v1
        continue-on-error: true # an open blocker is for the required check to report
        with:
          api-key: ${{ secrets.AI_REVIEW_API_KEY }} # used once .ai-review.yml names a provider
      - name: Fail if the reviewer could not run
        if: steps.review.outputs.decision == ''
        run: exit 1
