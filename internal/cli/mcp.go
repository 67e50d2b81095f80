package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve the memory to an agent over MCP", Args: noArguments,
		Long: `Speak the Model Context Protocol on standard input and output, until the input closes.
An agent starts this itself: "afterword setup AGENT" registers it.`,
		Example: "  afterword setup cursor\n  claude mcp add afterword -- afterword mcp",
		RunE: func(command *cobra.Command, _ []string) error {
			if a.style.width > 0 {
				fmt.Fprintln(a.stderr, a.errStyle.dim("Waiting for an MCP client on standard input. `afterword setup AGENT` connects an agent."))
			}
			return mcp.Serve(command.Context(), version(), a.connectOptions(), a.stdin, a.stdout)
		},
	}
}
