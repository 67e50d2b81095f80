package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/embed"
)

const (
	stallLimit    = 2 * time.Minute // without a byte; a mirror may first have to fetch the file itself
	settingsLimit = 64 << 20        // bytes of any file but the weights
)

// fetch downloads one file of the model to path, continuing what is there. It carries on after a broken
// connection as long as each attempt gets further. It reports whether the hub gave a checksum to hold the file to.
func (p *pull) fetch(ctx context.Context, file, path string) (checked bool, err error) {
	var sum checksum
	for {
		before := sizeOf(path)
		if sum, err = p.attempt(ctx, file, path, before); err == nil {
			break
		}
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if afterword.ErrorCode(err) != afterword.Unavailable || sizeOf(path) <= before {
			return false, err
		}
	}
	if isWebPage(path) {
		page := afterword.Errorf(afterword.Unavailable,
			"%s sent a web page in place of %s; sign in to your network or proxy, or set HF_ENDPOINT to a mirror", p.endpoint.Host, file)
		return false, errors.Join(page, os.Remove(path))
	}
	if ok, err := sum.matches(path); err != nil {
		return false, err
	} else if !ok {
		mismatch := afterword.Errorf(afterword.Unavailable, "%s does not match its checksum and was discarded; try again", file)
		return false, errors.Join(mismatch, os.Remove(path))
	}
	p.files = append(p.files, file)
	return sum != "", nil
}

func (p *pull) attempt(ctx context.Context, file, path string, offset int64) (checksum, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("no data for %v", stallLimit)) })
	defer stall.Stop()

	response, err := p.send(ctx, http.MethodGet, file, offset)
	if err != nil {
		return "", p.unreachable(file, err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusOK:
		offset = 0
	case response.StatusCode == http.StatusRequestedRangeNotSatisfiable && offset > 0:
		return p.attempt(ctx, file, path, 0)
	case response.StatusCode != http.StatusPartialContent:
		return "", p.refusal(file, response)
	}
	sum, err := p.identify(ctx, file, response)
	if err != nil {
		return "", err
	}
	length := response.ContentLength
	body := &watchedReader{Reader: response.Body, done: offset, watch: func(done int64) error {
		stall.Reset(stallLimit)
		return p.arrived(file, done, offset, length)
	}}
	if err := save(path, offset, body); body.broken {
		return "", p.unreachable(file, err)
	} else if err != nil {
		return "", err
	}
	return sum, nil
}

// identify returns the checksum of a file that is arriving, and holds it to the revision of the others.
// Some mirrors state these only in answer to HEAD, which is how Hugging Face's own client asks.
func (p *pull) identify(ctx context.Context, file string, response *http.Response) (checksum, error) {
	if err := p.pinRevision(response); err != nil {
		return "", err
	}
	if sum := checksumOf(response, p.endpoint.Host); sum != "" {
		return sum, nil
	}
	head, err := p.send(ctx, http.MethodHead, file, 0)
	if err != nil {
		return "", p.unreachable(file, err)
	}
	defer head.Body.Close()
	return checksumOf(head, p.endpoint.Host), p.pinRevision(head)
}

func (p *pull) send(ctx context.Context, method, file string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.endpoint.JoinPath(p.Name, "resolve", "main", file).String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "afterword")
	request.Header.Set("Accept-Encoding", "identity") // offsets and lengths then count the file's own bytes
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	if p.token != "" {
		request.Header.Set("Authorization", "Bearer "+p.token) // net/http drops it on a redirect to another domain
	}
	return http.DefaultClient.Do(request)
}

func (p *pull) pinRevision(response *http.Response) error {
	revision := firstHeader(response, "X-Repo-Commit")
	if !isHex(revision, sha1Digits) {
		return nil
	}
	if p.revision = cmp.Or(p.revision, revision); p.revision != revision {
		return afterword.Errorf(afterword.Conflict, "the model changed on %s during the download; try again", p.endpoint.Host)
	}
	return nil
}

func (p *pull) arrived(file string, done, offset, length int64) error {
	switch {
	case file != embed.WeightsFile && done > settingsLimit:
		return afterword.Errorf(afterword.Invalid, "%s is over %d MB, too large for a model's settings", file, settingsLimit>>20)
	case file != embed.WeightsFile || p.Progress == nil:
	case length < 0:
		p.Progress(done, -1)
	default:
		p.Progress(done, offset+length)
	}
	return nil
}

func (p *pull) unreachable(file string, err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // the address may hold a password or a signature
	}
	return afterword.Errorf(afterword.Unavailable,
		"could not get %s from %s: %v; try again, or set HF_ENDPOINT to a mirror", file, p.endpoint.Host, err)
}

func (p *pull) refusal(file string, response *http.Response) error {
	host, status := p.endpoint.Host, response.StatusCode
	switch status {
	case http.StatusNotFound:
		if p.Name == Default {
			return afterword.Errorf(afterword.NotFound, "%s has no %s for this model; check HF_ENDPOINT", host, file)
		}
		return afterword.Errorf(afterword.NotFound, "%s has no %s for this model; check the name, or try %s", host, file, Default)
	case http.StatusUnauthorized, http.StatusForbidden: // also Hugging Face's answer to an unknown name
		return afterword.Errorf(afterword.Forbidden, "%s refused (HTTP %d); check the name, and for a private model HF_TOKEN", host, status)
	}
	return afterword.Errorf(afterword.Unavailable, "%s answered HTTP %d for %s; try again later", host, status, file)
}

// watchedReader calls watch with the count of bytes so far, and tells a failure to read from a failure to write.
type watchedReader struct {
	io.Reader
	watch  func(done int64) error
	done   int64
	broken bool
}

func (r *watchedReader) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	r.done += int64(n)
	r.broken = err != nil && !errors.Is(err, io.EOF)
	return n, cmp.Or(r.watch(r.done), err)
}

// save keeps the first offset bytes of path and writes body after them.
func save(path string, offset int64, body io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.Truncate(path, offset); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, body)
	return errors.Join(err, f.Sync(), f.Close())
}

// isWebPage tells markup from a model's files, which are JSON or binary. A server's Content-Type cannot be relied on.
func isWebPage(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 512)) // whoever reads the file next reports a failure
	return strings.HasPrefix(http.DetectContentType(start), "text/") && strings.HasPrefix(strings.TrimLeft(string(start), "\uFEFF \t\r\n"), "<")
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
