package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/setup"
	"github.com/afterword/afterword/internal/suggest"
)

const modelOffer = "`afterword model pull` adds recall by meaning (one download, 91 MB). Without it, notes are found by their words."

type setupOptions struct{ user, dryRun, remove bool }

type setupResponse struct {
	Agent string      `json:"agent"`
	Files []setupFile `json:"files"`
	// Steps are left to the user.
	Steps   []string `json:"steps"`
	Snippet string   `json:"snippet,omitempty"`
}

type setupFile struct {
	Path   string `json:"path"`
	Change string `json:"change"` // created, updated, deleted or unchanged
	Holds  string `json:"holds"`
}

func (a *app) setupCommand() *cobra.Command {
	var options setupOptions
	names := []string{"claude", "codex", "gemini", "cursor"}
	command := &cobra.Command{
		Use: "setup claude|codex|gemini|cursor|OTHER", Short: "Give an agent memory: install hooks and the MCP server",
		Long: `Add Afterword's hooks and MCP server to an agent's settings. All else in those files stays as it is, and --remove undoes it.
Cursor gets the MCP server only. For any other agent, this prints a few lines for AGENTS.md.`,
		Example: "  afterword setup claude\n  afterword setup codex --user --dry-run\n  afterword setup other >> AGENTS.md",
		Args:    arguments("the agent's name"), ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			if agent, known := setup.Find(args[0]); known {
				return a.setup(agent, options)
			}
			if near := suggest.Nearest(args[0], names); near != "" {
				return afterword.Errorf(afterword.Invalid, "unknown agent %.40q: did you mean %q? For an agent with no hooks, use \"other\"", args[0], near)
			}
			if options.remove {
				return afterword.Errorf(afterword.Invalid, "setup changes nothing for %.40q: take the section on memory out of AGENTS.md yourself", args[0])
			}
			return a.print(setupResponse{Agent: args[0], Files: []setupFile{}, Steps: []string{}, Snippet: setup.Snippet}, func(p *printer) {
				p.linef("<!-- For AGENTS.md. An agent that speaks MCP can also start: afterword mcp -->\n%s", setup.Snippet)
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.user, "user", false, "edit your own settings, for every project")
	flags.BoolVar(&options.dryRun, "dry-run", false, "show the changes, and make none")
	flags.BoolVar(&options.remove, "remove", false, "take Afterword out of the settings; its memory is kept")
	return command
}

func (a *app) site(user bool) (setup.Site, error) {
	site := setup.Site{Root: a.workspace.Root, Home: a.workspace.Home, User: user, Getenv: a.getenv}
	var err error
	if site.UserHome, err = os.UserHomeDir(); err != nil && user {
		return site, err
	}
	site.Program, err = program()
	return site, err
}

// program is the bare name if that starts this binary, which keeps settings fit to commit and survives an upgrade.
func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath("afterword"); err == nil {
		one, _ := os.Stat(found)
		if other, err := os.Stat(self); err == nil && os.SameFile(one, other) {
			return "afterword", nil
		}
	}
	return self, nil
}

func (a *app) setup(agent setup.Agent, options setupOptions) error {
	if err := a.openWorkspace(); err != nil {
		return err
	}
	site, err := a.site(options.user)
	if err != nil {
		return err
	}
	edits, err := site.Plan(agent, options.remove)
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "%v\nNothing was changed. Correct the file, and run this again.", err)
	}
	if !options.dryRun {
		if err := site.Apply(edits); err != nil {
			return err
		}
	}
	response := setupResponse{Agent: agent.Name, Steps: []string{}}
	for _, edit := range edits {
		response.Files = append(response.Files, setupFile{Path: edit.Path, Change: changeOf(edit), Holds: edit.Holds})
	}
	if !options.remove {
		response.Steps = a.setupSteps(agent, site)
	}
	return a.print(response, func(p *printer) { p.setup(agent, site, response, edits, options) })
}

func changeOf(edit setup.Edit) string {
	switch {
	case !edit.Changes():
		return "unchanged"
	case edit.Before == nil:
		return "created"
	case edit.After == nil:
		return "deleted"
	}
	return "updated"
}

func (a *app) setupSteps(agent setup.Agent, site setup.Site) []string {
	steps := append(agent.Approval(site.User), "Start a new session of "+agent.Title+". `afterword doctor` tells whether it is wired up.")
	if filepath.IsAbs(site.Program) && !site.User {
		steps = append(steps, "The settings name this binary by its full path. Before you commit them, put afterword on the PATH and run setup again.")
	}
	if !a.workspace.Config.Enabled && agent.HasHooks() {
		steps = append(steps, "The configuration has enabled = false, so the hooks do nothing until you remove that.")
	}
	if embed.Find(site.Home, a.getenv) == "" && !connect.IsServer(a.workspace) {
		steps = append(steps, "Optional: "+modelOffer)
	}
	return steps
}

func (p *printer) setup(agent setup.Agent, site setup.Site, response setupResponse, edits []setup.Edit, options setupOptions) {
	var rows [][]string
	for _, file := range response.Files {
		path := file.Path
		if relative, err := filepath.Rel(site.Root, path); err == nil && !site.User {
			path = relative
		}
		rows = append(rows, []string{file.Change, path, file.Holds})
	}
	p.table([]column{{paint: p.green}, {}, {paint: p.dim}}, rows)
	switch changed := slices.ContainsFunc(edits, setup.Edit.Changes); {
	case options.dryRun:
		for _, edit := range edits {
			p.changedLines(edit)
		}
		p.linef("\nThis was a dry run: nothing was written.")
		return
	case options.remove && changed:
		p.linef("\nAfterword is out of these settings of %s. Its memory is kept.", agent.Title)
	case options.remove:
		p.linef("\nAfterword was not in these settings.")
	default:
		p.linef("\nNext:")
	}
	for _, step := range response.Steps {
		p.linef("- %s", p.wrap(step, 2))
	}
}

// changedLines prints an edit as a diff.
func (p *printer) changedLines(edit setup.Edit) {
	if !edit.Changes() {
		return
	}
	p.linef("")
	for line := range strings.Lines(string(diff.Diff(edit.Path, edit.Before, edit.Path, edit.After))) {
		line, _ = secret.Mask(strings.TrimRight(line, "\r\n")) // the lines around may hold another server's key
		switch line = brief.Printable(line); {
		case strings.HasPrefix(line, "diff "):
		case strings.HasPrefix(line, "+"):
			p.linef("%s", p.green(line))
		case strings.HasPrefix(line, "-"):
			p.linef("%s", p.red(line))
		default:
			p.linef("%s", line)
		}
	}
}
