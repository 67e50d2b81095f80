package workspace

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword/internal/gitcmd"
)

const (
	// maxMoves is the longest chain of renames that is followed.
	maxMoves = 16
	// maxCompared is how many new files are compared with one that is missing.
	maxCompared = 200
	// A file has moved when this percentage of it is alike; less will do when it kept its name.
	alike, alikeWithSameName = 50, 30
)

// history finds out from git what became of files. When git cannot answer, it knows of no move.
type history struct {
	tree     *Workspace
	fates    memo[string, fate]
	renames  memo[string, map[string]string] // by commit: new path by old
	newFiles []string                        // nil until asked for
}

// fate is what became of a file or a folder.
type fate struct {
	path    string // where it is, or last was
	found   bool
	deleted bool
	commit  string // that deleted it, if one did
}

func (h *history) git() gitcmd.Git {
	return gitcmd.Git{Dir: h.tree.Root, Env: []string{"GIT_LITERAL_PATHSPECS=1"}}
}

// trace follows a path through renames, committed or not.
func (h *history) trace(ctx context.Context, start string) fate {
	return h.fates.get(start, func() fate {
		f := fate{path: start}
		for range maxMoves {
			if f.found = h.tree.exists(f.path); f.found || !h.tree.InRepository {
				break
			}
			next := h.step(ctx, f.path)
			if next.path == f.path {
				return next
			}
			f = next
		}
		return f
	})
}

// step finds the last thing that happened to a path that is missing.
func (h *history) step(ctx context.Context, missing string) fate {
	committed, _ := h.git().Fields(ctx, "ls-tree", "-r", "-z", "--name-only", "HEAD", "--", missing)
	if len(committed) > 0 {
		if status, _ := h.git().Text(ctx, "ls-files", "-t", "--", committed[0]); strings.HasPrefix(status, "S ") {
			return fate{path: missing, found: true} // only left out of a sparse checkout
		}
		if target := destination(missing, h.uncommittedRenames(ctx, committed)); target != "" {
			return fate{path: target}
		}
		return fate{path: missing, deleted: true}
	}
	log, _ := h.git().Text(ctx, "log", "-1", "--full-history", "--no-follow", "--no-renames", "--diff-filter=D",
		"--name-only", "--format=%H", "HEAD", "--", missing)
	commit, _, _ := strings.Cut(log, "\n")
	if !isHash(commit) {
		return fate{path: missing}
	}
	if target := destination(missing, h.renames.get(commit, func() map[string]string { return h.renamesIn(ctx, commit) })); target != "" {
		return fate{path: target}
	}
	return fate{path: missing, deleted: true, commit: commit}
}

// destination is where renames took a file, or most of a folder's files.
func destination(old string, renames map[string]string) string {
	if target, ok := renames[old]; ok {
		return target
	}
	votes := map[string]int{}
	for from, to := range renames {
		if rest, ok := strings.CutPrefix(from, old+"/"); ok {
			folder, kept := strings.CutSuffix(to, "/"+rest)
			if !kept {
				folder = path.Dir(to)
			}
			votes[folder]++
		}
	}
	best := ""
	for _, folder := range slices.Sorted(maps.Keys(votes)) {
		if votes[folder] > votes[best] {
			best = folder
		}
	}
	return best
}

func isMove(from, to string, similarity int) bool {
	return similarity >= alike || similarity >= alikeWithSameName && path.Base(from) == path.Base(to)
}

func (h *history) renamesIn(ctx context.Context, commit string) map[string]string {
	fields, _ := h.git().Fields(ctx, "diff-tree", "-r", "-z", "--no-commit-id", "--name-status", "--diff-filter=R",
		"-M"+strconv.Itoa(alikeWithSameName)+"%", commit)
	renames := map[string]string{}
	for _, rename := range gitcmd.Renames(fields) {
		if isMove(rename.From, rename.To, rename.Similarity) {
			renames[rename.From] = rename.To
		}
	}
	return renames
}

// uncommittedRenames pairs files of HEAD with files that are new since. Git itself would miss an untracked one.
func (h *history) uncommittedRenames(ctx context.Context, missing []string) map[string]string {
	const sample = 5 // files enough to tell where a folder went
	if h.newFiles == nil {
		staged, _ := h.git().Fields(ctx, "diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", "HEAD")
		untracked, _ := h.git().Fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		h.newFiles = append(append([]string{}, staged...), untracked...)
	}
	renames := map[string]string{}
	for _, from := range missing[:min(len(missing), sample)] {
		if len(h.newFiles) == 0 {
			break
		}
		if old, err := h.git().Output(ctx, "cat-file", "blob", "HEAD:"+from); err == nil {
			if to := h.mostAlike(ctx, from, string(old)); to != "" {
				renames[from] = to
			}
		}
	}
	return renames
}

func (h *history) mostAlike(ctx context.Context, from, old string) string {
	var namesakes, others []string
	for _, file := range h.newFiles {
		if path.Base(file) == path.Base(from) {
			namesakes = append(namesakes, file)
		} else {
			others = append(others, file)
		}
	}
	best, bestSimilarity := "", 0
	for i, file := range append(namesakes, others...) {
		if i == maxCompared || bestSimilarity == 100 || ctx.Err() != nil {
			break
		}
		content, ok := h.tree.readBytes(file)
		if s := similarity(old, string(content)); ok && s > bestSimilarity && isMove(from, file, s) {
			best, bestSimilarity = file, s
		}
	}
	return best
}

// similarity is the percentage of the longer text that lies in lines which the other has too.
func similarity(a, b string) int {
	lines := map[string]int{}
	var sizeA, sizeB, shared int
	for line := range strings.Lines(a) {
		line = strings.TrimSpace(line)
		lines[line]++
		sizeA += len(line)
	}
	for line := range strings.Lines(b) {
		line = strings.TrimSpace(line)
		sizeB += len(line)
		if lines[line] > 0 {
			lines[line]--
			shared += len(line)
		}
	}
	return 100 * shared / max(sizeA, sizeB, 1)
}
