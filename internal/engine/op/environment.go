package op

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
}
