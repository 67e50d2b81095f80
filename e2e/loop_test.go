//go:build e2e

package e2e

import (
	"os"
	"slices"
	"testing"
)

// The flags are those of docs/loops.md, with what points each client at the mock.
func TestALoopAndItsHooksMakeOneRun(t *testing.T) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) {
			looped := c
			looped.command = func(modelURL string) ([]string, []string) {
				argv, env := c.command(modelURL)
				switch c.name {
				case "claude":
					argv = []string{argv[0], "-p", "--output-format", "json", "--permission-mode", "acceptEdits"}
				case "codex":
					argv = append(argv, "{prompt}")
				case "gemini":
					argv = append(argv[:3], "--output-format", "json", "--approval-mode", "auto_edit", "--prompt", "{prompt}")
				}
				loop := []string{os.Getenv("AFTERWORD_E2E_BINARY"), "loop", "--goal", "Fix the cart test. Always be brief.", "--until", "sh test.sh", "--"}
				return slices.Concat(loop, argv), env
			}
			m := setUp(t, c)
			requests := m.session(looped, "", c.create(m.path("totals.go"), "package cart\n"))
			m.wantOneCompletedRun(c, len(requests))
			want(t, requests[0], "Afterword kept these words", 0)
			m.wantNoFaults()
		})
	}
}
