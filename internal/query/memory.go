package query

import (
	"errors"

	"modernc.org/libc"
	sqlitelib "modernc.org/sqlite/lib"
)

// countMemory makes SQLite count what it allocates, without which it ignores its heap limit. The driver is built not
// to, and that can be changed only before the process first opens a database.
func countMemory() error {
	thread := libc.NewTLS()
	defer thread.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(thread, on)
	if sqlitelib.Xsqlite3_config(thread, sqlitelib.SQLITE_CONFIG_MEMSTATUS, on) != sqlitelib.SQLITE_OK {
		return errors.New("the query's memory cannot be limited, because this process has used SQLite already")
	}
	return nil
}
