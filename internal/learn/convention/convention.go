// Package convention mines a repository for habits that a newcomer's change should follow:
// where files go, what they are called, what changes together, and how the code handles errors.
package convention

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// A habit is a convention once it has this many cases, and this share of them agree.
const (
	minCases     = 5
	minAgreement = 0.8
)

// The types of convention.
const (
	typeCode      = "code"
	typeStructure = "structure"
	typeNaming    = "naming"
	typeWorkflow  = "workflow"
	typeError     = "error"
)

// Options says what to mine.
type Options struct {
	Root string // the top of the working tree
	// Uncommitted also counts the files that git does not track yet, as a run leaves them.
	Uncommitted bool
}

// Mine returns a repository's conventions as patterns. Each has a key that names its subject and not its
// answer or support, so that mining again replaces a note and never adds a second one.
func Mine(ctx context.Context, options Options) ([]wire.Finding, error) {
	repo, err := load(ctx, options)
	if err != nil {
		return nil, err
	}
	habits, err := repo.codeHabits(ctx)
	if err != nil {
		return nil, err
	}
	findings := []wire.Finding{}
	keys := map[string]bool{}
	for _, c := range slices.Concat(repo.testLayout(), repo.fileNames(), repo.homes(), repo.companions(), repo.registries(), repo.duties(), repo.messageForms(), habits) {
		if !keys[c.key] {
			findings, keys[c.key] = append(findings, c.finding()), true
		}
	}
	return findings, nil
}

// convention is one habit. Its rule is worded like the tasks that it bears on, and has no figures in it.
type convention struct {
	key, kind, rule, support string
	files                    []string
	trigger                  afterword.Trigger
}

func (c convention) finding() wire.Finding {
	return wire.Finding{
		Draft: afterword.Draft{
			Kind:    afterword.KindPattern,
			Text:    c.rule + " (" + c.support + ").",
			Key:     wire.ConventionKeyPrefix + c.key,
			Files:   c.files,
			Trigger: c.trigger,
		},
		Channel: wire.ChannelHistory,
		Type:    c.kind,
	}
}

func holds(agree, cases int) bool {
	return cases >= minCases && float64(agree) >= minAgreement*float64(cases)
}

func support(agree, cases int, of string) string {
	return fmt.Sprintf("%d of %d %s", agree, cases, of)
}

// poll counts answers to one question.
type poll struct {
	votes map[string]int
	cases int
}

// add records one case, which may give several answers or none.
func (p *poll) add(answers ...string) {
	if p.votes == nil {
		p.votes = map[string]int{}
	}
	p.cases++
	for _, answer := range slices.Compact(slices.Sorted(slices.Values(answers))) {
		if answer != "" {
			p.votes[answer]++
		}
	}
}

// winners returns the answers that are conventions, the best supported first.
func (p *poll) winners() []string {
	answers := slices.DeleteFunc(sortedKeys(p.votes), func(answer string) bool { return !holds(p.votes[answer], p.cases) })
	slices.SortStableFunc(answers, func(a, b string) int { return cmp.Compare(p.votes[b], p.votes[a]) })
	return answers
}

func (p *poll) winner() (string, bool) {
	if answers := p.winners(); len(answers) > 0 {
		return answers[0], true
	}
	return "", false
}

func (p *poll) support(answer, of string) string { return support(p.votes[answer], p.cases, of) }

// polls holds a poll for each subject.
type polls map[string]*poll

func (ps polls) of(subject string) *poll {
	if ps[subject] == nil {
		ps[subject] = &poll{}
	}
	return ps[subject]
}

// busiest returns the subjects, the one with most cases first.
func (ps polls) busiest() []string {
	subjects := sortedKeys(ps)
	slices.SortStableFunc(subjects, func(a, b string) int { return cmp.Compare(ps[b].cases, ps[a].cases) })
	return subjects
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
