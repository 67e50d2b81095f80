package session

import (
	"slices"

	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/recall"
	"github.com/afterword/afterword/internal/wire"
)

// mostForFailure is few because most failures are an ordinary step of editing and testing.
const mostForFailure = 3

func matchFailure(c *op.Call, request wire.FailureRequest) (response wire.FailureResponse, err error) {
	for _, fingerprint := range request.Fingerprints {
		known, err := note.Select(c, `shelf = $1 AND fingerprint <> '' AND fingerprint = $2 AND state = 'active'`, note.ProjectShelf(c.Project.ID), fingerprint)
		if err != nil {
			return response, err
		}
		response.Fixed = append(response.Fixed, note.Public(slices.DeleteFunc(known, func(r *note.Record) bool { return r.Fix == "" }))...)
	}
	h, err := heldBy(c, request.Window, request.Loaded)
	if err != nil {
		return response, err
	}
	matches, err := recall.ForTask(c, request.Summary, "")
	for _, match := range matches {
		// Another failure shares only its tool's wording, and a mined convention explains nothing.
		if match.Fingerprint == "" && match.Source.Channel != wire.ChannelHistory && !h.has(match.Record) && len(response.Notes) < mostForFailure {
			response.Notes = append(response.Notes, match.Note)
		}
	}
	return response, err
}
