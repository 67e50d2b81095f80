package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// relevantTo returns the numbers of the entries that a brief for the task would hold.
func (l *library) relevantTo(task string) []int64 {
	return numbers(l.run(Select, l.query(task)))
}

// filler makes notes on subjects that no test asks about.
func filler(count int) []string {
	subjects := []string{"scheduler", "gateway", "kernel", "printer", "antenna", "turbine", "ledger"}
	faults := []string{"stalls", "leaks", "overheats", "restarts", "drifts"}
	notes := make([]string, count)
	for i := range notes {
		notes[i] = fmt.Sprintf("The %s in rack r%dk %s, so check the test report first", subjects[i%7], i, faults[i%5])
	}
	return notes
}

func TestRelevanceAtEverySize(t *testing.T) {
	t.Parallel()
	cases := []struct{ task, note string }{
		{"fix the cart test", "The cart test needs the tax fixture loaded"},
		{"use RoundCents in cart/total.go", "go build ./... failed: cart/total.go:41:9: undefined: RoundCents cart/total.go"},
		{"try a stronger generic compressor such as LZMA", "Stronger generic compressor: dead. LZMA saved 0.4% and took nine times as long"},
		{"how long until the staging cache warms", "The staging cache warms in nine minutes"},
		{"fix the double charge after a webhook retry", "Dedupe webhooks by event id"},
		{"invoices", "Invoices round half to even"},
		{"为什么缓存没有更新", "改税率后要清缓存"},
	}
	unrelated := []string{"thanks, continue", "translate the landing page", "yes, use the first one", "I need a new test for this",
		"That took a long time. Could you write up what you did in a few minutes, check the spelling, and load it into the wiki for the team?"}
	var notes []string
	for _, c := range cases {
		notes = append(notes, c.note)
		if got := newLibrary(t, c.note).relevantTo(c.task); len(got) != 1 {
			t.Errorf("alone in the store, %q is not relevant to %q", c.note, c.task)
		}
	}
	for _, crowd := range []int{0, 100, 2000} {
		l := newLibrary(t, append(notes, filler(crowd)...)...)
		for i, c := range cases {
			if got := l.relevantTo(c.task); !slices.Contains(got, int64(i+1)) {
				t.Errorf("among %d others, %q brings %v, want %d", crowd, c.task, got, i+1)
			}
		}
		for _, task := range unrelated {
			if got := l.relevantTo(task); len(got) > 0 {
				t.Errorf("among %d others, %q brings %v", crowd, task, got)
			}
		}
	}
}

func TestFunctionWordsOfOtherLanguagesAreNoSubject(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Die Rechnung wird nach der Lieferung erstellt und nicht vorher", "这个问题需要先清缓存")
	for task, want := range map[string]int{
		"danke, mach weiter und vergiss die Tests nicht": 0, "wann wird die Rechnung erstellt": 1, "谢谢，继续看这个问题": 0,
	} {
		if got := l.relevantTo(task); len(got) != want {
			t.Errorf("%q brings %v", task, got)
		}
	}
}

func TestSelectLooksPastNearDuplicates(t *testing.T) {
	t.Parallel()
	notes := append(filler(1000), "The checkout webhook needs its signature verified against the raw body")
	for i := range 100 {
		notes = append(notes, fmt.Sprintf("The checkout webhook timed out on attempt %d", i))
	}
	l := newLibrary(t, notes...)
	got := numbers(l.run(Select, l.query("checkout webhook")))
	if len(got) != mostAlike+1 || !slices.Contains(got, 1001) {
		t.Errorf("selected %v", got)
	}
}

func TestARequestBesideAPastedLogIsHeard(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Thumbnails break on CMYK images")
	var paste strings.Builder
	for i := range 300 {
		fmt.Fprintf(&paste, "worker w%dx accepted upload\n", i)
	}
	log := paste.String()
	for task, want := range map[string]int{"why do CMYK thumbnails fail?\n" + log: 1, log + "why do CMYK thumbnails fail?": 1, log: 0} {
		if got := l.relevantTo(task); len(got) != want {
			t.Errorf("%.40q brings %v", task, got)
		}
	}
}

func TestAlikeEntriesThatTheTaskNamesAreAllKept(t *testing.T) {
	t.Parallel()
	var notes []string
	for _, stage := range []string{"staging", "production", "canary", "sandbox", "preview"} {
		notes = append(notes, "The payments database password is rotated through the vault console by the platform team in "+stage)
	}
	got := newLibrary(t, notes...).relevantTo("rotate the payments database password in staging, production and canary")
	if slices.Sort(got); !slices.Equal(got, []int64{1, 2, 3}) {
		t.Errorf("selected %v", got)
	}
}

func TestAnEntryThatRestatesTheTaskDoesNotHideTheOneThatExplainsIt(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, slices.Concat([]string{"Checkout timeouts come from the Stripe sandbox rate limit; set STRIPE_MOCK=1"},
		filler(40), []string{"The checkout integration test failed with a timeout in CI build 4000"})...)
	if got := l.relevantTo("the checkout integration test fails with a timeout in CI"); !slices.Contains(got, 1) {
		t.Errorf("selected %v", got)
	}
}

func TestOneTellingLineInTheMiddleOfAHugeLogIsFound(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "Thumbnails break on CMYK images", "Invoices round half to even")
	var half strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&half, "10:00:%02d worker accepted upload\n", i%60)
	}
	if got := numbers(l.run(Search, l.query(half.String()+"cannot convert CMYK\n"+half.String()))); !slices.Equal(got, []int64{1}) {
		t.Errorf("found %v", got)
	}
}
