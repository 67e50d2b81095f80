package project

import (
	"cmp"
	"slices"
	"strings"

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
func Resolve(tx *db.Tx, caller afterword.Caller, trusted bool) (result Resolution, err error) {
	keys := keysOf(caller.Checkout)
	if name := strings.TrimSpace(caller.Project); name != "" {
		var stored Project
		stored, _, err = Named(tx, name)
		result = byName(stored, name, keys, trusted)
	} else {
		var known []Project
		known, err = withKeys(tx, []string{keys.name, keys.remote, keys.root, keys.folder, keys.remoteAsName()})
		if named := first(known, keys.name, nil); keys.mayUseName(named) {
			result = byName(named, caller.Checkout.Name, keys, trusted)
		} else {
			result = byCheckout(known, caller.Checkout, keys)
			result.NameRefused = keys.name != "" && !result.Project.Called(caller.Checkout.Name)
		}
	}
	if trusted && caller.Org != "" && result.Project.Name != "" {
		result.Project.add(orgKey + strings.ToLower(caller.Org))
	}
	return result, err
}

// mayUseName keeps a cloned configuration from naming its way into the memory of another hosted repository, and from
// making the project that another repository's remote will lead to.
func (k checkout) mayUseName(named Project) bool {
	if k.name == "" || looksHosted(strings.TrimPrefix(k.name, nameKey)) {
		return false
	}
	return !named.hosted() || named.knows(k.own())
}

// knows reports whether the checkout with this key is the project's, or has written to it by name.
func (p Project) knows(key string) bool {
	return slices.Contains(p.Keys, key) || slices.Contains(p.Keys, viaKey+key)
}

func byName(stored Project, name string, keys checkout, trusted bool) Resolution {
	project := stored
	if stored.ID == "" {
		project = Project{Name: name, Keys: []string{nameKey + strings.ToLower(name)}}
	}
	// The first hosted checkout to write gives a named project its remote and its org. Later visitors give it nothing.
	if own := keys.own(); trusted && own != "" && project.has(nameKey) && !project.hosted() && !looksHosted(project.Name) && !project.knows(own) {
		project.add(viaKey + own)
	}
	return Resolution{Project: project, Stored: stored}
}

// candidates returns the projects that the checkout may have had, from its strongest key to its weakest.
func (k checkout) candidates(known []Project) []Project {
	unhosted := func(p Project) bool { return !p.hosted() }
	found := []Project{first(known, k.root, unhosted), first(known, k.root, nil), first(known, k.folder, nil)}
	if k.remote != "" {
		// No weaker key joins two hosted remotes.
		ours := func(p Project) bool { return !p.hosted() || p.knows(k.remote) }
		found = []Project{first(known, k.remote, nil), first(known, k.remoteAsName(), ours), first(known, k.root, unhosted), first(known, k.folder, unhosted)}
	}
	return slices.DeleteFunc(found, func(p Project) bool { return p.ID == "" })
}

func byCheckout(known []Project, given afterword.Checkout, keys checkout) (result Resolution) {
	if keys.own() == "" {
		return result
	}
	for _, candidate := range keys.candidates(known) {
		if result.Stored.ID == "" {
			result.Stored = candidate
		} else if candidate.ID != result.Stored.ID && !candidate.hosted() && !candidate.has(nameKey) {
			result.Stray = candidate
		}
	}
	project := result.Stored
	if keys.remote != "" && !project.has(remoteKey) {
		project.Name = given.Remote
	}
	project.Name = cmp.Or(project.Name, given.Folder, keys.own())
	project.add(keys.own())
	if keys.root != "" {
		project.add(keys.root)
	}
	if keys.own() != keys.folder {
		// Another repository may come to stand at this path.
		project.Keys = slices.DeleteFunc(slices.Clone(project.Keys), func(key string) bool { return key == keys.folder })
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
