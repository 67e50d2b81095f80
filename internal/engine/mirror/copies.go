package mirror

import (
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// keptCopies bounds what is remembered of a file's short-lived branches and checkouts.
const keptCopies = 50

type storedCopy struct {
	wire.FileCopy
	keys []string
}

func selectCopies(c *op.Call, condition string, args ...any) ([]storedCopy, error) {
	return db.All(c.Tx, func(row db.Row) (s storedCopy, err error) {
		err = row.Scan(&s.Path, &s.Checkout, &s.Branch, &s.Digest, db.JSON{Pointer: &s.keys})
		return s, err
	}, `SELECT path, checkout, branch, digest, entries FROM file_copies WHERE project_id = $1 AND `+condition, append([]any{c.Project.ID}, args...)...)
}

func saveCopy(c *op.Call, s storedCopy) error {
	err := c.Exec(`INSERT INTO file_copies (project_id, path, checkout, branch, digest, synced_at, entries) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (project_id, path, checkout, branch) DO UPDATE SET digest = excluded.digest, synced_at = excluded.synced_at, entries = excluded.entries`,
		c.Project.ID, s.Path, s.Checkout, s.Branch, s.Digest, db.Time(c.Now), db.JSON{Pointer: &s.keys})
	if err != nil {
		return err
	}
	return c.Exec(`DELETE FROM file_copies WHERE project_id = $1 AND path = $2 AND synced_at <
		(SELECT synced_at FROM file_copies WHERE project_id = $1 AND path = $2 ORDER BY synced_at DESC LIMIT 1 OFFSET $3)`,
		c.Project.ID, s.Path, keptCopies)
}

func statuses(c *op.Call, request wire.FileStatusRequest) (wire.FileStatusResponse, error) {
	response := wire.FileStatusResponse{Statuses: make([]wire.FileStatus, len(request.Copies))}
	for i, asked := range request.Copies {
		var own, others bool
		err := c.Each(func(row db.Row) error {
			known := wire.FileCopy{Path: asked.Path}
			err := row.Scan(&known.Checkout, &known.Branch, &known.Digest)
			if known.Checkout == asked.Checkout && known.Branch == asked.Branch {
				own, response.Statuses[i].Current = true, known.Digest == asked.Digest
			} else {
				others = true
			}
			return err
		}, `SELECT checkout, branch, digest FROM file_copies WHERE project_id = $1 AND path = $2`, c.Project.ID, asked.Path)
		if err != nil {
			return response, err
		}
		response.Statuses[i].Stranger = others && !own
	}
	return response, nil
}

// heldBefore returns the keys of the entries that a copy had before its changes. It is nil if the file was never synced.
func heldBefore(c *op.Call, request wire.SyncFileRequest) (map[string]bool, error) {
	copies, err := selectCopies(c, `path = $2 ORDER BY synced_at DESC`, request.Path)
	if err != nil || len(copies) == 0 {
		return nil, err
	}
	held := map[string]bool{}
	at := slices.IndexFunc(copies, func(s storedCopy) bool { return s.Checkout == request.Checkout && s.Branch == request.Branch })
	if at < 0 {
		for _, text := range request.Earlier {
			held[key(text)] = true
		}
	}
	if at < 0 && len(held) == 0 { // a file outside git stays the same file on a new branch
		at = slices.IndexFunc(copies, func(s storedCopy) bool { return s.Checkout == request.Checkout })
	}
	if at >= 0 {
		for _, k := range copies[at].keys {
			held[k] = true
		}
	}
	return held, nil
}

// reopenOthers makes other files forget the entries whose notes have just ended.
// To a file that still has one, the entry is then new, and its next sync brings the note back.
func reopenOthers(c *op.Call, path string, ended map[string]bool) error {
	if len(ended) == 0 {
		return nil
	}
	others, err := selectCopies(c, `path <> $2`, path)
	if err != nil {
		return err
	}
	for _, other := range others {
		before := len(other.keys)
		if other.keys = slices.DeleteFunc(other.keys, func(k string) bool { return ended[k] }); len(other.keys) < before {
			other.Digest = ""
			if err := saveCopy(c, other); err != nil {
				return err
			}
		}
	}
	return nil
}
