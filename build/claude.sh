#!/usr/bin/env bash
# Usage: claude.sh
# Puts the makers' Claude Code at build/cache/claude/claude, for the tests of its tabs. It is never shipped.
set -euo pipefail

version=2.1.358
dir=$(cd "$(dirname "$0")" && pwd)/cache/claude
if [[ -x $dir/claude && $(readlink "$dir/claude") == "$dir/$version/"* ]]; then exit 0; fi

rm -rf "$dir"
mkdir -p "$dir/$version"
# The program is in the package for this platform, so no install script is needed.
if npm install --prefix "$dir/$version" --ignore-scripts --no-audit --no-fund --loglevel error "@anthropic-ai/claude-code@$version"; then
  for program in "$dir/$version"/node_modules/@anthropic-ai/claude-code-*/claude; do
    if [[ -x $program ]]; then
      ln -s "$program" "$dir/claude"
      exit 0
    fi
  done
fi
echo "Claude Code $version could not be installed, so the tests of its tabs will skip, or fail in CI." >&2
