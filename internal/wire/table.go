package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// ReadTablesRequest names the documented tables whose rows are wanted. Other names are ignored.
type ReadTablesRequest struct {
	Names []string `json:"names"`
}

// Table is one of the tables that `afterword sql` offers.
type Table struct {
	Name string `json:"name"`
	// Columns are SQLite's definitions, such as "id INTEGER".
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// TablesResponse holds every table, with the rows that the caller may see in those that were named.
type TablesResponse struct {
	Tables []Table `json:"tables"`
}

// ReadTables returns the tables that a user's SQL runs on.
func ReadTables(ctx context.Context, client *afterword.Client, request ReadTablesRequest) (TablesResponse, error) {
	return call[TablesResponse](ctx, client, "read_tables", request)
}

// AddLessonsRequest holds lessons that are written together or not at all.
type AddLessonsRequest struct {
	Lessons []afterword.AddLessonRequest `json:"lessons"`
}

// AddLessonsResponse has a result for each lesson, in order.
type AddLessonsResponse struct {
	Results []afterword.LessonResponse `json:"results"`
	Masked  int                        `json:"masked,omitempty"`
}

// AddLessons writes the lessons of one INSERT.
func AddLessons(ctx context.Context, client *afterword.Client, request AddLessonsRequest) (AddLessonsResponse, error) {
	return call[AddLessonsResponse](ctx, client, "add_lessons", request)
}
