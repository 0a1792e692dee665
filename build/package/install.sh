#!/usr/bin/env bash
# Usage: [DESTDIR=STAGE] install.sh PREFIX [remove]
# Puts the built programs under a prefix, with what a desktop and a shell need to offer them.
set -euo pipefail

[[ $1 == /* ]] || { echo "PREFIX must be an absolute path, not $1" >&2; exit 2; }
prefix=${1%/}
action=${2:-install}
root=${DESTDIR:-}$prefix
here=$(cd "$(dirname "$0")" && pwd)
[[ $root == /* || -z $root ]] || root=$PWD/$root
cd "$here/../.."
umask 022

# place PATH MODE COMMAND... makes a file of the command's output. A program that is running is replaced, not overwritten.
place() {
  local path=$root/$1 mode=$2
  shift 2
  if [[ $action == remove ]]; then
    rm -f "$path"
    return
  fi
  mkdir -p "$(dirname "$path")"
  "$@" >"$path.new"
  chmod "$mode" "$path.new"
  mv -f "$path.new" "$path"
}

desktop_entry() {
  cat <<END
[Desktop Entry]
Type=Application
Name=Fanout
Comment=An agent, with helpers, for electronics and firmware
Comment[ja]=基板とファームウェアのためのエージェント
Exec="${prefix//%/%%}/bin/fanout" %f
Icon=fanout
Categories=Development;Electronics;
StartupWMClass=Fanout
END
}

completion() { env -i build/bin/fanout-headless completion "$1"; }

place bin/fanout 755 cat build/bin/fanout
place bin/fanout-headless 755 cat build/bin/fanout-headless
place share/applications/fanout.desktop 644 desktop_entry
place share/icons/hicolor/256x256/apps/fanout.png 644 cat app/internal/desktop/icon.png
place share/doc/fanout/copyright 644 cat build/cache/notices.txt
place share/bash-completion/completions/fanout 644 completion bash
place share/fish/vendor_completions.d/fanout.fish 644 completion fish
# Debian's zsh looks in another folder under /usr than under any other prefix.
if [[ $prefix == /usr ]]; then zsh=vendor-completions; else zsh=site-functions; fi
place "share/zsh/$zsh/_fanout" 644 completion zsh
