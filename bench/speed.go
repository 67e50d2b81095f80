package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// result is the measurements at one size of store.
type result struct {
	Notes    int    `json:"notes"`
	Model    string `json:"model,omitempty"`
	Import   cost   `json:"import"`
	StoreMB  int64  `json:"store_mb"`
	Commands []cost `json:"commands"`
}

// peakRuns is how many more times each command runs, to measure its memory.
const peakRuns = 3

type speedBench struct {
	subject
	sizes   []int
	runs    int
	peers   []peer
	outFile string

	scratch  string
	floor    contender
	passages []string
}

func (b *speedBench) parse(args []string) error {
	flags := flag.NewFlagSet("speed", flag.ContinueOnError)
	b.addFlags(flags)
	sizes := flags.String("sizes", "1000,10000,100000", "the `numbers` of notes to measure at")
	flags.IntVar(&b.runs, "runs", 25, "how many tasks each command is given")
	flags.StringVar(&b.outFile, "out", "", "also write the results to this JSON `file`")
	flags.Func("peer", "also measure the tool that this JSON `file` describes (repeatable)", func(path string) error {
		p, err := readPeer(path)
		b.peers = append(b.peers, p)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	for field := range strings.SplitSeq(*sizes, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || size < 1 {
			return fmt.Errorf("-sizes: %q is not a number of notes; write a list such as 1000,10000", field)
		}
		b.sizes = append(b.sizes, size)
	}
	if b.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	return nil
}

func runSpeed(ctx context.Context, args []string, out io.Writer) (err error) {
	var b speedBench
	if err := b.parse(args); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "afterword-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.prepare(ctx, b.scratch); err != nil {
		return err
	}
	if b.floor, err = buildFloor(ctx, b.scratch); err != nil {
		return err
	}
	if b.passages, err = goComments(ctx); err != nil {
		return err
	}
	var results []result
	for _, size := range b.sizes {
		r, err := b.measure(ctx, size)
		if err != nil {
			return err
		}
		results = append(results, r)
		if err := errors.Join(r.print(out), b.save(results)); err != nil {
			return err
		}
	}
	return nil
}

func (b *speedBench) save(results []result) error {
	if b.outFile == "" {
		return nil
	}
	content, err := json.MarshalIndent(results, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(b.outFile, append(content, '\n'), 0o600)
}

func (b *speedBench) measure(ctx context.Context, size int) (result, error) {
	fmt.Fprintf(os.Stderr, "loading %d notes\n", size)
	r := result{Notes: size}
	if b.model != "" {
		r.Model = filepath.Base(b.model)
	}
	box, err := newSandbox(ctx, b.scratch, b.model)
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(box.root)
	texts := sample(b.passages, b.runs+peakRuns+size)
	contenders, err := b.load(ctx, box, texts[b.runs+peakRuns:], &r)
	if err != nil {
		return r, err
	}
	r.Commands, err = race(ctx, box, contenders, texts[:b.runs], texts[b.runs:b.runs+peakRuns])
	return r, err
}

// load gives every tool the same notes, and records what afterword's import cost.
func (b *speedBench) load(ctx context.Context, box *sandbox, notes []string, r *result) ([]contender, error) {
	drafts := make([]draft, len(notes))
	for i, note := range notes {
		drafts[i].Text = note
	}
	file, err := box.writeDrafts(drafts)
	if err != nil {
		return nil, err
	}
	done, peak, err := box.runForPeak(ctx, invocation{args: []string{b.binary, "import", file}})
	if err != nil {
		return nil, err
	}
	store, err := os.Stat(filepath.Join(box.home(), "afterword.db"))
	if err != nil {
		return nil, err
	}
	r.Import, r.StoreMB = cost{"import", milliseconds(done.cpu), milliseconds(done.wall), peak}, store.Size()/1e6

	contenders := append([]contender{b.floor}, b.contenders(box)...)
	switch fts, err := loadFTS(ctx, box, notes); {
	case errors.Is(err, exec.ErrNotFound):
		fmt.Fprintln(os.Stderr, "leaving out FTS5: install the sqlite3 program to compare with it")
	case err != nil:
		return nil, err
	default:
		contenders = append(contenders, fts)
	}
	for _, p := range b.peers {
		commands, err := p.load(ctx, box, file)
		if err != nil {
			return nil, err
		}
		contenders = append(contenders, commands...)
	}
	return contenders, nil
}

func (r result) print(out io.Writer) error {
	fmt.Fprintf(out, "\n%d notes: imported at %.0f a CPU second, with a peak of %.0f MB, into a store of %d MB\n",
		r.Notes, float64(r.Notes)/r.Import.CPU*1000, r.Import.PeakMB, r.StoreMB)
	return printCosts(out, r.Commands)
}
