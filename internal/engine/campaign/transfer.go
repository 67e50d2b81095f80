package campaign

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// identity is what tells a numbered record from another store's record with the same number.
type identity struct {
	id, campaignID int64
	createdAt      time.Time
	// createdBy is no part of it, since an import may replace it.
	createdBy *string
	// column holds text that is the same in both, unless one was purged.
	column, text string
}

// numbered describes how one table's rows are exported and imported.
type numbered[T any] struct {
	name, table string
	all         func(*op.Call) ([]T, error)
	identify    func(*T) identity
	check       func(T) error
	insert      func(*op.Call, T) error
	// catchUp, if set, carries over what has since happened to a record that is here already.
	catchUp func(*op.Call, T) error
}

func records() []op.Record {
	return []op.Record{
		numbered[afterword.Campaign]{
			name: "campaign", table: "campaigns", all: All, check: checkCampaign, insert: insertCampaign, catchUp: markStopped,
			identify: func(k *afterword.Campaign) identity {
				return identity{k.ID, 0, k.CreatedAt, &k.CreatedBy, "name", k.Name}
			},
		}.record(),
		numbered[afterword.Idea]{
			name: "idea", table: "ideas", insert: insertIdea,
			all:   func(c *op.Call) ([]afterword.Idea, error) { return ideas(c, `id > $2`, 0) },
			check: func(i afterword.Idea) error { _, err := tidyIdea(i); return err },
			identify: func(i *afterword.Idea) identity {
				return identity{i.ID, i.CampaignID, i.CreatedAt, &i.CreatedBy, "title", i.Title}
			},
		}.record(),
		numbered[trial]{
			name: "candidate", table: "candidates", check: checkTrial, insert: importTrial,
			all: func(c *op.Call) ([]trial, error) { return trials(c, `id > $2`, 0) },
			identify: func(t *trial) identity {
				return identity{t.ID, t.CampaignID, t.CreatedAt, &t.CreatedBy, "verdict", t.Verdict}
			},
		}.record(),
		numbered[afterword.JournalEntry]{
			name: "journal", table: "journal", insert: insertEntry,
			all: func(c *op.Call) ([]afterword.JournalEntry, error) {
				return db.All(c.Tx, scanEntry, selectEntries+` ORDER BY id`, c.Project.ID)
			},
			check: func(e afterword.JournalEntry) error { return op.Within("the journal line", e.Text, maxLine) },
			identify: func(e *afterword.JournalEntry) identity {
				return identity{e.ID, e.CampaignID, e.CreatedAt, &e.CreatedBy, "text", e.Text}
			},
		}.record(),
		numbered[afterword.Message]{
			name: "message", table: "inbox", check: checkMessage, insert: insertMessage, catchUp: markAcked,
			all: func(c *op.Call) ([]afterword.Message, error) {
				return db.All(c.Tx, scanMessage, selectMessages+` ORDER BY id`, c.Project.ID)
			},
			identify: func(m *afterword.Message) identity {
				return identity{m.ID, m.CampaignID, m.CreatedAt, &m.CreatedBy, "text", m.Text}
			},
		}.record(),
	}
}

func (n numbered[T]) record() op.Record {
	export := func(c *op.Call, emit func(T) error) error {
		rows, err := n.all(c)
		for i := 0; err == nil && i < len(rows); i++ {
			err = emit(rows[i])
		}
		return err
	}
	check := func(row T) error {
		if who := n.identify(&row); who.id < 1 || who.id > 1<<53 || who.createdAt.IsZero() {
			return afterword.Errorf(afterword.Invalid, "an exported %s needs its id and created_at", n.name)
		}
		return n.check(row)
	}
	return op.GuardedRecordOf(n.name, export, check, n.admit, n.store)
}

// mark is the identity as [afterword.ImportClaim] compares it.
func (who identity) mark() string {
	if who.text == "" {
		return fmt.Sprintf("%x:", who.createdAt.UnixMilli())
	}
	return fmt.Sprintf("%x:%08x", who.createdAt.UnixMilli(), crc32.ChecksumIEEE([]byte(who.text)))
}

// find reports whether the record is here already, and else whether its campaign is lacking.
// A record keeps its number, since texts cite it, and so one that another record has is refused.
func (n numbered[T]) find(c *op.Call, masked T) (found, orphan bool, err error) {
	if err := n.check(masked); err != nil { // a mask can be longer than its secret
		return false, false, fmt.Errorf("once its secrets are masked, %w", err)
	}
	who := n.identify(&masked)
	same, found, err := db.One(c.Tx, func(stored db.Row) (bool, error) {
		var at int64
		var text string
		err := stored.Scan(&at, &text)
		return at == who.createdAt.UnixMilli() && (text == who.text || text == "" || who.text == ""), err
	}, `SELECT created_at, `+who.column+` FROM `+n.table+` WHERE project_id = $1 AND id = $2`, c.Project.ID, who.id)
	if err == nil && found && !same {
		err = afterword.Errorf(afterword.Conflict,
			"this project has another %s#%d, and numbers cannot change: import into an empty project with --project NAME", n.name, who.id)
	}
	if err != nil || found || who.campaignID == 0 {
		return found, false, err
	}
	_, known, err := db.One(c.Tx, db.Column[int], `SELECT 1 FROM campaigns WHERE project_id = $1 AND id = $2`, c.Project.ID, who.campaignID)
	return false, !known, err
}

func (n numbered[T]) admit(c *op.Call, row T) (claims []afterword.ImportClaim, err error) {
	c.Sanitize(&row) // the stored text was masked
	who := n.identify(&row)
	found, orphan, err := n.find(c, row)
	if err != nil || found {
		return nil, err
	}
	if orphan {
		claims = append(claims, afterword.ImportClaim{Name: reference(who.campaignID)})
	}
	return append(claims, afterword.ImportClaim{Name: fmt.Sprintf("%s#%d", n.name, who.id), Mark: who.mark()}), nil
}

func (n numbered[T]) store(c *op.Call, row T) (added bool, err error) {
	who := n.identify(&row)
	switch found, orphan, err := n.find(c, row); {
	case err != nil:
		return false, err
	case found && n.catchUp != nil:
		return false, n.catchUp(c, row)
	case found:
		return false, nil
	case orphan:
		return false, afterword.Errorf(afterword.Invalid, "its %s is neither stored nor on an earlier line", reference(who.campaignID))
	}
	*who.createdBy = c.ImportedAuthor(*who.createdBy)
	return true, cmp.Or(c.Advance(c.Project.ID, n.table, who.id), n.insert(c, row))
}

func importTrial(c *op.Call, t trial) error {
	if err := note.KeepApart(c, &t.LessonID); err != nil {
		return err
	}
	return insertTrial(c, t)
}
