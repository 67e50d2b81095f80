package failure

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
)

const (
	maxPaths    = 5
	maxCommands = 3
	maxItem     = 200 // bytes of a path or a command

	flakyTag  = "flaky"
	flakyFix  = "none known; it is flaky, and passed on another try with no change"
	alsoFlaky = "; it has also passed on another try with no change, so it may be flaky"
)

func attachFix(c *op.Call, request wire.FixRequest) (response afterword.NotesResponse, err error) {
	c = c.ForProject()
	for _, id := range request.Notes {
		// A note that was purged or rewritten meanwhile must not cost the others their fix.
		found, err := note.Select(c, `id = $1 AND shelf = $2 AND fingerprint <> '' AND state <> 'superseded'`, id, note.ProjectShelf(c.Project.ID))
		if err != nil {
			return response, err
		}
		for _, record := range found {
			if err := settle(c, record, request); err != nil {
				return response, err
			}
			response.Notes = append(response.Notes, record.Note)
		}
	}
	return response, nil
}

// settle makes the newest fix the note's. A pass with no change does not erase one that worked.
func settle(c *op.Call, record *note.Record, request wire.FixRequest) error {
	event, fix := Fixed, describeFix(record, request.Paths, request.Commands)
	if fix == "" {
		event, fix = Flaky, flakyFix
		if record.Fix != "" && record.Fix != flakyFix {
			fix = strings.TrimSuffix(record.Fix, alsoFlaky) + alsoFlaky
		}
	} else if slices.Contains(record.Tags, flakyTag) {
		fix += alsoFlaky
	}
	err := note.Update(c, record, func() {
		record.Fix = fix
		if event == Flaky && !slices.Contains(record.Tags, flakyTag) {
			record.Tags = append(record.Tags, flakyTag)
		}
	})
	if err != nil {
		return err
	}
	_, err = note.AddEvent(c, record, note.Event{Kind: event, Source: note.CallerSource(c)})
	return err
}

// describeFix says what happened between the failure and the pass, or nothing if nothing did.
func describeFix(record *note.Record, paths, commands []string) string {
	var parts []string
	if len(paths) > 0 {
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
		slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(closeness(record, b), closeness(record, a)) })
		part := "changing " + list(paths[:min(len(paths), maxPaths)], "")
		if len(paths) > maxPaths {
			part += fmt.Sprintf(" (and %d more)", len(paths)-maxPaths)
		}
		parts = append(parts, part)
	}
	if len(commands) > 0 {
		parts = append(parts, "running "+list(commands[max(0, len(commands)-maxCommands):], "`"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "it passed after " + strings.Join(parts, " and ")
}

// closeness rates a changed path: named in the failure, or else the namesake or a neighbour of a file that is.
func closeness(record *note.Record, changed string) int {
	switch {
	case slices.Contains(record.Files, changed):
		return 4
	case strings.Contains(record.Text+"\n"+record.Source.Quote, path.Base(changed)):
		return 3
	}
	stem := strings.TrimSuffix(path.Base(changed), path.Ext(changed))
	rating := 0
	for _, named := range record.Files {
		if len(stem) > 2 && strings.Contains(path.Base(named), stem) { // total.go, for total_test.go
			return 2
		}
		if path.Dir(named) == path.Dir(changed) {
			rating = 1
		}
	}
	return rating
}

func list(items []string, quote string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote + textfile.Clip(strings.Join(strings.Fields(item), " "), maxItem) + quote
	}
	return strings.Join(quoted, ", ")
}
