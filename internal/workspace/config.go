package workspace

import (
	"cmp"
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

// loadConfig applies the layers, weakest first. It passes over mistakes and keeps them in Mistakes, unless they leave
// it open whether hooks are wanted or where the store is.
func (w *Workspace) loadConfig(getenv func(string) string) error {
	w.Config = defaultConfig()
	own := &configFile{path: filepath.Join(w.Home, "config.toml"), trusted: true, getenv: getenv}
	if err := own.read(); err != nil {
		return err
	}
	w.Mistakes = own.apply(&w.Config)
	store := getenv("AFTERWORD_STORE")
	if w.Mistakes != nil && w.Config.Enabled && (mayTurnHooksOff(own.source) || store == "" && w.Config.Store == "local" && mayNameAStore(own.source)) {
		return w.Mistakes
	}
	if err := w.loadSharedConfig(own.path); err != nil {
		if w.Config.Enabled {
			return cmp.Or(w.Mistakes, err)
		}
		w.Mistakes = cmp.Or(w.Mistakes, err) // hooks are off, whatever it says
	}
	if store != "" {
		if err := storeAddress(&w.Config.Store)(store); err != nil {
			return afterword.Errorf(afterword.Invalid, "AFTERWORD_STORE %v", err)
		}
	}
	return nil
}

func (w *Workspace) loadSharedConfig(userPath string) error {
	if _, err := w.Inside(ConfigFile); err != nil {
		return err
	}
	shared := &configFile{path: filepath.Join(w.Root, ConfigFile), userPath: userPath}
	if err := shared.read(); err != nil {
		return err
	}
	userEnabled := w.Config.Enabled
	mistakes := shared.apply(&w.Config)
	if w.Config.Enabled && !userEnabled {
		w.Config.Enabled = false
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s: enabled = true is ignored, because %s turns hooks off",
			shared.place([]string{"memory", "enabled"}), userPath))
	}
	if mistakes != nil && mayTurnHooksOff(shared.source) {
		return mistakes
	}
	w.Mistakes = cmp.Or(w.Mistakes, mistakes)
	return nil
}
