// Metrics compares `afterword metrics summary` with the same sums in the sqlite3 CLI, over 100,000 runs, as whole processes.
//
//	go run ./bench/metrics PATH/TO/afterword
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
)

const (
	runs     = 100_000
	projects = 10
	days     = 365
	rounds   = 15

	// basicSums are the fewest that a summary needs, which is the easiest query for sqlite3.
	basicSums = `SELECT count(*), sum(status = 'completed'), sum(status = 'failed'), sum(tokens_input), sum(tokens_output), sum(cost), sum(cost IS NULL)`
	otherSums = `, sum(status = 'ended'), sum(status = 'abandoned'), sum(duration_ms), sum(duration_ms > 0), sum(tokens_cache_read),
		sum(tokens_cache_write), sum(cost * cost_estimated), sum(files_changed), sum(lines_added), sum(lines_removed),
		sum(pr_url <> ''), sum(brief_bytes), sum(brief_bytes > 0)`
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: metrics PATH/TO/afterword")
	}
	if err := compare(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func compare(binary string) error {
	home, err := os.MkdirTemp("", "metrics")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	if err := fill(home, binary); err != nil {
		return err
	}
	store := filepath.Join(home, "afterword.db")
	contenders := []*contender{
		{name: "sqlite3, the same 20 sums", args: []string{"sqlite3", store, basicSums + otherSums + " FROM runs"}},
		{name: "sqlite3, 7 basic sums", args: []string{"sqlite3", store, basicSums + " FROM runs"}},
		{name: "metrics summary --json", args: []string{binary, "metrics", "summary", "--json"}},
		{name: "metrics summary", args: []string{binary, "metrics", "summary"}},
	}
	for range rounds { // in turns, so that a busy moment slows all alike
		for _, c := range contenders {
			if err := c.run(home, nil); err != nil {
				return err
			}
		}
	}
	if err := agree(contenders[1].output, contenders[2].output); err != nil {
		return err
	}
	for _, c := range contenders {
		fmt.Printf("%-26s %6.1f ms CPU  %.2f times the first\n", c.name, c.median(), c.median()/contenders[0].median())
	}
	return nil
}

type contender struct {
	name   string
	args   []string
	times  []time.Duration
	output []byte
}

func (c *contender) run(home string, stdin []byte) (err error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "AFTERWORD_HOME=" + home}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), os.Stderr
	if c.output, err = cmd.Output(); err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	c.times = append(c.times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}

func (c *contender) median() float64 {
	return slices.Sorted(slices.Values(c.times))[len(c.times)/2].Seconds() * 1000
}

func agree(fromSQL, fromAfterword []byte) error {
	var t afterword.Totals
	if err := json.Unmarshal(fromAfterword, &t); err != nil {
		return err
	}
	ours := fmt.Sprintf("%d|%d|%d|%d|%d|%.0f|%d", t.Runs, t.Completed, t.Failed, t.Input, t.Output, t.CostUSD*1e6, t.RunsWithoutCost)
	if theirs := strings.TrimSpace(string(fromSQL)); ours != theirs || t.Runs != runs {
		return fmt.Errorf("the sums differ: afterword has %s, and sqlite3 %s", ours, theirs)
	}
	return nil
}

// fill imports runs that are spread evenly over the projects and the last year.
func fill(home, binary string) error {
	chance := rand.New(rand.NewPCG(1, 2))
	statuses := []afterword.RunStatus{"completed", "completed", "completed", "failed", "ended", "abandoned"}
	for project := range projects {
		var lines bytes.Buffer
		for i := range runs / projects {
			run := afterword.Run{
				ID: fmt.Sprintf("r_%d_%d", project, i), Task: fmt.Sprint("Fix the rounding of invoice totals, case ", i), Agent: "claude",
				Status: statuses[chance.IntN(len(statuses))], StartedAt: time.Now().Add(-time.Duration(chance.Int64N(days*24*60)) * time.Minute),
				DurationMS: chance.Int64N(900_000), Tokens: afterword.Tokens{Input: chance.Int64N(90_000), Output: chance.Int64N(9000)},
				Changes: afterword.Changes{FilesChanged: chance.Int64N(9), LinesAdded: chance.Int64N(400)}, BriefTokens: chance.Int64N(900),
			}
			if i%10 > 0 {
				run.CostUSD = new(chance.Float64())
			}
			err := json.NewEncoder(&lines).Encode(struct {
				Record string `json:"record"`
				afterword.Run
			}{"run", run})
			if err != nil {
				return err
			}
		}
		importer := contender{name: "import", args: []string{binary, "import", "-", "--project", fmt.Sprint("project-", project)}}
		if err := importer.run(home, lines.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
