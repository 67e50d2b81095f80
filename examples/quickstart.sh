#!/bin/sh
# Remembers in one process and is briefed in the next, in a scratch store that is deleted afterwards.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/afterword" ./cmd/afterword
export AFTERWORD_HOME="$scratch/home" AFTERWORD_STORE=local

show() {
  printf '\n$ afterword %s "%s"\n' "$1" "$2"
  "$scratch/afterword" --project shop "$@"
}

show import examples/shop.jsonl
show remember "Verify a webhook's signature on the raw body, before parsing it"
show brief "customers are charged twice after a webhook retry"
show brief "translate the landing page"
