#!/usr/bin/env bash
# Lints the Python and TypeScript clients, installs each by path as a user would, and tests both against the real server.
# Needs Python 3.11 and Node.js 20.19.
set -euo pipefail

root=$PWD
tools=${AFTERWORD_CLIENT_TOOLS:-${TMPDIR:-/tmp}/afterword-client-tools}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/testserver" ./clients/testserver

# example LANGUAGE FILE COMMAND...: the manual's code in that language, saved as FILE, must print the note that it wrote.
example() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/docs/clients.md" >"$2"
  "$work/testserver" "${@:3}" "$2" | grep -F "Invoices round half to even"
}

cd "$root/clients/python"
[ -x "$tools/bin/pip" ] || python3 -m venv "$tools"
pip() { "$tools/bin/pip" --quiet --disable-pip-version-check "$@"; }
pip install ruff==0.17.8 mypy==2.5.0
"$tools/bin/ruff" check --no-cache
"$tools/bin/ruff" format --check --no-cache
"$tools/bin/mypy" --cache-dir "$tools/mypy-cache"
pip install --target "$work/python" .
PYTHONPATH=$work/python "$work/testserver" "$tools/bin/python" -B -m unittest discover tests
PYTHONPATH=$work/python example python "$work/example.py" "$tools/bin/python" -B

# In a copy, because `go vet ./...` would find the Go files that eslint's dependencies bring.
cp -r "$root/clients/typescript" "$work"
cd "$work/typescript"
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error
npm ci --ignore-scripts
npm run --silent lint
# The tests run from a new project, so they see only what the package ships.
mkdir "$work/project"
cp -r test "$work/project"
cp "$root/clients/vectors.json" "$work"
cd "$work/project"
echo '{"type": "module"}' >package.json
npm install --install-links "$root/clients/typescript"
"$work/testserver" node --test --test-reporter=dot test/*.test.js
example ts example.js node
