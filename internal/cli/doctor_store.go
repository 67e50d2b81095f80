package cli

import (
	"context"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// diagnoseStore checks the store itself. Unless it reports damage, it leaves a.client connected for the other checks.
func (a *app) diagnoseStore(ctx context.Context, repair bool) (checks []diagnosis) {
	if err := a.connect(); err != nil {
		return []diagnosis{{"store", damaged, err.Error()}}
	}
	report, err := wire.CheckStore(ctx, a.client, repair)
	if afterword.ErrorCode(err) == afterword.Forbidden && !repair {
		if _, err = a.client.List(ctx, afterword.ListRequest{Limit: 1}); err == nil {
			return []diagnosis{{"store", healthy, "the server answers; checking its data needs an admin's token"}}
		}
	}
	if err != nil {
		return []diagnosis{{"store", damaged, err.Error()}}
	}
	for _, fault := range report.Faults {
		checks = append(checks, diagnoseFault(fault, repair))
	}
	if anyDamage(checks) {
		return checks
	}
	if len(checks) > 0 {
		a.embedBacklog(ctx) // a rebuilt shelf has lost its vectors
	}
	return append(checks, diagnosis{"store", healthy, plural(report.Notes, "note") + " in all; the indexes and totals agree with their records"})
}

func diagnoseFault(fault wire.StoreFault, afterRepair bool) diagnosis {
	switch {
	case fault.Repaired:
		return diagnosis{fault.Part, healthy, "rebuilt, for " + fault.Detail}
	case afterRepair:
		return diagnosis{fault.Part, damaged, fault.Detail + "; put a backup in its place, or save what can be read with `afterword export --all-projects`"}
	case fault.Part == wire.PartFile:
		return diagnosis{fault.Part, damaged, fault.Detail + "; keep a copy of the file, then try `afterword doctor --repair`"}
	}
	return diagnosis{fault.Part, damaged, fault.Detail + "; nothing is lost: run `afterword doctor --repair`"}
}
