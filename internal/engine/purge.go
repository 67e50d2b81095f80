package engine

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

func (t *table) purge(c *op.Call, request afterword.PurgeRequest) (response afterword.PurgeResponse, err error) {
	if err := note.RefuseAgents(c, "purge"); err != nil {
		return response, err
	}
	id := strings.TrimSpace(request.ID)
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
	if c.StorePath == "" {
		response.Warnings = []string{"PostgreSQL's write-ahead log, its replicas and its backups keep the text until they are recycled"}
	}
	response.Backups = backups(c)
	return response, nil
}

// backups returns the copies of the store that Afterword made and that still exist.
func backups(c *op.Call) []string {
	if c.StorePath == "" {
		return nil
	}
	var found []string
	folder := filepath.Dir(c.StorePath)
	entries, _ := os.ReadDir(folder) // the store is open, so its folder can be read
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(c.StorePath)+".format-") {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	return found
}
