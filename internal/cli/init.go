package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/docsync"
	"github.com/afterword/afterword/internal/workspace"
)

const starterConfig = `# Afterword's settings for this repository. Commit this file; every key is optional.

[memory]
# Reports that agents can search. Every agent reads them, so name no validation or test data.
# documents = ["docs/**/*.md"]

# Files whose entries are mirrored as notes.
# files = ["AGENTS.md", "lessons.md"]

# The size of a brief, in tokens.
# budget = 2000
`

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write .afterword.toml if there is none, and copy in the documents", Args: noArguments,
		RunE: a.connected(func(ctx context.Context, _ []string) (err error) {
			response := struct {
				Config  string `json:"config"`
				Created bool   `json:"created"`
				docsync.Result
			}{Config: filepath.Join(a.workspace.Root, workspace.ConfigFile)}
			if response.Created, err = createIfMissing(response.Config, starterConfig); err != nil {
				return err
			}
			if response.Result, err = a.syncDocuments(ctx); err != nil {
				return err
			}
			return a.print(response, func(p *printer) {
				if response.Created {
					p.linef("Wrote %s.", oneLine(response.Config))
				}
				p.synced(response.Result, len(a.workspace.Config.Documents) > 0)
			})
		}),
	}
}

func createIfMissing(path, content string) (created bool, err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(content)
	return true, errors.Join(err, file.Close())
}
