package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/engine/db"
)

// postingRow is the postings of one term in one block of a shelf.
type postingRow struct {
	shelf, term, block int64
	entries            int64
	data               []byte
}

func readShelves(tx *db.Tx, shelves []string) (collection, error) {
	asked := make(map[int64]string, len(shelves))
	for _, shelf := range shelves {
		asked[nameID(shelf)] = shelf
	}
	c := collection{names: make(map[int64]string), lastNums: make(map[int64]int64)}
	var args db.Args
	query := `SELECT shelf, entries, words, last_num FROM index_shelves WHERE entries > 0 AND shelf IN ` +
		db.List(&args, slices.Sorted(maps.Keys(asked)))
	err := tx.Each(func(row db.Row) error {
		var id, entries, words, lastNum int64
		err := row.Scan(&id, &entries, &words, &lastNum)
		c.names[id], c.lastNums[id] = asked[id], lastNum
		c.entries += entries
		c.words += words
		return err
	}, query, args...)
	return c, err
}

func adjustShelf(tx *db.Tx, shelf string, edits *blockEdits) error {
	return tx.Exec(`INSERT INTO index_shelves (shelf, name, entries, words, last_num) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (shelf) DO UPDATE SET entries = index_shelves.entries + $3, words = index_shelves.words + $4,
			last_num = CASE WHEN index_shelves.last_num < $5 THEN $5 ELSE index_shelves.last_num END`,
		nameID(shelf), shelf, edits.entries, edits.words, edits.lastNum)
}

// countEntries returns how many entries hold each term, in the blocks from fromBlock on.
func countEntries(tx *db.Tx, shelves collection, terms []int64, fromBlock int64) (map[int64]int64, error) {
	counts := make(map[int64]int64, len(terms))
	for some := range slices.Chunk(terms, db.ListSize) {
		args := db.Args{fromBlock}
		query := `SELECT term, CAST(sum(entries) AS BIGINT) FROM index_postings WHERE block >= $1 AND shelf IN ` +
			db.List(&args, shelves.ids()) + ` AND term IN ` + db.List(&args, some) + ` GROUP BY shelf, term`
		err := tx.Each(func(row db.Row) error {
			var term, entries int64
			err := row.Scan(&term, &entries)
			counts[term] += entries
			return err
		}, query, args...)
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func readPostings(tx *db.Tx, shelves collection, terms []int64) ([]postingRow, error) {
	var args db.Args
	query := `SELECT shelf, term, block, entries, data FROM index_postings WHERE shelf IN ` +
		db.List(&args, shelves.ids()) + ` AND term IN ` + db.List(&args, terms)
	return db.All(tx, func(row db.Row) (r postingRow, err error) {
		err = row.Scan(&r.shelf, &r.term, &r.block, &r.entries, &r.data)
		return r, err
	}, query, args...)
}

// readBlock returns the encoded postings of terms in one block.
func readBlock(tx *db.Tx, at place, terms []int64) (map[int64][]byte, error) {
	stored := make(map[int64][]byte, len(terms))
	args := db.Args{nameID(at.shelf), at.block}
	query := `SELECT term, data FROM index_postings WHERE shelf = $1 AND block = $2 AND term IN ` + db.List(&args, terms)
	err := tx.Each(func(row db.Row) error {
		var term int64
		var data []byte
		err := row.Scan(&term, &data)
		stored[term] = data
		return err
	}, query, args...)
	return stored, err
}

func writeRows(tx *db.Tx, at place, rows []postingRow) error {
	if len(rows) == 0 {
		return nil
	}
	args := db.Args{nameID(at.shelf), at.block}
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = "($1, $2, " + args.Add(row.term) + ", " + args.Add(row.entries) + ", " + args.Add(row.data) + ")"
	}
	return tx.Exec(`INSERT INTO index_postings (shelf, block, term, entries, data) VALUES `+strings.Join(values, ", ")+`
		ON CONFLICT (shelf, term, block) DO UPDATE SET entries = excluded.entries, data = excluded.data`, args...)
}

func deleteRows(tx *db.Tx, at place, terms []int64) error {
	if len(terms) == 0 {
		return nil
	}
	args := db.Args{nameID(at.shelf), at.block}
	query := `DELETE FROM index_postings WHERE shelf = $1 AND block = $2 AND term IN ` + db.List(&args, terms)
	return tx.Exec(query, args...)
}
