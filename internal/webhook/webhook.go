// Package webhook sends a store's events to a URL: signed, at least once, and again with growing pauses until it answers.
package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/team"
)

const (
	timeout = 10 * time.Second
	// The pauses double from a second to an hour, so these tries span about a day.
	mostAttempts = 36
	longestPause = time.Hour
)

// Sender sends one store's events. Any number of them may share a store.
type Sender struct {
	Engine      *engine.Engine
	URL, Secret string
	// Warn is told of each failure.
	Warn func(string)
}

// Run sends events as they come, until the context ends.
func (s *Sender) Run(ctx context.Context) {
	for {
		s.SendDue(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
		}
	}
}

// SendDue sends the events that are due, oldest first. It stops at a failure, so that a receiver that is down costs one try.
func (s *Sender) SendDue(ctx context.Context) {
	for ctx.Err() == nil {
		// A sender that dies leaves its event to the others once the lease ends.
		delivery, found, err := s.Engine.ClaimEvent(ctx, 3*timeout)
		if found {
			err = s.deliver(ctx, delivery)
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			s.Warn("webhook: " + err.Error())
		}
		if err != nil || !found {
			return
		}
	}
}

func (s *Sender) deliver(ctx context.Context, delivery team.Delivery) error {
	failure := s.post(ctx, delivery)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	if failure == nil {
		return s.Engine.RemoveEvent(ctx, delivery)
	}
	if delivery.Attempts >= mostAttempts {
		return errors.Join(fmt.Errorf("gave up on event %s after %d tries: %w", delivery.ID, delivery.Attempts, failure), s.Engine.RemoveEvent(ctx, delivery))
	}
	pause := min(time.Second<<min(delivery.Attempts-1, 20), longestPause)
	return errors.Join(fmt.Errorf("event %s will be tried again: %w", delivery.ID, failure), s.Engine.RetryEvent(ctx, delivery, pause))
}

func (s *Sender) post(ctx context.Context, delivery team.Delivery) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, strings.NewReader(delivery.Body))
	if err != nil {
		return errors.New("the URL is not valid")
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", delivery.ID)
	request.Header.Set("Webhook-Timestamp", now)
	request.Header.Set("Webhook-Signature", sign(s.Secret, delivery.ID+"."+now+"."+delivery.Body))
	// A redirect would send notes to a place that the user did not name.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the URL, which is often a secret itself
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered %s", response.Status)
	}
	return nil
}

// sign follows Standard Webhooks, whose secrets are "whsec_" and base64. Any other secret is the key as it stands.
func sign(secret, content string) string {
	key := []byte(secret)
	if encoded, ok := strings.CutPrefix(secret, "whsec_"); ok {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			key = decoded
		}
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(content))
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
