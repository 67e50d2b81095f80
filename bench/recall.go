package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/afterword/afterword/internal/engine/note"
)

// quality holds one value a query for each measure.
type quality struct {
	top5, top10, briefed, briefNotes, silent []float64
}

func runRecall(ctx context.Context, args []string, out io.Writer) error {
	var s subject
	flags := flag.NewFlagSet("recall", flag.ContinueOnError)
	s.addFlags(flags)
	crowdFolder := flags.String("crowd", "", "add the notes of the corpora under this `folder` to every store, as noise")
	passages := flags.Int("passages", 0, "add this `number` of passages from Go's comments to every store, as noise")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return errors.New("name a folder of corpora, such as bench/corpora")
	}
	noise, err := readCrowd(ctx, *crowdFolder, *passages)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "afterword-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := s.prepare(ctx, scratch); err != nil {
		return err
	}
	if len(noise) > 0 {
		fmt.Fprintf(os.Stderr, "noise: %d notes\n", len(noise))
	}
	crowded, err := s.storeCrowd(ctx, scratch, noise)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "corpora\tqueries\trecall@5\trecall@10\tbrief recall\tbrief notes\tunrelated\tsilent")
	for _, folder := range flags.Args() {
		q, err := s.scoreFolder(ctx, scratch, folder, crowded)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%d\t%s\n",
			folder, len(q.top5), mean(q.top5), mean(q.top10), mean(q.briefed), mean(q.briefNotes), len(q.silent), mean(q.silent))
	}
	return table.Flush()
}

// crowdedStore is a store that holds only noise.
type crowdedStore struct {
	*sandbox
	noise []draft
}

func (s *subject) storeCrowd(ctx context.Context, scratch string, noise []draft) (crowdedStore, error) {
	box, err := newSandbox(ctx, scratch, s.model)
	if err != nil {
		return crowdedStore{}, err
	}
	return crowdedStore{box, noise}, s.store(ctx, box, noise)
}

// crowdFor leaves out the noise that says what one of the corpus's notes says, and would take that note's place.
func (s *subject) crowdFor(ctx context.Context, scratch string, c corpus, crowded crowdedStore) (crowdedStore, error) {
	own := map[string]bool{}
	for _, labelled := range c.notes {
		own[note.Fold(labelled.Text)] = true
	}
	others := slices.DeleteFunc(slices.Clone(crowded.noise), func(d draft) bool { return own[note.Fold(d.Text)] })
	if len(others) == len(crowded.noise) {
		return crowded, nil
	}
	fmt.Fprintf(os.Stderr, "noise: %d notes, without this corpus's own\n", len(others))
	return s.storeCrowd(ctx, scratch, others)
}

func readCrowd(ctx context.Context, folder string, passages int) (crowd []draft, err error) {
	if passages > 0 {
		comments, err := goComments(ctx)
		if err != nil {
			return nil, err
		}
		for _, text := range sample(comments, passages) {
			crowd = append(crowd, draft{Text: text})
		}
	}
	if folder == "" {
		return crowd, nil
	}
	corpora, err := findCorpora(folder)
	for _, c := range corpora {
		for _, note := range c.notes {
			crowd = append(crowd, draft{Text: note.Text})
		}
	}
	return crowd, err
}

// scoreFolder gives each corpus its own copy of the crowded store, which is slow to embed, and pools the values.
func (s *subject) scoreFolder(ctx context.Context, scratch, folder string, crowded crowdedStore) (q quality, err error) {
	corpora, err := findCorpora(folder)
	if err != nil {
		return q, err
	}
	for _, c := range corpora {
		fmt.Fprintf(os.Stderr, "%s: %d notes, %d queries\n", c.folder, len(c.notes), len(c.queries))
		box, err := s.load(ctx, scratch, c, crowded)
		if err != nil {
			return q, err
		}
		textOf := map[string]string{} // notes of equal text fold into one, so compare texts
		for _, note := range c.notes {
			textOf[note.ID] = note.Text
		}
		for _, query := range c.queries {
			ranked, err := s.ask(ctx, box, "recall", query.Text)
			briefed, briefErr := s.ask(ctx, box, "brief", query.Text)
			if err := errors.Join(err, briefErr); err != nil {
				return q, err
			}
			q.add(lookUp(textOf, query.Relevant), lookUp(textOf, ranked), lookUp(textOf, briefed))
		}
	}
	return q, nil
}

func (s *subject) load(ctx context.Context, scratch string, c corpus, crowded crowdedStore) (*sandbox, error) {
	crowded, err := s.crowdFor(ctx, scratch, c, crowded)
	if err != nil {
		return nil, err
	}
	box, err := newSandbox(ctx, scratch, s.model)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(box.home(), os.DirFS(crowded.home())); err != nil {
		return nil, err
	}
	var drafts []draft
	for _, note := range c.notes {
		drafts = append(drafts, draft{Text: note.Text, Kind: note.Kind, Files: note.Files, Ref: note.ID})
		for _, file := range note.Files {
			if !filepath.IsLocal(file) {
				return nil, fmt.Errorf("%s: the file %q of note %s is not within a repository", c.folder, file, note.ID)
			}
			// The path must exist, or the note ranks lower as stale. A folder can also hold other notes' paths.
			if err := os.MkdirAll(filepath.Join(box.repository, file), 0o700); err != nil {
				return nil, err
			}
		}
	}
	return box, s.store(ctx, box, drafts)
}

func (s *subject) store(ctx context.Context, box *sandbox, drafts []draft) error {
	path, err := box.writeDrafts(drafts)
	if err == nil {
		_, err = box.run(ctx, invocation{args: []string{s.binary, "import", path}})
	}
	return err
}

// ask returns the corpus ids of the notes that a command gives for the text, leaving out standing notes.
func (s *subject) ask(ctx context.Context, box *sandbox, command, text string) ([]string, error) {
	done, err := box.run(ctx, invocation{args: []string{s.binary, "--json", command, "-"}, stdin: text})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Notes []struct {
			Why    string
			Source struct{ Ref string }
		}
	}
	if err := json.Unmarshal(done.stdout, &answer); err != nil {
		return nil, fmt.Errorf("the output of %s: %w", command, err)
	}
	var ids []string
	for _, note := range answer.Notes {
		if note.Why != "standing" {
			ids = append(ids, note.Source.Ref)
		}
	}
	return ids, nil
}

func (q *quality) add(wanted, ranked, briefed []string) {
	if len(wanted) == 0 {
		q.silent = append(q.silent, float64(1-min(len(briefed), 1)))
		return
	}
	wanted = slices.Compact(slices.Sorted(slices.Values(wanted)))
	share := func(given []string) float64 {
		missed := slices.DeleteFunc(slices.Clone(wanted), func(text string) bool { return slices.Contains(given, text) })
		return 1 - float64(len(missed))/float64(len(wanted))
	}
	q.top5 = append(q.top5, share(ranked[:min(len(ranked), 5)]))
	q.top10 = append(q.top10, share(ranked[:min(len(ranked), 10)]))
	q.briefed = append(q.briefed, share(briefed))
	q.briefNotes = append(q.briefNotes, float64(len(briefed)))
}

func lookUp(textOf map[string]string, ids []string) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = textOf[id]
	}
	return texts
}

func mean(values []float64) string {
	if len(values) == 0 {
		return "-"
	}
	var sum float64
	for _, value := range values {
		sum += value
	}
	return fmt.Sprintf("%.3f", sum/float64(len(values)))
}
