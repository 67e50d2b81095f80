package afterword_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/local"
)

// open returns a client of an empty store, and a function that removes it. A program calls local.Open(local.Options{}).
func open() (*afterword.Client, func()) {
	home := must(os.MkdirTemp("", "afterword"))
	client := must(local.Open(local.Options{Home: home, Dir: home, Store: "local", Project: "shop", Actor: "dev"}))
	return client, func() { _, _ = client.Close(), os.RemoveAll(home) }
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	ctx := context.Background()
	client, done := open()
	defer done()

	must(client.Remember(ctx, afterword.Draft{Text: "Never deploy on Fridays", Kind: afterword.KindConstraint}))
	must(client.Remember(ctx, afterword.Draft{Text: "The cart tests need the tax fixture loaded", Kind: afterword.KindPitfall}))
	must(client.Remember(ctx, afterword.Draft{Text: "Thumbnails break on CMYK images"}))

	// An agent's prompt gets brief.Text, which holds these notes.
	brief := must(client.Brief(ctx, afterword.BriefRequest{Task: "fix the failing cart tests"}))
	for _, note := range brief.Notes {
		fmt.Printf("%s: %s\n", note.Why, note.Text)
	}
	// Output:
	// standing: Never deploy on Fridays
	// task: The cart tests need the tax fixture loaded
}

func ExampleClient_Remember_key() {
	ctx := context.Background()
	client, done := open()
	defer done()

	must(client.Remember(ctx, afterword.Draft{Key: "queue", Text: "Jobs go through Redis"}))
	latest := must(client.Remember(ctx, afterword.Draft{Key: "queue", Text: "Jobs go through NATS"})).Note

	for _, version := range must(client.Show(ctx, afterword.NoteRequest{ID: latest.ID})).History {
		fmt.Printf("%s: %s\n", version.State, version.Text)
	}
	// Output:
	// superseded: Jobs go through Redis
	// active: Jobs go through NATS
}

func ExampleClient_Import() {
	ctx := context.Background()
	client, done := open()
	defer done()

	const lines = `{"text": "Invoices round half to even", "kind": "decision"}
{"text": "Dedupe webhooks by event id", "tags": ["billing"]}`
	for range 2 {
		counts := must(client.Import(ctx, strings.NewReader(lines), afterword.ImportOptions{}))
		fmt.Println(counts.Added, "added,", counts.Unchanged, "unchanged")
	}
	fmt.Println(must(client.Recall(ctx, afterword.RecallRequest{Query: "a webhook retry"})).Notes[0].Text)
	// Output:
	// 2 added, 0 unchanged
	// 0 added, 2 unchanged
	// Dedupe webhooks by event id
}

func ExampleErrorCode() {
	client, done := open()
	defer done()

	_, err := client.Remember(context.Background(), afterword.Draft{})
	fmt.Printf("%s: %v\n", afterword.ErrorCode(err), err)
	// Output: invalid: the note is empty: give its text
}
