package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	checkers = "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit pest ctest bats tsc mypy pyright eslint flake8 pylint " +
		"rubocop golangci-lint staticcheck shellcheck gotestsum gcc g++ clang clang++ javac rustc ninja msbuild xcodebuild"
	taskRunners = "go cargo npm pnpm yarn bun deno node make gmake just task mvn mvnw gradle gradlew dotnet swift mix rake rails sbt bazel " +
		"cmake meson zig stack cabal flutter dart composer ruff biome playwright cypress nx turbo next vite"
	checkTasks = "test tests build check checks lint vet clippy compile verify typecheck nextest spec e2e unit ci"
	lookers    = "ls ll cat head tail less more grep egrep rg ag find fd pwd cd pushd popd echo printf wc sort uniq cut tr diff cmp stat file " +
		"which type whoami date true false test [ tree du df ps jq awk sleep nl basename dirname realpath printenv tee set " +
		"bat zcat journalctl dmesg man"
)

// IsCheck reports whether the command runs tests, a build or a linter.
func (c Command) IsCheck() bool {
	c = c.Unwrapped()
	if len(c) == 0 || slices.ContainsFunc(c[1:], func(arg string) bool { return oneOf(arg, "--help --version --collect-only --dry-run") }) {
		return false
	}
	program, args := c.Program(), c[1:]
	switch {
	case oneOf(program, checkers):
		return true
	case oneOf(program, taskRunners):
		if len(args) == 0 {
			return oneOf(program, "make gmake")
		}
		if oneOf(program, "mvn mvnw gradle gradlew") && slices.ContainsFunc(args, func(arg string) bool { return oneOf(arg, "package install assemble") }) {
			return true
		}
		if oneOf(args[0], "install add remove get i") || program == "npm" && args[0] == "ci" {
			return false
		}
		return slices.ContainsFunc(args, func(arg string) bool { return namesCheck(arg) || oneOf(arg, checkers) })
	case isShell(program) || strings.HasPrefix(program, "python") || oneOf(program, "ruby perl php"):
		return len(args) > 0 && namesCheck(args[0]) || len(args) > 1 && args[1] == "test"
	}
	return strings.Contains(c[0], "/") && namesCheck(c[0])
}

// namesCheck recognises a task such as test:unit and a script such as scripts/run-tests.sh.
func namesCheck(name string) bool {
	if strings.ContainsAny(name, " \n") {
		return false // a program given inline
	}
	parts := strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return oneOf(part, checkTasks) })
}

// OnlyLooks reports whether the command merely reads or prints, so that its exit code says
// nothing about the project and running it fixes nothing.
func (c Command) OnlyLooks() bool {
	c = c.Unwrapped()
	switch program := c.Program(); program {
	case "git":
		c = append(Command{program}, c[1:]...).withoutGitOptions()
		return len(c) < 2 || oneOf(c[1], "status diff log show blame grep ls-files rev-parse branch remote --no-pager")
	case "gh", "glab", "docker", "docker-compose", "podman", "kubectl": // their logs are of other, older failures
		return slices.ContainsFunc(c[1:min(len(c), 5)], func(arg string) bool { return oneOf(arg, "logs view list ps describe checks trace api") })
	case "sed":
		return !slices.ContainsFunc(c, func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "--in-place" })
	default:
		return oneOf(program, lookers)
	}
}

// Work returns the commands of a line that do more than look, so that `cd api && go test | tail`
// and `go test` are the same work.
func Work(line string) []Command {
	return slices.DeleteFunc(Commands(line), Command.OnlyLooks)
}

// Quote returns word as one argument for a POSIX shell.
func Quote(word string) string {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@", r)
	}
	if word != "" && !strings.ContainsFunc(word, unsafe) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
