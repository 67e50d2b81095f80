package afterword

import "time"

// Kind says what sort of knowledge a note holds.
type Kind string

// The kinds of note. Constraints and preferences that are tied to no file or trigger are in every brief.
const (
	KindDecision   Kind = "decision"
	KindFinding    Kind = "finding"
	KindPreference Kind = "preference"
	KindConstraint Kind = "constraint"
	KindContext    Kind = "context"
	KindPattern    Kind = "pattern"
	KindPitfall    Kind = "pitfall"
	KindLearning   Kind = "learning"
	KindLesson     Kind = "lesson"
)

// Scope says which projects see a note.
type Scope string

// The scopes: one project, every project of an organisation, and every project in the store.
const (
	ScopeProject Scope = "project"
	ScopeOrg     Scope = "org"
	ScopeGlobal  Scope = "global"
)

// State says whether a note is in use.
type State string

// The states of a note. Only active notes are briefed.
const (
	StateProposed   State = "proposed"
	StateActive     State = "active"
	StateSuperseded State = "superseded"
	StateRetired    State = "retired"
)

// Draft is a note to be written. Only Text is required.
type Draft struct {
	Text  string `json:"text"`
	Kind  Kind   `json:"kind,omitempty"`  // default KindFinding
	Scope Scope  `json:"scope,omitempty"` // default ScopeProject
	// Key names a fact that changes: different text under the same key supersedes the older note.
	Key  string   `json:"key,omitempty"`
	Tags []string `json:"tags,omitempty"`
	// Files anchors the note to paths from the repository's root, each with an optional "#Symbol".
	Files []string `json:"files,omitempty"`
	// Quote holds the exact words that the note rests on, and Ref where to find them.
	Quote string `json:"quote,omitempty"`
	Ref   string `json:"ref,omitempty"`
	Trigger
}

// Trigger makes a hook show a note just before an agent acts.
type Trigger struct {
	WhenCommand string `json:"when_command,omitempty"` // a glob on a shell command
	WhenFile    string `json:"when_file,omitempty"`    // a glob on a file that is to be edited
	Block       bool   `json:"block,omitempty"`        // deny the action, with the note as the reason
}

// Note is one thing learned. Its text never changes: a newer note replaces it.
type Note struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
	Scope Scope  `json:"scope"`
	State State  `json:"state"`
	// Confidence is 0 to 1, worked out from the note's evidence at the time of the call.
	Confidence  float64   `json:"confidence"`
	Occurrences int       `json:"occurrences"`
	Tags        []string  `json:"tags"`
	Files       []string  `json:"files"`
	CreatedAt   time.Time `json:"created_at"`
	Source      Source    `json:"source"`

	Key        string `json:"key,omitempty"`
	Worker     string `json:"worker,omitempty"`
	Replaces   string `json:"replaces,omitempty"`
	ReplacedBy string `json:"replaced_by,omitempty"`
	// Reason says why the note was retired or replaced, or why it replaced another.
	Reason string `json:"reason,omitempty"`
	// Stale says what is missing from the caller's working tree, of the things that the note is anchored to.
	Stale string `json:"stale,omitempty"`
	Trigger

	// Type is the sort of a mined convention: code, structure, naming, workflow or error.
	Type string `json:"type,omitempty"`
	// Category, Fingerprint, Tests and Fix describe a learned failure.
	Category    string   `json:"category,omitempty"`
	Fingerprint string   `json:"fingerprint,omitempty"`
	Tests       []string `json:"tests,omitempty"`
	Fix         string   `json:"fix,omitempty"`
	Lesson      *Lesson  `json:"lesson,omitempty"`
}

// Source says where a note came from.
type Source struct {
	Actor   string `json:"actor"`
	Channel string `json:"channel"`
	Ref     string `json:"ref,omitempty"`
	Quote   string `json:"quote,omitempty"`
	Run     string `json:"run,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Branch  string `json:"branch,omitempty"`
	// File is the memory file that the note mirrors.
	File string `json:"file,omitempty"`
}

// Lesson is the conclusion on one family of ideas in a campaign.
type Lesson struct {
	Family string `json:"family"`
	Status string `json:"status"` // dead, promising or untested
	// Effect is the best signed change of Metric that was measured, if any was.
	Effect   *float64 `json:"effect,omitempty"`
	Metric   string   `json:"metric,omitempty"`
	Campaign string   `json:"campaign,omitempty"`
}

// Evidence is one event that moved a note's confidence.
type Evidence struct {
	Kind string    `json:"kind"`
	At   time.Time `json:"at"`
	// Source is the run, person or input that the event came from. Each kind counts once for a source.
	Source   string `json:"source"`
	TaskType string `json:"task_type,omitempty"`
	// Change is what the event added, and Confidence what the note had just after it.
	Change     float64 `json:"change"`
	Confidence float64 `json:"confidence"`
}
