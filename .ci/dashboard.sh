#!/usr/bin/env bash
# Checks the dashboard: its types, its lint, and its pages in Chromium. Needs Node.js 20.19, and root if Chromium is missing.
# With the argument "lint" it stops before the browser.
set -euo pipefail

source=internal/server/dashboard
# The tools stay out of the module, since some npm packages hold Go files.
cache=${AFTERWORD_DASHBOARD_TOOLS:-${TMPDIR:-/tmp}/afterword-dashboard-tools}

mkdir -p "$cache"
cp "$source"/{package.json,tsconfig.json,eslint.config.js,types.d.ts} "$cache"
if ! cmp -s "$source/package.json" "$cache/installed"; then
  npm install --prefix "$cache" --ignore-scripts --no-audit --no-fund --loglevel error
  cp "$source/package.json" "$cache/installed"
fi
rm -rf "$cache/assets"
cp -R "$source/assets" "$cache"
npm run --prefix "$cache" --silent check
echo "dashboard: tsc and eslint pass"
[ "${1:-}" != lint ] || exit 0

if ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
chromium --version # without it, the browser tests would be skipped
go test -count=1 "./$source"
