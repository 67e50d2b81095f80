package db

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/afterword/afterword"
)

// Format is the version of the stored format that this build reads and writes.
const Format = 1

// The folder schema/N takes a store from format N-1 to N; once released, it never changes. Its files run in the order
// of their names, and one that ends in .sqlite.sql or .postgres.sql runs only there.
//
//go:embed schema
var schema embed.FS

type behindError struct{ format int }

func (e behindError) Error() string {
	return fmt.Sprintf("the store has the older format %d", e.format)
}

func (d *DB) requireCurrent(tx *Tx) error {
	format, err := d.backend.format(tx, d.format)
	switch {
	case err != nil:
		return err
	case format < d.format:
		return behindError{format}
	case format > d.format:
		return afterword.Errorf(afterword.Conflict,
			"the store has format %d, from a newer version of Afterword, and this one reads format %d: upgrade Afterword", format, d.format)
	}
	return nil
}

func (d *DB) migrate(ctx context.Context, from int) error {
	if err := d.backend.prepareMigration(ctx, from); err != nil {
		return err
	}
	return d.transact(ctx, true, func(tx *Tx) error {
		if err := tx.Lock("migration"); err != nil {
			return err
		}
		// Another process may have migrated while this one waited.
		format, err := d.backend.format(tx, d.format)
		if err != nil || format >= d.format {
			return err
		}
		for next := format + 1; next <= d.format; next++ {
			if err := d.apply(tx, next); err != nil {
				return err
			}
		}
		return d.backend.setFormat(tx, d.format)
	})
}

func (d *DB) apply(tx *Tx, format int) error {
	names, err := fs.Glob(d.schema, fmt.Sprintf("schema/%d/*.sql", format))
	if err != nil {
		return err
	}
	foreign := ".postgres.sql"
	if tx.postgres {
		foreign = ".sqlite.sql"
	}
	for _, name := range names {
		if strings.HasSuffix(name, foreign) {
			continue
		}
		content, err := fs.ReadFile(d.schema, name)
		if err != nil {
			return err
		}
		// SQLite would keep the comments, and read them on every start.
		script := regexp.MustCompile(`(?m)\s*--.*$`).ReplaceAllString(string(content), "")
		if tx.postgres && !strings.HasSuffix(name, ".postgres.sql") {
			script = postgresTypes(script)
		}
		if _, err := tx.tx.ExecContext(tx.ctx, script); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// postgresTypes gives PostgreSQL the widths and the byte order of text that SQLite's types have.
func postgresTypes(script string) string {
	return strings.NewReplacer(
		" INTEGER", " BIGINT", " REAL", " DOUBLE PRECISION", " BLOB", " BYTEA", " TEXT", ` TEXT COLLATE "C"`, " WITHOUT ROWID", "",
	).Replace(script)
}
