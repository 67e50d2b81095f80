// Package connect joins a workspace to the store that its user configured.
package connect

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
	"github.com/afterword/afterword/internal/workspace"
)

// StoreFile is the name of the embedded store in the home.
const StoreFile = "afterword.db"

// Options describe the process that connects. Getenv is required.
type Options struct {
	Getenv func(string) string
	// Channel is the door, and Project a name that overrides the workspace's identity.
	Channel string
	Project string
	// Warn, if set, is told of faults that an embedded engine works around.
	Warn func(string)
}

// Open returns a client of the configured store, which acts from the workspace.
func Open(w *workspace.Workspace, options Options) (*afterword.Client, error) {
	caller := Caller(w, options)
	if IsServer(w) {
		return afterword.Dial(afterword.Remote{URL: w.Config.Store, Token: options.Getenv("AFTERWORD_TOKEN")}, caller)
	}
	embedded, err := Engine(w, options)
	if err != nil {
		return nil, err
	}
	transport := embedded.Transport(op.Owner())
	// A hook has no time to send events, and leaves them to the next command or to `maintain`.
	if sender := Webhook(w, embedded, options.Warn); sender != nil && options.Channel != wire.ChannelHook {
		transport = announcing{Transport: transport, engine: embedded, sender: sender}
	}
	return afterword.NewClient(transport, caller), nil
}

// IsServer reports whether the configured store is a server, and not a database that this process opens.
func IsServer(w *workspace.Workspace) bool {
	return strings.HasPrefix(w.Config.Store, "http://") || strings.HasPrefix(w.Config.Store, "https://")
}

// Engine opens the configured database in this process.
func Engine(w *workspace.Workspace, options Options) (*engine.Engine, error) {
	if IsServer(w) {
		return nil, afterword.Errorf(afterword.Invalid,
			"this needs the database itself, but the store is a server: run it there, or set AFTERWORD_STORE to local or a postgres:// URL")
	}
	now, err := Clock(options.Getenv)
	if err != nil {
		return nil, err
	}
	store := w.Config.Store
	if !db.IsPostgres(store) {
		store = filepath.Join(w.Home, StoreFile)
	}
	events, err := webhookEvents(w.Config.Webhooks)
	if err != nil && options.Channel != wire.ChannelHook { // a typo must not stop a hook
		return nil, err
	}
	return engine.Open(engine.Options{
		Store: store, Now: now, Home: w.Home, Getenv: options.Getenv, Warn: options.Warn, Events: events,
		ShortLived: options.Channel == wire.ChannelCLI || options.Channel == wire.ChannelHook,
	})
}

// Clock returns the real clock, or the one that AFTERWORD_NOW fixes.
func Clock(getenv func(string) string) (func() time.Time, error) {
	given := getenv("AFTERWORD_NOW")
	if given == "" {
		return time.Now, nil
	}
	fixed, err := time.Parse(time.RFC3339, given)
	if err != nil {
		return nil, afterword.Errorf(afterword.Invalid, "AFTERWORD_NOW is %q, but must be a time such as 2027-01-31T12:00:00Z", given)
	}
	return func() time.Time { return fixed }, nil
}

// Caller describes the workspace and its user to an engine.
func Caller(w *workspace.Workspace, options Options) afterword.Caller {
	config, getenv := w.Config, options.Getenv
	return afterword.Caller{
		Project: options.Project,
		Checkout: afterword.Checkout{
			Name: config.Project, Remote: w.Remote, RootCommit: w.RootCommit, Folder: w.Folder,
			Dir: w.Dir, Commit: w.Commit, Branch: w.Branch,
		},
		Org:     config.Org,
		Actor:   cmp.Or(getenv("AFTERWORD_ACTOR"), getenv("USER"), getenv("LOGNAME"), getenv("USERNAME"), "user"),
		Channel: options.Channel,
		Run:     getenv("AFTERWORD_RUN"),
		Worker:  getenv("AFTERWORD_WORKER"),
		Settings: afterword.Settings{
			Budget: config.Budget, DecayRate: &config.DecayRate, DecayClock: config.DecayClock,
			MinConfidence: &config.MinConfidence, PruneThreshold: &config.PruneThreshold,
		},
	}
}
