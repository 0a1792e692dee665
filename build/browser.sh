#!/usr/bin/env bash
# Makes sure that browser tests find a usable Chromium on the PATH that isolate.sh gives them.
set -euo pipefail
cd "$(dirname "$0")/.."

build/packages.sh browser

# A snap cannot see the tests' temporary folders.
wrapper=build/cache/bin/chromium
if found=$(command -v chromium-headless-shell || command -v chromium) && [[ $found != /snap/* ]]; then
  rm -f "$wrapper"
  exit 0
fi

own=$(cd frontend && node -p 'require("@playwright/test").chromium.executablePath()')
if [[ ! -x $own ]]; then
  flags=(--no-shell)
  if command -v apt-get >/dev/null; then
    echo "Installing Playwright's Chromium, and the system packages it needs (with sudo, unless you are root)."
    flags+=(--with-deps)
  else
    echo "Installing Playwright's Chromium."
  fi
  frontend/node_modules/.bin/playwright install "${flags[@]}" chromium
fi
mkdir -p "$(dirname "$wrapper")"
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$own" >"$wrapper"
chmod +x "$wrapper"
