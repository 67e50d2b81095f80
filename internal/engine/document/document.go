// Package document keeps every version of the files that a project names, and searches the newest by passage.
package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// The states of a version.
const (
	current = "current"
	past    = "past"
	purged  = "purged"
)

// Part returns the engine's part for documents.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("sync_documents", "Store new versions of documents.", sync),
			op.Read("list_documents", "List the documents that are searched.", list),
			op.Read("show_document", "Get a version of a document.", show),
		},
		Records: []op.Record{op.RecordOf("document", export, checkExported, adopt)},
		Purge:   purge,
		Move:    move,
	}
}

// version is a document without its text.
type version struct {
	wire.Document
	Digest string `json:"digest"`
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// versions returns those that a condition selects, by path and then oldest first. Its parameters start at $2.
func versions(c *op.Call, projectID, condition string, args ...any) ([]version, error) {
	return db.All(c.Tx, func(row db.Row) (v version, err error) {
		err = row.Scan(&v.Path, &v.Version, &v.State, &v.Digest, &v.Bytes, (*db.Time)(&v.SyncedAt))
		return v, err
	}, `SELECT path, version, state, digest, bytes, synced_at FROM documents WHERE project_id = $1 AND `+condition+` ORDER BY path, version`,
		append([]any{projectID}, args...)...)
}

func (v *version) loadText(c *op.Call, projectID string) (err error) {
	v.Text, _, err = db.One(c.Tx, db.Column[string], `SELECT text FROM documents WHERE project_id = $1 AND path = $2 AND version = $3`,
		projectID, v.Path, v.Version)
	return err
}

// insert stores a version. A current one takes the place of the one before it in search.
func insert(c *op.Call, v version) error {
	if v.State == current {
		if err := cmp.Or(withdraw(c, c.Project.ID, v.Path), addPassages(c, v.Document)); err != nil {
			return err
		}
	}
	return c.Exec(`INSERT INTO documents (project_id, path, version, state, digest, bytes, synced_at, text) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		c.Project.ID, v.Path, v.Version, v.State, v.Digest, len(v.Text), db.Time(v.SyncedAt), v.Text)
}

// withdraw takes a document out of search, and keeps its versions.
func withdraw(c *op.Call, projectID, path string) error {
	return cmp.Or(
		c.Exec(`UPDATE documents SET state = 'past' WHERE project_id = $1 AND path = $2 AND state = 'current'`, projectID, path),
		removePassages(c, projectID, path),
	)
}

func check(path, text string) error {
	if !fs.ValidPath(path) || path == "." {
		return afterword.Errorf(afterword.Invalid, "%.200q is not a path from the repository's root", path)
	}
	return cmp.Or(op.Within("a document's path", path, 1<<10), op.Within(path, text, wire.MaxDocument))
}

func sync(c *op.Call, request wire.SyncDocumentsRequest) (response wire.SyncDocumentsResponse, err error) {
	for _, file := range request.Documents {
		known, err := versions(c, c.Project.ID, `path = $2`, file.Path)
		if err := cmp.Or(check(file.Path, file.Text), err); err != nil {
			return response, err
		}
		next := version{Document: wire.Document{Path: file.Path, Version: after(known), State: current, SyncedAt: c.Now, Text: file.Text}, Digest: digestOf(file.Text)}
		if slices.ContainsFunc(known, func(v version) bool { return v.State == current && v.Digest == next.Digest }) {
			response.Unchanged++
			continue
		}
		if err := insert(c, next); err != nil {
			return response, err
		}
		response.Added++
	}
	if response.Added > 0 {
		response.Masked = c.Masked()
	}
	if request.Last {
		response.Removed, err = withdrawAllBut(c, request.Present)
	}
	return response, err
}

// after returns the number of the version that follows the known ones.
func after(known []version) int {
	if len(known) == 0 {
		return 1
	}
	return known[len(known)-1].Version + 1
}

func withdrawAllBut(c *op.Call, present []string) (removed int, err error) {
	slices.Sort(present)
	searched, err := versions(c, c.Project.ID, `state = 'current'`)
	for _, v := range searched {
		if _, there := slices.BinarySearch(present, v.Path); !there && err == nil {
			removed, err = removed+1, withdraw(c, c.Project.ID, v.Path)
		}
	}
	return removed, err
}

func list(c *op.Call, _ wire.None) (response wire.DocumentsResponse, err error) {
	searched, err := versions(c, c.Project.ID, `state = 'current'`)
	for _, v := range searched {
		response.Documents = append(response.Documents, v.Document)
	}
	return response, err
}

func show(c *op.Call, request wire.ShowDocumentRequest) (response wire.DocumentResponse, err error) {
	known, err := versions(c, c.Project.ID, `path = $2 AND state <> 'purged'`, request.Path)
	if err != nil {
		return response, err
	}
	if len(known) == 0 {
		return response, afterword.Errorf(afterword.NotFound, "there is no document %.200q; `afterword docs list` shows their paths", request.Path)
	}
	newest := known[len(known)-1].Version
	at := slices.IndexFunc(known, func(v version) bool {
		return v.Version == request.Version || request.Version == 0 && (v.State == current || v.Version == newest)
	})
	if at < 0 {
		return response, afterword.Errorf(afterword.NotFound, "%s has no version %d; its newest is %d", request.Path, request.Version, newest)
	}
	err = known[at].loadText(c, c.Project.ID)
	return wire.DocumentResponse{Document: known[at].Document}, err
}

// purge erases the text of every version. The rows stay, so that no import brings them back.
func purge(c *op.Call, id string) ([]string, error) {
	path := strings.TrimPrefix(id, "document:")
	changed, err := c.Change(`UPDATE documents SET state = 'purged', text = '', bytes = 0 WHERE project_id = $1 AND path = $2`, c.Project.ID, path)
	if err != nil || changed == 0 {
		return nil, err
	}
	return []string{"document:" + path}, removePassages(c, c.Project.ID, path)
}
