package workspace

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/gitcmd"
)

// gitTimeout bounds each question that Open puts to git.
const gitTimeout = 5 * time.Second

// repository is where git keeps one working tree's files.
type repository struct {
	root      string // the working tree, or gitDir when there is none
	gitDir    string // holds this working tree's HEAD
	commonDir string // holds what all working trees share: configuration, branches and objects
}

func findRepository(dir string) (repository, bool) {
	for folder := range ancestors(dir) {
		if repo, ok := workingTreeAt(folder); ok {
			return repo, true
		}
	}
	return repository{}, false
}

// workingTreeAt follows folder's .git, which in a linked working tree or a submodule is a file that names the real one.
func workingTreeAt(folder string) (repository, bool) {
	gitDir := filepath.Join(folder, ".git")
	if target, ok := strings.CutPrefix(readLine(gitDir), "gitdir:"); ok {
		gitDir = join(folder, strings.TrimSpace(target))
	}
	return repositoryAt(folder, gitDir)
}

func repositoryAt(root, gitDir string) (repository, bool) {
	if !isFile(filepath.Join(gitDir, "HEAD")) {
		return repository{}, false
	}
	commonDir, err := resolve(join(gitDir, readLine(filepath.Join(gitDir, "commondir"))))
	return repository{root: root, gitDir: gitDir, commonDir: commonDir}, err == nil && isFolder(filepath.Join(commonDir, "objects"))
}

// main returns the repository's first working tree, or its bare form.
func (r repository) main() repository {
	main := repository{root: r.commonDir, gitDir: r.commonDir, commonDir: r.commonDir}
	switch {
	case filepath.Base(r.commonDir) == ".git":
		main.root = filepath.Dir(r.commonDir)
	case !isFile(filepath.Join(r.gitDir, "commondir")):
		main.root = r.root
	}
	return main
}

func (r repository) isShallow() bool { return isFile(filepath.Join(r.commonDir, "shallow")) }

// head returns the commit and the branch that are checked out.
func (r repository) head() (commit, branch string) {
	head := readLine(filepath.Join(r.gitDir, "HEAD"))
	if isHash(head) {
		return head, ""
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok && filepath.IsLocal(branch) && branch != ".invalid" {
		commit = readLine(filepath.Join(r.commonDir, "refs", "heads", branch))
		if commit == "" {
			commit = r.packedRef("refs/heads/" + branch)
		}
		if commit == "" || isHash(commit) {
			return commit, branch
		}
	}
	// A reftable, or a branch that points at another.
	commit, _ = r.ask("rev-parse", "--quiet", "--verify", "HEAD")
	branch, _ = r.ask("symbolic-ref", "--quiet", "--short", "HEAD")
	return commit, branch
}

func (r repository) packedRef(name string) string {
	file, err := os.Open(filepath.Join(r.commonDir, "packed-refs"))
	if err != nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		if hash, ref, _ := strings.Cut(lines.Text(), " "); ref == name {
			return hash
		}
	}
	return ""
}

// ask returns git's answer, or "" with the reason why there is none.
func (r repository) ask(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	answer, err := gitcmd.Git{Dir: r.root}.Text(ctx, args...)
	if err != nil {
		return "", err
	}
	return answer, nil
}

// readLine returns the text of one of git's small files, or "" if there is no such file.
func readLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	data, _ := os.ReadFile(path) // unreadable counts as absent
	return strings.TrimSpace(string(data))
}

func isHash(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
