package embed

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// EnvModel names the variable that gives a model's folder, in place of the one chosen in the home.
const EnvModel = "AFTERWORD_MODEL"

// currentFile holds the name of the chosen folder beside it. Replacing it switches models in one step.
const currentFile = "current"

// Dir returns the folder that holds a home's models.
func Dir(home string) string { return filepath.Join(home, "models") }

// Find returns the folder of the model in use, or "" if there is none. The folder may be
// missing or damaged: Open then says so, which the user should hear.
func Find(home string, getenv func(string) string) string {
	if folder := getenv(EnvModel); folder != "" {
		return folder
	}
	return Chosen(home)
}

// Chosen returns the folder last given to Choose, or "".
func Chosen(home string) string {
	data, err := os.ReadFile(filepath.Join(Dir(home), currentFile))
	name := strings.TrimSpace(string(data))
	if err != nil || name == "" {
		return ""
	}
	return filepath.Join(Dir(home), filepath.Base(name))
}

// Choose puts to use the model in folder, which is directly in Dir(home). With "", no model is used.
func Choose(home, folder string) error {
	path := filepath.Join(Dir(home), currentFile)
	if folder != "" {
		return replaceFile(path, []byte(filepath.Base(folder)+"\n"))
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
