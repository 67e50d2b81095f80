#!/usr/bin/env bash
# Downloads the default model with `afterword model pull`, unless it is current, and prints its folder:
#   export AFTERWORD_TEST_MODEL=$(.ci/model.sh)
set -euo pipefail

home=${AFTERWORD_TEST_MODEL_HOME:-${TMPDIR:-/tmp}/afterword-test-model}
env -u AFTERWORD_MODEL -u AFTERWORD_STORE AFTERWORD_HOME="$home" go run ./cmd/afterword model pull >&2
echo "$home/models/$(cat "$home/models/current")"
