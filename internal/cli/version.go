package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/engine/db"
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "development"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			response := struct {
				Version string `json:"version"`
				Format  int    `json:"format"`
			}{version(), db.Format}
			return a.print(response, func(p *printer) { p.linef("afterword %s (store format %d)", response.Version, response.Format) })
		},
	}
}
