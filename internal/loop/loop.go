package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/filesync"
	"github.com/afterword/afterword/internal/learn/memfile"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// DefaultTries is how often the agent acts if nothing says otherwise.
const DefaultTries = 5

// recordingTime bounds the writes that follow an interruption.
const recordingTime = time.Minute

var (
	errTimeout     = errors.New("the loop's time limit")
	errStepTimeout = errors.New("the step's time limit")
)

// Options describe a loop.
type Options struct {
	Spec
	// Agent is a program and its arguments.
	Agent      []string
	SelfReview bool
	// Timeout limits the whole loop, and StepTimeout each call of the agent or a check. Zero is no limit.
	Timeout, StepTimeout time.Duration
	TaskID, TaskType     string
	Model                string

	Client    *afterword.Client
	Workspace *workspace.Workspace
	Environ   []string
	Progress  io.Writer
}

// runner is a loop in progress.
type runner struct {
	Options
	*progress
	agent   agent
	tracker track.Tracker
	files   filesync.Syncer
	run     afterword.Run

	tries int
	// calls counts the agent's answers in JSON, reflections and reviews included.
	calls      int
	remembered remembered
	// last is the latest failed check.
	last      *setback
	setbacks  []*setback
	lessons   []string
	learned   []afterword.Note
	complaint string
	events    []transcript.Event
}

// Run checks the options, and then runs the loop to its end. Cancelling ctx
// interrupts it. Once the work has begun, the run and the entry are always recorded.
func Run(ctx context.Context, options Options) (Result, error) {
	r, err := prepare(options)
	if err != nil {
		return Result{}, err
	}
	if err := r.start(ctx); err != nil {
		return Result{}, err
	}
	if release, err := r.tracker.Hold(r.run.ID); err != nil {
		r.warn("if this process is killed, its run will look alive for a day: " + err.Error())
	} else {
		defer release()
	}
	working, cancel := limited(ctx, r.Timeout, errTimeout)
	defer cancel()
	reason, cause := r.work(working)
	result, err := r.finish(ctx, reason, cause)
	if err == nil && ctx.Err() == nil {
		r.afterRun(ctx, result.Run)
	}
	result.Learned = r.learned
	return result, err
}

func limited(ctx context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, cause)
}

// uninterrupted returns a context for recording what has already happened.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), recordingTime)
}

func prepare(options Options) (*runner, error) {
	options.Goal, options.Tries = strings.TrimSpace(options.Goal), cmp.Or(options.Tries, DefaultTries)
	switch {
	case options.Goal == "":
		return nil, afterword.Errorf(afterword.Invalid, `the loop has no goal; give --goal "TEXT", or a loop file with the line goal: TEXT`)
	case len(options.Checks) == 0 || slices.ContainsFunc(options.Checks, func(c Check) bool { return strings.TrimSpace(c.Command) == "" }):
		return nil, afterword.Errorf(afterword.Invalid, `the loop has no check; give --until "COMMAND", or a loop file with the line done when "COMMAND" passes`)
	}
	r := &runner{Options: options, progress: &progress{out: options.Progress}, learned: []afterword.Note{}}
	var err error
	if r.agent, err = findAgent(options.Agent, options.Workspace.Dir); err != nil {
		return nil, err
	}
	return r, r.checkMemory()
}

func (r *runner) start(ctx context.Context) (err error) {
	caller := r.Client.Caller()
	caller.Channel, caller.Run = wire.ChannelLoop, ""
	r.tracker = track.Tracker{Client: r.Client.As(caller), Workspace: r.Workspace, Warn: r.warn}
	r.files = filesync.Syncer{Client: r.tracker.Client, Workspace: r.Workspace, Warn: r.warn}
	if err := r.readMemory(ctx); err != nil {
		return err
	}
	r.run, err = r.tracker.Start(ctx, afterword.StartRunRequest{
		Task: r.Goal, TaskID: r.TaskID, TaskType: r.TaskType, Agent: r.agent.name(), Model: r.Model,
	})
	if err != nil {
		return err
	}
	caller.Run = r.run.ID
	r.Client = r.Client.As(caller)
	r.say("Run %s: %s", r.run.ID, shorten(memfile.OneLine(r.Goal), shownWidth))
	return nil
}

// work tries until there is a reason to stop. The error is the cause of Blocked.
func (r *runner) work(ctx context.Context) (string, error) {
	for r.tries < r.Tries {
		passed, err := r.try(ctx)
		switch {
		case passed:
			return Done, nil
		case errors.Is(context.Cause(ctx), errTimeout):
			return OutOfTime, nil
		case ctx.Err() != nil:
			return Interrupted, nil
		case err != nil:
			return Blocked, err
		}
	}
	return OutOfTries, nil
}

func (r *runner) try(ctx context.Context) (passed bool, err error) {
	if r.last != nil && r.Reflect {
		thought, err := r.ask(ctx, r.reflectionPrompt(), "Reflecting on the failure")
		if err != nil {
			return false, err
		}
		if thought.exit == 0 {
			r.last.reflection = thought.answer
		}
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	r.tries++
	prompt, notes := r.workPrompt(ctx)
	act, err := r.ask(ctx, prompt, fmt.Sprintf("Try %d of %d: %s, with %s", r.tries, r.Tries, r.agent.name(), count(notes, "note", "notes")))
	if err != nil {
		return false, err
	}
	r.complaint = act.complaint
	if passed, err = r.observe(ctx); !passed || !r.SelfReview {
		return passed, err
	}
	if !r.review(ctx) {
		return true, nil
	}
	r.say("The review changed files, so the checks run again")
	return r.observe(ctx)
}

// ask calls the agent, and keeps what it taught and spent even if it was cut short.
func (r *runner) ask(ctx context.Context, prompt, step string) (reply, error) {
	limit, cancel := limited(ctx, r.StepTimeout, errStepTimeout)
	defer cancel()
	done := r.step("%s", step)
	answer, err := r.agent.ask(limit, prompt, place{r.Workspace.Dir, append(slices.Clip(r.Environ), "AFTERWORD_RUN="+r.run.ID)}, r.live)
	done()
	switch {
	case errors.Is(err, errStepTimeout):
		answer.exit, answer.complaint, err = -1, fmt.Sprintf("the agent was stopped after %s", r.StepTimeout), nil
	case answer.exit != 0:
		answer.complaint = strings.TrimSuffix(fmt.Sprintf("the agent exited with status %d: %s", answer.exit, shorten(answer.complaint, 200)), ": ")
	}
	if answer.session != nil && answer.answer != "" {
		r.show(answer.answer)
	}
	if answer.complaint != "" {
		r.warn(answer.complaint)
	}
	r.keep(ctx, answer)
	return answer, err
}

// observe runs the checks in order, up to the first that fails.
func (r *runner) observe(ctx context.Context) (passed bool, err error) {
	tree := r.snapshot(ctx)
	for _, check := range r.Checks {
		done := r.step("Check: %s", check.Command)
		missed, err := check.run(ctx, place{r.Workspace.Dir, r.Environ}, r.StepTimeout)
		done()
		if err != nil {
			return false, err
		}
		if missed != nil {
			r.failed(ctx, missed)
			return false, nil
		}
		r.say("  passed")
		r.passed(ctx, check.Command, tree)
	}
	return true, nil
}
