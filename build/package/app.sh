#!/usr/bin/env bash
# On macOS, wraps the built programs as build/bin/Fanout.app, signed for this computer alone.
set -euo pipefail
cd "$(dirname "$0")/../.."

[[ $(uname -s) == Darwin ]] || { echo "Fanout.app can be built only on macOS." >&2; exit 2; }
contents=build/bin/Fanout.app/Contents
rm -rf build/bin/Fanout.app
mkdir -p "$contents/MacOS" "$contents/Resources"
cp build/bin/fanout build/bin/fanout-headless "$contents/MacOS"
cp build/cache/notices.txt "$contents/Resources"
sips -s format icns app/internal/desktop/icon.png --out "$contents/Resources/Fanout.icns" >/dev/null
read -r _ _ version _ < <(build/bin/fanout-headless --version)
plutil -convert xml1 -o "$contents/Info.plist" - <<END
{"CFBundleName": "Fanout", "CFBundleIdentifier": "app.fanout", "CFBundleExecutable": "fanout", "CFBundleIconFile": "Fanout",
 "CFBundlePackageType": "APPL", "CFBundleShortVersionString": "$version", "NSHighResolutionCapable": true}
END
codesign --force --deep --sign - build/bin/Fanout.app
