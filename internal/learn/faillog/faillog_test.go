package faillog

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/proptest"
)

const compileError = "# shop/cart\ncart/total.go:12:9: undefined: Arrondié\nFAIL\tshop/cart [build failed]\n"

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func encoded(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	out, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestEveryFormOfALogReadsTheSame(t *testing.T) {
	t.Parallel()
	want := Explain(compileError, Options{})
	if len(want) != 1 {
		t.Fatalf("the plain log yields %v", want)
	}
	wide := encoded(t, utf16.UTF16(utf16.LittleEndian, utf16.UseBOM), compileError)
	for name, log := range map[string]string{
		"gzip":             gzipped(compileError),
		"BOM":              bom + compileError,
		"CRLF":             strings.ReplaceAll(compileError, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(compileError, "\n", "\r"),
		"no final newline": strings.TrimSuffix(compileError, "\n"),
		"UTF-16":           wide,
		"gzipped UTF-16":   gzipped(wide),
		"UTF-16BE, no BOM": encoded(t, utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM), compileError),
		"Windows-1252":     encoded(t, charmap.Windows1252, compileError),
		"colours":          strings.ReplaceAll(compileError, "undefined", "\x1b[1;31mundefined\x1b[0m"),
		"no-break spaces":  strings.ReplaceAll(compileError, " ", "\u00a0"),
		"a stray NUL":      strings.ReplaceAll(compileError, "# ", "#\x00 "),
	} {
		var copied strings.Builder
		got, err := Read(iotest.OneByteReader(strings.NewReader(log)), Options{Copy: &copied})
		if name == "gzip" && copied.String() != compileError {
			t.Errorf("%s: the copy is %q", name, &copied)
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestNoBreakSpacesAreSpacesInARunnersLinesAndInReports(t *testing.T) {
	t.Parallel()
	const log = "2026-01-05T10:00:01Z ##[group]Run make\n##[endgroup]\nquota used\n##[error]Process completed with exit code 1.\n"
	if got := Explain(strings.ReplaceAll(log, " ", noBreakSpace), Options{}); len(got) != 1 || got[0].Command != "make" || got[0].Summary != "quota used" {
		t.Errorf("got %+v", got)
	}
	const report = "<testsuite><testcase name='a'><failure message='quota" + noBreakSpace + "used'/></testcase></testsuite>"
	if got := Explain(report, Options{}); len(got) != 1 || got[0].Summary != "a: quota used" {
		t.Errorf("got %+v", got)
	}
}

func TestALogCopiedFromGitHubsPageIsExplainedByItsOwnWords(t *testing.T) {
	t.Parallel()
	if got := Explain("checking\nquota used\nError: Process completed with exit code 1.\n", Options{}); len(got) != 1 || got[0].Summary != "quota used" {
		t.Errorf("got %+v", got)
	}
}

func TestUnreadableLogsAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	random := make([]byte, 10_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	archive := gzipped(strings.Repeat(compileError, 100))
	for cause, log := range map[string]string{
		"binary data":  string(random),
		"zip archive":  "PK\x03\x04 and so on",
		"cut short":    archive[:len(archive)/2],
		"JUnit report": `<testsuite><testcase name="a"><failure>`,
	} {
		if _, err := Read(strings.NewReader(log), Options{}); !errors.Is(err, ErrNotText) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
		if got := Explain(log, Options{Failed: true}); len(got) != 1 {
			t.Errorf("%s: a failed command yields %v", cause, got)
		}
	}
}

func TestTheLimitCountsDecompressedBytes(t *testing.T) {
	t.Parallel()
	log := strings.Repeat("line\n", 20_000)
	for _, form := range []string{log, gzipped(log)} {
		if _, err := read(strings.NewReader(form), Options{}, int64(len(log))); err != nil {
			t.Errorf("at the limit: %v", err)
		}
		if _, err := read(strings.NewReader(form), Options{}, int64(len(log)-1)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("over the limit: %v", err)
		}
	}
}

func TestAFailedCommandAlwaysHasAFailure(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]string{
		"":                       "make check failed with no output",
		"\n\n":                   "make check failed with no output",
		"checking\nquota used\n": "quota used",
	} {
		if got := Explain(output, Options{}); len(got) != 0 {
			t.Errorf("%q shows no failure by itself, yet yields %v", output, got)
		}
		got := Explain(output, Options{Failed: true, Command: "make check"})
		if len(got) != 1 || got[0].Summary != want {
			t.Errorf("%q: got %v, want %q", output, got, want)
		}
	}
}

func TestTheCasesOfOneTestAreOneFailure(t *testing.T) {
	t.Parallel()
	got := Explain("FAILED t.py::test_tax[1] - KeyError: 'rate'\nFAILED t.py::test_tax[2] - KeyError: 'rate'\n", Options{})
	if len(got) != 1 || !slices.Equal(got[0].Tests, []string{"t.py::test_tax[1]", "t.py::test_tax[2]"}) {
		t.Errorf("got %v", got)
	}
}

func TestFingerprints(t *testing.T) {
	t.Parallel()
	const (
		unsatisfied  = "ERROR: Could not find a version that satisfies the requirement six==9 (from versions: "
		peerConflict = "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree\nnpm error Could not resolve dependency:\nnpm error peer "
	)
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"cart/total.go:12:9: undefined: Round", "go: downloading x\n./cart/total.go:31:4: undefined: Round", true},
		{"error: cannot open /tmp/build-a8Kx/db.lock", "error: cannot open /tmp/build-Zq0p/db.lock", true},
		{"error: timed out after 30.2s at 2026-01-05T10:00:01Z", "error: timed out after 812ms at 2027-11-30T09:10:59Z", true},
		{"panic: bad pointer 0xc000123abc", "panic: bad pointer 0x7ffe", true},
		{"error: dial 10.0.0.4:5432 refused", "error: dial 172.16.9.12:40112 refused", true},
		{"error: job 5f0c1c9e-1111-4abc-9def-0123456789ab lost", "error: job aa0c1c9e-2222-4abc-9def-ba9876543210 lost", true},
		{"/home/runner/work/shop/shop/src/a.c:1:2: error: no", "/shop/src/a.c:7:2: error: no", true},
		{"a.ts(1,4): error TS2322: no", "a.ts:2:8 - error TS2322: no", true},
		{unsatisfied + "1.0)", unsatisfied + "1.0, 1.1)", true},
		{peerConflict + "react@18", peerConflict + "eslint@9", false},
		{"cart/total.go:12:9: undefined: Round", "cart/total.go:12:9: undefined: Floor", false},
		{"cart/total.go:12:9: undefined: Round", "cart/tax.go:12:9: undefined: Round", false},
		{"a.ts(1,1): error TS2322: no", "a.ts(1,1): error TS2345: no", false},
		{"--- FAIL: TestV1 (0.00s)", "--- FAIL: TestV2 (0.00s)", false},
		{"error[E0308]: mismatched types\n --> src/a.rs:1:1", "error[E0308]: mismatched types\n --> src/b.rs:1:1", false},
	} {
		a, b := Explain(c.a, Options{Root: "/shop"}), Explain(c.b, Options{Root: "/shop"})
		if len(a) != 1 || len(b) != 1 || (a[0].Fingerprint == b[0].Fingerprint) != c.same {
			t.Errorf("same = %v, but:\n%v\n%v", c.same, a, b)
		}
	}
}

func TestAFailureIsFoundInTheMiddleOfAHugeStep(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("compiling\n", recentLines+1)
	longLine := strings.Repeat("x", 3*bufferSize) + "\n"
	log := filler + longLine + "--- \x1b[31mFAIL\x1b[0m: TestTotal (0.00s)\n    total_test.go:4: got 41, want 42\n" + filler + "FAIL\n"
	got := Explain(log, Options{})
	if len(got) != 1 || got[0].Summary != "TestTotal: total_test.go:4: got 41, want 42" {
		t.Errorf("got %v", got)
	}
}

func TestEveryMarkerIsRecognised(t *testing.T) {
	t.Parallel()
	for _, marker := range markers {
		if got, _ := classify([]byte(marker.prefix + "x")); got != marker.event {
			t.Errorf("%q is event %d, want %d", marker.prefix, got, marker.event)
		}
	}
}

// The book skips a rule when none of its words is in the line, which must never change the answer.
func TestTheIndexAgreesWithTryingEveryRule(t *testing.T) {
	t.Parallel()
	b := rulebook()
	for i := range b.rules {
		b.rules[i].end.regexp()
		b.rules[i].heading.regexp()
	}
	for text := range strings.Lines(strings.Join(sampleLogs(t), "")) {
		body := strings.TrimSpace(text)
		var want *compiledRule
		if i := slices.IndexFunc(b.rules, func(r compiledRule) bool { return r.start.matches(body) }); i >= 0 && body != "" {
			want = &b.rules[i]
		}
		if got := b.match(body).rule; got != want {
			t.Errorf("%q: matched %v, want %v", body, got, want)
		}
	}
}

// checkInvariants holds for the output of any failed command.
func checkInvariants(output string) error {
	failures := Explain(output, Options{Failed: true})
	if len(failures) == 0 || len(failures) > maxFailures {
		return fmt.Errorf("%d failures", len(failures))
	}
	for _, f := range failures {
		if f.Summary == "" || len(f.Summary) > maxSummary || len(f.Lines) > maxLines || f.Lines == nil || f.Files == nil || f.Tests == nil {
			return fmt.Errorf("malformed: %#v", f)
		}
		for _, text := range append(f.Lines, f.Summary) {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == unicode.MaxASCII }) {
				return fmt.Errorf("not clean text: %q", text)
			}
		}
	}
	return nil
}

func TestShuffledLogsKeepTheInvariants(t *testing.T) {
	t.Parallel()
	lines := strings.Split(strings.Join(sampleLogs(t), ""), "\n")
	proptest.Check(t, func(t *rapid.T) {
		log := strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 0, 40).Draw(t, "lines"), "\n")
		if err := checkInvariants(log); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzExplain(f *testing.F) {
	for _, log := range sampleLogs(f) {
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		if err := checkInvariants(log); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAFailedReadIsReported(t *testing.T) {
	t.Parallel()
	broken := errors.New("the disk is gone")
	if _, err := Read(io.MultiReader(strings.NewReader(compileError), iotest.ErrReader(broken)), Options{}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
