- id: ai-review
  name: ai-review
  description: Review the staged change, and stop the commit on a blocking finding
  # The committed bundle runs as it is, so nothing is installed. It needs Node.js 20 or later on the PATH.
  language: script
  entry: dist/cli.js review --staged
  args: [--provider, none]
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
