package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/embed/hub"
)

const megabyte = 1_000_000

func (a *app) modelCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "model", Short: "Show, download or remove the model for recall by meaning", Args: noArguments,
		Long:    "Show the embedding model in use. With one, notes are found by meaning as well as by words.",
		Example: "  afterword model pull\n  afterword model\n  afterword model remove",
		RunE:    a.withHome(a.showModel),
	}
	command.AddCommand(&cobra.Command{
		Use: "pull [NAME]", Short: "Download a model from Hugging Face and use it", Args: arguments("[NAME]"),
		Long: "Download a model from Hugging Face, or from the mirror at HF_ENDPOINT, and use it.\n" +
			"The default is " + hub.Default + " (91 MB).\n" +
			"The notes already stored are then embedded.\n" +
			"Run it again to update, to repair, or to switch to an installed model.",
		Example:           "  afterword model pull\n  afterword model pull sentence-transformers/all-MiniLM-L12-v2",
		ValidArgsFunction: cobra.FixedCompletions([]string{hub.Default}, cobra.ShellCompDirectiveNoFileComp),
		SuggestFor:        []string{"download", "install", "use", "update"},
		RunE:              a.withHome(a.pullModel),
	}, &cobra.Command{
		Use: "remove [NAME]", Short: "Delete a downloaded model, by default the one last pulled", Args: arguments("[NAME]"),
		ValidArgsFunction: a.completeModels,
		SuggestFor:        []string{"rm", "delete", "uninstall"},
		RunE:              a.withHome(a.removeModel),
	})
	return command
}

// withHome makes a command's RunE from a function that works without a store, and takes at most a model's name.
func (a *app) withHome(run func(ctx context.Context, home, name string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := a.openWorkspace(); err != nil {
			return err
		}
		name := ""
		if len(args) > 0 {
			name = args[0]
		}
		return run(command.Context(), a.workspace.Home, name)
	}
}

func (a *app) showModel(_ context.Context, home, _ string) (err error) {
	var response struct {
		Model     *embed.Info     `json:"model"`
		Installed []hub.Installed `json:"installed"`
	}
	if response.Installed, err = hub.List(home); err != nil {
		return err
	}
	folder := embed.Find(home, a.getenv)
	if folder != "" {
		info, err := embed.Check(folder)
		if err != nil {
			return fmt.Errorf("%w\n%s", err, a.modelRepair(folder, response.Installed))
		}
		response.Model = &info
	}
	return a.print(response, func(p *printer) {
		if info := response.Model; info != nil {
			p.fields("Model", info.Name, "Id", info.ID, "Kind", info.Kind, "Dimensions", strconv.Itoa(info.Dimensions),
				"Folder", info.Folder)
		} else {
			p.linef("No model is in use, so notes are found by their words. `afterword model pull` adds recall by meaning.")
		}
		p.otherModels(response.Installed, folder)
	})
}

func (a *app) modelRepair(folder string, installed []hub.Installed) string {
	if a.getenv(embed.EnvModel) != "" {
		return "Notes are found by their words until you correct or unset " + embed.EnvModel + "."
	}
	pull := "afterword model pull"
	for _, model := range installed {
		if model.Folder == folder && model.Name != hub.Default {
			pull += " " + model.Name
		}
	}
	return "Notes are found by their words until you run `" + pull + "`."
}

func (p *printer) otherModels(installed []hub.Installed, inUse string) {
	var rows [][]string
	for _, model := range installed {
		if model.Folder != inUse {
			rows = append(rows, []string{model.Name, fmt.Sprintf("%d MB", megabytes(model.Bytes))})
		}
	}
	if len(rows) > 0 {
		p.linef("")
		p.table([]column{{title: "INSTALLED, NOT IN USE"}, {title: "SIZE", right: true}}, rows)
	}
}

func (a *app) pullModel(ctx context.Context, home, name string) error {
	source, err := hub.New(a.getenv)
	if err != nil {
		return err
	}
	source.Progress = a.downloadProgress()
	pulled, err := source.Pull(ctx, home, name)
	if err != nil {
		return err
	}
	if pulled.Offline != nil {
		a.warn("did not look for an update: " + pulled.Offline.Error())
	}
	if pulled.Unchecked {
		a.warn("the server gave no checksum for the weights, so only their structure was checked")
	}
	if folder := embed.Find(home, a.getenv); folder != pulled.Folder {
		a.warn(embed.EnvModel + " is set, so the model in " + folder + " stays in use until you unset it")
	}
	info, err := embed.Check(pulled.Folder)
	if err != nil {
		return err
	}
	response := struct {
		Model      embed.Info `json:"model"`
		Downloaded bool       `json:"downloaded"`
		Embedded   int        `json:"embedded"`
	}{Model: info, Downloaded: pulled.Downloaded}
	if err := a.connect(); err != nil {
		a.warn("the model is installed, but the store's notes were not embedded: " + err.Error())
	} else {
		response.Embedded = a.embedBacklog(ctx)
	}
	return a.print(response, func(p *printer) {
		switch {
		case pulled.Downloaded:
			p.linef("%s %s in %s", p.green("Installed"), info.Name, oneLine(info.Folder))
		case pulled.Offline != nil:
			p.linef("Using the installed %s in %s", info.Name, oneLine(info.Folder))
		default:
			p.linef("%s is up to date in %s", info.Name, oneLine(info.Folder))
		}
		if response.Embedded > 0 {
			p.linef("Embedded %s.", plural(response.Embedded, "note"))
		}
	})
}

// downloadProgress shows whole megabytes, each once, of a download whose size is known.
func (a *app) downloadProgress() func(done, total int64) {
	show, shown := a.progress("Downloading (MB)"), 0
	return func(done, total int64) {
		if now := megabytes(done); total > 0 && now != shown {
			shown = now
			show(now, megabytes(total))
		}
	}
}

func (a *app) removeModel(ctx context.Context, home, name string) error {
	removed, err := hub.Remove(ctx, home, name)
	if err != nil {
		return err
	}
	return a.print(map[string]hub.Installed{"removed": removed}, func(p *printer) {
		p.linef("Removed %s (%d MB).", oneLine(removed.Name), megabytes(removed.Bytes))
		if embed.Find(home, a.getenv) == "" {
			p.linef("No model is in use, so notes are found by their words.")
		}
	})
}

func (a *app) completeModels(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 && a.openWorkspace() == nil {
		installed, _ := hub.List(a.workspace.Home) // completion has nowhere to show an error
		for _, model := range installed {
			names = append(names, model.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func megabytes(bytes int64) int { return int((bytes + megabyte - 1) / megabyte) }
