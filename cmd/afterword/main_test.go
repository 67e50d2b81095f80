package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this test binary on the PATH as "afterword", so that every test here runs real processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"afterword": main})
}

// TestScripts runs each scenario in testdata/script in a scratch home. Besides testscript's own commands there are:
//
//	repo DIR [REMOTE]     make DIR a git repository, with its files committed
//	capture NAME REGEXP   set $NAME to the first match, or its first group, in the last standard output
//	status N PROGRAM ...  run a program, which must exit with code N
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			variables, err := scratchHome(filepath.Join(env.WorkDir, ".home"))
			env.Vars = append(env.Vars, variables...)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"repo": repoCommand, "capture": captureCommand, "status": statusCommand},
	})
}

// scratchHome makes a user's home folder, and returns the environment that points to it.
func scratchHome(home string) ([]string, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	const gitConfig = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
	variables := []string{
		"HOME=" + home, "USERPROFILE=" + home, "AFTERWORD_HOME=" + filepath.Join(home, ".afterword"), "USER=dev", "LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0",
		"AFTERWORD_HOOK_TIMEOUT=1m", // a busy machine must not decide what a hook gives
	}
	return variables, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600)
}

func repoSteps(dir string, remote ...string) [][]string {
	steps := [][]string{{"init", "-q", dir}, {"-C", dir, "add", "-A"}, {"-C", dir, "commit", "-q", "--allow-empty", "-m", "Start " + dir}}
	for _, url := range remote {
		steps = append(steps, []string{"-C", dir, "remote", "add", "origin", url})
	}
	return steps
}

func repoCommand(ts *testscript.TestScript, _ bool, args []string) {
	for _, step := range repoSteps(args[0], args[1:]...) {
		ts.Check(ts.Exec("git", step...))
	}
}

func captureCommand(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q in standard output", args[1])
	}
	ts.Setenv(args[0], match[min(1, len(match)-1)])
}

func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); !strings.HasSuffix(fmt.Sprint(err), "exit status "+args[0]) {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
