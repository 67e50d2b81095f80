package workspace

import (
	"fmt"
	"path/filepath"

	"github.com/afterword/afterword"
)

// Config is the user's configuration with the repository's laid over it, and defaults for the rest.
type Config struct {
	Project string // from the repository's file

	Enabled             bool     // whether hooks read and write
	Documents           []string // globs, relative to Root and not yet checked with Inside
	Files               []string // memory files, likewise
	Budget              int      // of a brief, in tokens
	DecayRate           float64
	DecayClock          string // "active" or "calendar"
	MinConfidence       float64
	PruneThreshold      float64
	AllowEvaluationData bool

	// Only the user sets the rest.
	Store            string // "local", or the URL of a PostgreSQL database or a server
	Org              string
	TrustedReviewers []string
	Distiller        []string // a program and its arguments
	LearnGitHub      bool
	Prices           map[string]Price // by model
	Webhooks         Webhooks
}

// Price is what a model's tokens cost, in US dollars per million.
type Price struct {
	Input, Output, CacheRead, CacheWrite float64
}

// Webhooks says where events are sent.
type Webhooks struct {
	URL    string   // "" sends none
	Secret string   // signs each delivery
	Events []string // empty means all
}

func defaultConfig() Config {
	return Config{
		Enabled:        true,
		Budget:         2000,
		DecayRate:      0.02,
		DecayClock:     "active",
		MinConfidence:  0.3,
		PruneThreshold: 0.1,
		Store:          "local",
	}
}

// loadConfig applies the layers, weakest first.
func (w *Workspace) loadConfig(getenv func(string) string) error {
	w.Config = defaultConfig()
	userPath := filepath.Join(w.Home, "config.toml")
	if err := (&configFile{path: userPath, trusted: true, getenv: getenv}).apply(&w.Config); err != nil {
		return err
	}
	userEnabled := w.Config.Enabled

	if _, err := w.Inside(ConfigFile); err != nil {
		return err
	}
	shared := &configFile{path: filepath.Join(w.Root, ConfigFile), userPath: userPath}
	if err := shared.apply(&w.Config); err != nil {
		return err
	}
	if w.Config.Enabled && !userEnabled {
		w.Config.Enabled = false
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s: enabled = true is ignored, because %s turns hooks off",
			shared.place([]string{"memory", "enabled"}), userPath))
	}

	if store := getenv("AFTERWORD_STORE"); store != "" {
		if err := storeAddress(&w.Config.Store)(store); err != nil {
			return afterword.Errorf(afterword.Invalid, "AFTERWORD_STORE %v", err)
		}
	}
	return nil
}
