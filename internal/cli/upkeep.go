package cli

import "github.com/spf13/cobra"

func (a *app) upkeepCommands() []*cobra.Command { return nil }
