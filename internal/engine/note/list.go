package note

import (
	"cmp"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
)

const anyState afterword.State = "all"

func states() []afterword.State {
	return []afterword.State{afterword.StateActive, afterword.StateProposed, afterword.StateSuperseded, afterword.StateRetired}
}

func list(c *op.Call, request afterword.ListRequest) (response afterword.ListResponse, err error) {
	state := cmp.Or(request.State, afterword.StateActive)
	limit, err := op.Limit(request.Limit, 50)
	if err := cmp.Or(err, CheckKind(request.Kind), suggest.OneOf("state", state, append(states(), anyState)...)); err != nil {
		return response, err
	}
	var args db.Args
	condition := `shelf IN ` + db.List(&args, Shelves(c))
	if state != anyState {
		condition += ` AND state = ` + args.Add(string(state))
	}
	if request.Kind != "" {
		condition += ` AND kind = ` + args.Add(string(request.Kind))
	}
	if request.Tag != "" {
		condition += ` AND id IN (SELECT note_id FROM labels WHERE label = ` + args.Add(tagLabel(request.Tag)) + `)`
	}
	if response.Total, _, err = db.One(c.Tx, db.Column[int], `SELECT count(*) FROM notes WHERE `+condition, args...); err != nil {
		return response, err
	}
	// Sorting ids alone keeps the texts of a large store out of the sorter.
	page := `SELECT id FROM notes WHERE ` + condition + NewestFirst + ` LIMIT ` + args.Add(limit) + ` OFFSET ` + args.Add(max(0, request.Offset))
	records, err := Select(c, `id IN (`+page+`)`+NewestFirst, args...)
	response.Notes = Public(records)
	return response, err
}

func show(c *op.Call, request afterword.NoteRequest) (response afterword.ShowResponse, err error) {
	record, err := Get(c, request.ID)
	if err != nil {
		return response, err
	}
	history, err := History(c, record)
	history = slices.DeleteFunc(history, func(r *Record) bool { return !Sees(c, r) })
	return afterword.ShowResponse{Note: record.Note, History: Public(history), Evidence: record.Evidence()}, err
}

// History returns every stored version of a note, oldest first, itself included.
// Where two notes were replaced by one, it holds both lines.
func History(c *op.Call, record *Record) ([]*Record, error) {
	seen := map[string]bool{record.ID: true, "": true} // an imported file could hold a cycle
	history := []*Record{record}
	for i := 0; i < len(history); i++ {
		earlier, err := Select(c, `replaced_by <> '' AND replaced_by = $1`+NewestFirst, history[i].ID)
		if err != nil {
			return nil, err
		}
		for _, r := range earlier {
			if !seen[r.ID] {
				seen[r.ID], history = true, append(history, r)
			}
		}
	}
	slices.Reverse(history)
	for at := record; !seen[at.ReplacedBy]; history = append(history, at) {
		var err error
		seen[at.ReplacedBy] = true
		if at, err = selectOne(c, `id = $1`, at.ReplacedBy); err != nil || at == nil {
			return history, err
		}
	}
	return history, nil
}

// CountByProject returns how many active notes each project wrote.
func CountByProject(c *op.Call) (map[string]int, error) {
	counts := map[string]int{}
	return counts, c.Each(func(row db.Row) error {
		var id string
		var count int
		err := row.Scan(&id, &count)
		counts[id] = count
		return err
	}, `SELECT project_id, count(*) FROM notes WHERE state = 'active' GROUP BY project_id`)
}
