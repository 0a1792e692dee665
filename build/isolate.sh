#!/usr/bin/env bash
# Usage: isolate.sh [NAME=VALUE]... COMMAND...
# Runs a test command with an empty home and only the variables that Go and Node need, so that it
# sees none of the caller's keys, servers, settings, keyring or display.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# Version managers' shims look in the real home, so the toolchains themselves lead PATH.
node_dir=$(dirname "$(node -p process.execPath)")
variables=(
  "PATH=$root/build/cache/bin:$(go env GOROOT)/bin:$node_dir:$PATH"
  "HOME=$home"
  "FANOUT_HOME=$home/fanout"
  "DBUS_SESSION_BUS_ADDRESS=disabled:"
  "JLCSEARCH_BASE_URL=off"
  "FANOUT_LOCAL_SERVERS=off"
  "LANG=C.UTF-8"
  "GOPROXY=off"
  "GOTOOLCHAIN=local"
)
for name in GOCACHE GOMODCACHE GOFLAGS CC; do
  variables+=("$name=$(go env "$name")")
done
for name in CI TERM TMPDIR GOGC GOMEMLIMIT; do
  if [[ -n ${!name:-} ]]; then variables+=("$name=${!name}"); fi
done

env -i "${variables[@]}" "$@"
