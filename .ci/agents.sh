#!/usr/bin/env bash
# Runs the real Claude Code, Codex and Gemini CLI against a mock model, with no network but loopback.
# Needs Linux, root, Node.js 20 and about 900 MB. Arguments go to the test binary: -test.run Block.
set -euo pipefail

clients=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0)
cache=${AFTERWORD_E2E_CLIENTS:-${TMPDIR:-/tmp}/afterword-e2e-clients}

if [ "$(cat "$cache/installed" 2>/dev/null)" != "${clients[*]}" ]; then
  mkdir -p "$cache"
  npm install --prefix "$cache" --ignore-scripts --no-audit --no-fund --save-exact "${clients[@]}"
  echo "${clients[*]}" >"$cache/installed"
fi

PATH=$PATH:/usr/sbin
if ! command -v ip >/dev/null; then
  apt-get update -q
  apt-get install -qy iproute2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/tmp"
# The folder's name makes every scenario prove that a path with spaces works in each client.
binary="$work/Dev Tools (x86)/afterword"
go build -o "$binary" ./cmd/afterword
go test -c -tags e2e -o "$work/e2e.test" ./e2e
ln -s "$(node -p process.execPath)" "$work/bin/node"

# The PID namespace ends whatever the clients leave running.
unshare --net --pid --fork --kill-child --mount-proc \
  env -i PATH="$work/bin:/usr/bin:/bin:/usr/sbin" TMPDIR="$work/tmp" \
  AFTERWORD_E2E_CLIENTS="$cache" AFTERWORD_E2E_BINARY="$binary" \
  sh -c 'ip link set lo up && "$@"' sh "$work/e2e.test" -test.v -test.timeout 20m "$@"
