package db

type counter struct{ owner, name string }

// Next returns the next number of a counter, from 1 and without gaps. It locks the counter's owner.
func (tx *Tx) Next(owner, name string) (int64, error) {
	last, err := tx.last(counter{owner, name})
	if err != nil {
		return 0, err
	}
	tx.counters[counter{owner, name}] = last + 1
	return last + 1, nil
}

// Advance makes a counter go on after a number that was assigned elsewhere, as by an import.
func (tx *Tx) Advance(owner, name string, used int64) error {
	last, err := tx.last(counter{owner, name})
	if err != nil {
		return err
	}
	tx.counters[counter{owner, name}] = max(last, used)
	return nil
}

func (tx *Tx) last(which counter) (int64, error) {
	if last, ok := tx.counters[which]; ok {
		return last, nil
	}
	if tx.counters == nil {
		tx.counters = map[counter]int64{}
	}
	if err := tx.Lock(which.owner); err != nil {
		return 0, err
	}
	last, _, err := One(tx, Column[int64], `SELECT value FROM counters WHERE owner = $1 AND name = $2`, which.owner, which.name)
	return last, err
}

func (tx *Tx) saveCounters() error {
	for which, value := range tx.counters {
		err := tx.Exec(`INSERT INTO counters (owner, name, value) VALUES ($1, $2, $3)
			ON CONFLICT (owner, name) DO UPDATE SET value = excluded.value`, which.owner, which.name, value)
		if err != nil {
			return err
		}
	}
	return nil
}
