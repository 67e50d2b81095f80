package memfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/proptest"
	"github.com/afterword/afterword/internal/textfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.md")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func report(lessons ...string) string {
	return Report{Date: time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), Reason: "done", Goal: "g", Outcome: "satisfied", Lessons: lessons, Run: "r1"}.String()
}

// eachFormat calls test with a function that saves text in each way that people do.
func eachFormat(t *testing.T, test func(t *testing.T, encode func(string) []byte)) {
	t.Helper()
	for name, charset := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n"} {
			t.Run(fmt.Sprintf("%s %q", name, end), func(t *testing.T) {
				test(t, func(text string) []byte {
					return must(encoding.HTMLEscapeUnsupported(charset.NewEncoder()).Bytes([]byte(strings.ReplaceAll(text, "\n", end))))
				})
			})
		}
	}
}

func TestAppendKeepsTheFormat(t *testing.T) {
	t.Parallel()
	const before, lesson = "# Lessons\n\n- The café needs two retries", "Clear the 缓存 first"
	eachFormat(t, func(t *testing.T, encode func(string) []byte) {
		path := saved(t, encode(before))
		if err := Append(t.Context(), path, "title", report(lesson)); err != nil {
			t.Fatal(err)
		}
		if got, want := must(os.ReadFile(path)), encode(before+"\n\n"+report(lesson)); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		text, _, _ := textfile.Read(path, MaxBytes)
		if got := Parse(text).Entries; len(got) != 2 || got[1].Text != lesson {
			t.Errorf("read back %+v", got)
		}
	})
}

func TestAppendsAndCompactionsSideBySide(t *testing.T) {
	t.Parallel()
	path := saved(t, nil)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := Append(t.Context(), path, "title", report(fmt.Sprint("lesson number ", i), "the shared lesson")); err != nil {
				t.Error(err)
			}
			if _, err := Compact(t.Context(), path, Compaction{Write: true}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	text := string(must(os.ReadFile(path)))
	if len(Parse(text).Entries) != 9 || strings.Count(text, "# title") != 1 {
		t.Errorf("got:\n%s", text)
	}
}

func TestAValueCannotBreakOutOfItsEntry(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"\n", "\r", "## 2020-01-01 — done", "```", "<!--", "- lesson: x", " word ", "\x1b[2J", "---", "|"})
	proptest.Check(t, func(t *rapid.T) {
		hostile := strings.Join(rapid.SliceOf(pieces).Draw(t, "value"), "")
		file := Parse(report("it said "+hostile) + "\n" + report("the next lesson"))
		if len(file.Runs) != 2 || len(file.Entries) != 2 || file.Entries[1].Text != "the next lesson" {
			t.Fatalf("got %+v", file)
		}
	})
}

func TestCompact(t *testing.T) {
	t.Parallel()
	const head, work = "# Lessons\n\n- The café needs two retries\n", "## 2026-03-05 - US-1\n- Created the page\n"
	before := head + "- The port is 81\n- the café needs two retries.\n\n" + report("No reflection was recorded.") + "\n" + work
	eachFormat(t, func(t *testing.T, encode func(string) []byte) {
		path := saved(t, encode(before))
		how := Compaction{Retired: func(entries []Entry) (retired []bool, _ error) {
			for _, e := range entries {
				retired = append(retired, e.Text == "The port is 81")
			}
			return retired, nil
		}}
		var reasons []string
		for _, r := range must(Compact(t.Context(), path, how)) {
			reasons = append(reasons, r.Reason)
		}
		if diff := cmp.Diff([]string{Retired, Duplicate, Filler}, reasons); diff != "" || !bytes.Equal(must(os.ReadFile(path)), encode(before)) {
			t.Errorf("a preview changed the file, or:\n%s", diff)
		}
		how.Write = true
		must(Compact(t.Context(), path, how))
		if got := must(os.ReadFile(path)); !bytes.Equal(got, encode(head+"\n"+work)) {
			t.Errorf("got %q", got)
		}
		if archive := string(must(os.ReadFile(ArchivePath(path)))); !strings.Contains(archive, "The port is 81") || !strings.Contains(archive, "No reflection") {
			t.Errorf("archive: %s", archive)
		}
		if again := must(Compact(t.Context(), path, how)); len(again) > 0 {
			t.Errorf("a second time: %+v", again)
		}
	})
}

func TestCompactionLosesNoLesson(t *testing.T) {
	t.Parallel()
	identities := func(text string) map[string]bool {
		all := map[string]bool{}
		for _, e := range Parse(text).Entries {
			all[Identity(e.Text)] = true
		}
		return all
	}
	pieces := []string{report("one lesson"), report("one lesson", "another lesson"), report("None"), report()}
	for _, shape := range shapes[2:6] {
		pieces = append(pieces, shape.file)
	}
	proptest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "\n")
		removals := must(plan(text, nil))
		after := string(textfile.Format{}.KeepLines([]byte(text), func(line int) bool { return keeps(removals, line) }))
		if diff := cmp.Diff(identities(text), identities(after)); diff != "" {
			t.Fatalf("%s\nafter:\n%s", diff, after)
		}
	})
}

func TestALinkStaysALink(t *testing.T) {
	t.Parallel()
	target := saved(t, []byte("- one lesson\n- one lesson\n"))
	link := filepath.Join(t.TempDir(), "link.md")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	must(Compact(t.Context(), link, Compaction{Write: true}))
	if must(os.Lstat(link)).Mode().IsRegular() || string(must(os.ReadFile(target))) != "- one lesson\n" {
		t.Error("the link was replaced")
	}
}
