package op

import (
	"sync"

	"github.com/afterword/afterword/internal/embed"
)

// Environment is what an engine was opened with, and is the same for all its calls.
type Environment struct {
	// Home is Afterword's folder on the machine that runs the engine.
	Home string
	// StorePath is the SQLite file, and empty on PostgreSQL.
	StorePath string
	// Getenv reads the environment of the process.
	Getenv func(string) string
	// Warn reports a fault that the engine works around.
	Warn func(message string)

	mutex      sync.Mutex
	modelStamp string
	model      *embed.Model
}

// Model returns the embedding model in use, or nil if there is none or it is damaged, of which it warns once.
// It looks afresh each time, so that a running server takes up a model that was just pulled, repaired or updated.
func (e *Environment) Model() *embed.Model {
	folder := embed.Find(e.Home, e.Getenv)
	stamp := ""
	if folder != "" {
		stamp = embed.Stamp(folder)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if stamp == e.modelStamp {
		return e.model
	}
	e.closeModel()
	if e.modelStamp = stamp; folder == "" {
		return nil
	}
	var err error
	if e.model, err = embed.Open(folder); err != nil {
		e.warnOfModel(err)
	}
	return e.model
}

// Abandon stops using a model that has failed, with one warning.
func (e *Environment) Abandon(model *embed.Model, cause error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.model == model {
		e.closeModel()
		e.warnOfModel(cause)
	}
}

// Close releases the model.
func (e *Environment) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.closeModel()
	e.modelStamp = ""
}

func (e *Environment) closeModel() {
	if e.model != nil {
		_ = e.model.Close() // it was only read
		e.model = nil
	}
}

func (e *Environment) warnOfModel(cause error) { e.Warn("matching by words only: " + cause.Error()) }
