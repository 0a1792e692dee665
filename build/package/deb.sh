#!/usr/bin/env bash
# Packs the built programs as build/bin/fanout.deb. Its libraries are those of the system that built it.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
stage=$work/debian/fanout
DESTDIR=$stage build/package/install.sh /usr
mkdir -m 755 "$stage/DEBIAN"

# dpkg-shlibdeps works only in a source package.
echo "Source: fanout" >"$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$stage"/usr/bin/*)
read -r _ _ version _ < <(env -i build/bin/fanout-headless --version)
cat >"$stage/DEBIAN/control" <<END
Package: fanout
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The Fanout developers <fanout@example.invalid>
Section: electronics
Priority: optional
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, ca-certificates
Recommends: bubblewrap, git, xdg-utils
Suggests: kicad, gh, fonts-noto-cjk
Description: agent, with helpers, for electronics and firmware
 A main agent hands work to a reviewer, a part researcher and a BOM buyer,
 each in a thread that you can watch and steer.
END
dpkg-deb --root-owner-group -Zxz -z1 --build "$stage" build/bin/fanout.deb
