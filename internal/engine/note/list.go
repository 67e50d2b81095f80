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
		condition += ` AND id IN (SELECT note_id FROM labels WHERE label = ` + args.Add(TagLabel(request.Tag)) + `)`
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
func History(c *op.Call, record *Record) ([]*Record, error) {
	seen := map[string]bool{record.ID: true, "": true} // an imported file could hold a cycle
	follow := func(link func(*Record) string) (chain []*Record, err error) {
		for at := record; !seen[link(at)]; {
			seen[link(at)] = true
			if at, err = selectOne(c, `id = $1`, link(at)); err != nil || at == nil {
				break
			}
			chain = append(chain, at)
		}
		return chain, err
	}
	earlier, errEarlier := follow(func(r *Record) string { return r.Replaces })
	later, errLater := follow(func(r *Record) string { return r.ReplacedBy })
	slices.Reverse(earlier)
	return slices.Concat(earlier, []*Record{record}, later), cmp.Or(errEarlier, errLater)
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
