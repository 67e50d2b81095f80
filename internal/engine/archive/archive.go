// Package archive exports and imports all that the engine's parts store.
package archive

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
)

// format is the version of the export format. A new field or sort of record leaves it alone.
const format = 1

// header is the first line of an export.
type header struct {
	Record      string `json:"record"`
	Format      int    `json:"format"`
	AllProjects bool   `json:"all_projects,omitempty"`
	// Records is how many lines follow, so that an import can tell a file that was cut short.
	Records  int               `json:"records"`
	Projects []exportedProject `json:"projects"`
}

type exportedProject struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	CreatedAt  time.Time `json:"created_at"`
	Keys       []string  `json:"keys"`
	ActiveDays []string  `json:"active_days"`
}

// envelope is what every other line starts with.
type envelope struct {
	Record  string `json:"record"`
	Project string `json:"project"`
}

type archive struct{ records []op.Record }

// Part returns the operations that export and import the records of the given parts.
func Part(parts []op.Part) op.Part {
	var a archive
	for _, part := range parts {
		a.records = append(a.records, part.Records...)
	}
	return op.Part{Operations: []op.Operation{
		op.Stream("export", "Get all that is stored, as the lines of an export.", a.export).OnWholeStore(),
		op.Read("check_import", "Check lines for an import, and store nothing.", a.check).OnWholeStore(),
		op.Write("import", "Store lines of an export, or of plain notes.", a.store).OnWholeStore(),
	}}
}

// export reads the records twice, since its first line counts the rest. So damage also shows before any line is sent.
func (a archive) export(c *op.Call, request afterword.ExportRequest, emit func([]byte) error) (err error) {
	var projects []project.Project
	if request.AllProjects {
		projects, err = c.Projects()
	} else if c.Project.ID != "" {
		projects = append(projects, c.Project)
	}
	if err != nil {
		return err
	}
	count := 0
	if err := a.eachStored(c, projects, func([]byte, any) error { count++; return nil }); err != nil {
		return err
	}
	first, err := describe(c, projects, request.AllProjects, count)
	if err != nil {
		return err
	}
	if err := emit(first); err != nil {
		return err
	}
	return a.eachStored(c, projects, func(start []byte, value any) error {
		fields, err := marshal(value)
		if err != nil {
			return err
		}
		return emit(slices.Concat(start, fields[1:]))
	})
}

// eachStored visits the records of the projects, each with the start of its line.
func (a archive) eachStored(c *op.Call, projects []project.Project, visit func(start []byte, value any) error) error {
	for _, each := range projects {
		for _, record := range a.records {
			start, err := marshal(envelope{Record: record.Name, Project: each.ID})
			if err != nil {
				return err
			}
			start[len(start)-1] = ','
			if err := record.Export(c.In(each), func(value any) error { return visit(start, value) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func describe(c *op.Call, projects []project.Project, all bool, records int) ([]byte, error) {
	first := header{Record: "export", Format: format, AllProjects: all, Records: records, Projects: []exportedProject{}}
	for _, each := range projects {
		days, err := c.ActiveDays(each.ID)
		if err != nil {
			return nil, err
		}
		described := exportedProject{ID: each.ID, Name: each.Name, CreatedAt: each.CreatedAt, Keys: each.Keys, ActiveDays: []string{}}
		for _, day := range days {
			described.ActiveDays = append(described.ActiveDays, project.Midnight(day).Format(time.DateOnly))
		}
		first.Projects = append(first.Projects, described)
	}
	return marshal(first)
}

// marshal leaves < and > as they are, so that an export can be read and searched as text.
func marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(buffer.Bytes()), err
}
