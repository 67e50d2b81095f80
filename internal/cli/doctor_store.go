package cli

import (
	"context"

	"github.com/afterword/afterword"
)

// diagnoseStore checks the store itself. Unless it reports damage, it leaves a.client connected for the other checks.
func (a *app) diagnoseStore(ctx context.Context) []diagnosis {
	if err := a.connect(); err != nil {
		return []diagnosis{{"store", damaged, err.Error()}}
	}
	notes, err := a.client.List(ctx, afterword.ListRequest{Limit: 1})
	if err != nil {
		return []diagnosis{{"store", damaged, err.Error()}}
	}
	return []diagnosis{{"store", healthy, "it answers, with " + plural(notes.Total, "active note") + " for this project"}}
}
