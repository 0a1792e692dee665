#!/usr/bin/env bash
# Installs the .deb, and what `make install` does, each in a folder of its own, and runs the main job on both.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# prove PREFIX
prove() {
  desktop-file-validate "$1/share/applications/fanout.desktop"
  test -s "$1/share/icons/hicolor/256x256/apps/fanout.png"
  bash -ec '. "$1"; complete -p fanout' - "$1/share/bash-completion/completions/fanout"
  env -i "$1/bin/fanout" --version | grep -E '^fanout version [0-9]+\.[0-9]+\.[0-9]+'
  build/isolate.sh go test -vet=off -tags window -count=1 ./app/e2e -run 'DelegatesThroughEveryProvider|WindowFirstRun|WindowShowsSixHelpers' \
    -binary "$1/bin/fanout-headless" -window "$1/bin/fanout"
}

if [[ -f build/bin/fanout.deb ]]; then
  # apt finds every dependency; dpkg then installs under a root that has none, and the system is left alone.
  apt-get --simulate -qq --reinstall install "$PWD/build/bin/fanout.deb" | grep -E '^Inst fanout '
  mkdir -p "$work/root/var/lib/dpkg"
  PATH=$PATH:/usr/sbin:/sbin dpkg --root "$work/root" --log /dev/null --force-not-root,depends --install build/bin/fanout.deb >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
  prove "$work/root/usr"
else
  echo "Skipped: the .deb is built only where there is dpkg."
fi

# Other tests are running the programs, so they are not built again.
make --no-print-directory -o build -o notices install PREFIX="$work/my prefix" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
prove "$work/my prefix"
build/package/install.sh "$work/my prefix" remove
test -z "$(find "$work/my prefix" -type f)"
