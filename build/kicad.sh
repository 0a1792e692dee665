#!/usr/bin/env bash
# Installs KiCad 9 or newer with its libraries, for the tests, unless one is there. Debian 12 has it
# in backports, which is enabled for this one installation alone.
set -euo pipefail

major=$("${FANOUT_KICAD_CLI:-kicad-cli}" version 2>/dev/null | grep -oE '^[0-9]+' || true)
if ((${major:-0} >= 9)); then exit 0; fi

skip() {
  echo "$1 The tests that need kicad-cli 9 will skip, or fail in CI; see https://www.kicad.org/download/." >&2
  exit 0
}
grep -qsx ID=debian /etc/os-release || skip "KiCad is installed automatically only on Debian."

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
root=()
if [[ $(id -u) != 0 ]]; then
  command -v sudo >/dev/null || skip "Installing KiCad needs root or sudo."
  root=(sudo)
fi
packages=(kicad kicad-symbols kicad-footprints)
echo "Installing missing system packages (about 600 MB): ${packages[*]}"

if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
  work=$(mktemp -d)
  trap '"${root[@]}" rm -rf "$work"' EXIT
  chmod 755 "$work"
  mkdir -p "$work/lists/partial"
  # shellcheck disable=SC2016 # apt expands this field itself
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | grep -m1 '/debian/$')
  { cat /etc/apt/sources.list 2>/dev/null || true; printf '\ndeb %s bookworm-backports main\n' "$mirror"; } >"$work/sources.list"
  apt+=(-o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  packages=("${packages[@]/%//bookworm-backports}")
fi
"${root[@]}" "${apt[@]}" update 2>/dev/null || echo "apt-get update failed; trying the package lists as they are." >&2
"${root[@]}" "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
