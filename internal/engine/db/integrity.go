package db

// Integrity returns the first faults that SQLite finds in its pages and indexes. PostgreSQL is left to its own tools.
func (tx *Tx) Integrity() ([]string, error) {
	if tx.postgres {
		return nil, nil
	}
	return All(tx, Column[string], `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok' LIMIT 5`)
}

// Reindex rebuilds SQLite's own indexes from their tables.
func (tx *Tx) Reindex() error { return tx.Exec(`REINDEX`) }
