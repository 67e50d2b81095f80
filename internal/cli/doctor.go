package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/embed"
	"github.com/afterword/afterword/internal/setup"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// health is the result of a check. Only damage makes doctor exit 1.
type health string

const (
	healthy health = "ok"
	absent  health = "off"
	ailing  health = "warning"
	damaged health = "damaged"
)

// diagnosis is one line of doctor's report. Its detail ends with the fix, if one is needed.
type diagnosis struct {
	Name   string `json:"name"`
	Status health `json:"status"`
	Detail string `json:"detail"`
}

type doctorResponse struct {
	OK     bool        `json:"ok"`
	Checks []diagnosis `json:"checks"`
}

func anyDamage(checks []diagnosis) bool {
	return slices.ContainsFunc(checks, func(d diagnosis) bool { return d.Status == damaged })
}

func (a *app) doctorCommand() *cobra.Command {
	var repair bool
	command := &cobra.Command{
		Use: "doctor", Short: "Check the store, the model and each agent's wiring", Args: noArguments,
		Long: `Check the configuration, the store and the embedding model, tell whether each agent is wired up,
and show what went wrong in hooks lately. It exits 1 only for damage, and changes nothing without --repair.`,
		RunE: func(command *cobra.Command, _ []string) error {
			checks := append(a.diagnose(command.Context(), repair), a.diagnoseHooks()...)
			if err := a.print(doctorResponse{!anyDamage(checks), checks}, func(p *printer) { p.diagnoses(checks) }); err != nil {
				return err
			}
			for _, check := range checks {
				if check.Status == damaged {
					return fmt.Errorf("%s: %s", check.Name, check.Detail)
				}
			}
			return nil
		},
	}
	command.Flags().BoolVar(&repair, "repair", false, "rebuild the indexes and totals that disagree with their records")
	return command
}

func (p *printer) diagnoses(checks []diagnosis) {
	paints := map[health]func(string) string{healthy: p.green, absent: p.dim, ailing: p.yellow, damaged: p.red}
	rows := make([][]string, len(checks))
	for i, check := range checks {
		rows[i] = []string{string(check.Status), check.Name, check.Detail}
	}
	p.table([]column{{paint: func(status string) string { return paints[health(status)](status) }}, {}, {}}, rows)
}

func (a *app) diagnose(ctx context.Context, repair bool) (checks []diagnosis) {
	var err error
	if a.workspace, err = workspace.Open("", a.getenv); err != nil {
		return []diagnosis{{"config", damaged, err.Error()}}
	}
	for _, warning := range a.workspace.Warnings {
		checks = append(checks, diagnosis{"config", ailing, warning})
	}
	if !a.workspace.Config.Enabled || a.getenv("AFTERWORD_HOOKS") == "off" {
		checks = append(checks, diagnosis{"config", ailing, "hooks read and write nothing, because of enabled = false or AFTERWORD_HOOKS=off"})
	}
	store := a.diagnoseStore(ctx, repair)
	checks = append(checks, store...)
	var runs afterword.ListRunsResponse
	if !anyDamage(store) {
		checks = slices.Concat(checks, a.diagnoseNotes(ctx), []diagnosis{a.diagnoseModel(ctx)})
		if runs, err = a.client.ListRuns(ctx, afterword.ListRunsRequest{}); err != nil {
			checks = append(checks, diagnosis{"runs", damaged, err.Error()})
		}
	}
	for _, agent := range setup.Agents() {
		checks = append(checks, a.diagnoseAgent(agent, runs.Runs)...)
	}
	return checks
}

func (a *app) diagnoseNotes(ctx context.Context) (checks []diagnosis) {
	found, err := wire.Contradictions(ctx, a.client)
	if err != nil {
		return []diagnosis{{"notes", damaged, err.Error()}}
	}
	proposed, err := a.client.List(ctx, afterword.ListRequest{State: afterword.StateProposed, Limit: 1})
	if err != nil {
		return []diagnosis{{"notes", damaged, err.Error()}}
	}
	if proposed.Total > 0 {
		checks = append(checks, diagnosis{"notes", ailing, plural(proposed.Total, "proposed note") + " in no brief until accepted: see `afterword list --state proposed`"})
	}
	for _, pair := range found.Pairs {
		checks = append(checks, diagnosis{"notes", ailing, fmt.Sprintf("%s (%s) negates %s (%s), which is not briefed: `afterword retire` the wrong one",
			pair.Newer.ID, shorten(pair.Newer.Text, 60), pair.Older.ID, shorten(pair.Older.Text, 60))})
	}
	return checks
}

func (a *app) diagnoseModel(ctx context.Context) diagnosis {
	onServer := connect.IsServer(a.workspace)
	if folder := embed.Find(a.workspace.Home, a.getenv); folder != "" && !onServer {
		if _, err := embed.Check(folder); err != nil {
			return diagnosis{"model", damaged, err.Error()}
		}
	}
	switch vectors, err := wire.VectorStatus(ctx, a.client); {
	case err != nil:
		return diagnosis{"model", damaged, err.Error()}
	case vectors.Model == "" && onServer:
		return diagnosis{"model", absent, "the server has none, so notes are found by their words"}
	case vectors.Model == "":
		return diagnosis{"model", absent, modelOffer}
	case vectors.Missing > 0:
		return diagnosis{"model", ailing, fmt.Sprintf("%s; %s to embed: run `afterword maintain`", vectors.Model, plural(vectors.Missing, "text"))}
	default:
		return diagnosis{"model", healthy, vectors.Model}
	}
}
