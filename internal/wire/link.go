package wire

import (
	"time"

	"github.com/afterword/afterword"
)

// Link is an edge that someone stated, as an export holds it. All other edges follow from notes and runs.
type Link struct {
	afterword.Edge
	Actor     string    `json:"actor"`
	CreatedAt time.Time `json:"created_at"`
}
