package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	logBytes   = 500_000_000
	logRounds  = 3
	logFailure = "total_test.go:41: Total = 41, want 42"
)

// runLog compares `learn ci` with grep.
func runLog(ctx context.Context, args []string, out io.Writer) error {
	return inSandbox(ctx, "log", args, func(binary string, box *sandbox) error {
		path := filepath.Join(box.root, "build.log")
		if err := writeLog(path); err != nil {
			return err
		}
		learn := fixed("learn ci", binary, "learn", "ci", "--dry-run", path)
		if done, err := box.run(ctx, learn.call("")); err != nil {
			return err
		} else if !bytes.Contains(done.stdout, []byte(logFailure)) {
			return errors.New("learn ci missed the failure in the middle of the log")
		}
		return raceFixed(ctx, box, logRounds, out, fixed("grep", "grep", "-ciE", "error|fail", path), learn)
	})
}

// writeLog writes the chatter of a build, with one failed test halfway. It is the hard case: a single step,
// so none of it can be skipped, whose lines do not repeat.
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
		for written := 0; written < logBytes/2; {
			n, _ := fmt.Fprintf(out, "2026-01-05T10:00:01.0000001Z "+forms[chance.IntN(len(forms))]+"\n", word(), word(), word()+"_"+word(), chance.IntN(1000))
			if written += n; n == 0 {
				break // Flush reports why
			}
		}
		_, _ = fmt.Fprintln(out, [...]string{"--- FAIL: TestTotal (0.00s)\n    " + logFailure, "##[error]Process completed with exit code 1."}[half])
	}
	return errors.Join(out.Flush(), file.Close())
}
