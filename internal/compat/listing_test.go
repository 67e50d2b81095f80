package compat

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/engine/enginetest"
)

func TestTheSurfaceIsAsListed(t *testing.T) {
	t.Parallel()
	seen := takeTour(t)
	for name, current := range map[string]listing{
		"go.txt":          goExports(t),
		"commands.txt":    commands(),
		"environment.txt": environment(t),
		"output.txt":      seen.output,
		"hooks.txt":       seen.hooks,
		"mcp.txt":         tools(t),
		"http.txt":        routes(t),
		"sql.txt":         seen.sql,
		"export.txt":      recordFields(t, seen.export),
	} {
		compare(t, name, current)
	}
}

// listing is a set of facts about the surface, each a line.
type listing map[string]bool

func (l listing) addf(format string, args ...any) { l[fmt.Sprintf(format, args...)] = true }

func (l listing) lines() []string { return slices.Sorted(maps.Keys(l)) }

// keeps reports whether a fact still holds. It may have grown at its end, as when a flag gains a short form.
func (l listing) keeps(fact string) bool {
	return l[fact] || slices.ContainsFunc(l.lines(), func(line string) bool { return strings.HasPrefix(line, fact+", ") })
}

func difference(listed, current listing) (removed, added []string) {
	return slices.DeleteFunc(listed.lines(), current.keeps), slices.DeleteFunc(current.lines(), func(line string) bool { return listed[line] })
}

func compare(t *testing.T, name string, current listing) {
	path := filepath.Join(repository, "api", name)
	content, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	listed := listing{}
	for line := range strings.Lines(string(content)) {
		listed[strings.TrimSpace(line)] = true
	}
	switch removed, added := difference(listed, current); {
	case len(current) == 0:
		t.Errorf("nothing was found for api/%s", name)
	case len(removed) > 0:
		t.Errorf("REMOVED or changed, which breaks programs. Put it back; or, if no release has it, delete it from api/%s:\n- %s",
			name, strings.Join(removed, "\n- "))
	case len(added) > 0 && *update:
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(strings.Join(current.lines(), "\n")+"\n"), 0o644))
	case len(added) > 0:
		t.Errorf("added, but not in api/%s. If it can be kept for ever, run `go test ./internal/compat -update`:\n+ %s", name, strings.Join(added, "\n+ "))
	}
}

func TestRemovalsAreToldFromAdditions(t *testing.T) {
	t.Parallel()
	removed, added := difference(
		listing{"list": true, "list --kind string": true, "list --limit int": true, "show": true},
		listing{"list": true, "list --kind string, short -k": true, "list --limit string": true, "show --all bool": true},
	)
	if !slices.Equal(removed, []string{"list --limit int", "show"}) ||
		!slices.Equal(added, []string{"list --kind string, short -k", "list --limit string", "show --all bool"}) {
		t.Errorf("removed %q, added %q", removed, added)
	}
}

func readText(t testing.TB, path ...string) string {
	t.Helper()
	return strings.ReplaceAll(string(enginetest.Must(os.ReadFile(filepath.Join(path...)))(t)), "\r\n", "\n")
}
