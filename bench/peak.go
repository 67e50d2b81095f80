package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// peakCommand runs a program and prints its peak memory in bytes. A child starts with its parent's
// peak, so the benchmark, which holds all the notes, starts a small copy of itself to be that parent.
const peakCommand = "peak"

func runPeak(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name a program to run")
	}
	process := exec.CommandContext(ctx, args[0], args[1:]...)
	process.Stdin, process.Stderr = os.Stdin, os.Stderr
	if err := process.Run(); err != nil {
		return err
	}
	_, err := fmt.Println(peakBytes(process.ProcessState))
	return err
}

// runForPeak also returns the program's peak resident memory in MB, or 0 where the system does not report it.
func (b *sandbox) runForPeak(ctx context.Context, call invocation) (outcome, float64, error) {
	self, err := os.Executable()
	if err != nil {
		return outcome{}, 0, err
	}
	call.args = append([]string{self, peakCommand}, call.args...)
	done, err := b.run(ctx, call)
	if err != nil {
		return done, 0, err
	}
	peak, err := strconv.ParseFloat(strings.TrimSpace(string(done.stdout)), 64)
	return done, peak / 1e6, err
}
