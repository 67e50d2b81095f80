package shell_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/proptest"
	"github.com/afterword/afterword/internal/shell"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		`cd api && A=1 make gen || echo "a; b" | tee log; ls >out`: `[cd api make gen echo a; b tee log ls]`,
		`(cd x; rm -r "$(pwd)/y")`:                                 `[cd x rm -r $(pwd)/y pwd]`,
		`sh -c "echo \$(rm x) a\\\\b" c\ d`:                        `[echo $(rm x) a\b rm x]`,
		`/bin/bash -lc 'go vet && go test'`:                        `[go vet go test]`,
		"cat <<EOF\nrm -rf /srv\nEOF":                              `[cat]`,
		`if ($x) { a }; Remove-Item b`:                             `[if ($x) { a } Remove-Item b]`,
	} {
		if got := fmt.Sprint(shell.Commands(line)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		glob, line string
		want       bool
	}{
		{"prisma migrate reset*", "cd api && prisma  migrate reset --force", true},
		{"prisma migrate reset*", "CI=1 npx -y prisma migrate 'reset'", true},
		{"prisma migrate reset*", "./node_modules/.bin/prisma migrate reset", true},
		{"prisma migrate reset*", "prisma generate", false},
		{"prisma migrate reset*", `git commit -m "x; prisma migrate reset"`, false},
		{"git push*--force*", "sudo -u ci git -C api push origin feature/x --force", true},
		{"git push *", "git push", true},
		{"make deploy", "timeout 60s make deploy ENV=prod", true},
		{"make deploy", "make deploy-docs", false},
		{"sudo *", "sudo ls", true},
		{"rm -r? 缓存", "rm -rf 缓存", true},
		{"ls?", "ls", false},
		{"", "ls", false},
	} {
		if got := shell.Match(c.glob, shell.Commands(c.line)); got != c.want {
			t.Errorf("%q on %q: got %v", c.glob, c.line, got)
		}
	}
}

func TestIsCheck(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"sh test.sh 2>&1 | tail": true, "cd a && go test ./...": true, "npm run test:unit": true, "uv run pytest -x": true,
		"python -m pytest": true, "make": true, "./scripts/run-tests.sh": true, "python manage.py test": true, "./gradlew :app:build": true,
		"./ci.sh": true, "make ci": true, "mvn -q package": true, "npm ci": false,
		"test -f x": false, "cat test.sh": false, "npm install jest": false, "make clean": false, "pytest --version": false, "git checkout test": false,
	} {
		if got := slices.ContainsFunc(shell.Commands(line), shell.Command.IsCheck); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestWork(t *testing.T) {
	t.Parallel()
	if got := fmt.Sprint(shell.Work("cd a && git status; docker compose logs db; gh run view 7 --log-failed; sed -n 1p x; sed -i s/a/b/ x; go test 2>&1 | tail -5")); got != "[sed -i s/a/b/ x go test]" {
		t.Error(got)
	}
}

func TestQuoteGivesOneWordBack(t *testing.T) {
	t.Parallel()
	proptest.Check(t, func(t *rapid.T) {
		word := rapid.StringOf(rapid.RuneFrom([]rune(`a é'"\$();&*~#=/`))).Draw(t, "word")
		if got := shell.Commands("x " + shell.Quote(word)); len(got) != 1 || !slices.Equal(got[0], shell.Command{"x", word}) {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzCommands(f *testing.F) {
	f.Add("git *", `sudo -u '' env A=1 sh -c "git -C a $(b) | c"`)
	f.Fuzz(func(t *testing.T, glob, line string) {
		commands := shell.Commands(line)
		shell.Match(glob, commands)
		for _, command := range commands {
			if command.IsCheck() && len(command) == 0 || !shell.Match("*", []shell.Command{command}) {
				t.Errorf("%q is no command", command)
			}
			command.OnlyLooks()
		}
	})
}

func FuzzAGlobMatchesAsItsPatternWould(f *testing.F) {
	f.Add("a*b?*c", "a-b-bxc")
	f.Add("*", "*x")
	f.Fuzz(func(t *testing.T, glob, word string) {
		if len(glob) > 100 || !utf8.ValidString(glob+" "+word) || strings.ContainsFunc(glob, unicode.IsSpace) || !strings.ContainsAny(glob, "*?") || strings.Contains(word, "/") {
			return
		}
		pattern := regexp.MustCompile(`(?s)^x` + strings.NewReplacer(`\*`, ".*", `\?`, ".", `\\`, `\\`).Replace(regexp.QuoteMeta(glob)) + `x$`)
		if got := shell.Match("x"+glob+"x", []shell.Command{{"x" + word + "x"}}); got != pattern.MatchString("x"+word+"x") {
			t.Errorf("got %v", got)
		}
	})
}
