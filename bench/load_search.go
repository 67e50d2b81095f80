package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/errgroup"

	"github.com/afterword/afterword"
)

const (
	// searchRounds take turns between the two searches, so that a busy moment of the machine slows both alike.
	searchRounds = 3
	// fullTextConnections is as many as the two servers have between them.
	fullTextConnections = 32
	fullTextQuery       = `SELECT text FROM fulltext.notes, to_tsquery('english', $1) query
		WHERE words @@ query ORDER BY ts_rank(words, query) DESC LIMIT 10`
)

// loadFullText builds PostgreSQL's own search as its manual advises: a stored tsvector, with a GIN index.
func loadFullText(ctx context.Context, conn *pgx.Conn, texts []string) error {
	_, err := conn.Exec(ctx, `CREATE SCHEMA fulltext;
		CREATE TABLE fulltext.notes (text text, words tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)`)
	if err != nil {
		return err
	}
	rows := pgx.CopyFromSlice(len(texts), func(i int) ([]any, error) { return []any{texts[i]}, nil })
	if _, err := conn.CopyFrom(ctx, pgx.Identifier{"fulltext", "notes"}, []string{"text"}, rows); err != nil {
		return err
	}
	for _, statement := range []string{`CREATE INDEX ON fulltext.notes USING gin (words)`, `VACUUM ANALYZE`, `CHECKPOINT`} {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// searcher is one way to find the ten best notes for a task, and its totals.
type searcher struct {
	name  string
	find  func(ctx context.Context, client int, task string) (found int, err error)
	spent spent
	found atomic.Int64
}

func (b *loadBench) compareSearches(ctx context.Context, out io.Writer) error {
	config, err := pgx.ParseConfig(b.postgres.url)
	if err != nil {
		return err
	}
	// With every core busy already, parallel workers would only slow the query.
	config.RuntimeParams["max_parallel_workers_per_gather"] = "0"
	pool := stdlib.OpenDB(*config)
	defer pool.Close()
	pool.SetMaxOpenConns(fullTextConnections)
	pool.SetMaxIdleConns(fullTextConnections)

	ours := &searcher{name: "recall through the servers", find: func(ctx context.Context, client int, task string) (int, error) {
		response, err := b.fleet[client].Recall(ctx, afterword.RecallRequest{Query: task})
		return len(response.Notes), err
	}}
	theirs := &searcher{name: "PostgreSQL's full-text query", find: func(ctx context.Context, _ int, task string) (found int, err error) {
		rows, err := pool.QueryContext(ctx, fullTextQuery, strings.ReplaceAll(task, " ", " | "))
		if err != nil {
			return 0, err
		}
		for rows.Next() {
			found++
		}
		return found, errors.Join(rows.Err(), rows.Close())
	}}
	each := b.searches / searchRounds
	for round := range searchRounds + 1 {
		for _, s := range []*searcher{ours, theirs} {
			if err := b.during(&s.spent, func() error { return b.search(ctx, s, round*each, each) }); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			if round == 0 { // it only opens connections and warms caches
				s.spent = spent{}
				s.found.Store(0)
			}
		}
	}
	return printSearches(out, ours, theirs, each*searchRounds)
}

// search shares the tasks from first on between the clients.
func (b *loadBench) search(ctx context.Context, s *searcher, first, count int) error {
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for client := range b.clients {
		group.Go(func() error {
			for n := int(taken.Add(1)); n <= count; n = int(taken.Add(1)) {
				found, err := s.find(ctx, client, b.task(first+n))
				if err != nil {
					return err
				}
				s.found.Add(int64(found))
			}
			return nil
		})
	}
	return group.Wait()
}

func printSearches(out io.Writer, ours, theirs *searcher, tasks int) error {
	fmt.Fprintf(out, "\nThe same %d tasks\n", tasks)
	for _, s := range []*searcher{ours, theirs} {
		if s.found.Load() == 0 {
			return fmt.Errorf("%s found nothing", s.name)
		}
		fmt.Fprintf(out, "  %s: %s; %.1f notes an answer\n", s.name, s.spent.describe(tasks), float64(s.found.Load())/float64(tasks))
	}
	fmt.Fprintf(out, "  recall has %.1f times the throughput", theirs.spent.wall.Seconds()/ours.spent.wall.Seconds())
	if cpu := ours.spent.servers + ours.spent.postgres; cpu > 0 {
		fmt.Fprintf(out, ", and %.1f times for a second of CPU", theirs.spent.postgres.Seconds()/cpu.Seconds())
	}
	_, err := fmt.Fprintln(out)
	return err
}
