package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/afterword/afterword"
)

// Why a loop stopped. All but Interrupted are LoopFlow's words, since both write the same entries.
const (
	Done        = "done"
	OutOfTries  = "thrash"
	OutOfTime   = "hard-cap"
	Interrupted = "interrupted"
	Blocked     = "blocked"
)

// Result says how a loop ended.
type Result struct {
	Run    afterword.Run `json:"run"`
	Passed bool          `json:"passed"`
	Reason string        `json:"reason"`
	// Outcome says the same in a few words.
	Outcome string `json:"outcome"`
	Tries   int    `json:"tries"`
	// Learned are the notes that the loop wrote or met again.
	Learned []afterword.Note `json:"learned"`
	Memory  string           `json:"memory,omitempty"`
}

// finish records the run and appends the entry, however the loop stopped.
func (r *runner) finish(ctx context.Context, reason string, cause error) (Result, error) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	result := Result{Run: r.run, Passed: reason == Done, Reason: reason, Outcome: r.outcome(reason, cause), Tries: r.tries}
	status := afterword.RunFailed
	switch reason {
	case Done:
		status = afterword.RunCompleted
	case Interrupted, Blocked:
		status = afterword.RunAbandoned
	}
	r.keepReflection(ctx)
	// The run is measured before the entry is written, which is none of the agent's work.
	finished, err := r.tracker.Finish(ctx, afterword.FinishRunRequest{ID: r.run.ID, Status: status})
	if err == nil {
		result.Run = finished
	}
	if r.Memory != "" {
		result.Memory, err = r.files.Name(r.Memory), errors.Join(err, r.writeMemory(ctx, result))
	}
	if reason == OutOfTries && r.Warning != "" {
		r.warn(r.Warning)
	}
	return result, err
}

func (r *runner) outcome(reason string, cause error) string {
	tries := count(r.tries, "try", "tries")
	switch reason {
	case Done:
		return "satisfied after " + tries
	case OutOfTime:
		return fmt.Sprintf("not satisfied within the time limit of %s, after %s", r.Timeout, tries)
	case Interrupted:
		return "interrupted after " + tries
	case Blocked:
		return fmt.Sprintf("could not go on after %s: %v", tries, cause)
	}
	return strings.TrimSuffix("not satisfied after "+tries+"; "+r.complaint, "; ")
}
