// Package compat checks the two promises of docs/compatibility.md. It has only tests.
package compat

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/afterword/afterword/internal/cli"
)

var update = flag.Bool("update", false, "add what is new to the listings in api/, and make the current format's fixture if it has none")

// repository is the way from this package to the module's root.
const repository = "../.."

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"afterword": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

type scriptCommands = map[string]func(*testscript.TestScript, bool, []string)

// play runs a script to its end, as a user whose Afterword home is the given folder.
func play(t *testing.T, script, home string, commands scriptCommands, variables ...string) {
	t.Helper()
	commands["capture"] = capture
	passed := t.Run("script", func(t *testing.T) {
		testscript.Run(t, testscript.Params{
			Files: []string{filepath.Join("testdata", script)}, Cmds: commands,
			Setup: func(env *testscript.Env) error {
				env.Vars = append(env.Vars, "HOME="+env.WorkDir, "USERPROFILE="+env.WorkDir, "AFTERWORD_HOME="+home,
					"AFTERWORD_ACTOR=dev", "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0", "AFTERWORD_HOOK_TIMEOUT=1m")
				env.Vars = append(env.Vars, variables...)
				return nil
			},
		})
	})
	if !passed {
		t.FailNow()
	}
}

// capture sets a variable to the first group of a pattern in the last standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q in standard output", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
