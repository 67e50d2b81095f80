package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// subject is the afterword under measurement.
type subject struct {
	binary string
	model  string
}

func (s *subject) addFlags(flags *flag.FlagSet) {
	flags.StringVar(&s.binary, "binary", "", "the afterword `program` to measure (default: build this checkout)")
	flags.StringVar(&s.model, "model", "", "the `folder` of an embedding model (default: match by words)")
}

// prepare builds the binary into scratch if none was given, makes the paths absolute, and sees that the model loads.
func (s *subject) prepare(ctx context.Context, scratch string) (err error) {
	if s.model != "" {
		if s.model, err = filepath.Abs(s.model); err != nil {
			return err
		}
	}
	if err := s.findBinary(ctx, scratch); err != nil || s.model == "" {
		return err
	}
	// With a model that does not load, afterword would carry on by words, and the figures would mislead.
	box, err := newSandbox(ctx, scratch, s.model)
	if err != nil {
		return err
	}
	if _, err := box.run(ctx, invocation{args: []string{s.binary, "model"}}); err != nil {
		return fmt.Errorf("-model: %w", err)
	}
	return nil
}

func (s *subject) findBinary(ctx context.Context, scratch string) (err error) {
	if s.binary == "" {
		s.binary, err = build(ctx, scratch, "afterword", "github.com/afterword/afterword/cmd/afterword")
		return err
	}
	if s.binary, err = exec.LookPath(s.binary); err != nil {
		return fmt.Errorf("-binary: %w", err)
	}
	s.binary, err = filepath.Abs(s.binary)
	return err
}

// inSandbox runs a measurement whose only flags are the subject's.
func inSandbox(ctx context.Context, name string, args []string, measure func(binary string, box *sandbox) error) error {
	var s subject
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	s.addFlags(flags)
	if err := flags.Parse(args); err != nil {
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
	box, err := newSandbox(ctx, scratch, s.model)
	if err != nil {
		return err
	}
	return measure(s.binary, box)
}

func build(ctx context.Context, folder, name, source string) (string, error) {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	binary := filepath.Join(folder, name)
	compile := exec.CommandContext(ctx, "go", "build", "-o", binary, source)
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", source, err, output)
	}
	return binary, nil
}

// sandbox is a home and a repository that nothing else uses.
type sandbox struct {
	root, repository string
	env              []string
}

func newSandbox(ctx context.Context, scratch, model string) (*sandbox, error) {
	root, err := os.MkdirTemp(scratch, "sandbox")
	if err != nil {
		return nil, err
	}
	box := &sandbox{root: root, repository: filepath.Join(root, "repository")}
	box.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "AFTERWORD_HOME=" + box.home(), "AFTERWORD_MODEL=" + model}
	if err := os.Mkdir(box.repository, 0o700); err != nil {
		return nil, err
	}
	for _, line := range []string{
		"git init -q", "git remote add origin https://example.com/acme/bench",
		"git -c user.name=Bench -c user.email=bench@example.com commit -q --allow-empty -m Start",
	} {
		if _, err := box.run(ctx, invocation{args: strings.Fields(line)}); err != nil {
			return nil, err
		}
	}
	return box, nil
}

func (b *sandbox) home() string { return filepath.Join(b.root, "home") }

// invocation is a program with its arguments, and its standard input.
type invocation struct {
	args  []string
	stdin string
}

// outcome is what a process printed, and what it cost with its children.
type outcome struct {
	stdout    []byte
	cpu, wall time.Duration
}

func (b *sandbox) run(ctx context.Context, call invocation) (outcome, error) {
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, call.args[0], call.args[1:]...)
	process.Dir, process.Env = b.repository, b.env
	process.Stdin, process.Stdout, process.Stderr = strings.NewReader(call.stdin), &stdout, &stderr
	start := time.Now()
	if err := process.Run(); err != nil {
		return outcome{}, fmt.Errorf("%.120s: %w\n%.600s", strings.Join(call.args, " "), err, stderr.String())
	}
	state := process.ProcessState
	return outcome{stdout: stdout.Bytes(), cpu: state.UserTime() + state.SystemTime(), wall: time.Since(start)}, nil
}

// draft is a line of a file for `afterword import`.
type draft struct {
	Text  string   `json:"text"`
	Kind  string   `json:"kind,omitempty"`
	Files []string `json:"files,omitempty"`
	Ref   string   `json:"ref,omitempty"`
}

// writeDrafts returns the path of a new JSON Lines file.
func (b *sandbox) writeDrafts(drafts []draft) (string, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, d := range drafts {
		if err := encoder.Encode(d); err != nil {
			return "", err
		}
	}
	path := filepath.Join(b.root, "notes.jsonl")
	return path, os.WriteFile(path, lines.Bytes(), 0o600)
}
