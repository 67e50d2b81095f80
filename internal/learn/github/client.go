package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	requestTimeout = 5 * time.Minute // long enough to download a large log
	maxAttempts    = 3
	maxWait        = 30 * time.Second // a longer wait is left to the next run
	maxPage        = 64 << 20
	maxPages       = 100
	maxRedirects   = 5
)

// Client reads one repository. It is not safe for concurrent use.
type Client struct {
	Repo Repo

	base    *url.URL
	host    string // as the user would name it to gh
	token   string
	http    *http.Client
	sleep   func(context.Context, time.Duration) error
	writers map[string]bool
}

// Error is GitHub's refusal of a request.
type Error struct {
	Status  int
	Path    string
	Message string    // GitHub's own
	RetryAt time.Time // set when a rate limit was hit
	advice  string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("GitHub answered %d %s for %s", e.Status, http.StatusText(e.Status), e.Path)
	if e.Message != "" && e.Message != http.StatusText(e.Status) {
		text += fmt.Sprintf(" (%.200q)", e.Message)
	}
	return text + ": " + e.advice
}

// Unavailable reports whether err says that one thing is gone or hidden, so that other requests may still succeed.
func Unavailable(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.RetryAt.IsZero() && (e.Status == http.StatusNotFound || e.Status == http.StatusGone || e.Status == http.StatusForbidden)
}

// Gone reports whether err says that a thing was deleted, so that asking again is of no use.
func Gone(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.Status == http.StatusNotFound || e.Status == http.StatusGone)
}

// Broken reports whether err is a fault of GitHub's servers that outlasted the retries.
func Broken(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status >= http.StatusInternalServerError
}

// HasToken reports whether requests are authenticated. GitHub serves no log to one that is not.
func (c *Client) HasToken() bool { return c.token != "" }

func (c *Client) address(path string) string {
	return c.base.String() + "/repos/" + c.Repo.Owner + "/" + c.Repo.Name + path
}

func (c *Client) isAPI(u *url.URL) bool {
	return u.Scheme == c.base.Scheme && strings.EqualFold(u.Host, c.base.Host)
}

// checkRedirect keeps the token for the API's own origin. net/http would also send it to another port or a subdomain.
func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if !c.isAPI(next.URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

// get returns a successful response. It sits out short rate limits and passing server errors.
func (c *Client) get(ctx context.Context, address string) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		response, err := c.send(ctx, address)
		if err != nil {
			return nil, err
		}
		if response.StatusCode < http.StatusMultipleChoices {
			return response, nil
		}
		refusal := c.refusal(response)
		wait := time.Duration(attempt) * 500 * time.Millisecond
		if !refusal.RetryAt.IsZero() {
			wait = max(wait, time.Until(refusal.RetryAt))
		} else if refusal.Status < http.StatusInternalServerError {
			return nil, refusal
		}
		if attempt == maxAttempts || wait > maxWait {
			return nil, refusal
		}
		if err := c.sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (c *Client) send(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if !c.isAPI(request.URL) {
		return nil, fmt.Errorf("GitHub's next page is on another host, %s: check GITHUB_API_URL", request.URL.Host)
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("X-GitHub-Api-Version", "2022-11-28")
	request.Header.Set("User-Agent", "afterword")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The error's own text holds the URL, and a log's URL is signed.
		return nil, fmt.Errorf("cannot reach GitHub's API at %s: %w", c.base.Host, failed.Err)
	}
	return response, err
}

func (c *Client) refusal(response *http.Response) *Error {
	defer response.Body.Close()
	var body struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body) // a proxy's page has no message
	e := &Error{Status: response.StatusCode, Path: response.Request.URL.Path, Message: body.Message}
	e.RetryAt = retryTime(response, body.Message)
	e.advice = c.advice(e)
	return e
}

// retryTime follows the order that GitHub documents: Retry-After, the limit's reset, else a minute.
func retryTime(response *http.Response, message string) time.Time {
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return time.Time{}
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Unix(reset, 0)
	}
	if response.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(message), "rate limit") {
		return time.Now().Add(time.Minute)
	}
	return time.Time{}
}

func (c *Client) advice(e *Error) string {
	login := "set GH_TOKEN or run `gh auth login`"
	if c.host != publicHost {
		login = fmt.Sprintf("run `gh auth login --hostname %[1]s`, or set GH_HOST=%[1]s and GH_ENTERPRISE_TOKEN", c.host)
	}
	switch {
	case !e.RetryAt.IsZero() && c.token == "":
		return "the rate limit without a token is used up; " + login
	case !e.RetryAt.IsZero():
		return "the rate limit is used up; try again after " + e.RetryAt.UTC().Format(time.RFC3339)
	case e.Status >= http.StatusInternalServerError:
		return "try again later"
	case c.token == "":
		return "no token was sent, and private repositories and logs need one; " + login
	case e.Status == http.StatusUnauthorized:
		return "the token is wrong or has expired; " + login
	}
	return "check that it exists, and that the token may read pull requests and actions in " + c.Repo.String()
}

// pages decodes each page of a list and hands it to visit, until visit returns false.
func pages[Page any](ctx context.Context, c *Client, path string, visit func(Page) bool) error {
	address := c.address(path)
	for range maxPages {
		response, err := c.get(ctx, address)
		if err != nil {
			return err
		}
		var page Page
		err = json.NewDecoder(io.LimitReader(response.Body, maxPage)).Decode(&page)
		_ = response.Body.Close() // nothing was written
		if err != nil {
			return fmt.Errorf("the answer of %s for %s is cut short or not GitHub's JSON: %w", c.base.Host, response.Request.URL.Path, err)
		}
		if address = nextPage(response); !visit(page) || address == "" {
			return nil
		}
	}
	return fmt.Errorf("GitHub's list at %s has more than %d pages", path, maxPages)
}

func nextPage(response *http.Response) string {
	for link := range strings.SplitSeq(strings.Join(response.Header.Values("Link"), ","), "<") {
		target, parameters, _ := strings.Cut(link, ">")
		if next, err := response.Request.URL.Parse(target); err == nil && strings.Contains(parameters, `rel="next"`) {
			return next.String()
		}
	}
	return ""
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
