package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/statement"
	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/wire"
)

// OwnWords returns a prompt without any brief in it, and nothing for one that a loop wrote.
func OwnWords(prompt string) string {
	if strings.HasPrefix(strings.TrimSpace(prompt), wire.LoopPrompt) {
		return ""
	}
	return strings.TrimSpace(brief.Strip(prompt))
}

// Statements returns the notes that a user's own words call for.
func Statements(ownWords string) []wire.Finding {
	var findings []wire.Finding
	for _, found := range statement.Find(ownWords) {
		findings = append(findings, wire.Finding{
			Draft:   afterword.Draft{Text: found.Text, Kind: afterword.Kind(found.Kind), Quote: found.Quote},
			Channel: wire.ChannelStatement, Proposed: found.Leans, Lasting: true,
		})
	}
	return findings
}

// Postpone keeps the statements of an event that failed with cause, if the store may take them later.
// The user will not say them again.
func (s *Session) Postpone(ctx context.Context, statements []wire.Finding, cause error) error {
	if len(statements) == 0 || !mayPass(ctx, cause) {
		return nil
	}
	return s.update(ctx, func(st *state) error {
		for _, finding := range statements {
			finding.Text, _ = secret.Mask(finding.Text)
			finding.Quote, _ = secret.Mask(finding.Quote)
			if len(st.Postponed) < maxKept && !includes(st.Postponed, finding) {
				st.Postponed = append(st.Postponed, finding)
			}
		}
		return nil
	})
}

// Resume returns the postponed statements, which the caller must record or postpone again.
func (s *Session) Resume(ctx context.Context) (statements []wire.Finding, err error) {
	if len(readState(s.statePath()).Postponed) == 0 {
		return nil, nil // as nearly always, and without a write
	}
	err = s.update(ctx, func(st *state) error {
		statements, st.Postponed = st.Postponed, nil
		return nil
	})
	return statements, err
}

func includes(findings []wire.Finding, finding wire.Finding) bool {
	return slices.ContainsFunc(findings, func(other wire.Finding) bool { return other.Text == finding.Text })
}

// mayPass reports whether a failed call is worth another try.
func mayPass(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || afterword.ErrorCode(err) == afterword.Unavailable || errors.Is(err, context.DeadlineExceeded))
}
