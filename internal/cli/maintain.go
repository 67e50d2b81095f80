package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/hook"
	"github.com/afterword/afterword/internal/maintain"
)

// detachedLimit is how long the maintain that a session's end starts may take.
const detachedLimit = 10 * time.Minute

func (a *app) maintainCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "maintain", Short: "Do the slow work: mine, distil, prune and embed", Args: noArguments,
		Long: `Learn from the sessions that have ended, sync memory files, prune faded notes and embed new ones.
The end of an agent's session starts this by itself, in the background, for at most ten minutes.`,
	}
	limit := command.Flags().Duration("timeout", 0, "stop after this `TIME`, such as 5m; the next pass carries on")
	detached := command.Flags().Bool("detached", false, "leave what goes wrong for doctor to show")
	_ = command.Flags().MarkHidden("detached")
	command.RunE = a.connected(func(ctx context.Context, _ []string) error {
		if *limit < 0 {
			return afterword.Errorf(afterword.Invalid, "--timeout is %v, but must be a time such as 5m", *limit)
		}
		if *detached {
			*limit = detachedLimit
		}
		if *limit > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *limit)
			defer cancel()
		}
		return a.maintain(ctx, *detached)
	})
	return command
}

func (a *app) maintain(ctx context.Context, detached bool) error {
	learner := a.learner()
	job := maintain.Job{Learner: learner, GitHub: func(ctx context.Context) error { return learner.GitHub(ctx, a.githubOptions()) }}
	report, err := job.Run(ctx)
	if detached && err != nil {
		hook.LogFault(a.workspace.Home, "maintain", err)
	}
	return errors.Join(err, a.print(report, func(p *printer) {
		if report.Busy {
			p.linef("Another maintain is at work in this folder.")
			return
		}
		p.linef("Read %s. Learned %s, pruned %s and embedded %s.",
			plural(report.Sessions, "session"), plural(report.Learned, "note"), grouped(int64(report.Pruned)), grouped(int64(report.Embedded)))
	}))
}
