// Package transcript reads what Claude Code, Codex and Gemini CLI write about a
// session: their transcripts and their headless output, as one object or as a
// stream. Start with [Read] or [ReadFile], which tell the formats apart.
//
// The formats are not stable, so unknown rows are ignored and broken lines are
// counted, not refused.
package transcript

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword"
)

// The agents whose files can be read.
const (
	Claude = "claude"
	Codex  = "codex"
	Gemini = "gemini"
)

// Session is what one file says about an agent's session.
type Session struct {
	Agent  string
	ID     string
	Dir    string
	Branch string
	// Model is the one that did most of the work.
	Model          string
	Started, Ended time.Time
	// FinalText is the agent's last answer.
	FinalText string
	// Failure is the error that stopped the agent itself, such as a refused API call.
	Failure string
	Events  []Event
	Spend   Spend
	// Skipped counts the lines that were not JSON, such as a half-written last one.
	Skipped int
	// Unreadable counts the token counts that were no number, and so are missing from Spend.
	Unreadable int
	// Others are the sessions that came earlier in the same file, as when several outputs were appended to it.
	// Their events are among this session's.
	Others []*Session

	byID map[string]int
}

func newSession() *Session { return &Session{byID: map[string]int{}} }

// Kind tells events apart.
type Kind string

// The kinds of event.
const (
	Prompt  Kind = "prompt"  // the user's own words, without context that hooks injected
	Reply   Kind = "reply"   // the agent's words
	Command Kind = "command" // a shell command
	Edit    Kind = "edit"    // a change to files by one of the agent's tools
)

// UnknownExit is the exit code of a command that was refused, has not ended, or whose code was not recorded.
const UnknownExit = -1

// Event is one step of a session.
type Event struct {
	Kind Kind
	// ID is the tool call's id, as hooks get it.
	ID   string
	Time time.Time
	// Text is the prompt, the reply or the command line.
	Text     string
	Output   string
	ExitCode int
	// Paths are the edited files, as the agent named them.
	Paths []string
}

// Spend is what a session used.
type Spend struct {
	// Part is empty when the figures are the session's totals, resumes included.
	// Otherwise it names the one invocation that they cover.
	Part string
	// Costed are the tokens that the agent's own figure, CostUSD, covers.
	Costed  ByModel
	CostUSD float64
	// Uncosted are the tokens that the agent gave no cost for.
	Uncosted ByModel
}

// Tokens adds up all that was used.
func (s Spend) Tokens() afterword.Tokens {
	var sum afterword.Tokens
	for _, tokens := range s.all() {
		sum = sum.PlusTokens(tokens)
	}
	return sum
}

func (s Spend) all() ByModel {
	all := ByModel{}
	all.merge(s.Costed)
	all.merge(s.Uncosted)
	return all
}

// ByModel holds tokens by the name of the model, which is empty when the file does not give it.
type ByModel map[string]afterword.Tokens

func (m ByModel) add(model string, t afterword.Tokens) {
	t = afterword.Tokens{Input: max(t.Input, 0), Output: max(t.Output, 0), CacheRead: max(t.CacheRead, 0), CacheWrite: max(t.CacheWrite, 0)}
	if t.TotalTokens() > 0 {
		m[model] = m[model].PlusTokens(t)
	}
}

func (m ByModel) merge(other ByModel) {
	for model, tokens := range other {
		m.add(model, tokens)
	}
}

func (m ByModel) busiest() (name string) {
	var most int64
	for _, model := range slices.Sorted(maps.Keys(m)) {
		if total := m[model].TotalTokens(); total > most {
			name, most = model, total
		}
	}
	return name
}

// A response is the usage of one call to a model. Agents write it several times, so it is kept by id.
type response struct {
	model  string
	tokens afterword.Tokens
}

func sum(responses map[string]response) ByModel {
	total := ByModel{}
	for _, r := range responses {
		total.add(r.model, r.tokens)
	}
	return total
}

// count reads a number of tokens. An API may give null for a cache that it did not use.
func (s *Session) count(usage gjson.Result, name string) int64 {
	value := usage.Get(name)
	n, err := strconv.ParseFloat(value.String(), 64)
	if err == nil && n >= 0 && n < math.MaxInt64 {
		return int64(n)
	}
	if value.Exists() && (value.Type != gjson.Null || !strings.HasPrefix(name, "cache")) {
		s.Unreadable++
	}
	return 0
}

// record appends an event, or replaces the one with its id: agents write a step again as it advances.
func (s *Session) record(e Event) {
	if earlier := s.event(e.ID); earlier != nil {
		*earlier = e
		return
	}
	if e.ID != "" {
		s.byID[e.ID] = len(s.Events)
	}
	s.Events = append(s.Events, e)
}

func (s *Session) event(id string) *Event {
	if i, ok := s.byID[id]; ok {
		return &s.Events[i]
	}
	return nil
}

// say records a prompt or a reply, unless it is blank or the event before said the same.
func (s *Session) say(kind Kind, id, text string, at time.Time) {
	text = strings.TrimSpace(text)
	if n := len(s.Events); text == "" || n > 0 && s.Events[n-1].Kind == kind && s.Events[n-1].Text == text {
		return
	}
	s.record(Event{Kind: kind, ID: id, Time: at, Text: text})
	if kind == Reply {
		s.FinalText = text
	}
}

// drop forgets an edit that did not happen.
func (s *Session) drop(id string) {
	if e := s.event(id); e != nil && e.Kind == Edit {
		e.Paths = nil
	}
}

func (s *Session) finish(spend Spend) {
	s.Spend = spend
	s.Events = slices.DeleteFunc(s.Events, func(e Event) bool { return e.Kind == Edit && len(e.Paths) == 0 })
	s.byID = nil
	if model := s.Spend.all().busiest(); model != "" {
		s.Model = model
	}
}
