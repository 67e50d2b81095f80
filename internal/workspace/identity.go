package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// identify sets the keys by which a store knows the repository.
func (w *Workspace) identify(repo repository) {
	chain, remote := followLocalRemotes(repo)
	w.Remote, w.Folder = remote, chain[0].main().root
	// An empty bare repository has no root yet, but the checkout that will push to it has.
	for _, link := range chain {
		if w.RootCommit = w.rootCommit(link); w.RootCommit != "" {
			return
		}
	}
}

// followLocalRemotes returns repo and the repositories that its local-path remotes lead to, the one that stands for
// them all first, and the hosted remote at the end, if there is one.
func followLocalRemotes(repo repository) (chain []repository, remote string) {
	for {
		chain = slices.Insert(chain, 0, repo)
		remote, next, ok := repo.upstream()
		if !ok {
			return chain, remote
		}
		// Repositories that name each other must agree on who stands for them.
		if i := slices.IndexFunc(chain, func(r repository) bool { return r.commonDir == next.commonDir }); i >= 0 {
			slices.SortFunc(chain[:i+1], func(a, b repository) int { return cmp.Compare(a.commonDir, b.commonDir) })
			return chain, ""
		}
		repo = next
	}
}

// rootCommit finds the first-parent root. That walks the whole history, so the answer is kept in the home, with the
// commit at which it was last known to hold.
func (w *Workspace) rootCommit(repo repository) string {
	if repo.isShallow() {
		return ""
	}
	head, _ := repo.main().head()
	if head == "" {
		head, _ = repo.head()
	}
	digest := sha256.Sum256([]byte(repo.commonDir))
	cache := filepath.Join(w.Home, "cache", "root-"+hex.EncodeToString(digest[:12]))
	knownAt, root, _ := strings.Cut(readLine(cache), " ")
	if knownAt == head {
		return root
	}
	// A root that is still there stands, even from an orphan branch. It is gone when the folder holds a new repository.
	if !isHash(root) || !repo.hasCommit(root) {
		if head == "" {
			return ""
		}
		var err error
		root, err = repo.ask("rev-list", "--first-parent", "--max-parents=0", head, "--")
		if err != nil && !errors.Is(err, context.DeadlineExceeded) { // too slow once is too slow for every hook
			return ""
		}
	}
	if head != "" && w.Config.Enabled {
		_ = writeCache(cache, head+" "+root) // without it the next call is only slower
	}
	return root
}

func (r repository) hasCommit(hash string) bool {
	if isFile(filepath.Join(r.commonDir, "objects", hash[:2], hash[2:])) {
		return true
	}
	_, err := r.ask("cat-file", "-e", hash)
	return err == nil
}

// writeCache replaces a file in a folder of the home at once. It never creates the home: reading leaves no trace.
func writeCache(path, text string) error {
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
