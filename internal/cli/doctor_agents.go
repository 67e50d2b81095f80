package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/hook"
	"github.com/afterword/afterword/internal/setup"
	"github.com/afterword/afterword/internal/workspace"
)

// diagnoseAgent reads the settings at both levels. The project's recent runs are the proof that hooks really fire.
func (a *app) diagnoseAgent(agent setup.Agent, runs []afterword.Run) (checks []diagnosis) {
	heard := ""
	if at := slices.IndexFunc(runs, func(run afterword.Run) bool { return run.Agent == agent.Name && run.Session != "" }); at >= 0 {
		heard = "; its last session here began " + runs[at].StartedAt.Format(minuteLayout) + " UTC"
	} else if agent.HasHooks() {
		heard = "; no session of it has been seen here lately"
	}
	for _, level := range []string{"this project", "the user"} {
		site, err := a.site(level == "the user")
		if err != nil || site.User && site.UserHome == site.Root && len(checks) > 0 {
			continue
		}
		wiring := site.Inspect(agent)
		for _, problem := range wiring.Problems {
			checks = append(checks, diagnosis{agent.Name, ailing, problem})
		}
		if wiring.Installed && len(wiring.Problems) == 0 {
			checks = append(checks, diagnosis{agent.Name, healthy, "set up for " + level + heard})
		}
	}
	if len(checks) == 0 {
		return []diagnosis{{agent.Name, absent, "not set up: `afterword setup " + agent.Name + "`"}}
	}
	return checks
}

// diagnoseHooks shows the latest faults of the past week, each once. It works even when the configuration does not.
func (a *app) diagnoseHooks() (checks []diagnosis) {
	const week, most = 7 * 24 * time.Hour, 5
	home, err := workspace.FindHome(a.getenv)
	if err != nil {
		return nil
	}
	faults, err := hook.Faults(home)
	if err != nil {
		return []diagnosis{{"hooks", ailing, err.Error()}}
	}
	faults = slices.DeleteFunc(faults, func(fault hook.Fault) bool { return time.Since(fault.At) > week })
	if len(faults) == 0 {
		return []diagnosis{{"hooks", healthy, "no errors in the past week"}}
	}
	checks = []diagnosis{{"hooks", ailing, fmt.Sprintf("%s in the past week, kept in %s (delete it to clear them); the latest:", plural(len(faults), "error"), hook.FaultLog(home))}}
	listed := map[string]bool{}
	for _, fault := range slices.Backward(faults) {
		if !listed[fault.Message] && len(listed) < most {
			listed[fault.Message] = true
			checks = append(checks, diagnosis{"hooks", ailing, fault.At.Format(time.RFC3339) + " " + fault.Where + ": " + fault.Message})
		}
	}
	return checks
}
