# Add this job to .gitlab-ci.yml. It fails on a blocking finding, and shows all findings in the merge request.
ai-review:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - git clone --quiet --depth 1 --branch v1 https://github.com/OWNER/ai-review.git /tmp/ai-review
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/target"
    - node /tmp/ai-review/dist/cli.js review --base refs/remotes/target --head HEAD --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
