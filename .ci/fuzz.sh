#!/usr/bin/env bash
# Runs every fuzz target, or those whose package or name matches PATTERN, one after another.
#
#   .ci/fuzz.sh [TIME [PATTERN]]    TIME is for each target; the default is 2m
#
# A failing input is written to the package's testdata/fuzz. Commit it with the fix: `go test` then runs it as a seed.
set -euo pipefail
cd "$(dirname "$0")/.."

# Now and then Go reports the end of its own time as a failure, with no input and no place in a test.
only_ran_out() { grep -qx '    context deadline exceeded' <<<"$1" && ! grep -q 'Failing input' <<<"$1"; }

targets=$(git grep --untracked -o '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go' | sed 's|/[^/]*:func | |' | grep -E -e "${2:-.}") || {
  echo "no fuzz target matches ${2:-}" >&2
  exit 2
}
failed=0
while read -r package target; do
  # By default Go spends up to a minute shrinking each input that reaches new code, and tries nothing new meanwhile.
  if output=$(go test "./$package" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2m}" -fuzzminimizetime 10x 2>&1 </dev/null) || only_ran_out "$output"; then
    echo "ok   $package $target $(grep -o 'execs: [0-9]*' <<<"$output" | tail -1)"
  else
    printf 'FAIL %s %s\n%s\n' "$package" "$target" "$(grep -v '^fuzz: elapsed' <<<"$output")"
    failed=1
  fi
done <<<"$targets"
exit "$failed"
