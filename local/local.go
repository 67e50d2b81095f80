// Package local opens Afterword as the afterword command does, from a folder. By default the store is the SQLite
// file in the user's home, which any number of processes may share; AFTERWORD_STORE can name another.
package local

import (
	"os"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/connect"
	"github.com/afterword/afterword/internal/workspace"
)

// Options override what [Open] would find by itself. The zero value uses the current folder and the user's home.
type Options struct {
	// Dir is a folder of the repository to act from.
	Dir string
	// Project names the project, in place of the repository's identity.
	Project string
	// Home holds the store and the user's configuration, in place of AFTERWORD_HOME.
	Home string
	// Store is "local", a postgres:// URL or a server's URL, in place of AFTERWORD_STORE.
	Store string
	// Actor is who writes, in place of AFTERWORD_ACTOR.
	Actor string
}

// Open returns a client for the project that holds a folder. Close it when done.
func Open(options Options) (*afterword.Client, error) {
	overrides := map[string]string{"AFTERWORD_HOME": options.Home, "AFTERWORD_STORE": options.Store, "AFTERWORD_ACTOR": options.Actor}
	getenv := func(name string) string {
		if value := overrides[name]; value != "" {
			return value
		}
		return os.Getenv(name)
	}
	w, err := workspace.Open(options.Dir, getenv)
	if err != nil {
		return nil, err
	}
	client, err := connect.Open(w, connect.Options{Getenv: getenv, Project: options.Project})
	if err != nil {
		return nil, err
	}
	return connect.Anchored(client, w), nil
}
