package vector

import (
	"strings"

	"github.com/afterword/afterword/internal/engine/document"
	"github.com/afterword/afterword/internal/engine/index"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
)

// embedded leaves out the notes that are not active: they reach no brief, and words find them well enough.
func embedded(shelf string) bool { return !strings.HasPrefix(shelf, note.PastShelf("")) }

func shelvesOf(c *op.Call) []string { return append(note.Shelves(c), document.Shelf(c.Project.ID)) }

func loaderOf(c *op.Call, shelf string) index.Loader {
	if strings.HasPrefix(shelf, document.Shelf("")) {
		return document.NewLoader(c).Texts
	}
	return note.NewLoader(c).Texts
}
