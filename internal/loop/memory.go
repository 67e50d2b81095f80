package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

// remembered is what the memory file offers a prompt, the most wanted first.
type remembered struct {
	guidance, journal []recollection
	lastRun           *memfile.Run
}

type recollection struct {
	memfile.Entry
	wire.FileNote
}

// checkMemory refuses a path where lessons would silently never load or never be saved.
func (r *runner) checkMemory() error {
	if r.Memory == "" {
		return nil
	}
	folder := filepath.Dir(r.Memory)
	if !strings.EqualFold(filepath.Ext(r.Memory), ".md") {
		return afterword.Errorf(afterword.Invalid, "the memory file %s must be Markdown; give a path that ends in .md", r.Memory)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return afterword.Errorf(afterword.Invalid, "the folder %s of the memory file does not exist; make it, or correct the path", folder)
	}
	err := memfile.Writable(r.Memory)
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "the memory file cannot be written: %v; correct the path or its permissions", err)
	}
	return nil
}

func (r *runner) announceNewMemory() {
	r.say("Memory: %s is new; it is written when the loop stops", r.files.Name(r.Memory))
	neighbours, _ := os.ReadDir(filepath.Dir(r.Memory)) // only a hint depends on it
	for _, neighbour := range neighbours {
		if name := neighbour.Name(); nearMiss(filepath.Base(r.Memory), name) {
			r.warn(fmt.Sprintf("%s is beside it; did you mean that file?", name))
		}
	}
}

func nearMiss(wanted, found string) bool {
	stem := func(name string) string { return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))) }
	if !slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(found))) || memfile.IsArchive(found) {
		return false
	}
	wanted, found = stem(wanted), stem(found)
	return suggest.Nearest(wanted, []string{found}) != "" || strings.HasSuffix(found, "."+wanted) || strings.HasSuffix(wanted, "."+found) || stem(found) == wanted
}

// readMemory mirrors the memory file, and sorts what it holds for the prompts.
func (r *runner) readMemory(ctx context.Context) error {
	if r.Memory == "" {
		return nil
	}
	file, err := r.files.Read(r.Memory)
	if errors.Is(err, fs.ErrNotExist) {
		r.announceNewMemory()
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := r.files.Sync(ctx, file); err != nil {
		return err
	}
	parsed := file.Parse()
	entries := parsed.Distinct()
	notes, err := r.files.Notes(ctx, file.Path, entries)
	if err != nil {
		return err
	}
	var offered []recollection
	for i, entry := range entries {
		if notes[i].Briefable && !entry.Quiet || notes[i].ID == "" && entry.FailedRun != "" {
			entry.Text, _ = secret.Mask(entry.Text)
			offered = append(offered, recollection{entry, notes[i]})
		}
	}
	r.remembered = arrange(offered, parsed.Runs, r.Goal)
	r.say("Memory: %s, with %s", file.Path, count(len(offered), "lesson", "lessons"))
	return nil
}

// arrange keeps guidance in its order, and puts the lessons of the latest run with this goal before the other, newer ones.
func arrange(offered []recollection, runs []memfile.Run, goal string) (m remembered) {
	for i, run := range runs {
		if memfile.Identity(run.Goal) == memfile.Identity(shorten(goal, longestValue)) && (m.lastRun == nil || !run.Date.Before(m.lastRun.Date)) {
			m.lastRun = &runs[i]
		}
	}
	for _, each := range offered {
		if each.Journal {
			m.journal = append(m.journal, each)
		} else {
			m.guidance = append(m.guidance, each)
		}
	}
	ofLastRun := func(e recollection) int {
		if m.lastRun != nil && e.First >= m.lastRun.First && e.Last <= m.lastRun.Last {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(m.journal, func(a, b recollection) int {
		return cmp.Or(ofLastRun(b)-ofLastRun(a), b.Date.Compare(a.Date), b.First-a.First)
	})
	return m
}

// longestValue bounds a goal, a failure or a fix in an entry, which people read.
const longestValue = 600

// writeMemory appends the run's entry, and mirrors the file again so that its notes follow later edits.
func (r *runner) writeMemory(ctx context.Context, result Result) error {
	secrets := 0
	masked := func(text string, limit int) string {
		text, n := secret.Mask(text)
		secrets += n
		return shorten(text, limit)
	}
	report := memfile.Report{
		Date: cmp.Or(result.Run.FinishedAt, time.Now()), Reason: result.Reason, Run: r.run.ID,
		Goal: masked(r.Goal, longestValue), Outcome: masked(result.Outcome, longestValue),
	}
	for _, s := range r.worthTelling() {
		report.Failures = append(report.Failures, memfile.Failure{What: masked(s.String(), longestValue), Fix: masked(s.fix, longestValue)})
	}
	for _, lesson := range r.lessons {
		report.Lessons = append(report.Lessons, masked(lesson, longestLesson))
	}
	title := cmp.Or(r.Name, strings.TrimSuffix(strings.TrimSuffix(filepath.Base(r.Memory), ".md"), ".memory"))
	if err := memfile.Append(ctx, r.Memory, masked(title, longestValue)+" — memory", report.String()); err != nil {
		r.say("This entry could not be appended:\n\n%s", report)
		return err
	}
	if secrets > 0 {
		r.warn(fmt.Sprintf("masked %s in the memory file's entry", count(secrets, "secret", "secrets")))
	}
	file, err := r.files.Read(r.Memory)
	if err == nil {
		r.files.Warn = nil // the start has said it all
		_, err = r.files.Sync(ctx, file)
	}
	r.tolerate("sync the memory file", err)
	return nil
}
