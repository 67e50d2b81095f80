package project

import (
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
)

// Resolution is the answer to "which project is this caller in?".
type Resolution struct {
	// Project has the keys that it will have after a write. It is the zero value for a caller that names none.
	Project Project
	// Stored is the project as it is now: the zero value if it is new.
	Stored Project
	// Stray is what the same checkout stored before it gained the remote or commit of a known project.
	Stray Project
	// NameRefused is set when the repository's configuration names a project of another remote.
	NameRefused bool
}

// checkout is a caller's keys. Those that it lacks are empty.
type checkout struct{ name, remote, root, folder string }

func keysOf(given afterword.Checkout) checkout {
	key := func(prefix, value string) string {
		if value == "" {
			return ""
		}
		return prefix + value
	}
	return checkout{
		name: key(nameKey, strings.ToLower(given.Name)), remote: key(remoteKey, strings.ToLower(given.Remote)),
		root: key(rootKey, given.RootCommit), folder: key(folderKey, given.Folder),
	}
}

// own returns the strongest key that the repository has by itself.
func (k checkout) own() string {
	for _, key := range []string{k.remote, k.root} {
		if key != "" {
			return key
		}
	}
	return k.folder
}

// remoteAsName is the key of a project that was called by this remote before any checkout of it wrote.
func (k checkout) remoteAsName() string { return strings.Replace(k.remote, remoteKey, nameKey, 1) }

// Resolve finds the caller's project, and writes nothing. A caller that is not trusted adds no org to a project.
func Resolve(tx *db.Tx, caller afterword.Caller, trusted bool) (Resolution, error) {
	keys := keysOf(caller.Checkout)
	var result Resolution
	if caller.Project != "" {
		stored, _, err := Named(tx, caller.Project)
		if err != nil {
			return result, err
		}
		result = byName(stored, caller.Project, keys, trusted)
	} else {
		known, err := withKeys(tx, []string{keys.name, keys.remote, keys.root, keys.folder, keys.remoteAsName()})
		if err != nil {
			return result, err
		}
		named := first(known, keys.name, nil)
		if keys.name != "" && mayJoin(named, keys) && !posesAsRemote(keys) {
			result = byName(named, caller.Checkout.Name, keys, trusted)
		} else {
			result = byCheckout(known, caller.Checkout, keys)
			result.NameRefused = keys.name != ""
		}
	}
	if trusted && caller.Org != "" && result.Project.Name != "" {
		result.Project.add(orgKey + strings.ToLower(caller.Org))
	}
	return result, nil
}

// mayJoin keeps a cloned configuration from naming its way into the memory of another hosted repository.
func mayJoin(named Project, keys checkout) bool {
	own := keys.own()
	return len(named.Remotes()) == 0 || slices.Contains(named.Keys, own) || slices.Contains(named.Keys, viaKey+own)
}

// posesAsRemote keeps a cloned configuration from making the project that another repository's remote will lead to.
func posesAsRemote(keys checkout) bool {
	return strings.Count(keys.name, "/") >= 2 && keys.name != keys.remoteAsName()
}

func byName(stored Project, name string, keys checkout, trusted bool) Resolution {
	project := stored
	if stored.ID == "" {
		project = Project{Name: name, Keys: []string{nameKey + strings.ToLower(name)}}
	}
	if own := keys.own(); trusted && own != "" && project.has(nameKey) && !slices.Contains(project.Keys, own) {
		project.add(viaKey + own)
	}
	return Resolution{Project: project, Stored: stored}
}

func byCheckout(known []Project, given afterword.Checkout, keys checkout) Resolution {
	if keys.own() == "" {
		return Resolution{}
	}
	unhosted := func(p Project) bool { return !p.has(remoteKey) && !p.has(nameKey) }
	// The projects that the checkout may have had, from its strongest key to its weakest.
	candidates := []Project{first(known, keys.remote, nil), first(known, keys.root, unhosted)}
	if keys.remote == "" {
		candidates = append(candidates, first(known, keys.root, nil))
	} else {
		candidates = append(candidates, first(known, keys.remoteAsName(), nil))
	}
	candidates = append(candidates, first(known, keys.folder, nil))
	candidates = slices.DeleteFunc(candidates, func(p Project) bool { return p.ID == "" })

	var result Resolution
	for _, candidate := range candidates {
		if result.Stored.ID == "" {
			result.Stored = candidate
		} else if candidate.ID != result.Stored.ID && unhosted(candidate) {
			result.Stray = candidate
		}
	}
	project := result.Stored
	if keys.remote != "" && !project.has(remoteKey) {
		project.Name = given.Remote
	} else if project.Name == "" {
		project.Name = given.Folder
	}
	project.add(keys.own())
	if keys.root != "" {
		project.add(keys.root)
	}
	if keys.own() != keys.folder {
		// Another repository may come to stand at this path.
		project.Keys = slices.DeleteFunc(slices.Clone(project.Keys), func(key string) bool { return key == keys.folder })
	}
	if project.Name == "" {
		project.Name = keys.own()
	}
	result.Project = project
	return result
}

func first(projects []Project, key string, accept func(Project) bool) Project {
	for _, project := range projects {
		if slices.Contains(project.Keys, key) && (accept == nil || accept(project)) {
			return project
		}
	}
	return Project{}
}

func (p *Project) add(key string) {
	if !slices.Contains(p.Keys, key) {
		p.Keys = append(slices.Clip(p.Keys), key)
	}
}

// Ensure is [Resolve] for a write: it stores the project and its new keys, and locks it.
func Ensure(tx *db.Tx, caller afterword.Caller, trusted bool, now time.Time) (Resolution, error) {
	for locked := ""; ; {
		result, err := Resolve(tx, caller, trusted)
		if err != nil || result.Project.Name == "" {
			return result, err
		}
		changed := !slices.Equal(result.Project.Keys, result.Stored.Keys)
		wanted := result.Project.ID
		if changed {
			wanted = "projects"
		}
		if locked != wanted && tx.Concurrent() {
			// Whoever held the lock may have made or merged this project, so look again.
			if err := tx.Lock(wanted); err != nil {
				return result, err
			}
			locked = wanted
			continue
		}
		if changed {
			if err := save(tx, &result.Project, now); err != nil {
				return result, err
			}
		}
		return result, tx.Lock(result.Project.ID)
	}
}

// Adopt returns the stored project that an exported one is, and stores it if there is none.
func Adopt(tx *db.Tx, exported Project, now time.Time) (Project, error) {
	if err := tx.Lock("projects"); err != nil {
		return Project{}, err
	}
	known, err := withKeys(tx, exported.Keys)
	if err != nil {
		return Project{}, err
	}
	for _, prefix := range []string{nameKey, remoteKey, rootKey, folderKey} {
		for _, value := range exported.values(prefix) {
			// Forks share a root commit, so it identifies only a project that has no remote.
			match := first(known, prefix+value, func(p Project) bool {
				return prefix != rootKey || !p.has(remoteKey) && !exported.has(remoteKey)
			})
			if match.ID != "" {
				return match, tx.Lock(match.ID)
			}
		}
	}
	if _, taken, err := db.One(tx, db.Column[int], `SELECT 1 FROM projects WHERE id = $1`, exported.ID); err != nil {
		return Project{}, err
	} else if taken {
		same, _, err := Named(tx, exported.ID)
		if err != nil {
			return Project{}, err
		}
		return same, tx.Lock(same.ID)
	}
	if err := save(tx, &exported, now); err != nil {
		return Project{}, err
	}
	return exported, tx.Lock(exported.ID)
}
