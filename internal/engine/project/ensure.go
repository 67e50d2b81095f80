package project

import (
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
)

// LockAll is taken by whoever makes, renames or joins projects, before any one project's lock.
func LockAll(tx *db.Tx) error { return tx.Lock(allProjects) }

const allProjects = "projects"

// Ensure is [Resolve] for a write: it stores the project and its new keys, and locks it.
func Ensure(tx *db.Tx, caller afterword.Caller, trusted bool, now time.Time) (Resolution, error) {
	held := map[string]bool{"": true}
	for {
		result, err := Resolve(tx, caller, trusted)
		if err != nil || result.Project.Name == "" {
			return result, err
		}
		changed := !slices.Equal(result.Project.Keys, result.Stored.Keys)
		wanted := result.Project.ID
		if changed && !held[allProjects] {
			wanted = allProjects
		}
		if held[wanted] || !tx.Concurrent() {
			if changed {
				err = save(tx, &result.Project, now)
			}
			return result, err
		}
		// Whoever held the lock may have made or merged this project, so look again.
		if err := tx.Lock(wanted); err != nil {
			return result, err
		}
		held[wanted] = true
	}
}

// Adopt returns the stored project that an exported one is, and stores it if there is none.
func Adopt(tx *db.Tx, exported Project, now time.Time) (Project, error) {
	if err := LockAll(tx); err != nil {
		return Project{}, err
	}
	stored, err := Counterpart(tx, exported)
	switch {
	case err != nil:
		return Project{}, err
	case stored.ID != "":
		return stored, tx.Lock(stored.ID)
	}
	return exported, save(tx, &exported, now)
}

// Counterpart returns the stored project that an exported one is, or the zero value.
func Counterpart(tx *db.Tx, exported Project) (Project, error) {
	known, err := withKeys(tx, exported.Keys)
	if err != nil {
		return Project{}, err
	}
	for _, prefix := range []string{nameKey, remoteKey, rootKey, folderKey} {
		// Forks share a root commit, and a folder may be used again, so neither joins two hosted remotes.
		weak := prefix == rootKey || prefix == folderKey
		for _, value := range exported.values(prefix) {
			if match := first(known, prefix+value, func(p Project) bool { return !weak || !p.hosted() && !exported.hosted() }); match.ID != "" {
				return match, nil
			}
		}
	}
	sameID, err := load(tx, `p.id = $1`, exported.ID)
	if len(sameID) == 0 {
		return Project{}, err
	}
	return sameID[0], err
}
