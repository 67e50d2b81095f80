package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

func (t *table) purge(c *op.Call, request afterword.PurgeRequest) (response afterword.PurgeResponse, err error) {
	if err := note.RefuseAgents(c, "purge"); err != nil {
		return response, err
	}
	id := strings.TrimSpace(request.ID)
	targets, err := note.ByIDs(c, []string{id})
	if err != nil {
		return response, err
	}
	for _, part := range t.parts {
		if part.Purge != nil && len(response.Purged) == 0 {
			if response.Purged, err = part.Purge(c, id); err != nil {
				return response, err
			}
		}
	}
	if len(response.Purged) == 0 {
		return response, afterword.Errorf(afterword.NotFound,
			"there is no %.80q in this project: give the id of a note or a run, journal#N, message#N or document:PATH", id)
	}
	for _, part := range t.parts {
		for i := 0; part.Forget != nil && i < len(response.Purged); i++ {
			if err := part.Forget(c, response.Purged[i]); err != nil {
				return response, err
			}
		}
	}
	c.ScrubAfterCommit()
	if len(targets) > 0 {
		response.Warnings, err = quoters(c, targets[0].Text)
	}
	if c.StorePath == "" {
		response.Warnings = append(response.Warnings, "PostgreSQL's write-ahead log, its replicas and its backups keep the text until they are recycled")
	} else {
		response.Backups = slices.DeleteFunc(db.Backups(c.StorePath), func(path string) bool { return !mayHold(c, path, response.Purged) })
	}
	return response, err
}

// quoters warns of the records that hold a purged note's words among their own. Only a person can say whether they go too.
func quoters(c *op.Call, text string) ([]string, error) {
	const shortest, most = 8, 10 // shorter words are everywhere
	if len(text) < shortest {
		return nil, nil
	}
	quoted, err := json.Marshal(text)
	if err != nil {
		return nil, err
	}
	const longest = 2000 // SQLite bounds a pattern, and so much tells a quotation
	pattern := func(text string) string {
		text = strings.ToValidUTF8(text[:min(len(text), longest)], "")
		return "%" + strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`).Replace(text) + "%"
	}
	args := db.Args{c.Project.ID, pattern(text), pattern(string(quoted[1 : len(quoted)-1]))}
	shelves := db.List(&args, note.Shelves(c))
	ids, err := db.All(c.Tx, db.Column[string], `
		SELECT id FROM notes WHERE (project_id = $1 OR shelf IN `+shelves+`) AND (text LIKE $2 ESCAPE '!' OR detail LIKE $3 ESCAPE '!')
		UNION SELECT id FROM runs WHERE project_id = $1 AND task LIKE $2 ESCAPE '!'
		UNION SELECT 'journal#' || id FROM journal WHERE project_id = $1 AND text LIKE $2 ESCAPE '!'
		UNION SELECT 'message#' || id FROM inbox WHERE project_id = $1 AND text LIKE $2 ESCAPE '!'
		UNION SELECT 'document:' || path FROM documents WHERE project_id = $1 AND text LIKE $2 ESCAPE '!'
		ORDER BY 1 LIMIT `+args.Add(most), args...)
	if len(ids) == 0 {
		return nil, err
	}
	return []string{"the same words are also in " + strings.Join(ids, ", ") + ", which you can purge too"}, err
}

// mayHold reports whether a backup has any of the things with these ids, or cannot be read to tell.
func mayHold(c *op.Call, backup string, ids []string) (holds bool) {
	err := db.Peek(c.Context(), backup, func(tx *db.Tx) (err error) {
		for i := 0; err == nil && !holds && i < len(ids); i++ {
			// It looks in every project, since two may have been linked after the backup.
			_, holds, err = db.One(tx, db.Column[int], `SELECT 1 FROM notes WHERE id = $1
				UNION ALL SELECT 1 FROM runs WHERE id = $1
				UNION ALL SELECT 1 FROM (
					SELECT 'journal#' || id AS name FROM journal WHERE text <> ''
					UNION ALL SELECT 'message#' || id FROM inbox WHERE text <> ''
					UNION ALL SELECT 'document:' || path FROM documents WHERE state <> 'purged'
				) WHERE name = $1`, ids[i])
		}
		return err
	})
	return holds || err != nil
}
