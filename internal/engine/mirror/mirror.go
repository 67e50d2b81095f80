// Package mirror makes notes follow the entries of memory files.
//
// A file has many copies, in clones and on branches. A sync compares a copy with
// what that copy held before and applies the difference, so a copy that is only
// behind the others undoes nothing.
package mirror

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Part returns the operations on memory files.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Read("file_statuses", "Tell which copies of memory files changed since they were synced.", statuses),
			op.Write("sync_file", "Make the notes of a memory file follow its entries.", syncFile),
			op.Read("file_notes", "Find the notes of a memory file's entries.", fileNotes),
		},
		// The notes say which file they mirror, so the next sync rebuilds the rest.
		Move: func(c *op.Call, from string) error {
			return c.Exec(`DELETE FROM file_copies WHERE project_id = $1`, from)
		},
	}
}

// key identifies an entry by its words alone, so that moving it under a heading of another kind changes nothing.
func key(text string) string { return note.Digest("", text) }

// mirrored holds the notes of one file by their keys.
type mirrored struct {
	call  *op.Call
	shelf string
	all   []*note.Record
	keys  []string // of all
	byKey map[string]*note.Record
	// digests, if set, are those of the whole shelf.
	digests map[string]bool
}

// manyNew is the number of new entries from which one pass over the shelf costs less than a query for each.
const manyNew = 2000

func load(c *op.Call, path string, entries int) (*mirrored, error) {
	if path == "" {
		return nil, afterword.Errorf(afterword.Invalid, "no memory file was named: give its path")
	}
	c = c.ForProject() // a file is the project's, whichever worker syncs it
	m := &mirrored{call: c, shelf: note.ProjectShelf(c.Project.ID), byKey: map[string]*note.Record{}}
	var err error
	m.all, err = note.Select(c, `shelf = $1 AND file <> '' AND file = $2 ORDER BY num`, m.shelf, path)
	for _, r := range m.all {
		k := key(r.Text)
		m.keys, m.byKey[k] = append(m.keys, k), likelier(m.byKey[k], r)
	}
	if err != nil || entries-len(m.byKey) < manyNew {
		return m, err
	}
	digests, err := db.All(c.Tx, db.Column[string], `SELECT digest FROM notes WHERE shelf = $1`, m.shelf)
	m.digests = make(map[string]bool, len(digests))
	for _, digest := range digests {
		m.digests[digest] = true
	}
	return m, err
}

// likelier returns the live one of two notes with the same words, else the newer.
func likelier(older, newer *note.Record) *note.Record {
	if older != nil && older.Live() && !newer.Live() {
		return older
	}
	return newer
}

// find returns the note with an entry's words, whose key is k, also if it came from elsewhere, or the one that it was exported from, or nil.
func (m *mirrored) find(entry wire.FileEntry, k string) (*note.Record, error) {
	found := m.byKey[k]
	if found != nil && found.Live() {
		return found, nil
	}
	// An entry's kind is a guess, so a note of any kind with its words is its note.
	digests := note.Digests(entry.Text)
	if m.digests != nil && entry.Exported == "" && !slices.ContainsFunc(digests, func(digest string) bool { return m.digests[digest] }) {
		return found, nil
	}
	var args db.Args
	condition := `digest IN ` + db.List(&args, digests)
	if entry.Exported != "" {
		condition += ` OR id = ` + args.Add(entry.Exported)
	}
	same, err := note.Select(m.call, condition, args...)
	slices.SortFunc(same, func(a, b *note.Record) int { return cmp.Compare(a.Num, b.Num) })
	for _, r := range same {
		if r.Shelf == m.shelf { // tested here, so that the database takes the index of digests
			found = likelier(found, r)
		}
	}
	return found, err
}

func fileNotes(c *op.Call, request wire.FileNotesRequest) (wire.FileNotesResponse, error) {
	response := wire.FileNotesResponse{Notes: make([]wire.FileNote, len(request.Entries))}
	m, err := load(c, request.Path, len(request.Entries))
	if err != nil {
		return response, err
	}
	for i, entry := range request.Entries {
		r, err := m.find(entry, key(entry.Text))
		if err != nil {
			return response, err
		}
		if r != nil {
			response.Notes[i] = wire.FileNote{
				ID:        r.ID,
				CreatedAt: r.CreatedAt,
				Retired:   !r.Live() && r.EndedBy != note.ByLearner,
				Briefable: note.Briefable(c, r),
			}
		}
	}
	return response, nil
}
