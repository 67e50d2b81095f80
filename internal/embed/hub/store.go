package hub

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
)

const (
	stagingDir = ".download"
	stagedName = "name" // in stagingDir: the model whose weights are arriving
	partSuffix = ".part"
	lockFile   = ".lock"
	separator  = "--" // for the slash in a folder's name; Hugging Face allows it in no name
)

// Installed is a model that was pulled into a home.
type Installed struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
	Bytes  int64  `json:"bytes"`
}

// List returns the models in home, in order of name.
func List(home string) ([]Installed, error) {
	entries, err := os.ReadDir(embed.Dir(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	models := []Installed{}
	for _, entry := range entries {
		if entry.IsDir() && strings.Contains(entry.Name(), separator) {
			models = append(models, installedIn(filepath.Join(embed.Dir(home), entry.Name())))
		}
	}
	return models, nil
}

func installedIn(folder string) Installed {
	name := strings.Replace(filepath.Base(folder), separator, "/", 1)
	return Installed{Name: name, Folder: folder, Bytes: sizeOf(filepath.Join(folder, embed.WeightsFile))}
}

// unfinished returns the download that was interrupted, if there is one.
func unfinished(home string) []Installed {
	folder := filepath.Join(embed.Dir(home), stagingDir)
	name, err := os.ReadFile(filepath.Join(folder, stagedName))
	if err != nil {
		return nil
	}
	download := Installed{Name: string(name), Folder: folder}
	entries, _ := os.ReadDir(folder) // only for the size
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), partSuffix) {
			download.Bytes += sizeOf(filepath.Join(folder, entry.Name()))
		}
	}
	return []Installed{download}
}

// Remove deletes the named model from home, or with no name the one last pulled. Either may be an unfinished download.
// It never touches a folder elsewhere.
func Remove(ctx context.Context, home, name string) (Installed, error) {
	unlock, err := lock(ctx, home)
	if err != nil {
		return Installed{}, err
	}
	defer unlock()
	model, err := lookUp(home, name)
	if err != nil {
		return Installed{}, err
	}
	if embed.Chosen(home) == model.Folder {
		if err := embed.Choose(home, ""); err != nil {
			return Installed{}, err
		}
	}
	return model, errors.Join(os.RemoveAll(model.Folder), os.RemoveAll(filepath.Join(embed.Dir(home), stagingDir)))
}

func lookUp(home, name string) (Installed, error) {
	if name == "" {
		// The chosen model counts even if its folder is gone, so that removing it ends the warnings.
		folder := embed.Chosen(home)
		if strings.Contains(filepath.Base(folder), separator) {
			return installedIn(folder), nil
		}
		if downloads := unfinished(home); len(downloads) > 0 {
			return downloads[0], nil
		}
		return Installed{}, afterword.Errorf(afterword.NotFound, "no pulled model is in use; `afterword model` lists those installed")
	}
	name, err := fullName(name)
	if err != nil {
		return Installed{}, err
	}
	models, err := List(home)
	if err != nil {
		return Installed{}, err
	}
	models = append(models, unfinished(home)...)
	i := slices.IndexFunc(models, func(m Installed) bool { return strings.EqualFold(m.Name, name) })
	if i < 0 {
		return Installed{}, afterword.Errorf(afterword.NotFound, "%s is not installed; `afterword model` lists the models that are", name)
	}
	return models[i], nil
}

// fullName returns OWNER/NAME, given that, the address of the model's page, or a name of the two usual publishers.
func fullName(given string) (string, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(given, defaultEndpoint+"/"), "/")
	switch {
	case strings.Contains(name, "/"):
	case strings.HasPrefix(name, "potion-"):
		name = "minishlab/" + name
	default:
		name = "sentence-transformers/" + name
	}
	const part = `\w([\w.-]{0,94}\w)?`
	if !regexp.MustCompile(`^`+part+`/`+part+`$`).MatchString(name) || strings.Contains(name, separator) {
		return "", afterword.Errorf(afterword.Invalid,
			"%q is not a model's name, such as %s; to use a folder, set %s", given, Default, embed.EnvModel)
	}
	return name, nil
}

func folderOf(home, name string) string {
	return filepath.Join(embed.Dir(home), strings.Replace(name, "/", separator, 1))
}

// lock waits until no other process is changing home's models.
func lock(ctx context.Context, home string) (unlock func(), err error) {
	if err := os.MkdirAll(embed.Dir(home), 0o700); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(embed.Dir(home), lockFile))
	if _, err := file.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}
