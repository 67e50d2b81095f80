package vector

import (
	"strings"

	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// embedded leaves out the notes that are not active: they reach no brief, and words find them well enough.
func embedded(shelf string) bool { return !strings.HasPrefix(shelf, note.PastShelf("")) }

func shelvesOf(c *op.Call) []string { return note.Shelves(c) }

func loaderOf(c *op.Call, _ string) index.Loader { return note.NewLoader(c).Texts }
