package memfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

// Why compaction removes something.
const (
	Duplicate = "duplicate"
	Filler    = "filler"
	Retired   = "retired"
)

// Removal is a run of lines that compaction takes out.
type Removal struct {
	First  int    `json:"first_line"`
	Last   int    `json:"last_line"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

// Compaction says how to compact a file.
type Compaction struct {
	// Retired, if set, reports for each of the entries whether its note is no longer wanted.
	Retired func([]Entry) ([]bool, error)
	// Write changes the file; without it Compact only reports.
	Write bool
	Now   time.Time
}

// ArchivePath returns where the removed lines of a file go: "notes.md" has "notes.archive.md".
func ArchivePath(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + ".archive" + extension
}

// IsArchive reports whether path is named like an archive, which a glob should pass over.
func IsArchive(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".archive") || filepath.Ext(path) == ".archive"
}

// Compact removes duplicates, filler and retired entries. Every other line keeps its bytes.
// The archive is written first, so a kill leaves each line in at least one of the two files.
func Compact(ctx context.Context, path string, how Compaction) (removals []Removal, err error) {
	archive := ArchivePath(path)
	err = Locked(ctx, path, func(path string) error {
		raw, err := textfile.Bytes(path, MaxBytes)
		if err != nil {
			return err
		}
		text, format, err := textfile.Decode(path, raw)
		if err != nil {
			return err
		}
		if removals, err = plan(text, how.Retired); err != nil || !how.Write || len(removals) == 0 {
			return err
		}
		if info, err := os.Lstat(archive); err == nil && !info.Mode().IsRegular() {
			return afterword.Errorf(afterword.Invalid, "%s is not a plain file, so it cannot be the archive; move it away", archive)
		}
		if err := appendText(archive, "Removed from "+filepath.Base(path), archiveEntry(removals, how.Now)); err != nil {
			return err
		}
		return replace(path, raw, format.KeepLines(raw, func(line int) bool { return keeps(removals, line) }))
	})
	return removals, err
}

// plan finds what to remove from text.
func plan(text string, ask func([]Entry) ([]bool, error)) (_ []Removal, err error) {
	file, lines := Parse(text), strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	reasons := make([]string, len(lines)+2) // by line number
	mark := func(at Span, reason string) {
		for line := at.First; line <= min(at.Last, len(lines)); line++ {
			reasons[line] = reason
		}
	}
	for _, at := range file.filler {
		mark(at, Filler)
	}
	for _, e := range file.Entries {
		mark(e.Span, Duplicate)
	}
	var kept []Span
	distinct := file.Distinct()
	retired := make([]bool, len(distinct))
	if ask != nil {
		if retired, err = ask(distinct); err != nil {
			return nil, err
		}
	}
	for i, e := range distinct {
		if retired[i] {
			mark(e.Span, Retired)
		} else {
			kept = append(kept, e.Span)
		}
	}
	for _, at := range kept {
		mark(at, "")
	}
	seen := map[string]bool{}
	for _, s := range file.logs {
		if reason := spent(s, reasons, seen); reason != "" {
			mark(s.Span, reason)
		}
	}
	return runsOf(lines, reasons), nil
}

// spent returns why a run's whole entry can go: it holds only bookkeeping, and
// either lost all its lessons or repeats an earlier entry.
func spent(s *section, reasons []string, seen map[string]bool) string {
	reason := ""
	for _, b := range s.blocks {
		switch {
		case reasons[b.First] != "":
			reason = reasons[b.First]
		case !b.field.is(bookkeeping) || len(b.children) > 0:
			return ""
		}
	}
	if len(s.children) > 0 || len(s.blocks) == 0 {
		return ""
	}
	body := Identity(unit(slices.DeleteFunc(slices.Clone(s.blocks), named(runField))).text())
	if reason == "" && seen[body] {
		reason = Duplicate
	}
	seen[body] = true
	return reason
}

// runsOf joins neighbouring lines that go for the same reason.
func runsOf(lines, reasons []string) []Removal {
	blank := func(line int) bool { return line < 1 || strings.TrimSpace(lines[line-1]) == "" }
	var all []Removal
	for first := 1; first <= len(lines); first++ {
		if reasons[first] == "" {
			continue
		}
		last := first
		for reasons[last+1] == reasons[first] {
			last++
		}
		if last < len(lines) && reasons[last+1] == "" && blank(first-1) && blank(last+1) {
			last++ // no two blank lines where a paragraph was
		}
		all = append(all, Removal{first, last, reasons[first], strings.TrimRight(strings.Join(lines[first-1:last], "\n"), "\n")})
		first = last
	}
	return all
}

func archiveEntry(removals []Removal, now time.Time) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Compacted on %s\n", now.UTC().Format(time.DateOnly))
	for _, r := range removals {
		fmt.Fprintf(&out, "\n<!-- %s, from line %d -->\n%s\n", r.Reason, r.First, r.Text)
	}
	return out.String()
}

// keeps reports whether a line is in none of the removals, which are in order.
func keeps(removals []Removal, line int) bool {
	at, _ := slices.BinarySearchFunc(removals, line, func(r Removal, line int) int { return r.Last - line })
	return at == len(removals) || line < removals[at].First
}

// replace swaps the file's content in one step, unless an editor saved it meanwhile.
func replace(path string, old, content []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err := errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, old) {
		return afterword.Errorf(afterword.Conflict, "%s changed while it was being compacted and is left as it is; run compact again", path)
	}
	return os.Rename(temporary.Name(), path)
}
