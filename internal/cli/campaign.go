package cli

import "github.com/spf13/cobra"

func (a *app) campaignCommands() []*cobra.Command { return nil }
