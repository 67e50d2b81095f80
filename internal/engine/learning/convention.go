package learning

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

func learnConventions(c *op.Call, request wire.ConventionsRequest) (response wire.ConventionsResponse, err error) {
	c = c.ForProject() // the history is the project's, whoever mines it
	response.Results, response.Retired, response.Masked = []wire.Learned{}, []afterword.Note{}, c.Masked()
	held, err := conventionsOn(c, note.ProjectShelf(c.Project.ID))
	if err != nil {
		return response, err
	}
	var keys []string
	for _, finding := range request.Findings {
		if !strings.HasPrefix(finding.Key, wire.ConventionKeyPrefix) || slices.Contains(keys, finding.Key) {
			return response, afterword.Errorf(afterword.Invalid, "a convention needs a key of its own that starts with %q, not %.60q", wire.ConventionKeyPrefix, finding.Key)
		}
		finding.Scope = afterword.ScopeProject
		learned, err := hold(c, held[finding.Key], finding)
		if err != nil {
			return response, err
		}
		response.Results, keys = append(response.Results, learned), append(keys, finding.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(held)) {
		if request.Complete && !slices.Contains(keys, key) {
			if err := note.Retire(c, held[key], note.ByLearner, "the history no longer supports it"); err != nil {
				return response, err
			}
			response.Retired = append(response.Retired, held[key].Note)
		}
	}
	return response, promote(c, &response)
}

// conventions returns the active, mined conventions on some shelves.
func conventions(c *op.Call, shelves []string) (all []*note.Record, err error) {
	for some := range slices.Chunk(shelves, db.ListSize) {
		args := db.Args{wire.ConventionKeyPrefix + "%", wire.ChannelHistory}
		list := db.List(&args, some)
		records, err := note.Select(c, `shelf IN `+list+` AND key <> '' AND key LIKE $1 AND channel = $2 AND state = 'active' ORDER BY shelf, num`, args...)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	return all, nil
}

func conventionsOn(c *op.Call, shelf string) (map[string]*note.Record, error) {
	records, err := conventions(c, []string{shelf})
	byKey := map[string]*note.Record{}
	for _, r := range records {
		byKey[r.Key] = r
	}
	return byKey, err
}

// ruleOf returns a convention's text without its support.
func ruleOf(text string) string {
	if at := strings.LastIndex(text, " ("); at > 0 {
		return text[:at]
	}
	return text
}

var support = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.* \(\D*)(\d+) of (\d+)(.*)$`) })

// isRecount reports whether a finding differs from a note only in its count, and too little to be worth a new note.
func isRecount(holder *note.Record, finding wire.Finding) bool {
	const casesFactor, sharePoints = 1.5, 0.05
	was, now := support().FindStringSubmatch(holder.Text), support().FindStringSubmatch(finding.Text)
	if was == nil || now == nil || was[1] != now[1] || was[4] != now[4] || holder.Trigger != finding.Trigger || !slices.Equal(holder.Files, finding.Files) {
		return false
	}
	number := func(digits string) float64 {
		n, _ := strconv.ParseFloat(digits, 64) // the pattern admits only digits
		return n
	}
	before, after := number(was[3]), number(now[3])
	return max(before, after) < casesFactor*min(before, after) && math.Abs(number(was[2])/before-number(now[2])/after) < sharePoints
}

// hold makes a finding the convention under its key, in place of the holder, if there is one.
//
// Mining again is no independent evidence, so it never lifts a convention above its start. But one that the
// code still follows must not fade either, unless it has done harm.
func hold(c *op.Call, holder *note.Record, finding wire.Finding) (wire.Learned, error) {
	finding.Kind, finding.Channel, finding.Occasion = afterword.KindPattern, wire.ChannelHistory, db.NewID("mining")
	if holder == nil {
		return note.Learn(c, finding)
	}
	blamed := holder.Start < minedConfidence || slices.ContainsFunc(holder.Events, func(event note.Event) bool {
		return event.Kind == note.Harmful || event.Kind == note.UsedInFailure
	})
	if note.Fold(holder.Text) == note.Fold(finding.Text) || isRecount(holder, finding) {
		var err error
		if !blamed && holder.Confidence < minedConfidence {
			_, err = note.AddEvent(c, holder, note.Event{Kind: note.Restored, Source: "history at " + c.Caller.Checkout.Commit})
		}
		return wire.Learned{Note: &holder.Note, Outcome: wire.Unchanged}, err
	}
	finding.Reason = "the history now shows another convention"
	if ruleOf(holder.Text) == ruleOf(finding.Text) {
		// The rule keeps what it has earned or lost. A confidence of 0 would mean the default.
		finding.Reason, finding.Confidence = "its support has changed", max(holder.Confidence, minedConfidence)
		if blamed {
			finding.Confidence = max(holder.Confidence, 0.01)
		}
	}
	return note.Learn(c, finding)
}

// minedConfidence is what a note from the history starts with.
const minedConfidence = 0.5
