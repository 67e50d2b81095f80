// Package cli is the afterword command: flags in, text or JSON out. It holds no rules of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/secret"
)

// Main runs the command and returns its exit code: 0 done, 1 failed or not found, 2 bad usage or input.
func Main(args []string) int {
	growStack(false)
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

	for _, group := range a.groups() {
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

// group is a section of the help.
type group struct {
	title    string
	commands []*cobra.Command
}

func (a *app) groups() []group {
	of := func(title string, commands ...*cobra.Command) group { return group{title, commands} }
	return []group{
		of("Remember and recall", a.rememberCommand(), a.recallCommand(), a.briefCommand(), a.listCommand(), a.showCommand()),
		of("Keep notes true", a.supersedeCommand(), a.retireCommand(), a.restoreCommand(), a.acceptCommand(), a.feedbackCommand(),
			a.pruneCommand(), a.purgeCommand(), a.checkCommand()),
		of("Agents", a.setupCommand(), a.hookCommand(), a.mcpCommand()),
		of("Campaigns", a.campaignCommand(), a.wakeCommand(), a.journalCommand(), a.inboxCommand(), a.ideaCommand(), a.candidateCommand(),
			a.lessonCommand(), a.lessonsCommand(), a.handoffCommand(), a.promoteCommand(), a.docsCommand(), a.sqlCommand()),
		of("Runs, loops and memory files", a.runCommand(), a.metricsCommand(), a.loopCommand(), a.syncCommand(), a.compactCommand()),
		of("Learning", a.learnCommand(), a.patternsCommand(), a.linkCommand(), a.graphCommand()),
		of("Teams", a.serveCommand(), a.tokenCommand(), a.uiCommand()),
		of("The store", a.initCommand(), a.projectCommand(), a.exportCommand(), a.importCommand(), a.modelCommand(),
			a.maintainCommand(), a.backupCommand(), a.doctorCommand()),
	}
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
