package afterword

// Caller says who is calling, from which project, and with which settings. It goes with every operation.
type Caller struct {
	// Project names the project outright, and wins over Checkout.
	Project  string   `json:"project,omitempty"`
	Checkout Checkout `json:"checkout,omitzero"`
	// Org is an organisation that the project belongs to, besides the owner in its remote.
	Org string `json:"org,omitempty"`

	// Actor is who writes. A server replaces it with the token's name.
	Actor string `json:"actor,omitempty"`
	// Channel is the door that the call came through, such as "cli" or "mcp". The default is "api".
	Channel string `json:"channel,omitempty"`
	// Run is the id of the run that the call is part of.
	Run string `json:"run,omitempty"`
	// Worker opens that worker's notebook: new notes go there, and reads include it.
	Worker string `json:"worker,omitempty"`

	Settings Settings `json:"settings,omitzero"`
}

// Checkout describes the caller's repository. The first of Name, Remote, RootCommit and Folder that is set identifies the project.
type Checkout struct {
	// Name is what the repository's own configuration calls the project. It is trusted less than [Caller.Project].
	Name string `json:"name,omitempty"`
	// Remote has the form host/owner/repo.
	Remote     string `json:"remote,omitempty"`
	RootCommit string `json:"root_commit,omitempty"`
	Folder     string `json:"folder,omitempty"`

	// Dir is the folder that the caller works in. It selects the campaign that was started there.
	Dir    string `json:"dir,omitempty"`
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Settings tune confidence and the brief. Whatever is unset takes its default.
type Settings struct {
	// Budget is the size of a brief in tokens of four bytes. The default is 2,000.
	Budget int `json:"budget,omitempty"`
	// DecayRate is the share of its confidence that a note loses in a day. The default is 0.02.
	DecayRate *float64 `json:"decay_rate,omitempty"`
	// DecayClock is "active", the default, to count only days on which the project was written to, or "calendar".
	DecayClock string `json:"decay_clock,omitempty"`
	// MinConfidence keeps weaker notes out of briefs. The default is 0.3.
	MinConfidence *float64 `json:"min_confidence,omitempty"`
	// PruneThreshold is the confidence below which pruning retires a note. The default is 0.1.
	PruneThreshold *float64 `json:"prune_threshold,omitempty"`
}
