// Package review turns what reviewers wrote on a pull request into findings.
//
// [Parse] reads GitHub's JSON into remarks, and [Digest] keeps the remarks that would help on a later task.
package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/afterword/afterword/internal/textfile"
)

// The states of a review that matter here. An inline or conversation comment has no state.
const (
	approved         = "APPROVED"
	changesRequested = "CHANGES_REQUESTED"
	dismissed        = "DISMISSED"
	pending          = "PENDING"
)

// Remark is a review's summary, an inline comment, or a comment in the conversation.
type Remark struct {
	ID          string
	ReviewID    string // the review that an inline comment belongs to
	ReplyTo     string
	State       string // set for a review only
	Author      string // empty for a deleted account
	Association string
	Bot         bool
	Body        string
	Path        string // set for an inline comment only
	Hunk        string // the diff, down to the line commented on
	Commit      string
	URL         string
	PullURL     string // the pull request's web address
	Hidden      bool   // minimised by a moderator
}

// link leads to the remark. gh gives a review no link of its own, so its id tells it from the pull request's others.
func (r *Remark) link() string {
	if r.URL == "" && r.PullURL != "" && strings.HasPrefix(r.ID, "PRR_") {
		return r.PullURL + "#" + r.ID
	}
	return cmp.Or(r.URL, r.PullURL)
}

// ErrShape means that the input is JSON, but not of reviews or review comments.
var ErrShape = errors.New("not GitHub's JSON of reviews or review comments")

// Parse reads REST arrays (also several pages in a row, or wrapped by `gh api --slurp`), single objects,
// JSON Lines, and the output of `gh pr view --json reviews,comments`.
func Parse(text string) ([]Remark, error) {
	var remarks []Remark
	decoder := json.NewDecoder(strings.NewReader(text))
	for values := 0; ; values++ {
		var value json.RawMessage
		err := decoder.Decode(&value)
		switch {
		case errors.Is(err, io.EOF) && values == 0:
			return nil, errors.New("empty, where JSON was expected")
		case errors.Is(err, io.EOF):
			return remarks, nil
		case err != nil:
			return nil, textfile.JSONError(text, err)
		}
		found, err := collect(value, "", 0)
		if err != nil {
			return nil, err
		}
		remarks = append(remarks, found...)
	}
}

// maxNesting is deeper than any of GitHub's forms; each level decodes its input again.
const maxNesting = 6

func collect(value json.RawMessage, pullURL string, depth int) ([]Remark, error) {
	if depth > maxNesting {
		return nil, ErrShape
	}
	if bytes.HasPrefix(value, []byte("[")) {
		var items []json.RawMessage
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, err
		}
		return collectEach(items, pullURL, depth)
	}
	var o object
	if err := json.Unmarshal(value, &o); err != nil {
		return nil, ErrShape
	}
	switch {
	case o.Reviews != nil || o.LatestReviews != nil || o.Comments != nil:
		return collectPull(&o, depth)
	case o.Review != nil:
		return collect(o.Review, pullURL, depth+1)
	case o.Comment != nil:
		return collect(o.Comment, pullURL, depth+1)
	case o.isRemark():
		return []Remark{o.remark(pullURL)}, nil
	case o.Message != "":
		return nil, fmt.Errorf("%w, but an error message: %q", ErrShape, o.Message)
	}
	return nil, ErrShape
}

func collectEach(items []json.RawMessage, pullURL string, depth int) ([]Remark, error) {
	var remarks []Remark
	for _, item := range items {
		found, err := collect(item, pullURL, depth+1)
		if err != nil {
			return nil, err
		}
		remarks = append(remarks, found...)
	}
	return remarks, nil
}

// collectPull reads gh's view of a pull request. Its reviews have no link, so they borrow the pull request's.
func collectPull(o *object, depth int) ([]Remark, error) {
	if o.Reviews == nil {
		o.Reviews = o.LatestReviews
	}
	remarks, err := collectEach(append(o.Reviews, o.Comments...), PullOf(o.URL), depth)
	pullURL := ""
	for _, r := range remarks {
		pullURL = cmp.Or(pullURL, r.PullURL)
	}
	for i := range remarks {
		remarks[i].PullURL = cmp.Or(remarks[i].PullURL, pullURL)
	}
	return remarks, err
}

// object has the fields of every form: REST's are in snake case and gh's in camel case.
type object struct {
	Reviews       []json.RawMessage `json:"reviews"`
	LatestReviews []json.RawMessage `json:"latestReviews"`
	Comments      []json.RawMessage `json:"comments"`
	Review        json.RawMessage   `json:"review"` // a webhook's or a workflow's event
	Comment       json.RawMessage   `json:"comment"`
	Message       string            `json:"message"`

	ID            id      `json:"id"`
	ReviewID      id      `json:"pull_request_review_id"`
	ReplyTo       id      `json:"in_reply_to_id"`
	Title         string  `json:"title"`
	State         string  `json:"state"`
	Body          *string `json:"body"`
	User          account `json:"user"`
	Author        account `json:"author"`
	Association   string  `json:"author_association"`
	GHAssociation string  `json:"authorAssociation"`
	Path          string  `json:"path"`
	Hunk          string  `json:"diff_hunk"`
	CommitID      string  `json:"commit_id"`
	Commit        struct {
		OID string `json:"oid"`
	} `json:"commit"`
	HTMLURL   string `json:"html_url"`
	URL       string `json:"url"`
	PullAPI   string `json:"pull_request_url"`
	Minimized bool   `json:"isMinimized"`
}

type account struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// id is a number in REST and a string in gh's output.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if text := string(data); text != "null" {
		*i = id(strings.Trim(text, `"`))
	}
	return nil
}

func (o *object) isRemark() bool {
	switch strings.ToUpper(o.State) {
	case approved, changesRequested, dismissed, pending, "COMMENTED":
		return true
	case "", "SUBMITTED":
		identified := o.User.Login+o.Author.Login+o.Association+o.GHAssociation+o.Path+string(o.ID) != ""
		return o.Body != nil && o.Title == "" && identified
	}
	return false
}

func (o *object) remark(pullURL string) Remark {
	r := Remark{
		ID:          string(o.ID),
		ReviewID:    string(o.ReviewID),
		ReplyTo:     string(o.ReplyTo),
		State:       strings.ToUpper(o.State),
		Author:      cmp.Or(o.User.Login, o.Author.Login),
		Association: strings.ToUpper(cmp.Or(o.Association, o.GHAssociation)),
		Path:        o.Path,
		Hunk:        o.Hunk,
		Commit:      cmp.Or(o.CommitID, o.Commit.OID),
		URL:         cmp.Or(o.HTMLURL, o.URL),
		Hidden:      o.Minimized,
	}
	if o.Body != nil {
		r.Body = *o.Body
	}
	r.Bot = o.User.Type == "Bot" || isBot(r.Author)
	r.PullURL = cmp.Or(PullOf(r.URL), PullOf(webAddress(o.PullAPI)), pullURL)
	return r
}

// isBot also knows the common reviewing apps by name, because gh drops their "[bot]" suffix.
func isBot(login string) bool {
	switch login = strings.ToLower(login); login {
	case "copilot", "copilot-pull-request-reviewer", "github-actions", "github-advanced-security", "coderabbitai", "dependabot",
		"renovate", "codecov", "sonarqubecloud", "gemini-code-assist", "chatgpt-codex-connector", "sourcery-ai", "greptile-apps":
		return true
	}
	return strings.HasSuffix(login, "[bot]")
}

// PullOf cuts a link into a pull request down to the pull request's own address. For another link it returns "".
func PullOf(link string) string {
	at := strings.LastIndex(link, "/pull/")
	if at < 0 {
		return ""
	}
	rest := link[at+len("/pull/"):]
	digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	if digits == 0 {
		return ""
	}
	return link[:at+len("/pull/")+digits]
}

func webAddress(apiURL string) string {
	return strings.NewReplacer("://api.", "://", "/api/v3/repos/", "/", "/repos/", "/", "/pulls/", "/pull/").Replace(apiURL)
}
