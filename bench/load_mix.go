package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/afterword/afterword"
)

// loadTag marks the notes that the clients write.
const loadTag = "under-load"

// ledger is what the clients were told.
type ledger struct {
	turns atomic.Int64

	sync.Mutex
	latencies    map[string][]time.Duration
	acknowledged []string
	failures     []error
}

// mix runs nine reads to a write, first undisturbed and then through faults, and audits the store.
func (b *loadBench) mix(ctx context.Context, out io.Writer) error {
	var book ledger
	if err := b.steady(ctx, &book, out); err != nil {
		return err
	}
	b.network.faulty.Store(true)
	if err := b.drive(ctx, &book, b.injectFaults); err != nil {
		return err
	}
	b.network.faulty.Store(false)
	fmt.Fprintf(out, "\nWith a server killed, PostgreSQL crashed and %d answers lost: %d calls, %d retries\n",
		b.network.lost.Load(), book.calls(), b.network.retries.Load())
	book.printLatencies(out)

	stored, err := b.stored(ctx)
	if err != nil {
		return err
	}
	missing, extra := audit(book.acknowledged, stored)
	fmt.Fprintf(out, "\n%d errors; of %d acknowledged writes, %d missing; %d repeated or unacknowledged\n",
		len(book.failures), len(book.acknowledged), missing, extra)
	if len(book.failures)+missing+extra > 0 {
		return errors.Join(append(book.failures[:min(len(book.failures), 5)], errors.New("the load was not carried safely"))...)
	}
	return nil
}

func (b *loadBench) steady(ctx context.Context, book *ledger, out io.Writer) error {
	if b.statements {
		if err := b.withDatabase(ctx, func(conn *pgx.Conn) error { return resetStatements(ctx, conn) }); err != nil {
			return err
		}
	}
	var took spent
	wait := func(ctx context.Context) error { return pause(ctx, b.phase) }
	if err := b.during(&took, func() error { return b.drive(ctx, book, wait) }); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nNine reads to a write: %s\n", took.describe(book.calls()))
	book.printLatencies(out)
	if !b.statements {
		return nil
	}
	return b.withDatabase(ctx, func(conn *pgx.Conn) error { return printStatements(ctx, conn, book.calls(), out) })
}

func (b *loadBench) injectFaults(ctx context.Context) error {
	for _, fault := range []func(context.Context) error{
		func(context.Context) error { b.network.replicas[0].kill(); return nil }, b.postgres.crash, b.postgres.start,
	} {
		if err := pause(ctx, b.phase/5); err != nil {
			return err
		}
		if err := fault(ctx); err != nil {
			return err
		}
	}
	return pause(ctx, 2*b.phase/5)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// drive keeps every client calling until meanwhile returns, and lets their last calls finish.
func (b *loadBench) drive(ctx context.Context, book *ledger, meanwhile func(context.Context) error) error {
	book.latencies = map[string][]time.Duration{}
	var clients sync.WaitGroup
	var over atomic.Bool
	for _, client := range b.fleet {
		clients.Go(func() {
			for !over.Load() {
				start := time.Now()
				operation, written, err := b.call(ctx, client, int(book.turns.Add(1)))
				book.record(operation, time.Since(start), written, err)
			}
		})
	}
	err := meanwhile(ctx)
	over.Store(true)
	clients.Wait()
	return err
}

// call makes, of every twenty turns, a note, a line of the journal, six briefs and twelve searches.
// The journal folds no repeats, so a write that is applied twice shows there.
func (b *loadBench) call(ctx context.Context, client *afterword.Client, turn int) (operation, written string, err error) {
	switch {
	case turn%20 == 0:
		written = fmt.Sprintf("Turn %d: %s", turn, b.spare[turn/20%len(b.spare)])
		response, err := client.Remember(ctx, afterword.Draft{Text: written, Tags: []string{loadTag}})
		if err == nil && !response.Created {
			err = fmt.Errorf("the note of turn %d was applied twice", turn)
		}
		return "remember", response.Note.Text, err
	case turn%10 == 0:
		response, err := client.AppendJournal(ctx, afterword.AppendJournalRequest{Text: fmt.Sprintf("Turn %d", turn)})
		return "append_journal", response.Entry.Text, err
	case turn%10 <= 3:
		_, err = client.Brief(ctx, afterword.BriefRequest{Task: b.task(turn)})
		return "brief", "", err
	default:
		_, err = client.Recall(ctx, afterword.RecallRequest{Query: b.task(turn)})
		return "recall", "", err
	}
}

func (l *ledger) record(operation string, took time.Duration, written string, err error) {
	l.Lock()
	defer l.Unlock()
	l.latencies[operation] = append(l.latencies[operation], took)
	if err != nil {
		l.failures = append(l.failures, fmt.Errorf("%s: %w", operation, err))
	} else if written != "" {
		l.acknowledged = append(l.acknowledged, written)
	}
}

func (l *ledger) calls() (count int) {
	for _, times := range l.latencies {
		count += len(times)
	}
	return count
}

func (l *ledger) printLatencies(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tcalls\tmedian ms\t99% ms\tmax ms\t")
	for _, operation := range slices.Sorted(maps.Keys(l.latencies)) {
		times := slices.Sorted(slices.Values(l.latencies[operation]))
		at := func(percent int) int64 { return times[(len(times)-1)*percent/100].Milliseconds() }
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t\n", operation, len(times), at(50), at(99), at(100))
	}
	_ = table.Flush() // as with the lines around it, there is nowhere to report a failure
}

// stored returns the text of every write that the store holds.
func (b *loadBench) stored(ctx context.Context) (texts []string, err error) {
	const all = 1 << 30
	notes, err := b.fleet[0].List(ctx, afterword.ListRequest{Tag: loadTag, State: "all", Limit: all})
	if err != nil {
		return nil, err
	}
	for _, note := range notes.Notes {
		texts = append(texts, note.Text)
	}
	journal, err := b.fleet[0].ReadJournal(ctx, afterword.ReadJournalRequest{Limit: all})
	for _, entry := range journal.Entries {
		texts = append(texts, entry.Text)
	}
	return texts, err
}

// audit counts the acknowledged writes that are not stored, and the stored ones beyond one for each acknowledgement.
func audit(acknowledged, stored []string) (missing, extra int) {
	surplus := map[string]int{}
	for _, text := range stored {
		surplus[text]++
	}
	for _, text := range acknowledged {
		surplus[text]--
	}
	for _, count := range surplus {
		missing, extra = missing+max(-count, 0), extra+max(count, 0)
	}
	return missing, extra
}

func resetStatements(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()`)
	return err
}

// printStatements joins the statements that differ only in the length of their lists.
func printStatements(ctx context.Context, conn *pgx.Conn, calls int, out io.Writer) error {
	rows, err := conn.Query(ctx, `SELECT regexp_replace(query, '\$\d+([(), ]+\$\d+)*', '?', 'g'), sum(calls)::float8 / $1, sum(plans)::float8 / $1,
			sum(total_plan_time) / $1, sum(total_exec_time) / $1, sum(rows)::float8 / $1, sum(shared_blks_hit + shared_blks_read)::float8 / $1
		FROM pg_stat_statements GROUP BY 1 ORDER BY sum(total_plan_time + total_exec_time) DESC LIMIT 30`, calls)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "\nFor each call:\n  runs  plans  plan ms   run ms    rows   pages")
	var query string
	var runs, plans, planning, running, returned, pages float64
	_, err = pgx.ForEachRow(rows, []any{&query, &runs, &plans, &planning, &running, &returned, &pages}, func() error {
		_, err := fmt.Fprintf(out, "%6.2f %6.2f %8.2f %8.2f %7.1f %7.1f  %s\n",
			runs, plans, planning, running, returned, pages, strings.Join(strings.Fields(query), " "))
		return err
	})
	return err
}
