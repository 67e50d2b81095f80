// Command bench measures an afterword binary from outside, as whole processes.
// docs/benchmarks.md gives the method and the current figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

const usage = `usage:
  go run ./bench recall [flags] FOLDER...   score recall and the brief on every corpus under the folders
  go run ./bench speed [flags]              measure latency, memory and import rate
  go run ./bench load [flags]               put two servers and a PostgreSQL under load and faults
  go run ./bench log [flags]                compare "learn ci" with grep on a log of 500 MB
  go run ./bench metrics [flags]            compare "metrics summary" with sqlite3 over 100,000 runs
  go run ./bench plot RESULTS.json...       draw the results of "speed -out" as SVG

-h after a command lists its flags`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	switch args[0] {
	case "recall":
		return runRecall(ctx, args[1:], os.Stdout)
	case "speed":
		return runSpeed(ctx, args[1:], os.Stdout)
	case "load":
		return runLoad(ctx, args[1:], os.Stdout)
	case "log":
		return runLog(ctx, args[1:], os.Stdout)
	case "metrics":
		return runMetrics(ctx, args[1:], os.Stdout)
	case "plot":
		return runPlot(args[1:], os.Stdout)
	case peakCommand:
		return runPeak(ctx, args[1:])
	}
	return errors.New(usage)
}
