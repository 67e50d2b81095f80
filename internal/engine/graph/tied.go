package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// These bound the work, which is done on every prompt.
const (
	taskBytes = 8 << 10 // of the task are searched for paths
	mostPaths = 24
	mostTied  = 20
)

// A Tie is a note that the graph connects to a task.
type Tie struct {
	*note.Record
	// Why explains the connection to a person.
	Why string
}

// Tied returns the notes that the graph adds to those that matched a task by its words, the closest first: those
// anchored to a file that the task names, those linked to such a file or to a match, and those that similar past runs
// on the file used or learned. It returns only what may be briefed, and may repeat a match that is tied to a file.
func Tied(c *op.Call, task string, matched []*note.Record) ([]Tie, error) {
	task = task[:min(len(task), taskBytes)]
	paths := pathsIn(task)
	found := ties{call: c, seen: map[string]bool{}}
	var ends []string
	for _, name := range paths {
		ends = append(ends, note.FileLabel(name))
	}
	if err := found.addAnchored(ends); err != nil {
		return nil, err
	}
	for _, r := range matched[:min(len(matched), mostTied)] {
		ends, found.seen[r.ID] = append(ends, r.ID), true
	}
	for _, tie := range found.all {
		ends = append(ends, tie.ID)
	}
	if err := found.addLinked(ends); err != nil {
		return nil, err
	}
	err := found.addFromRuns(task, paths)
	return found.all, err
}

// pathsIn returns each way in which a word of the task may be a path from the repository's root.
func pathsIn(task string) (paths []string) {
	for word := range strings.FieldsFuncSeq(task, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`<>,;:#!?*，。、：；“”「」（）", r)
	}) {
		if !strings.ContainsAny(word, `./\`) {
			continue
		}
		name := strings.ReplaceAll(strings.TrimRight(strings.TrimLeft(word, "([@"), ".)]"), `\`, "/")
		if !strings.Contains(name, "/") && len(path.Ext(name)) < 2 {
			continue
		}
		// Only an absolute path may have folders before the repository's root.
		absolute := path.IsAbs(name)
		for name, more := strings.TrimPrefix(path.Clean(name), "/"), true; more && len(paths) < mostPaths; more = more && absolute {
			if !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
			_, name, more = strings.Cut(name, "/")
		}
	}
	return paths
}

type ties struct {
	call *op.Call
	seen map[string]bool
	all  []Tie
}

func (t *ties) add(records []*note.Record, why func(*note.Record) string) {
	slices.SortStableFunc(records, func(a, b *note.Record) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.Num, a.Num))
	})
	shelves := note.Shelves(t.call)
	for _, r := range records {
		// A notebook can be opened by id, but is briefed only to its worker.
		if !t.seen[r.ID] && slices.Contains(shelves, r.Shelf) && note.Briefable(t.call, r) && (!r.Quiet || r.Occurrences > 1) {
			t.seen[r.ID] = true
			t.all = append(t.all, Tie{r, why(r)})
		}
	}
}

func (t *ties) addAnchored(labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	records, err := note.Labelled(t.call, labels, 2*mostTied)
	t.add(records, func(r *note.Record) string {
		own := slices.DeleteFunc(r.Labels(), func(label string) bool { return !slices.Contains(labels, label) })
		return "anchored to " + strings.TrimPrefix(own[0], typeFile+":") + ", which the task names"
	})
	t.all = t.all[:min(len(t.all), mostTied)]
	return err
}

func (t *ties) addLinked(ends []string) error {
	if len(ends) == 0 {
		return nil
	}
	links, err := linksOf(t.call, ends, mostTied)
	if err != nil {
		return err
	}
	var ids []string
	through := map[string]string{}
	for _, l := range links {
		near, far := l.From, l.To
		if !slices.Contains(ends, near) {
			near, far = far, near
		}
		ids, through[far] = append(ids, far), "linked to "+strings.TrimPrefix(near, typeFile+":")+" ("+l.Relation+")"
	}
	records, err := note.ByIDs(t.call, ids)
	t.add(records, func(r *note.Record) string { return through[r.ID] })
	return err
}

// addFromRuns adds what similar runs learned, and what those that passed used.
func (t *ties) addFromRuns(task string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	runs, err := similar(t.call, task, paths)
	if err != nil {
		return err
	}
	for _, r := range runs {
		records, err := note.Select(t.call, `id IN (SELECT id FROM notes WHERE run <> '' AND run = $1
			UNION SELECT note_id FROM run_notes WHERE run_id = $1 AND used = 1 AND $2 = 'completed') AND state = 'active'`+note.NewestFirst+` LIMIT $3`,
			r.id, r.status, mostTied)
		if err != nil {
			return err
		}
		records = slices.DeleteFunc(records, func(n *note.Record) bool { return isIncidental(n, r.id) })
		t.add(records, func(*note.Record) string { return "from run " + r.id + ", a similar task on the same file" })
	}
	return nil
}

// isIncidental says that a note has no bearing on a run's task: it applies everywhere, or was only copied in during the run.
func isIncidental(r *note.Record, runID string) bool {
	copied := []string{wire.ChannelHistory, wire.ChannelFile, wire.ChannelImport}
	return r.Standing() || r.Source.Run == runID && slices.Contains(copied, r.Source.Channel)
}
