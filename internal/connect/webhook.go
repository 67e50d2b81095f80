package connect

import (
	"context"
	"fmt"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/webhook"
	"github.com/afterword/afterword/internal/workspace"
)

// webhookEvents returns the events to send, and an error if one of them does not exist.
func webhookEvents(config workspace.Webhooks) ([]string, error) {
	if config.URL == "" {
		return nil, nil
	}
	if len(config.Events) == 0 {
		return op.EventTypes(), nil
	}
	for _, event := range config.Events {
		if err := suggest.OneOf("event", event, op.EventTypes()...); err != nil {
			return config.Events, fmt.Errorf("[webhooks] in config.toml: %w", err)
		}
	}
	return config.Events, nil
}

// Webhook returns the sender of the engine's events, or nil if the user configured none.
func Webhook(w *workspace.Workspace, embedded *engine.Engine, warn func(string)) *webhook.Sender {
	if w.Config.Webhooks.URL == "" {
		return nil
	}
	if warn == nil {
		warn = func(string) {}
	}
	return &webhook.Sender{Engine: embedded, URL: w.Config.Webhooks.URL, Secret: w.Config.Webhooks.Secret, Warn: warn}
}

// announcing sends the events that are due after each write, since no daemon is there to do it.
type announcing struct {
	afterword.Transport
	engine *engine.Engine
	sender *webhook.Sender
}

func (a announcing) Call(ctx context.Context, caller afterword.Caller, operation string, request, response any) error {
	if err := a.Transport.Call(ctx, caller, operation, request, response); err != nil || !a.engine.Writes(operation) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	a.sender.SendDue(ctx)
	return nil
}

func (a announcing) Close() error { return a.engine.Close() }
