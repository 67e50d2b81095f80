package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/afterword/afterword"
)

const (
	loadProject = "load"
	// taskWords makes a task one sentence long.
	taskWords = 12
	// spareTexts are kept out of the store, for tasks and new notes.
	spareTexts = 5000
)

// loadBench puts two servers and a PostgreSQL of its own under load. All of it is on loopback.
type loadBench struct {
	subject
	notes, clients, searches int
	phase                    time.Duration
	statements               bool

	postgres cluster
	network  network
	fleet    []*afterword.Client
	spare    []string
}

func (b *loadBench) parse(args []string) error {
	flags := flag.NewFlagSet("load", flag.ContinueOnError)
	b.addFlags(flags)
	flags.IntVar(&b.notes, "notes", 100_000, "how many notes the project has")
	flags.IntVar(&b.clients, "clients", 64, "how many clients call at once")
	flags.IntVar(&b.searches, "searches", 600, "how many tasks recall and the full-text query are each given")
	flags.DurationVar(&b.phase, "phase", 20*time.Second, "how long the mixed load runs without faults, and again with them")
	flags.BoolVar(&b.statements, "statements", false, "also list the costliest SQL of the mixed load, from pg_stat_statements")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if b.notes < 1 || b.clients < 1 || b.searches < searchRounds || b.phase <= 0 {
		return fmt.Errorf("-notes, -clients and -phase must be positive, and -searches at least %d", searchRounds)
	}
	return nil
}

func runLoad(ctx context.Context, args []string, out io.Writer) (err error) {
	var b loadBench
	if err := b.parse(args); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "afterword-bench")
	if err != nil {
		return err
	}
	defer func() {
		for _, r := range b.network.replicas {
			r.kill()
		}
		err = errors.Join(err, b.postgres.remove(ctx), os.RemoveAll(scratch))
	}()
	box, err := b.fill(ctx, scratch)
	if err != nil {
		return err
	}
	if err := b.serve(ctx, box); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d notes in one project, %d clients, %d servers\n", b.notes, b.clients, len(b.network.replicas))
	if err := b.compareSearches(ctx, out); err != nil {
		return err
	}
	return b.mix(ctx, out)
}

// fill starts PostgreSQL, and gives the store and the full-text table the same notes.
func (b *loadBench) fill(ctx context.Context, scratch string) (*sandbox, error) {
	settings := []string{"shared_buffers = 512MB"}
	if b.statements {
		settings = append(settings, "shared_preload_libraries = 'pg_stat_statements'", "pg_stat_statements.track_planning = on")
	}
	if err := b.postgres.create(ctx, settings...); err != nil {
		return nil, err
	}
	if err := b.prepare(ctx, scratch); err != nil {
		return nil, err
	}
	passages, err := goComments(ctx)
	if err != nil {
		return nil, err
	}
	texts := sample(passages, spareTexts+b.notes)
	b.spare, texts = texts[:spareTexts], texts[spareTexts:]
	box, err := newSandbox(ctx, scratch, b.model)
	if err != nil {
		return nil, err
	}
	box.env = append(box.env, "AFTERWORD_STORE="+b.postgres.url)
	drafts := make([]draft, len(texts))
	for i, text := range texts {
		drafts[i].Text = text
	}
	file, err := box.writeDrafts(drafts)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "loading %d notes\n", b.notes)
	if _, err := box.run(ctx, invocation{args: []string{b.binary, "import", "--project", loadProject, file}}); err != nil {
		return nil, err
	}
	return box, b.withDatabase(ctx, func(conn *pgx.Conn) error { return loadFullText(ctx, conn, texts) })
}

func (b *loadBench) withDatabase(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, b.postgres.url)
	if err != nil {
		return err
	}
	return errors.Join(work(conn), conn.Close(ctx))
}

// serve starts the servers, and spreads the clients over them.
func (b *loadBench) serve(ctx context.Context, box *sandbox) error {
	created, err := box.run(ctx, invocation{args: []string{b.binary, "token", "create", "fleet", "--role", "write"}})
	if err != nil {
		return err
	}
	for range 2 {
		r, err := startReplica(ctx, b.binary, box)
		if err != nil {
			return err
		}
		b.network.replicas = append(b.network.replicas, r)
	}
	b.network.RoundTripper = &http.Transport{MaxIdleConnsPerHost: b.clients}
	for i := range b.clients {
		client, err := afterword.Dial(afterword.Remote{
			URL: "http://" + b.network.replicas[0].host, Token: string(created.stdout), Patience: time.Minute,
			HTTPClient: &http.Client{Transport: &route{&b.network, i}},
		}, afterword.Caller{Project: loadProject})
		if err != nil {
			return err
		}
		b.fleet = append(b.fleet, client)
	}
	return nil
}

func (b *loadBench) task(n int) string {
	return strings.Join(strings.Fields(b.spare[n%len(b.spare)])[:taskWords], " ")
}

// spent is time on the clock, and on the CPUs of the servers and of PostgreSQL.
type spent struct{ wall, servers, postgres time.Duration }

// during adds what work takes to a total.
func (b *loadBench) during(total *spent, work func() error) error {
	cpu := func() (servers, postgres time.Duration) {
		for _, r := range b.network.replicas {
			servers += cpuOf(r.process.Process.Pid)
		}
		return servers, cpuOf(b.postgres.pid())
	}
	serversBefore, postgresBefore := cpu()
	start := time.Now()
	err := work()
	total.wall += time.Since(start)
	servers, postgres := cpu()
	total.servers += servers - serversBefore
	total.postgres += postgres - postgresBefore
	return err
}

func (s spent) describe(calls int) string {
	text := fmt.Sprintf("%.1f a second", float64(calls)/s.wall.Seconds())
	if s.postgres > 0 {
		text += fmt.Sprintf("; CPU a call: %.1f ms in the servers, %.1f ms in PostgreSQL",
			milliseconds(s.servers)/float64(calls), milliseconds(s.postgres)/float64(calls))
	}
	return text
}
