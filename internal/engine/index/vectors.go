package index

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/embed/vec"
	"github.com/afterword/afterword/internal/engine/db"
)

// Backlog is the entries of one shelf that have no vector from a model.
type Backlog struct {
	Shelf   string
	Missing int64
	model   int64
	next    int64 // the highest number not yet looked at
}

// Backlogs returns the shelves on which some entry lacks a vector from the model.
func Backlogs(tx *db.Tx, model string) ([]*Backlog, error) {
	return db.All(tx, func(row db.Row) (*Backlog, error) {
		b := &Backlog{model: nameID(model)}
		return b, row.Scan(&b.Shelf, &b.Missing, &b.next)
	}, `SELECT name, missing, last_num FROM (
			SELECT name, last_num, entries - (
				SELECT CAST(coalesce(sum(k.entries), 0) AS BIGINT) FROM index_sketches k WHERE k.shelf = s.shelf AND k.model = $1
			) AS missing FROM index_shelves s
		) AS counted WHERE missing > 0 ORDER BY name`, nameID(model))
}

// Next returns up to limit further keys with no vector, newest first, and none at the end.
// Some may be gaps in the shelf's numbering, for which there is no text to load.
func (b *Backlog) Next(tx *db.Tx, limit int) ([]Key, error) {
	var keys []Key
	for len(keys) == 0 && b.next > 0 {
		sheaf := b.next >> sheafBits
		present, err := readSheaf(tx, sheafID{nameID(b.Shelf), b.model, sheaf})
		if err != nil {
			return nil, err
		}
		for ; len(keys) < limit && b.next >= max(sheaf<<sheafBits, 1); b.next-- {
			if present[b.next] == nil {
				keys = append(keys, Key{b.Shelf, b.next})
			}
		}
	}
	return keys, nil
}

// Store saves unit vectors for entries of the backlog's shelf. Since they took time to compute, it asks
// load which entries are still there: a purged text must not come back as a vector.
func (b *Backlog) Store(tx *db.Tx, vectors map[Key][]float32, load Loader) error {
	if err := lockVectors(tx, b.Shelf); err != nil {
		return err
	}
	keys := slices.SortedFunc(maps.Keys(vectors), compareKeys)
	present, err := load(keys)
	if err != nil {
		return err
	}
	shelf, sketches := nameID(b.Shelf), sheafEdits{}
	for _, key := range keys {
		if _, ok := present[key]; !ok {
			continue
		}
		sketches.set(shelf, b.model, key.Num, sketchOf(vectors[key]))
		err := tx.Exec(`INSERT INTO index_vectors (shelf, num, model, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			shelf, key.Num, b.model, quantize(vectors[key]).encode())
		if err != nil {
			return fmt.Errorf("store a vector: %w", err)
		}
	}
	return sketches.apply(tx)
}

// lockVectors orders those who add vectors and those who remove entries, which share no other lock.
func lockVectors(tx *db.Tx, shelf string) error { return tx.Lock("vectors of " + shelf) }

// removeVectors deletes every model's vectors of some entries.
func removeVectors(tx *db.Tx, shelf string, nums []int64) error {
	if err := lockVectors(tx, shelf); err != nil {
		return err
	}
	id, sketches := nameID(shelf), sheafEdits{}
	for some := range slices.Chunk(nums, db.ListSize) {
		args := db.Args{id}
		statement := `DELETE FROM index_vectors WHERE shelf = $1 AND num IN ` + db.List(&args, some) + ` RETURNING num, model`
		err := tx.Each(func(row db.Row) error {
			var num, model int64
			err := row.Scan(&num, &model)
			sketches.set(id, model, num, nil)
			return err
		}, statement, args...)
		if err != nil {
			return err
		}
	}
	return sketches.apply(tx)
}

// Calibrated reports whether [Calibrate] has been called for the model.
func Calibrated(tx *db.Tx, model string) (bool, error) {
	_, found, err := db.One(tx, db.Column[int], `SELECT 1 FROM index_models WHERE model = $1`, nameID(model))
	return found, err
}

// Calibrate records how close a model puts texts that have nothing in common, given the vectors of a few.
// That is near 0 for some models and above 0.5 for others. A model's vectors are not used before this.
func Calibrate(tx *db.Tx, model string, unrelated [][]float32) error {
	var sum, pairs float64
	for i, a := range unrelated {
		for _, b := range unrelated[:i] {
			sum, pairs = sum+float64(vec.Dot(a, b)), pairs+1
		}
	}
	const highest = 0.95 // leaves a range to rescale
	return tx.Exec(`INSERT INTO index_models (model, baseline) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		nameID(model), min(sum/max(pairs, 1), highest))
}

// readBaseline finds nothing unless some of the shelves' entries have a vector from the model.
func readBaseline(tx *db.Tx, shelves collection, model int64) (baseline float64, found bool, err error) {
	args := db.Args{model}
	query := `SELECT baseline FROM index_models WHERE model = $1 AND EXISTS (
		SELECT 1 FROM index_sketches WHERE model = $1 AND shelf IN ` + db.List(&args, shelves.ids()) + `)`
	return db.One(tx, db.Column[float64], query, args...)
}

// readVectors returns the vectors of those entries that have one.
func readVectors(tx *db.Tx, model int64, keys []Key, dimensions int) (map[Key]quantized, error) {
	byShelf := make(map[string][]int64)
	for _, key := range keys {
		byShelf[key.Shelf] = append(byShelf[key.Shelf], key.Num)
	}
	vectors := make(map[Key]quantized, len(keys))
	for shelf, nums := range byShelf {
		visit := func(row db.Row) error {
			var num int64
			var data sql.RawBytes
			if err := row.Scan(&num, &data); err != nil {
				return err
			}
			if len(data) != scaleBytes+dimensions {
				return errDamaged
			}
			vectors[Key{shelf, num}] = decodeVector(data)
			return nil
		}
		for some := range slices.Chunk(nums, db.ListSize) {
			args := db.Args{nameID(shelf), model}
			statement := `SELECT num, data FROM index_vectors WHERE shelf = $1 AND model = $2 AND num IN ` + db.List(&args, some)
			if err := tx.Each(visit, statement, args...); err != nil {
				return nil, err
			}
		}
	}
	return vectors, nil
}
