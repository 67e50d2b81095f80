// Package hub downloads embedding models from Hugging Face into a home, and removes them.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
)

// Default is the model that Pull fetches when given no name.
const Default = "sentence-transformers/all-MiniLM-L6-v2"

const defaultEndpoint = "https://huggingface.co"

// Hub is Hugging Face, or a mirror of it.
type Hub struct {
	endpoint *url.URL
	token    string

	// Progress, if set, hears how many bytes of the weights have arrived. total is -1 if unknown.
	Progress func(done, total int64)
}

// New returns the hub at HF_ENDPOINT, or else Hugging Face itself. It signs in with HF_TOKEN if that is set.
func New(getenv func(string) string) (*Hub, error) {
	endpoint, err := url.Parse(cmp.Or(strings.TrimSpace(getenv("HF_ENDPOINT")), defaultEndpoint))
	if err != nil || endpoint.Host == "" || (endpoint.Scheme != "https" && endpoint.Scheme != "http") {
		return nil, afterword.Errorf(afterword.Invalid, "HF_ENDPOINT must be an address such as %s", defaultEndpoint)
	}
	return &Hub{endpoint: endpoint, token: strings.TrimSpace(getenv("HF_TOKEN"))}, nil
}

// Pulled is the outcome of Pull.
type Pulled struct {
	Name, Folder string
	// Downloaded is false if the installed copy was already current and intact.
	Downloaded bool
	// Unchecked is true if the hub gave no checksum for the weights.
	Unchecked bool
	// Offline is why the hub could not be asked, if the installed copy was put to use without it.
	Offline error
}

// Pull installs the named model in home and puts it to use. Until the new copy has passed its checksums
// and embedded a text, the home's models stay as they are. An interrupted download is resumed.
// If the hub cannot be reached, an intact copy that is installed will do.
func (h *Hub) Pull(ctx context.Context, home, name string) (Pulled, error) {
	name, err := fullName(cmp.Or(name, Default))
	if err != nil {
		return Pulled{}, err
	}
	unlock, err := lock(ctx, home)
	if err != nil {
		return Pulled{}, err
	}
	defer unlock()

	job := &pull{Hub: h, Pulled: Pulled{Name: name, Folder: folderOf(home, name)}, staging: filepath.Join(embed.Dir(home), stagingDir)}
	if err := job.run(ctx); err != nil {
		return Pulled{}, fmt.Errorf("pull %s: %w", name, err)
	}
	return job.Pulled, embed.Choose(home, job.Folder)
}

// pull is one model on its way to its folder.
type pull struct {
	*Hub
	Pulled
	staging  string
	revision string   // the commit that every file must come from, if the hub names one
	files    []string // fetched so far
}

func (p *pull) run(ctx context.Context) error {
	if err := os.RemoveAll(p.stage("")); err != nil {
		return err
	}
	if err := p.fetchSettings(ctx); err != nil {
		return errors.Join(p.doWithoutHub(err), os.RemoveAll(p.stage("")))
	}
	if manifest, err := embed.ReadManifest(p.Folder); err == nil && p.revision != "" && manifest.Revision == p.revision && p.intact(manifest) {
		return errors.Join(p.keep(manifest), os.RemoveAll(p.staging))
	}
	if err := p.fetchWeights(ctx); err != nil {
		return err
	}
	err := p.install()
	return errors.Join(err, os.RemoveAll(p.staging))
}

// stage returns where a file of the model waits to be installed.
func (p *pull) stage(file string) string { return filepath.Join(p.staging, "new", file) }

func (p *pull) fetchSettings(ctx context.Context) error {
	required, optional := embed.SettingsFiles()
	for _, file := range required {
		if _, err := p.fetch(ctx, file, p.stage(file)); err != nil {
			return err
		}
	}
	for _, file := range optional {
		if _, err := p.fetch(ctx, file, p.stage(file)); err != nil && afterword.ErrorCode(err) != afterword.NotFound {
			return err
		}
	}
	if err := embed.CheckSettings(p.stage("")); err != nil {
		return p.unusable(err)
	}
	return nil
}

// unusable reports files that arrived whole and make no model. The default is known to work, so then the server is at fault.
func (p *pull) unusable(cause error) error {
	if p.Name == Default {
		return afterword.Errorf(afterword.Unavailable, "%v; %s does not have the published model, so check HF_ENDPOINT and any proxy", cause, p.endpoint.Host)
	}
	return afterword.Errorf(afterword.Invalid, "%v; try %s", cause, Default)
}

// doWithoutHub settles for the installed copy if the hub gave no file at all, and else returns the failure.
func (p *pull) doWithoutHub(failure error) error {
	if afterword.ErrorCode(failure) != afterword.Unavailable || len(p.files) > 0 {
		return failure
	}
	manifest, err := embed.ReadManifest(p.Folder)
	if err != nil || !p.intact(manifest) {
		return failure
	}
	p.Offline = failure
	return p.keep(manifest)
}

func (p *pull) intact(installed embed.Manifest) bool {
	return len(installed.Files) > 0 && installed.Verify(p.Folder) == nil
}

// keep writes the installed copy's manifest again, so that a copied home's new file times stop costing a checksum.
func (p *pull) keep(installed embed.Manifest) error {
	var files []string
	for _, file := range installed.Files {
		files = append(files, file.Name)
	}
	return embed.WriteManifest(p.Folder, p.Name, installed.Revision, files)
}

func (p *pull) fetchWeights(ctx context.Context) error {
	// Only bytes of the same commit can be continued.
	part := filepath.Join(p.staging, cmp.Or(p.revision, "unknown")+partSuffix)
	if p.revision == "" {
		if err := os.RemoveAll(part); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(p.staging, stagedName), []byte(p.Name), 0o600); err != nil {
		return err
	}
	checked, err := p.fetch(ctx, embed.WeightsFile, part)
	if err != nil {
		return err
	}
	p.Downloaded, p.Unchecked = true, !checked
	return os.Rename(part, p.stage(embed.WeightsFile))
}

func (p *pull) install() error {
	if err := embed.WriteManifest(p.stage(""), p.Name, p.revision, p.files); err != nil {
		return err
	}
	if _, err := embed.Check(p.stage("")); err != nil {
		return p.unusable(errors.Unwrap(err))
	}
	old := filepath.Join(p.staging, "old")
	if err := os.RemoveAll(old); err != nil {
		return err
	}
	if err := os.Rename(p.Folder, old); errors.Is(err, fs.ErrNotExist) {
		return os.Rename(p.stage(""), p.Folder)
	} else if err != nil {
		return err
	}
	if err := os.Rename(p.stage(""), p.Folder); err != nil {
		return errors.Join(err, os.Rename(old, p.Folder))
	}
	return nil
}
