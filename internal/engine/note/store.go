package note

import (
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

const columns = `id, shelf, num, project_id, kind, state, key, fingerprint, file, occurrences, created_at,
	actor, channel, run, replaces, replaced_by, text, detail`

// detail is the JSON in the column of that name.
type detail struct {
	Traits
	afterword.Trigger
	Tags     []string          `json:"tags,omitempty"`
	Files    []string          `json:"files,omitempty"`
	Ref      string            `json:"ref,omitempty"`
	Quote    string            `json:"quote,omitempty"`
	Commit   string            `json:"commit,omitempty"`
	Branch   string            `json:"branch,omitempty"`
	Reason   string            `json:"reason,omitempty"`
	Type     string            `json:"type,omitempty"`
	Category string            `json:"category,omitempty"`
	Tests    []string          `json:"tests,omitempty"`
	Fix      string            `json:"fix,omitempty"`
	Lesson   *afterword.Lesson `json:"lesson,omitempty"`
}

func scan(row db.Row) (*Record, error) {
	r, d := &Record{}, detail{Tags: []string{}, Files: []string{}}
	err := row.Scan(&r.ID, &r.Shelf, &r.Num, &r.ProjectID, &r.Kind, &r.State, &r.Key, &r.Fingerprint, &r.Source.File, &r.Occurrences,
		(*db.Time)(&r.CreatedAt), &r.Source.Actor, &r.Source.Channel, &r.Source.Run, &r.Replaces, &r.ReplacedBy, &r.Text, db.JSON{Pointer: &d})
	r.place(r.Shelf)
	r.Traits, r.Trigger, r.Tags, r.Files, r.Reason = d.Traits, d.Trigger, d.Tags, d.Files, d.Reason
	r.Source.Ref, r.Source.Quote, r.Source.Commit, r.Source.Branch = d.Ref, d.Quote, d.Commit, d.Branch
	r.Type, r.Category, r.Tests, r.Fix, r.Lesson = d.Type, d.Category, d.Tests, d.Fix, d.Lesson
	return r, err
}

// insert stores a whole record, with its events, at the end of its shelf. It applies no rule: see [Write].
func insert(c *op.Call, r *Record) (err error) {
	if r.Num, err = c.Next(r.Shelf, "note"); err != nil {
		return err
	}
	if err := put(c, r); err != nil {
		return err
	}
	for position, event := range r.Events {
		if err := insertEvent(c, r.ID, position, event); err != nil {
			return err
		}
	}
	return addToIndexes(c, r)
}

func put(c *op.Call, r *Record) error {
	d := detail{
		Traits: r.Traits, Trigger: r.Trigger, Tags: r.Tags, Files: r.Files, Reason: r.Reason,
		Ref: r.Source.Ref, Quote: r.Source.Quote, Commit: r.Source.Commit, Branch: r.Source.Branch,
		Type: r.Type, Category: r.Category, Tests: r.Tests, Fix: r.Fix, Lesson: r.Lesson,
	}
	return c.Exec(`INSERT INTO notes (`+columns+`, digest, reach, stamina)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21)
		ON CONFLICT (id) DO UPDATE SET shelf = excluded.shelf, num = excluded.num, project_id = excluded.project_id,
			state = excluded.state, key = excluded.key, file = excluded.file, occurrences = excluded.occurrences, replaces = excluded.replaces,
			replaced_by = excluded.replaced_by, detail = excluded.detail, digest = excluded.digest, reach = excluded.reach, stamina = excluded.stamina`,
		r.ID, r.Shelf, r.Num, r.ProjectID, string(r.Kind), string(r.State), r.Key, r.Fingerprint, r.Source.File, r.Occurrences, db.Time(r.CreatedAt),
		r.Source.Actor, r.Source.Channel, r.Source.Run, r.Replaces, r.ReplacedBy, r.Text, db.JSON{Pointer: &d},
		Digest(r.Kind, r.Text), r.reach(), r.stamina())
}

// Update applies a change to a record and stores it, keeping the indexes true. The change may set Shelf, and must
// leave the text and the kind alone. Outside the caller's project, the record must come from [GetForUpdate].
func Update(c *op.Call, r *Record, change func()) (err error) {
	before := *r
	before.Tags, before.Files = slices.Clone(r.Tags), slices.Clone(r.Files)
	change()
	if r.Shelf != before.Shelf {
		r.place(r.Shelf)
		if r.Num, err = c.Next(r.Shelf, "note"); err != nil {
			return err
		}
	}
	if err := put(c, r); err != nil {
		return err
	}
	if before.State == afterword.StateActive && !r.Live() && r.CopyOf == "" {
		if err := retireCopies(c, r); err != nil {
			return err
		}
	}
	if r.IndexKey() == before.IndexKey() && r.SearchText() == before.SearchText() {
		return nil
	}
	if err := removeFromIndexes(c, &before); err != nil {
		return err
	}
	return addToIndexes(c, r)
}

const (
	insertLabel = `INSERT INTO labels (label, shelf, note_id) VALUES ($1, $2, $3)`
	deleteLabel = `DELETE FROM labels WHERE label = $1 AND shelf = $2 AND note_id = $3`
)

// addToIndexes adds what is derived from a record: its labels and its words.
func addToIndexes(c *op.Call, r *Record) error {
	for _, label := range r.Labels() {
		if err := c.Exec(insertLabel, label, r.Shelf, r.ID); err != nil {
			return err
		}
	}
	c.Index.Add(r.IndexKey(), r.SearchText())
	return nil
}

func removeFromIndexes(c *op.Call, r *Record) error {
	for _, label := range r.Labels() {
		if err := c.Exec(deleteLabel, label, r.Shelf, r.ID); err != nil {
			return err
		}
	}
	c.Index.Remove(r.IndexKey(), r.SearchText())
	return nil
}

// Select returns the notes that an SQL condition on the table "notes" selects, with their confidence. The condition
// may end in ORDER BY and LIMIT. It is the caller's job to keep to [Shelves].
func Select(c *op.Call, condition string, args ...any) ([]*Record, error) {
	records, err := db.All(c.Tx, scan, `SELECT `+columns+` FROM notes WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	return records, loadEvents(c, records)
}

// Visible is [Select] on the caller's shelves. Args holds the parameters of the condition.
func Visible(c *op.Call, condition string, args db.Args) ([]*Record, error) {
	shelves := db.List(&args, Shelves(c))
	return Select(c, `shelf IN `+shelves+` AND `+condition, args...)
}

func selectOne(c *op.Call, condition string, args ...any) (*Record, error) {
	records, err := Select(c, condition, args...)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return records[0], nil
}

// Get returns a note that the caller may see.
func Get(c *op.Call, id string) (*Record, error) {
	id = strings.TrimSpace(id)
	if id == "" {
		return nil, afterword.Errorf(afterword.Invalid, "no note was named: give its id, which `afterword list` shows")
	}
	record, err := selectOne(c, `id = $1`, id)
	switch {
	case err != nil:
		return nil, err
	case record != nil && Sees(c, record):
		return record, nil
	case record != nil && record.ProjectID != c.Project.ID && !c.Principal.Limited():
		return nil, afterword.Errorf(afterword.NotFound, "note %s belongs to another project: add --project %s", id, record.ProjectID)
	}
	return nil, afterword.Errorf(afterword.NotFound, "there is no note %.60q in this project; `afterword list --state all` shows the ids", id)
}

// GetForUpdate is [Get] with the note's shelf locked, since other projects write to an org's shelf too.
func GetForUpdate(c *op.Call, id string) (*Record, error) {
	record, err := Get(c, id)
	if err != nil || record.Scope == afterword.ScopeProject || !c.Concurrent() {
		return record, err
	}
	if err := c.Lock(record.Shelf); err != nil {
		return nil, err
	}
	return Get(c, id)
}
