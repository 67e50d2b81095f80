package cli

import "github.com/spf13/cobra"

func (a *app) anchorCommands() []*cobra.Command { return nil }
