// Package hook answers the events of Claude Code, Codex and Gemini CLI. Start with [Run].
//
// A hook must never hold an agent up or break it. So it has a deadline, it prints one JSON object or
// nothing, and what goes wrong goes to a log that doctor reads.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/session"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// A hook waits briefly for a store that is locked, slow or away, and so ends within a second. Its own work has longer,
// so that a busy machine or a large repository makes it late and does not make it miss a block.
const (
	defaultPatience = 700 * time.Millisecond
	workTime        = 2 * time.Second
	// closingTime is left after the work is cancelled, to keep what is unwritten and to say what was waited for.
	closingTime = 200 * time.Millisecond
)

// Options are a hook's process. Only Project is optional.
type Options struct {
	Agent   string
	Project string
	Stdin   io.Reader
	Stdout  io.Writer
	Getenv  func(string) string
}

// Run reads one event and answers it. It returns by its deadline even if the work has not ended,
// so the process must exit soon after.
func Run(ctx context.Context, options Options) {
	if options.Getenv("AFTERWORD_HOOKS") == "off" {
		return
	}
	h := &handler{options: options, where: "hook " + options.Agent}
	h.patience = h.readPatience()
	err := connect.Within(ctx, h.patience+workTime+closingTime, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, h.patience+workTime)
		defer cancel()
		return h.handle(ctx)
	})
	if err == context.DeadlineExceeded { //nolint:errorlint // Only the bare error lacks a cause.
		err = fmt.Errorf("the store, git or the input was slow: %w", err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w (AFTERWORD_HOOK_TIMEOUT allows more time)", err)
	}
	h.fault(errors.Join(err, h.flush()))
}

// handler is one call of a hook.
type handler struct {
	options  Options
	patience time.Duration
	dialect  dialect
	event    event
	*session.Session

	// mutex guards what Run reads while the work may still be going on.
	mutex sync.Mutex
	where string
	reply reply
	// notice is shown to the user, and not to the model.
	notice string
}

func (h *handler) readPatience() time.Duration {
	given := h.options.Getenv("AFTERWORD_HOOK_TIMEOUT")
	patience, err := time.ParseDuration(cmp.Or(given, defaultPatience.String()))
	if err != nil || patience <= 0 {
		h.fault(fmt.Errorf("AFTERWORD_HOOK_TIMEOUT is %q, but must be a time such as 3s", given))
		return defaultPatience
	}
	return patience
}

func (h *handler) fault(err error) {
	if err == nil {
		return
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if home, homeless := workspace.FindHome(h.options.Getenv); homeless == nil {
		LogFault(home, h.where, err)
	}
}

func (h *handler) warn(message string) { h.fault(errors.New(message)) }

func (h *handler) readEvent() (err error) {
	if h.dialect, err = dialectOf(h.options.Agent); err != nil {
		return err
	}
	if h.event, err = h.dialect.decode(h.options.Agent, h.options.Stdin); err == nil && h.event.moment != ignored {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.where += " " + h.event.name
	}
	return err
}

func (h *handler) handle(ctx context.Context) error {
	unreadable := h.readEvent()
	if unreadable == nil && h.event.moment == ignored {
		return nil
	}
	w, err := h.openWorkspace()
	if err == nil && !w.Config.Enabled {
		return nil
	}
	if err := cmp.Or(unreadable, err); err != nil {
		h.tell(noMemory, err)
		return err
	}
	if w.Mistakes != nil {
		h.tell("ignores a setting", w.Mistakes)
	}
	client, err := connect.Open(w, connect.Options{Getenv: h.options.Getenv, Channel: wire.ChannelHook, Project: h.options.Project, Warn: h.warn})
	if err != nil {
		h.tell(noMemory, err)
		return err
	}
	client = connect.Impatient(client, w, h.patience)
	h.Session = &session.Session{
		Client: client, Workspace: w, Agent: h.event.agent, ID: h.event.session, Model: h.event.model, Patience: h.patience, Warn: h.warn,
	}
	return errors.Join(h.dispatch(ctx), client.Close())
}

// openWorkspace stays with the agent's project when its shell has wandered out of any repository.
func (h *handler) openWorkspace() (*workspace.Workspace, error) {
	w, err := workspace.OpenDespiteMistakes(h.event.dir, h.options.Getenv)
	if project := h.options.Getenv(h.dialect.projectVariable); project != "" && (err != nil || !w.InRepository) {
		return workspace.OpenDespiteMistakes(project, h.options.Getenv)
	}
	return w, err
}

func (h *handler) dispatch(ctx context.Context) error {
	switch h.event.moment {
	case started:
		return h.start(ctx)
	case subagentStarted:
		return h.briefStanding(ctx, func() string { return "" })
	case prompted:
		return h.prompt(ctx)
	case beforeTool:
		return h.beforeTool(ctx)
	case afterTool:
		return h.afterTool(ctx)
	case stopped:
		return h.Report(ctx, h.event.transcript)
	default:
		return h.End(ctx, h.event.transcript, h.startMaintain)
	}
}

func (h *handler) startMaintain() error {
	if h.Workspace.Mistakes != nil {
		return nil // it prunes, so it needs the right settings; the session waits for a later one
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(program, "maintain", "--detached", "--project="+h.options.Project)
	command.Dir, command.SysProcAttr = h.Workspace.Root, detached()
	if err := command.Start(); err != nil {
		return fmt.Errorf("cannot start maintain: %w", err)
	}
	return command.Process.Release()
}
