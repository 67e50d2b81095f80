package db

// Lock makes other writers that want the same name wait until the transaction ends.
// SQLite has one writer at a time, so there it has nothing to do.
func (tx *Tx) Lock(name string) error {
	if !tx.postgres || tx.locks[name] {
		return nil
	}
	if tx.locks == nil {
		tx.locks = map[string]bool{}
	}
	tx.locks[name] = true
	return tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || $1, 0))`, name)
}

// Concurrent reports whether other writers may commit during this transaction, so that what it read before a
// [Tx.Lock] must be read again.
func (tx *Tx) Concurrent() bool { return tx.postgres }
