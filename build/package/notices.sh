#!/usr/bin/env bash
# Prints the licences of the libraries and fonts that are built into Fanout.
set -euo pipefail
cd "$(dirname "$0")/../.."

echo "Fanout contains the works below, under their own terms."
{
  echo "Go $(go env GOROOT)"
  for system in linux windows darwin; do
    GOOS=$system go list -e -deps -tags desktop,production -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' .
  done
  npm --prefix frontend ls --omit=dev --all --parseable | sed -n 's|.*/node_modules/\(.*\)|\1 &|p'
} | sort -u | while read -r name folder; do
  [[ -d $folder ]] || continue
  printf '\n==== %s ====\n\n' "$name"
  find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
done
