package learning

import (
	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const maxCursorName = 1 << 10

func getCursor(c *op.Call, cursor wire.Cursor) (_ wire.Cursor, err error) {
	cursor.Position, _, err = db.One(c.Tx, db.Column[int64], `SELECT position FROM cursors WHERE project_id = $1 AND name = $2`, c.Project.ID, cursor.Name)
	return cursor, err
}

func advanceCursor(c *op.Call, cursor wire.Cursor) (wire.None, error) {
	if err := checkCursor(cursor); err != nil {
		return wire.None{}, err
	}
	_, err := storeCursor(c, cursor)
	return wire.None{}, err
}

func checkCursor(cursor wire.Cursor) error {
	if cursor.Name == "" || cursor.Position < 0 {
		return afterword.Errorf(afterword.Invalid, "a cursor needs a name, and a position that is not negative")
	}
	return op.Within("the cursor's name", cursor.Name, maxCursorName)
}

func storeCursor(c *op.Call, cursor wire.Cursor) (moved bool, err error) {
	changed, err := c.Change(`INSERT INTO cursors (project_id, name, position) VALUES ($1, $2, $3)
		ON CONFLICT (project_id, name) DO UPDATE SET position = excluded.position WHERE excluded.position > cursors.position`,
		c.Project.ID, cursor.Name, cursor.Position)
	return changed > 0, err
}

func eachCursor(c *op.Call, projectID string, visit func(wire.Cursor) error) error {
	cursors, err := db.All(c.Tx, func(row db.Row) (cursor wire.Cursor, err error) {
		err = row.Scan(&cursor.Name, &cursor.Position)
		return cursor, err
	}, `SELECT name, position FROM cursors WHERE project_id = $1 ORDER BY name`, projectID)
	for _, cursor := range cursors {
		if err := visit(cursor); err != nil {
			return err
		}
	}
	return err
}

func exportCursors(c *op.Call, emit func(wire.Cursor) error) error {
	return eachCursor(c, c.Project.ID, emit)
}

func moveCursors(c *op.Call, from string) error {
	err := eachCursor(c, from, func(cursor wire.Cursor) error {
		_, err := storeCursor(c, cursor)
		return err
	})
	if err != nil {
		return err
	}
	return c.Exec(`DELETE FROM cursors WHERE project_id = $1`, from)
}
