#!/usr/bin/env bash
# Checks `afterword mcp` with MCP Inspector, in both protocol eras: a strict listing, a write and a read. Needs Node.js 20.
set -euo pipefail

inspector=@modelcontextprotocol/inspector@2.12.0
cache=${AFTERWORD_MCP_INSPECTOR:-${TMPDIR:-/tmp}/afterword-mcp-inspector}

if [ "$(cat "$cache/installed" 2>/dev/null)" != "$inspector" ]; then
  mkdir -p "$cache"
  npm install --prefix "$cache" --ignore-scripts --no-audit --no-fund --loglevel error --save-exact "$inspector"
  echo "$inspector" >"$cache/installed"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/afterword" ./cmd/afterword
mkdir "$work/project"
cd "$work/project"

inspect() {
  env -i HOME="$work" PATH="$PATH" MCP_INSPECTOR_SECRET_STORE=memory \
    "$cache/node_modules/.bin/mcp-inspector" --cli "$work/afterword" mcp --protocol-era "$era" --format json "$@"
}

fail() {
  echo "$era era: $1" >&2
  exit 1
}

for era in legacy modern; do
  listing=$(inspect --method tools/list --strict)
  [[ $listing == *'"recall"'* ]] || fail "recall is not listed: $listing"
  # Inspector only warns of some schemas that clients refuse.
  [[ $listing != *schemaFindings* ]] || fail "the schemas have findings: $listing"
  inspect --method tools/call --tool-name remember --tool-arg "text=The $era invoices round half to even" >/dev/null
  found=$(inspect --method tools/call --tool-name recall --tool-arg "query=$era invoice rounding")
  [[ $found == *"The $era invoices"* ]] || fail "the note was not recalled: $found"
  echo "$era era: the strict listing passes, and a note is written and recalled"
done
