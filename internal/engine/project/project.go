// Package project maps what a caller knows of its repository to one stored project.
package project

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/engine/db"
)

// The prefixes of a project's keys.
const (
	nameKey   = "name:"
	remoteKey = "remote:"
	rootKey   = "root:"
	folderKey = "folder:"
	// viaKey precedes the key of a checkout that has written to a named project. It leads nowhere by itself.
	viaKey = "via:"
	// orgKey records an org from a user's configuration.
	orgKey = "org:"
)

// Identifies reports whether any of the keys can lead a caller to a project.
func Identifies(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		prefix, _, _ := strings.Cut(key, ":")
		return slices.Contains([]string{nameKey, remoteKey, rootKey, folderKey}, prefix+":")
	})
}

// Project is a repository's memory. Its ID is empty until something is written to it.
type Project struct {
	ID        string
	Name      string
	CreatedAt time.Time
	Keys      []string
}

// StrongestKey returns the key that tells a project from others before it has an id.
func (p Project) StrongestKey() string {
	for _, prefix := range []string{nameKey, remoteKey, rootKey, folderKey} {
		if values := p.values(prefix); len(values) > 0 {
			return prefix + slices.Min(values)
		}
	}
	return ""
}

// Remotes returns the hosted remotes that the project is known under.
func (p Project) Remotes() []string {
	return append(p.values(remoteKey), p.values(viaKey+remoteKey)...)
}

func (p Project) hosted() bool { return len(p.Remotes()) > 0 }

// ConfiguredOrgs returns the orgs that its writers' configurations put the project in.
func (p Project) ConfiguredOrgs() []string { return p.values(orgKey) }

// Owners returns host/owner for each of the project's remotes, and for a name that is spelled as one.
func (p Project) Owners() []string {
	var owners []string
	names := slices.DeleteFunc(p.values(nameKey), func(name string) bool { return !looksHosted(name) })
	for _, remote := range append(p.Remotes(), names...) {
		if parts := strings.Split(remote, "/"); len(parts) >= 3 {
			owners = append(owners, parts[0]+"/"+parts[1])
		}
	}
	return owners
}

// looksHosted reports whether a name is spelled as a remote: a host, then a path.
func looksHosted(name string) bool {
	host, _, hasPath := strings.Cut(name, "/")
	return hasPath && strings.Contains(strings.Trim(host, "."), ".")
}

// Called reports whether name is the project's id, or a name or remote that leads to it.
func (p Project) Called(name string) bool {
	folded := strings.ToLower(name)
	return name == p.ID || slices.Contains(p.Keys, nameKey+folded) || slices.Contains(p.Keys, remoteKey+folded)
}

func (p Project) values(prefix string) []string {
	var values []string
	for _, key := range p.Keys {
		if value, ok := strings.CutPrefix(key, prefix); ok {
			values = append(values, value)
		}
	}
	return values
}

func (p *Project) add(key string) {
	if !slices.Contains(p.Keys, key) {
		p.Keys = append(slices.Clip(p.Keys), key)
	}
}

func (p Project) has(prefix string) bool { return len(p.values(prefix)) > 0 }

// All returns every project, oldest first.
func All(tx *db.Tx) ([]Project, error) { return load(tx, "1 = 1") }

// Named returns the project that a person calls by an id, name, remote or the name that lists show.
func Named(tx *db.Tx, name string) (Project, bool, error) {
	folded := strings.ToLower(name)
	found, err := load(tx, `p.id = $1 OR p.name = $1 OR p.id IN (SELECT project_id FROM project_keys WHERE key IN ($2, $3))`,
		name, nameKey+folded, remoteKey+folded)
	if err != nil || len(found) == 0 {
		return Project{}, false, err
	}
	return found[max(0, slices.IndexFunc(found, func(p Project) bool { return p.Called(name) }))], true, nil
}

func withKeys(tx *db.Tx, keys []string) ([]Project, error) {
	var args db.Args
	where := `p.id IN (SELECT project_id FROM project_keys WHERE key IN ` + db.List(&args, keys) + `)`
	return load(tx, where, args...)
}

func load(tx *db.Tx, where string, args ...any) ([]Project, error) {
	var projects []Project
	err := tx.Each(func(row db.Row) error {
		var project Project
		var key string
		if err := row.Scan(&project.ID, &project.Name, (*db.Time)(&project.CreatedAt), &key); err != nil {
			return err
		}
		if len(projects) == 0 || projects[len(projects)-1].ID != project.ID {
			projects = append(projects, project)
		}
		last := &projects[len(projects)-1]
		last.Keys = append(last.Keys, key)
		return nil
	}, `SELECT p.id, p.name, p.created_at, k.key FROM projects p JOIN project_keys k ON k.project_id = p.id
		WHERE `+where+` ORDER BY p.created_at, p.id, k.key`, args...)
	return projects, err
}

// save stores the project under exactly its keys, giving it an id if it has none.
func save(tx *db.Tx, project *Project, now time.Time) error {
	if project.ID == "" {
		project.ID = db.NewID("p")
	}
	if project.CreatedAt.IsZero() {
		project.CreatedAt = now
	}
	err := tx.Exec(`INSERT INTO projects (id, name, created_at) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET name = excluded.name`,
		project.ID, project.Name, db.Time(project.CreatedAt))
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM project_keys WHERE project_id = $1`, project.ID); err != nil {
		return err
	}
	project.Keys = slices.Compact(slices.Sorted(slices.Values(project.Keys)))
	for _, key := range project.Keys {
		if err := tx.Exec(`INSERT INTO project_keys (key, project_id) VALUES ($1, $2)`, key, project.ID); err != nil {
			return err
		}
	}
	return nil
}
