package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Pull is a pull request.
type Pull struct {
	Number    int       `json:"number"`
	URL       string    `json:"html_url"`
	UpdatedAt time.Time `json:"updated_at"`
	MergedAt  time.Time `json:"merged_at"`
	CreatedAt time.Time `json:"created_at"`
	Head      struct {
		Branch string `json:"ref"`
		Commit string `json:"sha"`
		Repo   named  `json:"repo"`
	} `json:"head"`
	Base struct {
		Repo named `json:"repo"`
	} `json:"base"`
}

type named struct {
	FullName string `json:"full_name"`
}

// OwnBranch returns the pull request's branch, or "" if that is in a fork, where its name says nothing about ours.
func (p *Pull) OwnBranch() string {
	if !strings.EqualFold(p.Head.Repo.FullName, p.Base.Repo.FullName) {
		return ""
	}
	return p.Head.Branch
}

// Pull returns one pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var pull Pull
	err := pages(ctx, c, fmt.Sprintf("/pulls/%d", number), func(p Pull) bool {
		pull = p
		return false
	})
	return pull, err
}

// MergedPulls returns the merged pull requests that changed at or after since, oldest first.
// With a zero since it returns the latest ones, at most first.
func (c *Client) MergedPulls(ctx context.Context, since time.Time, first int) ([]Pull, error) {
	var merged []Pull
	err := pages(ctx, c, "/pulls?state=closed&sort=updated&direction=desc&per_page=100", func(page []Pull) bool {
		more := true
		for _, pull := range page {
			if pull.UpdatedAt.Before(since) || since.IsZero() && len(merged) == first {
				more = false
			} else if !pull.MergedAt.IsZero() {
				merged = append(merged, pull)
			}
		}
		return more
	})
	slices.SortStableFunc(merged, func(a, b Pull) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	return merged, err
}

// Reviews returns a pull request's reviews and inline comments, as one JSON array of GitHub's objects.
func (c *Client) Reviews(ctx context.Context, number int) (string, error) {
	all := []json.RawMessage{}
	for _, list := range []string{"reviews", "comments"} {
		err := pages(ctx, c, fmt.Sprintf("/pulls/%d/%s?per_page=100", number, list), func(page []json.RawMessage) bool {
			all = append(all, page...)
			return true
		})
		if err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(all)
	return string(text), err
}

// CanWrite reports whether a user may push to the repository. A token that may not ask gets false.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	can, known := c.writers[login]
	if known || c.token == "" {
		return can, nil
	}
	err := pages(ctx, c, "/collaborators/"+url.PathEscape(login)+"/permission", func(answer struct{ Permission string }) bool {
		can = slices.Contains([]string{"admin", "maintain", "write"}, answer.Permission)
		return false
	})
	if err != nil && !Unavailable(err) {
		return false, err
	}
	c.writers[login] = can
	return can, nil
}
