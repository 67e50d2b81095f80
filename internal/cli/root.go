// Package cli is the afterword command: flags in, text or JSON out. It holds no rules of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/secret"
)

// Main runs the command and returns its exit code: 0 done, 1 failed or not found, 2 bad usage or input.
func Main(args []string) int {
	cobra.EnableCommandSorting = false // help lists commands in the order of their use
	a := newApp()
	root := a.rootCommand()
	root.SetArgs(shieldText(root, args))
	command, err := root.ExecuteContextC(context.Background())
	if err != nil && !a.started {
		err = usageError(command, err)
	}
	return a.exit(errors.Join(err, a.close()))
}

// Root returns the tree of commands, for generating manual pages and listings.
func Root() *cobra.Command { return newApp().rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := parent("afterword", "Memory for autonomous and coding agents")
	root.Long = "Afterword keeps what an agent's run learned, and hands the next run the few things that matter, or nothing."
	root.Example = `  afterword remember "The cart tests need the tax fixture loaded" --kind pitfall
  afterword brief "fix the cart tests"
  afterword setup claude`
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object")
	flags.StringVarP(&a.dir, "directory", "C", "", "act as if started in `DIR`")
	flags.StringVar(&a.project, "project", "", "use the project with this `NAME`, not the repository's")
	_ = root.MarkPersistentFlagDirname("directory")
	complete(root, "project", a.completeProjects)

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Remember and recall", slices.Concat([]*cobra.Command{a.rememberCommand()}, a.recallCommands(), a.listCommands())},
		{"Keep notes true", slices.Concat(a.reviseCommands(), a.anchorCommands())},
		{"Agents", slices.Concat(a.agentCommands(), a.mcpCommands())},
		{"Campaigns", a.campaignCommands()},
		{"Runs, loops and memory files", slices.Concat(a.runCommands(), a.loopCommands())},
		{"Learning", slices.Concat(a.learnCommands(), a.graphCommands())},
		{"Teams", a.teamCommands()},
		{"The store", slices.Concat([]*cobra.Command{a.initCommand(), a.projectCommand()}, a.transferCommands(), a.modelCommands(), a.upkeepCommands())},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.versionCommand())
	a.prepare(root)
	return root
}

// prepare gives every command the same start, which also tells its own errors from cobra's errors of usage.
func (a *app) prepare(command *cobra.Command) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			a.started = true
			if err := a.enterDirectory(); err != nil {
				return err
			}
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		a.prepare(child)
	}
}

// exitCode ends the process with a code and no message, for a command that has said what happened.
type exitCode int

func (e exitCode) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func (a *app) exit(err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	message := err.Error()
	if missing, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, os.ErrNotExist) {
		message = strings.Replace(message, missing.Error(), missing.Path+" does not exist", 1)
	}
	message, _ = secret.Mask(message)
	fmt.Fprintln(a.stderr, a.errStyle.red("afterword:"), brief.Printable(message))
	if afterword.ErrorCode(err) == afterword.Invalid {
		return 2
	}
	return 1
}
