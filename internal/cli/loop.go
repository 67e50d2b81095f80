package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/loop"
)

const loopHelp = `Run an agent, then a check, until the check passes or the tries run out. It exits 0 if the check passed.

Each try gets the goal, the brief and the last failure on standard input, or in place of an argument {prompt}.
The agent's lines that begin LESSON: become notes.

A loop file may hold these lines, and no others. Flags win over it.

  loop "NAME":
    goal: TEXT
    remember in "FILE.md"
    look at: PATH, PATH, and the last failure
    done when "COMMAND" passes                  # or: passes 3 times; finds nothing
    each cycle: plan, then act, then observe    # or: act, then observe
    when it fails: reflect, then plan again     # or: reflect on TOPIC, then plan again
    after 6 tries: stop and warn "TEXT"`

func (a *app) loopCommand() *cobra.Command {
	var options loop.Options
	var until []string
	command := &cobra.Command{
		Use: "loop [FILE.loop] [flags] -- AGENT…", Short: "Run an agent until a check passes, and remember what it took", Long: loopHelp,
		Example: `  afterword loop --goal "the tests pass" --until "make test" --memory loop.md -- claude -p --output-format json
  afterword loop nightly.loop --timeout 1h -- codex exec --json {prompt}`,
		Args: loopArguments,
	}
	command.RunE = a.connected(func(ctx context.Context, args []string) (err error) {
		files := args[:command.ArgsLenAtDash()]
		options.Agent = args[len(files):]
		for _, check := range until {
			options.Checks = append(options.Checks, loop.Check{Command: check, Times: 1})
		}
		if options.Memory != "" {
			options.Memory = a.absolute(options.Memory)
		}
		if options.Tries < 1 || options.Timeout < 0 || options.StepTimeout < 0 {
			return afterword.Errorf(afterword.Invalid, "--tries must be at least 1, and a time limit must not be negative")
		}
		if !command.Flags().Changed("tries") {
			options.Tries = 0
		}
		if len(files) > 0 {
			file, err := loop.ReadSpec(a.absolute(files[0]))
			if err != nil {
				return err
			}
			options.Spec = options.Over(file)
		}
		return a.runLoop(ctx, options)
	})
	flags := command.Flags()
	flags.StringVar(&options.Goal, "goal", "", "`TEXT` that says what to achieve")
	flags.StringArrayVar(&until, "until", nil, "shell `COMMAND` that must pass (repeatable)")
	flags.StringVar(&options.Memory, "memory", "", "Markdown `FILE` to read on start and append to on stop")
	flags.IntVar(&options.Tries, "tries", loop.DefaultTries, "let the agent act at most `N` times")
	flags.BoolVar(&options.Reflect, "reflect", false, "ask the agent why a check failed before it tries again")
	flags.BoolVar(&options.SelfReview, "self-review", false, "have the agent review its diff, and learn the findings")
	flags.Var((*timeLimit)(&options.Timeout), "timeout", "stop the loop after this `TIME`, such as 90s or 1h30m")
	flags.Var((*timeLimit)(&options.StepTimeout), "step-timeout", "stop one call of the agent or a check after this `TIME`, and go on")
	flags.StringVar(&options.TaskID, "task-id", "", "`ID` of the task in your tracker")
	flags.StringVar(&options.TaskType, "task-type", "", "`TYPE` of task, such as bugfix")
	flags.StringVar(&options.Model, "model", "", "`NAME` of the model, if the agent's output does not give it")
	return command
}

func loopArguments(command *cobra.Command, args []string) error {
	switch dash := command.ArgsLenAtDash(); {
	case dash < 0 || dash == len(args):
		return errors.New("the agent is missing: put its command after --, as in: -- claude -p")
	case dash > 1:
		return arguments("[FILE.loop]")(command, args[:dash])
	}
	return nil
}

// timeLimit is a duration that also takes a bare number, as seconds.
type timeLimit time.Duration

func (t *timeLimit) Type() string { return "duration" }

func (t *timeLimit) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeLimit) Set(text string) error {
	limit, err := time.ParseDuration(text)
	if err != nil && text != "" && text[len(text)-1] >= '0' && text[len(text)-1] <= '9' {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil {
		return errors.New("write a time such as 90s, 20m or 1h30m")
	}
	*t = timeLimit(limit)
	return nil
}

func (a *app) runLoop(ctx context.Context, options loop.Options) error {
	// A hangup that nohup has switched off must stay off.
	stops := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}, func(s os.Signal) bool {
		return s == syscall.SIGHUP && signal.Ignored(s)
	})
	ctx, stop := signal.NotifyContext(ctx, stops...)
	defer stop()
	// Without this, a reader of the progress that goes away would kill the loop before it records anything.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	options.Client, options.Workspace, options.Environ, options.Progress = a.client, a.workspace, os.Environ(), a.stderr
	result, err := loop.Run(ctx, options)
	if result.Run.ID == "" {
		return err
	}
	if err := errors.Join(err, a.print(result, func(p *printer) { p.loopResult(result) })); err != nil {
		return errors.New(err.Error()) // the work was done, so this is no mistake of usage
	}
	if !result.Passed {
		return exitCode(1)
	}
	return nil
}

func (p *printer) loopResult(result loop.Result) {
	verdict := p.red("Stopped:")
	if result.Passed {
		verdict = p.green("Done:")
	}
	run := result.Run
	p.linef("%s %s.", verdict, oneLine(result.Outcome))
	facts := run.ID + ", " + cmp.Or(span(run.DurationMS), "0ms")
	if run.Baseline != "" { // outside git nothing is measured
		facts += ", " + plural(int(run.FilesChanged), "file") + " changed"
	}
	if run.TotalTokens() > 0 {
		facts += ", " + plural(int(run.TotalTokens()), "token")
	}
	if run.CostUSD != nil {
		facts += ", " + runCost(run)
	}
	p.fields("Run", facts, "Memory", result.Memory)
	var rows [][]string
	for _, note := range result.Learned {
		rows = append(rows, []string{note.ID, string(note.Kind), shorten(note.Text, 200)})
	}
	if len(rows) > 0 {
		p.linef("\n%s", p.bold("Learned"))
		p.table([]column{{paint: p.dim}, {}, {}}, rows)
	}
}
