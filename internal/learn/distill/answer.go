package distill

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/learn/transcript"
	"github.com/afterword/afterword/internal/wire"
)

const (
	maxProposals = 5
	minQuote     = 12 // bytes; any run holds a shorter one
	maxText      = 2000
	maxStarts    = 200 // places in an answer at which JSON is looked for
)

type proposal struct {
	Kind, Text, Quote, Replaces, Reason string
	Files, Worked, Pitfalls, Failed     []string
}

// parse finds the proposals in an answer, which may wrap them in prose, a fence or an agent's headless JSON.
func parse(answer string) ([]proposal, bool) {
	if session, err := transcript.Read(strings.NewReader(answer)); err == nil && session.FinalText != "" {
		answer = session.FinalText
	}
	var proposals []proposal
	found := false
	for range maxStarts {
		start := strings.IndexAny(answer, "{[")
		if start < 0 {
			break
		}
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(answer[start:])).Decode(&value) != nil {
			answer = answer[start+1:]
			continue
		}
		if more, ok := decode(value); ok {
			proposals, found = append(proposals, more...), true
		}
		answer = answer[start+len(value):]
	}
	return proposals, found
}

// decode reads {"notes": […]}, a bare list, or one note.
func decode(value json.RawMessage) ([]proposal, bool) {
	var list []proposal
	if json.Unmarshal(value, &list) == nil {
		return list, true
	}
	var object struct {
		proposal
		Notes []proposal
	}
	if json.Unmarshal(value, &object) != nil {
		return nil, false
	}
	if object.Text != "" {
		return []proposal{object.proposal}, true
	}
	return object.Notes, object.Notes != nil
}

func (m Material) check(proposals []proposal, record string) Result {
	var result Result
	record = oneLine(record)
	for _, p := range proposals {
		why := m.objection(p, record)
		if why == "" && len(result.Findings) == maxProposals {
			why = "a run yields at most five notes"
		}
		if why != "" {
			result.Dropped = append(result.Dropped, fmt.Sprintf("%.60q: %s", p.Text, why))
			continue
		}
		result.Findings = append(result.Findings, p.finding(m.Run.ID, record))
	}
	return result
}

func (m Material) objection(p proposal, record string) string {
	quote := oneLine(p.Quote)
	known := func(match func(afterword.Note) bool) bool { return slices.ContainsFunc(m.Known, match) }
	switch {
	case strings.TrimSpace(p.Text) == "" || len(p.text()) > maxText || len(p.Reason) > maxText:
		return "its text is empty or too long"
	case len(quote) < minQuote || len(quote) > maxText || !strings.Contains(record, quote):
		return "its quote is not in the run"
	case p.Replaces != "" && !known(func(n afterword.Note) bool { return n.ID == p.Replaces }):
		return "it replaces a note that it was not shown"
	case known(func(n afterword.Note) bool {
		return slices.Contains(m.Run.Shown, n.ID) && (strings.Contains(oneLine(n.Text), quote) || oneLine(n.Text) == oneLine(p.Text))
	}):
		return "it only repeats the run's brief"
	}
	return ""
}

func (p proposal) text() string {
	text := strings.TrimSpace(p.Text)
	for i, steps := range [][]string{p.Worked, p.Pitfalls, p.Failed} {
		if len(steps) > 0 {
			text += "\n" + []string{"What worked", "Pitfalls", "What failed"}[i] + ": " + oneLine(strings.Join(steps, "; "))
		}
	}
	return text
}

func (p proposal) finding(run, record string) wire.Finding {
	f := wire.Finding{
		Draft:    afterword.Draft{Kind: afterword.KindLearning, Text: p.text(), Quote: oneLine(p.Quote)},
		Channel:  wire.ChannelDistiller,
		Occasion: run,
		Replaces: p.Replaces,
		Reason:   p.Reason,
		Proposed: p.Replaces != "",
	}
	switch kind := afterword.Kind(strings.ToLower(p.Kind)); kind {
	case "playbook", afterword.KindPattern:
		f.Kind, f.Type, f.Tags = afterword.KindPattern, "workflow", []string{"playbook"}
	case afterword.KindFinding, afterword.KindPitfall, afterword.KindDecision, afterword.KindContext:
		f.Kind = kind
	case afterword.KindConstraint, afterword.KindPreference:
		f.Kind, f.Proposed = kind, true
	default:
	}
	for _, file := range p.Files[:min(len(p.Files), maxProposals)] {
		if filepath.IsLocal(file) && strings.Contains(record, file) {
			f.Files = append(f.Files, file)
		}
	}
	return f
}
