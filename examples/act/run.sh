#!/bin/sh
# Runs the Action under act on examples/change.diff, with no Docker, network or token. Needs act, git and Node.js.
set -eu

command -v act >/dev/null || { echo 'act is not on the PATH. Install it from https://nektosact.com.' >&2; exit 2; }
project=$(cd "$(dirname "$0")/../.." && pwd)
here=$project/examples/act
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# act hands its own environment to the job, tokens included.
isolated() {
  env -i PATH="$PATH" HOME="$scratch" GIT_CONFIG_NOSYSTEM=1 ACT_DISABLE_VERSION_CHECK=1 "$@"
}

commit() {
  isolated git add --all
  isolated git -c user.name=example -c user.email=example@example.com commit --quiet --message "$1"
}

# The branches that the event names, in a repository that also holds the Action. It stands in for the git server too.
mkdir -p "$scratch/example/shop.git"
cd "$scratch/example/shop.git"
cp -R "$project/action.yml" "$here/fixtures/src" .
cp -R "${AI_REVIEW_DIST:-$project/dist}" dist
isolated git init --quiet --initial-branch=main
commit 'List orders'
isolated git switch --quiet --create track-parcels
isolated git apply "$project/examples/change.diff"
commit 'Filter orders by status and show where each parcel is'

isolated act pull_request --workflows "$here/workflow.yml" --eventpath "$here/fixtures/event.json" \
  --platform ubuntu-latest=-self-hosted --action-offline-mode --container-daemon-socket - \
  --no-cache-server --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 \
  --secret GITHUB_TOKEN= --env GITHUB_REPOSITORY=example/shop --env GITHUB_SERVER_URL="file://$scratch"
