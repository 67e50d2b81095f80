package cli

import "github.com/spf13/cobra"

func (a *app) loopCommands() []*cobra.Command {
	return []*cobra.Command{a.syncCommand(), a.compactCommand()}
}
