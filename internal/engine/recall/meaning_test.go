package recall_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/engine"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

const (
	chargeNote = "Pass an idempotency key, or a retry charges the card again"
	paraphrase = "shopper billed twice"
)

func synonyms(t *testing.T) string {
	return embedtest.Static(t, []string{"charges", "billed"}, []string{"photos", "thumbnails"}, []string{"sourdough"})
}

// withModel opens the world's store as another process would, with a model.
func withModel(t *testing.T, w *World, folder string) (client *afterword.Client, warnings *[]string) {
	warnings = new([]string)
	opened := Must(engine.Open(engine.Options{
		Store: w.Location, Now: w.Now, Home: t.TempDir(),
		Getenv: func(name string) string { return map[string]string{embed.EnvModel: folder}[name] },
		Warn:   func(message string) { *warnings = append(*warnings, message) },
	}))(t)
	t.Cleanup(func() { _ = opened.Close() })
	return afterword.NewClient(opened.Transport(op.Owner()), w.Caller()), warnings
}

func briefed(t *testing.T, client *afterword.Client, task string) (texts []string) {
	t.Helper()
	for _, note := range Must(client.Brief(t.Context(), afterword.BriefRequest{Task: task}))(t).Notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func missing(t *testing.T, client *afterword.Client) int {
	t.Helper()
	return Must(wire.VectorStatus(t.Context(), client))(t).Missing
}

func TestANewNoteIsFoundByItsMeaningAtOnce(t *testing.T) {
	t.Parallel()
	w := Open(t)
	client, _ := withModel(t, w, synonyms(t))
	for _, text := range []string{chargeNote, "Thumbnails break on CMYK images"} {
		Must(client.Remember(t.Context(), afterword.Draft{Text: text}))(t)
	}
	if got := briefed(t, client, paraphrase); !slices.Equal(got, []string{chargeNote}) {
		t.Errorf("with the model: %q", got)
	}
	if got := briefed(t, client, "feed the sourdough"); got != nil {
		t.Errorf("for an unrelated task: %q", got)
	}
	if got := briefed(t, w.Client, paraphrase); got != nil {
		t.Errorf("without the model: %q", got)
	}
	found := Must(client.Recall(t.Context(), afterword.RecallRequest{Query: paraphrase, Explain: true}))(t).Notes
	if len(found) != 1 || !strings.HasPrefix(found[0].Explanation, "no word in common; meaning 1.00") {
		t.Errorf("recall gives %+v", found)
	}
}

func TestABriefHoldsTwoOfManyNotesThatMeanTheSame(t *testing.T) {
	t.Parallel()
	client, _ := withModel(t, Open(t), synonyms(t))
	for _, text := range []string{chargeNote, "Stripe billed them again", "Duplicate charges follow timeouts", "Someone got billed double"} {
		Must(client.Remember(t.Context(), afterword.Draft{Text: text}))(t)
	}
	if got := briefed(t, client, paraphrase); len(got) != 2 {
		t.Errorf("briefed %q", got)
	}
}

func TestHooksLeaveEmbeddingForLater(t *testing.T) {
	t.Parallel()
	w := Open(t)
	client, _ := withModel(t, w, synonyms(t))
	hook := w.Caller()
	hook.Channel = wire.ChannelHook
	Must(client.As(hook).Remember(t.Context(), afterword.Draft{Text: chargeNote}))(t)
	if count, got := missing(t, client), briefed(t, client, "idempotency key"); count != 1 || len(got) != 1 {
		t.Errorf("%d notes lack a vector, and their words bring %q", count, got)
	}
	Must(wire.CatchUp(t.Context(), client, nil))(t)
	if got := briefed(t, client, paraphrase); len(got) != 1 {
		t.Errorf("after catching up: %q", got)
	}
}

func TestCatchingUpResumesAndCoversEveryProject(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Notes(300, func(i int) afterword.Draft { return afterword.Draft{Text: fmt.Sprint("n", i)} })
	Must(w.In("git.example.com/zenith/blog").Remember(t.Context(), afterword.Draft{Text: "elsewhere"}))(t)
	Must(w.Retire(t.Context(), afterword.RetireRequest{ID: w.Note(afterword.Draft{Text: "gone"}).ID}))(t)

	client, _ := withModel(t, w, embedtest.Transformer(t))
	var left wire.Vectors
	if err := client.Call(t.Context(), wire.EmbedOperation, wire.None{}, &left); err != nil || left.Missing != 301-256 {
		t.Fatalf("one batch leaves %+v, %v", left, err)
	}
	var reported int
	done := Must(wire.CatchUp(t.Context(), client, func(_, total int) { reported = total }))(t)
	if done != left.Missing || reported != done || missing(t, client) != 0 {
		t.Errorf("did %d of %d, and reported %d", done, left.Missing, reported)
	}
	if other, _ := withModel(t, w, synonyms(t)); missing(t, other) != 301 {
		t.Errorf("another model lacks only %d vectors", missing(t, other))
	}
}

func TestADamagedModelGivesOneWarningAndWords(t *testing.T) {
	t.Parallel()
	damaged := synonyms(t)
	if err := os.Truncate(filepath.Join(damaged, embed.WeightsFile), 100); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{damaged, filepath.Join(damaged, "absent")} {
		client, warnings := withModel(t, Open(t), folder)
		Must(client.Remember(t.Context(), afterword.Draft{Text: chargeNote}))(t)
		Must(wire.CatchUp(t.Context(), client, nil))(t)
		if got := briefed(t, client, "idempotency key"); len(got) != 1 || len(*warnings) != 1 {
			t.Errorf("%s: briefed %q, with the warnings %q", folder, got, *warnings)
		}
	}
}

func TestTheRealModelHearsParaphrases(t *testing.T) {
	t.Parallel()
	client, _ := withModel(t, Open(t), embedtest.Real(t))
	notes := map[string]string{
		"we took a payment twice after a timeout": chargeNote,
		"uploaded pictures come out sideways":     "Apply the EXIF orientation before resizing photos",
		"Por favor traduce la página de inicio":   "",
		"请翻译首页":                                   "",
		"thanks, continue":                        "",
		"what is the capital of Australia":        "",
	}
	for _, text := range append(slices.Collect(maps.Values(notes)), "La factura se genera después de la entrega", "改税率后要清缓存") {
		if text != "" {
			Must(client.Remember(t.Context(), afterword.Draft{Text: text}))(t)
		}
	}
	for task, want := range notes {
		if got := strings.Join(briefed(t, client, task), "\n"); got != want {
			t.Errorf("%q brings %q, want %q", task, got, want)
		}
	}
}

func TestPassagesAreFoundByWordsAndByMeaning(t *testing.T) {
	t.Parallel()
	client, _ := withModel(t, Open(t), synonyms(t))
	documents := []wire.DocumentText{{Path: "docs/payments.md", Text: chargeNote}}
	Must(wire.SyncDocuments(t.Context(), client, wire.SyncDocumentsRequest{Documents: documents}))(t)
	for task, want := range map[string]int{"idempotency key": 1, paraphrase: 1, "feed the sourdough": 0} {
		recalled := Must(client.Recall(t.Context(), afterword.RecallRequest{Query: task}))(t).Passages
		inBrief := Must(client.Brief(t.Context(), afterword.BriefRequest{Task: task}))(t).Passages
		if len(recalled) != want || len(inBrief) != want {
			t.Errorf("%q brings %v in recall and %v in a brief", task, recalled, inBrief)
		}
	}
}
