package document

import (
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// Shelf returns the name in the search index of a project's passages.
func Shelf(projectID string) string { return "passages:" + projectID }

type passage struct {
	afterword.Passage
	key index.Key
}

func (p passage) searchText() string { return p.Text + "\n" + p.Path }

func passages(c *op.Call, condition string, args ...any) ([]passage, error) {
	return db.All(c.Tx, func(row db.Row) (p passage, err error) {
		err = row.Scan(&p.key.Shelf, &p.key.Num, &p.Path, &p.Version, (*db.Time)(&p.SyncedAt), &p.Text)
		return p, err
	}, `SELECT shelf, num, path, version, synced_at, text FROM passages WHERE `+condition, args...)
}

func addPassages(c *op.Call, document wire.Document) (err error) {
	for _, text := range split(document.Text) {
		p := passage{Passage: afterword.Passage{Path: document.Path, Text: text}, key: index.Key{Shelf: Shelf(c.Project.ID)}}
		if p.key.Num, err = c.Next(p.key.Shelf, "passage"); err != nil {
			return err
		}
		err := c.Exec(`INSERT INTO passages (shelf, num, path, version, synced_at, text) VALUES ($1, $2, $3, $4, $5, $6)`,
			p.key.Shelf, p.key.Num, document.Path, document.Version, db.Time(document.SyncedAt), text)
		if err != nil {
			return err
		}
		c.Index.Add(p.key, p.searchText())
	}
	return nil
}

func removePassages(c *op.Call, projectID, path string) error {
	old, err := passages(c, `shelf = $1 AND path = $2`, Shelf(projectID), path)
	if err != nil || len(old) == 0 {
		return err
	}
	for _, p := range old {
		c.Index.Remove(p.key, p.searchText())
	}
	return c.Exec(`DELETE FROM passages WHERE shelf = $1 AND path = $2`, Shelf(projectID), path)
}

// Loader fetches the passages behind the hits of a search on the project's [Shelf].
type Loader struct {
	call *op.Call
	// Passages holds what has been loaded.
	Passages map[index.Key]afterword.Passage
}

// NewLoader returns a loader that has loaded nothing.
func NewLoader(c *op.Call) *Loader {
	return &Loader{call: c, Passages: map[index.Key]afterword.Passage{}}
}

// Texts serves as the Load of an [index.Query].
func (l *Loader) Texts(keys []index.Key) (map[index.Key]string, error) {
	texts := map[index.Key]string{}
	for some := range slices.Chunk(keys, db.ListSize) {
		numbers := make([]int64, len(some))
		for i, key := range some {
			numbers[i] = key.Num
		}
		args := db.Args{some[0].Shelf}
		list := db.List(&args, numbers)
		found, err := passages(l.call, `shelf = $1 AND num IN `+list, args...)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			l.Passages[p.key], texts[p.key] = p.Passage, p.searchText()
		}
	}
	return texts, nil
}
