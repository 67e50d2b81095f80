package convention

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword/internal/gitcmd"
)

const (
	maxCommits = 1000
	maxRecent  = 100 // the commits that show how the project works today
	maxChanged = 30  // a commit of more files is an import or a sweep, and shows no habit
	maxSample  = 50  // the newest files that a question is put to
)

// repository is what the miners know: recent commits and today's files, each newest first.
type repository struct {
	root     string
	commits  []commit
	messages []message
	files    []file
	present  map[string]bool
}

// commit holds paths under today's names. The added ones are among the changed.
type commit struct{ changed, added []string }

type message struct {
	subject   string
	signedOff bool
}

func load(ctx context.Context, options Options) (*repository, error) {
	git := gitcmd.Git{Dir: options.Root}
	paths, err := git.Fields(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	repo := &repository{root: options.Root, present: map[string]bool{}}
	age := map[string]int{} // 1 for the newest
	if options.Uncommitted {
		untracked, err := git.Fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		if err != nil {
			return nil, err
		}
		paths = append(paths, untracked...)
		for _, path := range untracked {
			age[path] = 1
		}
	}
	if err := repo.readHistory(ctx, git); err != nil {
		return nil, err
	}
	for i, c := range repo.commits {
		for _, path := range c.added {
			age[path] = cmp.Or(age[path], i+2)
		}
	}
	for _, path := range paths {
		if !repo.present[path] && isOurs(path) {
			repo.present[path] = true
			repo.files = append(repo.files, describe(path, age[path] != 0))
		}
	}
	slices.SortStableFunc(repo.files, func(a, b file) int {
		return cmp.Compare(cmp.Or(age[a.path], maxCommits+2), cmp.Or(age[b.path], maxCommits+2))
	})
	return repo, nil
}

// readHistory reads a merged branch as one change, or its many small commits would pass for a habit.
func (r *repository) readHistory(ctx context.Context, git gitcmd.Git) error {
	if _, err := git.Text(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); gitcmd.ExitCode(err) == 1 {
		return nil // no commit yet
	}
	// Only exact renames are followed: they need no contents, which a partial clone lacks.
	changes, err := git.Fields(ctx, "log", "-z", "--first-parent", "-m", "--name-status", "-M100%", "--no-ext-diff", "--no-textconv", "--no-color",
		"--max-count="+strconv.Itoa(maxCommits), "--format=%x1e%an", "HEAD", "--")
	if err != nil {
		return fmt.Errorf("reading the history: %w", err)
	}
	r.commits = parseChanges(changes)

	messages, err := git.Fields(ctx, "log", "-z", "--no-merges", "--encoding=UTF-8", "--max-count="+strconv.Itoa(maxRecent),
		"--format=%an%x1f%(trailers:key=Signed-off-by,valueonly)%x1f%s", "HEAD", "--")
	if err != nil {
		return fmt.Errorf("reading the history: %w", err)
	}
	for _, text := range messages {
		if parts := strings.SplitN(text, "\x1f", 3); len(parts) == 3 && !isBot(parts[0]) {
			r.messages = append(r.messages, message{subject: parts[2], signedOff: parts[1] != ""})
		}
	}
	return nil
}

// isBot knows the apps that update dependencies. Coding agents are apps too, but their commits are the project's own.
func isBot(author string) bool {
	return strings.HasPrefix(author, "dependabot") || strings.HasPrefix(author, "renovate") ||
		author == "github-actions[bot]" || author == "pre-commit-ci[bot]"
}

// parseChanges reads an author for each commit, then a status and one path for each file, or two for a rename.
func parseChanges(fields []string) []commit {
	var commits []commit
	renamed := map[string]string{}
	for len(fields) > 0 {
		author := strings.TrimPrefix(fields[0], "\x1e")
		var c commit
		for fields = fields[1:]; len(fields) > 1 && !strings.HasPrefix(fields[0], "\x1e"); fields = fields[2:] {
			status, path := strings.TrimSpace(fields[0]), cmp.Or(renamed[fields[1]], fields[1])
			switch {
			case strings.HasPrefix(status, "R") && len(fields) > 2:
				renamed[fields[1]] = cmp.Or(renamed[fields[2]], fields[2])
				fields = fields[1:]
			case status == "A":
				c.added, c.changed = append(c.added, path), append(c.changed, path)
			case status == "M":
				c.changed = append(c.changed, path)
			}
		}
		if len(c.changed) <= maxChanged && !isBot(author) {
			commits = append(commits, c)
		}
	}
	return commits
}

// sample is the files that a question is put to.
type sample struct {
	files []file
	isNew bool // all were added in the commits read
}

// of names the sample in a note's support.
func (s sample) of(noun string) string {
	if s.isNew {
		return "new " + noun
	}
	return noun
}

// samples groups files by subject, leaving out those whose subject is "". A group is its recent additions
// if there are enough, since they show today's habit, and else an even spread of all its files.
func (r *repository) samples(subject func(file) string) map[string]sample {
	groups := map[string][]file{}
	for _, f := range r.files {
		if name := subject(f); name != "" {
			groups[name] = append(groups[name], f)
		}
	}
	samples := map[string]sample{}
	for name, files := range groups {
		recent := len(files)
		if i := slices.IndexFunc(files, func(f file) bool { return !f.isNew }); i >= 0 {
			recent = i
		}
		// A handful of additions to a large old tree may all belong to one feature.
		if recent >= minCases && recent >= min(len(files)/4, maxSample/2) {
			samples[name] = sample{files[:min(recent, maxSample)], true}
			continue
		}
		var spread []file
		for i := range min(len(files), maxSample) {
			spread = append(spread, files[i*len(files)/min(len(files), maxSample)])
		}
		samples[name] = sample{files: spread}
	}
	return samples
}
