package db

import (
	"io/fs"
	"testing/fstest"
)

// WithNextFormat makes the store act as a later version would, whose one more migration is the script.
func (d *DB) WithNextFormat(script string) *DB {
	steps := fstest.MapFS{"schema/2/next.sql": {Data: []byte(script)}}
	names, _ := fs.Glob(schema, "schema/1/*")
	for _, name := range names {
		content, _ := schema.ReadFile(name)
		steps[name] = &fstest.MapFile{Data: content}
	}
	d.schema, d.format = steps, 2
	return d
}
