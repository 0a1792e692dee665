#!/usr/bin/env bash
# Usage: run.sh [-runs=N] PART...
# Runs parts of the benchmark where there is no network but loopback, and nothing outlives it.
# The part "peers" first installs them, for Linux on x86-64. They are never shipped.
set -euo pipefail

cd "$(dirname "$0")/../.."
peers=$PWD/build/cache/peers
if [[ " $* " == *" peers "* ]]; then
  npm install --prefix "$peers" --ignore-scripts --no-audit --no-fund --loglevel error \
    @anthropic-ai/claude-code@2.1.328 @openai/codex@0.169.0 opencode-ai@1.18.33 >&2
fi
go build -o build/cache/bin/bench ./build/bench
own=(--net --pid --mount-proc --kill-child)
if [[ $(id -u) != 0 ]]; then own+=(--map-root-user); fi
exec env -i PATH=/usr/bin:/bin unshare "${own[@]}" build/cache/bin/bench \
  -fanout "$PWD/build/bin/fanout-headless" -peers "$peers/node_modules" "$@"
