package cli

import (
	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/hook"
	"github.com/afterword/afterword/internal/learn/transcript"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook claude|codex|gemini", Short: "Answer one event of an agent (setup installs this)",
		Long: `Read one of an agent's events on standard input, and print the context to inject, if any.
It always exits 0, and within a second if the store is locked, slow or away. What goes wrong is kept for "afterword doctor".`,
		// Exit 2 would block the agent's prompt, so not even bad usage is refused.
		Args: cobra.ArbitraryArgs, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		ValidArgs: []string{transcript.Claude, transcript.Codex, transcript.Gemini},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && a.style.width > 0 {
				return command.Help()
			}
			hook.Run(command.Context(), hook.Options{Agent: append(args, "")[0], Project: a.project, Stdin: a.stdin, Stdout: a.stdout, Getenv: a.getenv})
			return nil
		},
	}
}
