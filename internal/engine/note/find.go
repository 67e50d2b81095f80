package note

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/op"
)

// NewestFirst orders a selection.
const NewestFirst = ` ORDER BY created_at DESC, num DESC, shelf`

func oldestFirst(a, b *Record) int {
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Num, b.Num), cmp.Compare(a.Shelf, b.Shelf))
}

// ByIDs returns those of the notes that exist and that the caller may see, in no order.
func ByIDs(c *op.Call, ids []string) ([]*Record, error) {
	var all []*Record
	for some := range slices.Chunk(ids, db.ListSize) {
		var args db.Args
		list := db.List(&args, some)
		records, err := Select(c, `id IN `+list, args...)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(records, func(r *Record) bool { return !Sees(c, r) })...)
	}
	return all, nil
}

// Labelled returns at most limit active notes that have any of the labels, newest first.
func Labelled(c *op.Call, labels []string, limit int) ([]*Record, error) {
	var args db.Args
	labelled := `SELECT note_id FROM labels WHERE label IN ` + db.List(&args, labels) + ` AND shelf IN ` + db.List(&args, Shelves(c))
	condition := `id IN (` + labelled + `) AND state = 'active'` + NewestFirst + ` LIMIT ` + args.Add(limit)
	return Select(c, condition, args...)
}

// Triggered returns the active notes that have a command or file trigger, newest first.
func Triggered(c *op.Call) ([]*Record, error) { return byReach(c, reachTrigger) }

func byReach(c *op.Call, reach string) ([]*Record, error) {
	// SQLite uses a partial index only if the query repeats its condition.
	return Visible(c, `reach <> '' AND reach = $1`+NewestFirst, db.Args{reach})
}

// Each visits every note that an SQL condition selects, a page at a time, shelf by shelf in the order written.
// Visit may run queries.
func Each(c *op.Call, visit func(*Record) error, condition string, args ...any) error {
	shelf, num := "", int64(0)
	for {
		page := slices.Clone(db.Args(args))
		after := `(shelf, num) > (` + page.Add(shelf) + `, ` + page.Add(num) + `)`
		records, err := Select(c, after+` AND (`+condition+`) ORDER BY shelf, num LIMIT 1000`, page...)
		if err != nil || len(records) == 0 {
			return err
		}
		shelf, num = records[len(records)-1].Shelf, records[len(records)-1].Num
		for _, record := range records {
			if err := visit(record); err != nil {
				return err
			}
		}
	}
}

// eachOn is [Each] for one shelf. The condition's parameters start at $3.
func eachOn(c *op.Call, shelf string, visit func(*Record) error, condition string, args ...any) error {
	for num := int64(0); ; {
		records, err := Select(c, `shelf = $1 AND num > $2 AND (`+condition+`) ORDER BY num LIMIT 1000`, append([]any{shelf, num}, args...)...)
		if err != nil || len(records) == 0 {
			return err
		}
		num = records[len(records)-1].Num
		for _, record := range records {
			if err := visit(record); err != nil {
				return err
			}
		}
	}
}

// Loader fetches the notes behind the hits of a search, each once.
type Loader struct {
	call *op.Call
	// Records holds what has been loaded.
	Records map[index.Key]*Record
}

// NewLoader returns a loader that has loaded nothing.
func NewLoader(c *op.Call) *Loader { return &Loader{call: c, Records: map[index.Key]*Record{}} }

// Load adds the notes with these keys to Records.
func (l *Loader) Load(keys []index.Key) error {
	missing := map[string][]int64{}
	for _, key := range keys {
		if l.Records[key] == nil {
			shelf := strings.TrimPrefix(key.Shelf, pastPrefix)
			missing[shelf] = append(missing[shelf], key.Num)
		}
	}
	for _, shelf := range slices.Sorted(maps.Keys(missing)) {
		for numbers := range slices.Chunk(missing[shelf], db.ListSize) {
			args := db.Args{shelf}
			list := db.List(&args, numbers)
			records, err := Select(l.call, `shelf = $1 AND num IN `+list, args...)
			if err != nil {
				return err
			}
			for _, record := range records {
				l.Records[record.IndexKey()] = record
			}
		}
	}
	return nil
}

// Texts serves as the Load of an [index.Query].
func (l *Loader) Texts(keys []index.Key) (map[index.Key]string, error) {
	err := l.Load(keys)
	texts := make(map[index.Key]string, len(keys))
	for _, key := range keys {
		if record := l.Records[key]; record != nil {
			texts[key] = record.SearchText()
		}
	}
	return texts, err
}

// LoadHits loads the notes of the hits, and returns the hits that have one.
func (l *Loader) LoadHits(hits []index.Hit) ([]index.Hit, error) {
	keys := make([]index.Key, len(hits))
	for i, hit := range hits {
		keys[i] = hit.Key
	}
	err := l.Load(keys)
	return slices.DeleteFunc(hits, func(hit index.Hit) bool { return l.Records[hit.Key] == nil }), err
}
