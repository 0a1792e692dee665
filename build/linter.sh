#!/usr/bin/env bash
# Usage: linter.sh VERSION PATH
# Puts that version of golangci-lint at PATH.
set -euo pipefail

version=$1
target=$2
if [[ -x $target ]]; then exit 0; fi
mkdir -p "$(dirname "$target")"

if [[ $(golangci-lint version --short 2>/dev/null) == "$version" ]]; then
  ln -sf "$(command -v golangci-lint)" "$target"
  exit 0
fi

prefix=$PWD/$target.conda
if command -v micromamba >/dev/null && micromamba create -qy -p "$prefix" --override-channels -c conda-forge "golangci-lint=$version"; then
  ln -sf "$prefix/bin/golangci-lint" "$target"
  exit 0
fi

echo "Building golangci-lint $version into $(dirname "$target"). This takes a few minutes, once."
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
# The linter refuses code for a newer Go than built it, and `go install` ignores our go.mod.
GOBIN=$staging "$(go env GOROOT)/bin/go" install -ldflags '-s -w' \
  "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
mv "$staging/golangci-lint" "$target"
