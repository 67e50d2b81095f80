// Package learn takes what the readers in its subpackages find, and stores it. Start with a [Learner].
package learn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/convention"
	"github.com/afterword/afterword/internal/learn/selfreview"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// Learner learns for the project in a workspace. Each method adds to Report, also when it then fails.
type Learner struct {
	Client    *afterword.Client
	Workspace *workspace.Workspace
	// Warn, if set, hears of what was passed over.
	Warn func(message string)
	// Progress, if set, hears how far a long stage is.
	Progress func(stage string) func(done, total int)
	// DryRun reports what would be learned, and stores nothing.
	DryRun bool
	// Ref is the reference for notes whose source has no link of its own.
	Ref string

	Report Report
}

// Report is what was learned.
type Report struct {
	// Notes are those that the input yields, new or not. One that someone took out of use is left out.
	Notes []afterword.Note `json:"notes"`
	Added int              `json:"added"`
	// Skipped counts the remarks of a review that yield no note, and SkippedBecause says why.
	Skipped        int            `json:"skipped"`
	SkippedBecause map[string]int `json:"skipped_because,omitempty"`
	// Strengthened are the notes that an approval confirmed, and Retired the conventions that no longer hold.
	Strengthened []afterword.Note `json:"strengthened,omitempty"`
	Retired      []afterword.Note `json:"retired,omitempty"`
	Masked       int              `json:"masked,omitempty"`

	places map[string]int // in Notes, by id
}

// Add counts the results of a write. A note that comes twice is listed once.
func (r *Report) Add(response wire.LearnResponse) {
	r.Masked += response.Masked
	for _, result := range response.Results {
		if result.Note == nil || result.Note.State != afterword.StateActive && result.Note.State != afterword.StateProposed {
			continue
		}
		if result.Outcome == wire.Created || result.Outcome == wire.Revived {
			r.Added++
		}
		r.list(*result.Note)
	}
}

func (r *Report) list(note afterword.Note) {
	if at, listed := r.places[note.ID]; listed {
		r.Notes[at] = note
		return
	}
	if r.places == nil {
		r.places = map[string]int{}
	}
	r.places[note.ID], r.Notes = len(r.Notes), append(r.Notes, note)
}

func (l *Learner) warn(format string, args ...any) {
	if l.Warn != nil {
		l.Warn(fmt.Sprintf(format, args...))
	}
}

func (l *Learner) request(findings []wire.Finding) wire.LearnRequest {
	for i := range findings {
		findings[i].Ref = cmp.Or(findings[i].Ref, l.Ref)
	}
	return wire.LearnRequest{Findings: findings, DryRun: l.DryRun}
}

// A writer is one of the store's operations for findings, such as [wire.Learn].
type writer func(context.Context, *afterword.Client, wire.LearnRequest) (wire.LearnResponse, error)

func (l *Learner) store(ctx context.Context, write writer, findings []wire.Finding) error {
	const batch = 500 // keeps a request well under a server's limit
	for len(findings) > 0 {
		end := min(batch, len(findings))
		// The store sees what an edit changed only if it gets a remark's findings together.
		for end < min(2*batch, len(findings)) && findings[end].Ref == findings[end-1].Ref {
			end++
		}
		response, err := write(ctx, l.Client, l.request(findings[:end]))
		if err != nil {
			return err
		}
		l.Report.Add(response)
		findings = findings[end:]
	}
	return nil
}

// SelfReview learns the findings of a review in text, Markdown or SARIF. Name says where the text is from.
func (l *Learner) SelfReview(ctx context.Context, name, text string) error {
	report, err := selfreview.Read(brief.Strip(text), l.Workspace.Root)
	if err != nil {
		return afterword.Errorf(afterword.Invalid, "%s: %v", name, err)
	}
	l.Report.Masked += report.Masked
	if report.Cut {
		l.warn("%s: only its first %s is read", name, textfile.Size(selfreview.MaxProse))
	}
	if report.Omitted > 0 {
		l.warn("%s: only the first %d findings are learned; %d more were left out", name, selfreview.MaxFindings, report.Omitted)
	}
	return l.store(ctx, wire.Learn, report.Findings)
}

// History mines the repository's commits for conventions.
func (l *Learner) History(ctx context.Context) error {
	if !l.Workspace.InRepository {
		return afterword.Errorf(afterword.Invalid, "%s is not in a git repository, so there is no history to learn from", l.Workspace.Dir)
	}
	if l.Workspace.Commit != "" && l.Workspace.RootCommit == "" {
		l.warn("this clone is shallow, so little of its history is seen; `git fetch --unshallow` brings the rest")
	}
	return l.mine(ctx, false)
}

func (l *Learner) mine(ctx context.Context, uncommitted bool) error {
	findings, err := convention.Mine(ctx, convention.Options{Root: l.Workspace.Root, Uncommitted: uncommitted})
	if err != nil {
		return err
	}
	response, err := wire.LearnConventions(ctx, l.Client, wire.ConventionsRequest{LearnRequest: l.request(findings), Complete: l.Workspace.RootCommit != ""})
	l.Report.Add(response.LearnResponse)
	l.Report.Retired = append(l.Report.Retired, response.Retired...)
	return err
}
