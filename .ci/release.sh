#!/usr/bin/env bash
# Checks the committed tree as a release: every system compiles, and the Linux packages and a clone each install and work.
# With --all it builds the packages of all six targets, and runs the arm64 one under QEMU.
# Needs Linux with dpkg; it installs nothing outside a scratch folder.
set -euo pipefail

goreleaser_version=2.11.2
govulncheck_version=v1.11.0
tools=${AFTERWORD_RELEASE_TOOLS:-${TMPDIR:-/tmp}/afterword-release-tools}
PATH=$PATH:$tools/bin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
arch=$(go env GOARCH)

fail() {
  echo "release: $1" >&2
  exit 1
}

# main_job DESCRIPTION COMMAND...: as a new user, what one process remembers reaches another's brief and an agent's prompt.
main_job() (
  home=$(mktemp -d -p "$work")
  git init -q "$home/shop"
  cd "$home/shop"
  program=("${@:2}")
  run() { env -i HOME="$home" PATH=/usr/bin:/bin AFTERWORD_HOOK_TIMEOUT=30s "${program[@]}" "$@"; }
  run remember "The cart tests need the tax fixture loaded" --kind pitfall >/dev/null
  [[ $(run brief "fix the cart tests") == *"tax fixture"* ]] || fail "$1: the note is not in the brief"
  event='{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "fix the cart tests"}'
  [[ $(run hook claude <<<"$event") == *"tax fixture"* ]] || fail "$1: the note does not reach the agent"
  run doctor >/dev/null || fail "$1: doctor finds damage"
  echo "$1 works: $(run version)"
)

has() {
  for file in "${@:2}"; do [ -s "$1/$file" ] || fail "$file is missing from $1"; done
}

if ! command -v goreleaser >/dev/null; then
  if command -v micromamba >/dev/null; then
    micromamba create -qy -p "$tools" -c conda-forge "goreleaser=$goreleaser_version"
  else
    GOBIN=$tools/bin go install "github.com/goreleaser/goreleaser/v2@v$goreleaser_version"
  fi
fi

git clone -q "file://$PWD" "$work/clone"
cd "$work/clone"
goreleaser check --quiet

# These flags are the release's, so that all the builds here share their compiled packages.
export CGO_ENABLED=0 GOFLAGS="${GOFLAGS:-} -trimpath"
GOBIN=$work/bin go install ./cmd/afterword
main_job "The clone" "$work/bin/afterword"

if [ "${1:-}" = --all ]; then
  cp .goreleaser.yaml "$work/goreleaser.yaml"
else
  GOOS=darwin GOARCH=arm64 go build ./...
  GOOS=windows GOARCH=amd64 go build ./...
  echo "darwin/arm64 and windows/amd64 compile; they are not run"
  sed -e 's/goos: \[.*/goos: [linux]/' -e "s/goarch: \[.*/goarch: [$arch]/" .goreleaser.yaml >"$work/goreleaser.yaml"
fi
goreleaser release --snapshot --parallelism 1 --timeout 1h --config "$work/goreleaser.yaml" >"$work/log" 2>&1 || fail "$(cat "$work/log")"
(cd dist && sha256sum --check checksums.txt)

mkdir "$work/archive"
tar -xzf dist/*_linux_"$arch".tar.gz -C "$work/archive"
has "$work/archive" LICENSE THIRD_PARTY_NOTICES docs/install.md man/man1/afterword-remember.1.gz completions/{afterword.{bash,fish,ps1},_afterword}
[[ $("$work/archive/afterword" version) == *SNAPSHOT* ]] || fail "the package does not know its version"
main_job "The archive" "$work/archive/afterword"

mkdir -p "$work/root/var/lib/dpkg"
PATH=$PATH:/usr/sbin:/sbin dpkg --root "$work/root" --log /dev/null --force-not-root --path-include '*' --install dist/*_linux_"$arch".deb >/dev/null
has "$work/root/usr/share" doc/afterword/{copyright,THIRD_PARTY_NOTICES} man/man1/afterword.1.gz bash-completion/completions/afterword
main_job "The deb" "$work/root/usr/bin/afterword"

if [ "${1:-}" = --all ] && command -v qemu-aarch64 >/dev/null; then
  mkdir "$work/arm64"
  tar -xzf dist/*_linux_arm64.tar.gz -C "$work/arm64"
  main_job "The arm64 archive, under QEMU," qemu-aarch64 "$work/arm64/afterword"
  # The model has assembly of its own. The skipped test needs the address of a bus error, which QEMU 7.2 gives as 0.
  GOARCH=arm64 go test -exec qemu-aarch64 -skip TestWeightsCutShortWhileOpen ./internal/embed/...
else
  echo "linux/arm64 is not run: that needs --all and qemu-user"
fi

database=${AFTERWORD_VULN_DB:-https://vuln.go.dev}
if curl --fail --silent --max-time 10 --output /dev/null "$database/index/db.json"; then
  go run "golang.org/x/vuln/cmd/govulncheck@$govulncheck_version" -db "$database" ./...
else
  echo "govulncheck DID NOT RUN: $database cannot be reached, so the dependencies are unchecked for known vulnerabilities"
fi
