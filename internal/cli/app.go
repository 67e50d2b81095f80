package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// app is one run of the command: its streams, its global flags, and what it has opened.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	style          style
	errStyle       style
	getenv         func(string) string

	json         bool
	dir, project string
	// worker and run are set by the commands that have those flags.
	worker, run string

	started   bool
	workspace *workspace.Workspace
	client    *afterword.Client
}

func newApp() *app {
	return &app{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv,
		style: styleOf(os.Stdout, os.Getenv), errStyle: styleOf(os.Stderr, os.Getenv),
	}
}

func (a *app) enterDirectory() error {
	if a.dir == "" {
		return nil
	}
	if err := os.Chdir(a.dir); err != nil {
		return afterword.Errorf(afterword.Invalid, "-C needs a folder that exists: %v", err)
	}
	return nil
}

// openWorkspace sets a.workspace.
func (a *app) openWorkspace() (err error) {
	if a.workspace != nil {
		return nil
	}
	if a.workspace, err = workspace.Open("", a.getenv); err != nil {
		return err
	}
	for _, warning := range a.workspace.Warnings {
		a.warn(warning)
	}
	return nil
}

func (a *app) connectOptions() connect.Options {
	return connect.Options{Getenv: a.getenv, Channel: wire.ChannelCLI, Project: a.project, Warn: a.warn}
}

// connect sets a.workspace and a.client, which Main closes.
func (a *app) connect() error {
	if a.client != nil {
		return nil
	}
	if err := a.openWorkspace(); err != nil {
		return err
	}
	client, err := connect.Open(a.workspace, a.connectOptions())
	if err != nil {
		return err
	}
	caller := client.Caller()
	if a.worker != "" {
		caller.Worker = a.worker
	}
	if a.run != "" {
		caller.Run = a.run
	}
	a.client = connect.Anchored(client.As(caller), a.workspace)
	return nil
}

// connected makes a command's RunE from a function that uses a.client and a.workspace.
func (a *app) connected(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := a.connect(); err != nil {
			return err
		}
		return run(command.Context(), args)
	}
}

func (a *app) close() error {
	if a.client == nil {
		return nil
	}
	return a.client.Close()
}

func (a *app) workerFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.worker, "worker", "", "use the notebook of the worker with this `NAME`")
}

func (a *app) warn(message string) {
	fmt.Fprintln(a.stderr, a.errStyle.yellow("warning:"), brief.Printable(message))
}

func (a *app) warnMasked(count int) {
	if count > 0 {
		a.warn("masked " + plural(count, "secret") + " before storing")
	}
}
