#!/usr/bin/env bash
# Usage: packages.sh GROUP...
# Installs the system packages that the groups lack. Without apt, it names them and fails.
set -euo pipefail

missing=()

# need PACKAGE PROBE... tests for what the package provides, however that was installed.
need() {
  local package=$1
  shift
  "$@" >/dev/null 2>&1 || missing+=("$package")
}

is_linux() { [[ $(uname -s) == Linux ]]; }

for group in "$@"; do
  case $group in
  cgo)
    need gcc command -v cc
    need libc6-dev cc -E -include stdlib.h -x c /dev/null
    ;;
  window)
    is_linux || continue
    need pkg-config command -v pkg-config
    need libgtk-3-dev pkg-config --exists gtk+-3.0
    need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
    ;;
  window-test)
    is_linux || continue
    need xvfb command -v Xvfb
    need xdotool command -v xdotool
    need dbus command -v dbus-run-session
    need imagemagick command -v import
    ;;
  browser)
    # Ubuntu's package is only a pointer to a snap. Outside Debian, browser.sh finds a browser.
    if grep -qsx ID=debian /etc/os-release; then need chromium-headless-shell command -v chromium-headless-shell; fi
    ;;
  sandbox)
    is_linux || continue
    need bubblewrap command -v bwrap
    ;;
  japanese) need fonts-noto-cjk sh -c "fc-list :lang=ja | grep -q ." ;;
  deb) need dpkg-dev command -v dpkg-shlibdeps ;;
  package-test)
    is_linux || continue
    need desktop-file-utils command -v desktop-file-validate
    if command -v dpkg >/dev/null; then need dpkg-dev command -v dpkg-shlibdeps; fi
    ;;
  wine)
    need wine64 sh -c 'test -x /usr/lib/wine/wine64 || command -v wine'
    need gcc-mingw-w64-x86-64-win32 command -v x86_64-w64-mingw32-gcc
    ;;
  gerbers) need gerbv command -v gerbv ;;
  git) need git command -v git ;;
  download)
    need curl command -v curl
    if command -v apt-get >/dev/null; then need ca-certificates test -s /etc/ssl/certs/ca-certificates.crt; fi
    ;;
  python) need python3-venv python3 -c 'import ensurepip' ;;
  *)
    echo "packages.sh: unknown group $group" >&2
    exit 2
    ;;
  esac
done

((${#missing[@]})) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "Install your system's equivalents of these Debian packages, then try again: ${missing[*]}" >&2
  exit 1
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if [[ $(id -u) == 0 ]]; then
  echo "Installing missing system packages: ${missing[*]}"
elif command -v sudo >/dev/null; then
  echo "Installing missing system packages with sudo: ${missing[*]}"
  apt=(sudo "${apt[@]}")
else
  echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
  exit 1
fi
# One broken third-party source fails the update, though the packages may still be found.
"${apt[@]}" update || echo "apt-get update failed; trying the package lists as they are." >&2
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
