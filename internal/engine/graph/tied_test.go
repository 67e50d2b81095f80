package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

func briefed(t *testing.T, w *World, task string) (texts []string) {
	t.Helper()
	for _, note := range Must(w.Brief(t.Context(), afterword.BriefRequest{Task: task}))(t).Notes {
		texts = append(texts, note.Text)
	}
	return slices.Sorted(slices.Values(texts))
}

func TestATaskThatNamesAFileGetsWhatIsTiedToIt(t *testing.T) {
	t.Parallel()
	w := Open(t)
	note := func(text string, files ...string) string { return w.Note(afterword.Draft{Text: text, Files: files}).ID }
	const file = "cart/total.go"
	note("Anchored", file)
	link(t, w.Client, note("Linked"), "", file)
	finishedRun(t, w, "round the discount", afterword.RunCompleted, []string{file}, note("Helped"))
	finishedRun(t, w, "round the discount", afterword.RunFailed, []string{file}, note("Misled"))
	finishedRun(t, w, "rename the module", afterword.RunCompleted, append(strings.Fields("a b c d e f"), file), note("Sweeping"))
	finishedRun(t, w, "round the discount", afterword.RunCompleted, []string{"web/page.ts"}, note("Elsewhere"))

	for _, task := range []string{"stack discounts in `cart/total.go:12`", "stack discounts (see /src/shop/cart/total.go).", "修改 cart/total.go。"} {
		expect(t, briefed(t, w, task), "Anchored", "Helped", "Linked")
	}
	expect(t, briefed(t, w, "stack discounts"))
}

func TestWhatARunLearnedComesBackButNotWhatItMined(t *testing.T) {
	t.Parallel()
	w := Open(t)
	id := Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: "round the discount in cart/total.go"}))(t).Run.ID
	Must(wire.Learn(t.Context(), w.With(func(c *afterword.Caller) { c.Run = id }), wire.LearnRequest{Findings: []wire.Finding{
		{Draft: afterword.Draft{Text: "Learned"}},
		{Draft: afterword.Draft{Text: "Mined"}, Channel: wire.ChannelHistory},
	}}))(t)
	expect(t, briefed(t, w, "speed up cart/total.go"), "Learned")
}

func TestABriefBringsLinkedNotesTogether(t *testing.T) {
	t.Parallel()
	w := Open(t)
	cause := w.Note(afterword.Draft{Text: "The queue delivers at least once"}).ID
	link(t, w.Client, cause, "causes", w.Note(afterword.Draft{Text: "Dedupe webhooks by event id"}).ID)
	expect(t, briefed(t, w, "dedupe the webhook events"), "Dedupe webhooks by event id", "The queue delivers at least once")
	Must(w.Retire(t.Context(), afterword.RetireRequest{ID: cause}))(t)
	expect(t, briefed(t, w, "dedupe the webhook events"), "Dedupe webhooks by event id")
}

// BenchmarkBrief shows what naming a file adds to a brief, when every one of many runs changed that file.
func BenchmarkBrief(b *testing.B) {
	w := Open(b)
	for i := range 1000 {
		used := w.Note(afterword.Draft{Text: fmt.Sprint("Lesson ", i)}).ID
		finishedRun(b, w, fmt.Sprint("round the discount of coupon ", i), afterword.RunCompleted, []string{"cart/total.go", fmt.Sprint("coupon/", i, ".go")}, used)
	}
	for _, named := range []string{"nothing", "coupon/7.go", "cart/total.go"} {
		b.Run(strings.ReplaceAll(named, "/", "_"), func(b *testing.B) {
			for b.Loop() {
				Must(w.Brief(b.Context(), afterword.BriefRequest{Task: "stack discounts in " + named}))(b)
			}
		})
	}
}
