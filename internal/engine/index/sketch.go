package index

import (
	"database/sql"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/afterword/afterword/internal/engine/db"
)

// A sketch is the sign of each dimension of a vector, as bits. At an eighth of the stored vector's
// size, all of them can be read on every search, to find the few vectors that are worth reading.
// The sketches of sheafSize consecutive numbers share a row: each is its offset in two bytes, then its bits.
const (
	sheafBits   = 10
	sheafSize   = 1 << sheafBits
	offsetBytes = 2
)

func sketchSize(dimensions int) int { return (dimensions + 7) / 8 }

func sketchOf(vector []float32) []byte {
	sketch := make([]byte, sketchSize(len(vector)))
	for i, value := range vector {
		if value > 0 {
			sketch[i/8] |= 1 << (i % 8)
		}
	}
	return sketch
}

// sketchTable holds, for each byte of a sketch and each of its values, the query's weight in the dimensions whose
// signs agree with it. Keeping the query exact finds more than comparing bits with bits.
func sketchTable(query []float32) [][256]float32 {
	table := make([][256]float32, sketchSize(len(query)))
	for i, value := range query {
		for bits := range table[i/8] {
			if (bits>>(i%8)&1 == 1) == (value > 0) {
				table[i/8][bits] += max(value, -value)
			}
		}
	}
	return table
}

// scanSketches offers every entry with an estimate of how close it is to the query.
func scanSketches(tx *db.Tx, shelves collection, model int64, query []float32, top *leaders) error {
	table := sketchTable(query)
	stride := offsetBytes + len(table)
	args := db.Args{model}
	statement := `SELECT shelf, sheaf, data FROM index_sketches WHERE model = $1 AND shelf IN ` + db.List(&args, shelves.ids())
	return tx.Each(func(row db.Row) error {
		var shelf, sheaf int64
		var data sql.RawBytes
		if err := row.Scan(&shelf, &sheaf, &data); err != nil {
			return err
		}
		if len(data)%stride != 0 {
			return errDamaged
		}
		name := shelves.names[shelf]
		for record := range slices.Chunk(data, stride) {
			// The 1 keeps an entry on offer that agrees in nothing, as a store's only entry does with a query less the centre.
			if estimate := 1 + lookUp(table, record[offsetBytes:]); estimate >= top.floor {
				top.offer(Key{name, sheaf<<sheafBits + int64(binary.LittleEndian.Uint16(record))}, estimate, 0)
			}
		}
		return nil
	}, statement, args...)
}

// lookUp keeps four sums, so that each addition need not wait for the one before.
func lookUp(table [][256]float32, sketch []byte) float32 {
	var a, b, c, d float32
	for ; len(sketch) >= 4 && len(table) >= 4; sketch, table = sketch[4:], table[4:] {
		a, b, c, d = a+table[0][sketch[0]], b+table[1][sketch[1]], c+table[2][sketch[2]], d+table[3][sketch[3]]
	}
	for i, bits := range sketch {
		a += table[i][bits]
	}
	return a + b + c + d
}

// sheafID names one row of sketches.
type sheafID struct{ shelf, model, sheaf int64 }

// readSheaf returns a row's sketches by entry number.
func readSheaf(tx *db.Tx, id sheafID) (map[int64][]byte, error) {
	sketches := make(map[int64][]byte)
	err := tx.Each(func(row db.Row) error {
		var entries int
		var data []byte
		if err := row.Scan(&entries, &data); err != nil {
			return err
		}
		if entries <= 0 || len(data)%entries != 0 || len(data)/entries <= offsetBytes {
			return errDamaged
		}
		for record := range slices.Chunk(data, len(data)/entries) {
			sketches[id.sheaf<<sheafBits+int64(binary.LittleEndian.Uint16(record))] = record[offsetBytes:]
		}
		return nil
	}, `SELECT entries, data FROM index_sketches WHERE shelf = $1 AND model = $2 AND sheaf = $3`, id.shelf, id.model, id.sheaf)
	return sketches, err
}

// editSheaf stores the given sketches, by entry number. A nil one removes the entry's.
func editSheaf(tx *db.Tx, id sheafID, edits map[int64][]byte) error {
	sketches, err := readSheaf(tx, id)
	if err != nil {
		return err
	}
	maps.Copy(sketches, edits)
	maps.DeleteFunc(sketches, func(_ int64, sketch []byte) bool { return sketch == nil })
	if len(sketches) == 0 {
		return tx.Exec(`DELETE FROM index_sketches WHERE shelf = $1 AND model = $2 AND sheaf = $3`, id.shelf, id.model, id.sheaf)
	}
	var data []byte
	for _, num := range slices.Sorted(maps.Keys(sketches)) {
		data = append(binary.LittleEndian.AppendUint16(data, uint16(num%sheafSize)), sketches[num]...)
	}
	return tx.Exec(`INSERT INTO index_sketches (shelf, model, sheaf, entries, data) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (shelf, model, sheaf) DO UPDATE SET entries = excluded.entries, data = excluded.data`,
		id.shelf, id.model, id.sheaf, len(sketches), data)
}

// sheafEdits collects changes to the sketches of several rows.
type sheafEdits map[sheafID]map[int64][]byte

func (e sheafEdits) set(shelf, model, num int64, sketch []byte) {
	id := sheafID{shelf, model, num >> sheafBits}
	if e[id] == nil {
		e[id] = make(map[int64][]byte)
	}
	e[id][num] = sketch
}

func (e sheafEdits) apply(tx *db.Tx) error {
	for id, edits := range e {
		if err := editSheaf(tx, id, edits); err != nil {
			return err
		}
	}
	return nil
}
