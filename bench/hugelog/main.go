//go:build unix

// Hugelog compares `afterword learn ci` with grep on a 500 MB log, as whole processes.
//
//	go run ./bench/hugelog PATH/TO/afterword
//
// The log is the hard case: a single step, so none of it can be skipped, whose lines do not repeat.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	size    = 500_000_000
	rounds  = 3
	failure = "total_test.go:41: Total = 41, want 42"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: hugelog PATH/TO/afterword")
	}
	if err := compare(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func compare(binary string) error {
	dir, err := os.MkdirTemp("", "hugelog")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "build.log")
	if err := writeLog(path); err != nil {
		return err
	}
	grep, err := measure(dir, "grep", "-ciE", "error|fail", path)
	if err != nil {
		return err
	}
	ours, err := measure(dir, binary, "learn", "ci", "--dry-run", path)
	if err != nil {
		return err
	}
	if !bytes.Contains(ours.output, []byte(failure)) {
		return errors.New("learn ci missed the failure in the middle of the log")
	}
	fmt.Printf("grep      %.2f s CPU\nlearn ci  %.2f s CPU (%.1f times), %d MB at peak\n",
		grep.cpu.Seconds(), ours.cpu.Seconds(), ours.cpu.Seconds()/grep.cpu.Seconds(), ours.peak/1e6)
	return nil
}

type result struct {
	cpu    time.Duration // the least of the rounds
	peak   int64         // the most, in bytes
	output []byte
}

func measure(home, name string, args ...string) (result, error) {
	best := result{cpu: time.Hour}
	for range rounds {
		cmd := exec.Command(name, args...)
		cmd.Env = append(os.Environ(), "AFTERWORD_HOME="+home)
		output, err := cmd.Output()
		if err != nil {
			return best, fmt.Errorf("%s: %w", name, err)
		}
		best = result{min(best.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), max(best.peak, peakBytes(cmd.ProcessState)), output}
	}
	return best, nil
}

func peakBytes(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	switch {
	case !ok:
		return 0
	case runtime.GOOS == "darwin":
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}

// writeLog writes the chatter of a build, with one failed test halfway.
func writeLog(path string) error {
	words := strings.Fields(`cart tax order stock price audit mail user token cache queue index store client server parser
		render export import schema session report upload search filter retry invoice refund coupon ledger error`)
	forms := []string{
		"   Compiling %s-%s v1.%[4]d.0 (/build/crates/%[3]s)",
		"=== RUN   Test_%s_%s/%s_%d",
		"--- PASS: Test_%s_%s/%s (0.%ds)",
		"\x1b[32mINFO\x1b[0m [%s.%s] handled a request for /api/%s in %d ms",
		"cc -O2 -Wall -Iinclude -c src/%s/%s_%s.c -o build/objects/%d.o",
		"tests/%s/test_%s.py::test_%s[%d] PASSED",
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	chance := rand.New(rand.NewPCG(1, 2))
	word := func() string { return words[chance.IntN(len(words))] }
	for half := range 2 {
		for written := 0; written < size/2; {
			n, _ := fmt.Fprintf(out, "2026-01-05T10:00:01.0000001Z "+forms[chance.IntN(len(forms))]+"\n", word(), word(), word()+"_"+word(), chance.IntN(1000))
			if written += n; n == 0 {
				break // Flush reports why
			}
		}
		_, _ = fmt.Fprintln(out, [...]string{"--- FAIL: TestTotal (0.00s)\n    " + failure, "##[error]Process completed with exit code 1."}[half])
	}
	return errors.Join(out.Flush(), file.Close())
}
