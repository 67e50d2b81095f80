package archive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/project"
	"github.com/afterword/afterword/internal/wire"
)

// line is one line of an import: an export's record, or else a plain draft.
type line struct {
	number  int
	text    []byte
	record  *op.Record
	project string
	draft   afterword.Draft
}

func readHeader(text string) (first header, err error) {
	if text == "" {
		return first, nil
	}
	if err := op.Decode([]byte(text), &first); err != nil {
		return first, fmt.Errorf("the export's first line: %w", err)
	}
	if first.Format > format {
		return first, afterword.Errorf(afterword.Invalid, "the export has format %d, from a newer version of Afterword: upgrade to import it", first.Format)
	}
	for _, each := range first.Projects {
		if each.ID == "" || each.Name == "" || !project.Identifies(each.Keys) {
			return first, afterword.Errorf(afterword.Invalid, "the export's first line has a project with no id, name or keys")
		}
		if _, err := each.days(); err != nil {
			return first, err
		}
	}
	op.Sanitize(&first)
	return first, nil
}

func (a archive) read(text string, first header) (line, error) {
	read := line{text: []byte(text)}
	if trimmed := strings.TrimSpace(text); trimmed == "{" || trimmed[0] != '{' {
		return read, afterword.Errorf(afterword.Invalid,
			`expected one whole JSON object, such as {"text": "..."}, but got %.40q: `+"`jq -c '.[]'` makes such lines of a JSON list, and `afterword sync` reads Markdown", trimmed)
	}
	var head struct {
		Record  string `json:"record"`
		Project any    `json:"project"` // a plain note from elsewhere may have anything here
	}
	if strings.Contains(text, `"record"`) {
		if err := op.Decode(read.text, &head); err != nil {
			return read, err
		}
	}
	if head.Record == "" {
		return read, op.Decode(read.text, &read.draft)
	}
	at := slices.IndexFunc(a.records, func(record op.Record) bool { return record.Name == head.Record })
	if at < 0 {
		return read, afterword.Errorf(afterword.Invalid, "unknown record %.60q: if a newer version of Afterword wrote it, upgrade", head.Record)
	}
	read.record = &a.records[at]
	if first.Record == "" {
		return read, nil // lines picked out of an export go to the caller's project
	}
	read.project, _ = head.Project.(string)
	if !slices.ContainsFunc(first.Projects, func(p exportedProject) bool { return p.ID == read.project }) {
		return read, afterword.Errorf(afterword.Invalid, "its project %.60q is not in the export's first line", read.project)
	}
	return read, nil
}

// each visits the lines that are not blank, and names the line in any error.
func (a archive) each(request afterword.ImportRequest, first header, visit func(line) error) error {
	for i, text := range request.Lines {
		if strings.TrimSpace(text) == "" {
			continue
		}
		read, err := a.read(text, first)
		if read.number = max(1, request.FirstLine) + i; err == nil {
			err = visit(read)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", read.number, err)
		}
	}
	return nil
}

func (a archive) store(c *op.Call, request afterword.ImportRequest) (response afterword.ImportResponse, err error) {
	first, err := readHeader(request.Header)
	if err != nil {
		return response, err
	}
	targets := map[string]*op.Call{}
	for _, exported := range first.Projects {
		if targets[exported.ID], err = enter(c, first, exported); err != nil {
			return response, err
		}
	}
	addedPlain := false
	err = a.each(request, first, func(read line) (err error) {
		if targets[read.project] == nil {
			if targets[read.project], err = c.Enter(c.Caller); err != nil {
				return err
			}
		}
		added, err := storeLine(targets[read.project], read)
		if addedPlain = addedPlain || added && read.record == nil; added {
			response.Added++
		} else {
			response.Unchanged++
		}
		return err
	})
	if err == nil && addedPlain {
		err = project.MarkActive(c.Tx, targets[""].Project.ID, c.Now)
	}
	response.Masked = c.Masked()
	return response, err
}

func storeLine(c *op.Call, read line) (bool, error) {
	if read.record != nil {
		return read.record.Import(c, read.text)
	}
	c.Sanitize(&read.draft)
	_, outcome, err := note.Write(c, note.Entry{Finding: wire.Finding{Draft: read.draft, Channel: wire.ChannelImport}, Silent: true})
	return outcome == wire.Created || outcome == wire.Revived, err
}

// keepsIdentity says where an exported project goes. One project goes to the caller's, unless the caller is in no
// repository; all the projects of a store keep their identities.
func keepsIdentity(c *op.Call, first header, exported exportedProject) bool {
	checkout := c.Caller.Checkout
	nowhere := cmp.Or(c.Caller.Project, checkout.Name, checkout.Remote, checkout.RootCommit, checkout.Branch) == ""
	return first.AllProjects || nowhere && (exported.project().Called(exported.Name) || checkout.Folder == "")
}

func mayKeepIdentity(c *op.Call) error {
	return c.Principal.RequireUnlimited("importing projects under their own names")
}

// enter returns the call in the project that an exported one goes to, which it makes if need be.
func enter(c *op.Call, first header, exported exportedProject) (target *op.Call, err error) {
	if keepsIdentity(c, first, exported) {
		if err := mayKeepIdentity(c); err != nil {
			return nil, err
		}
		var own project.Project
		own, err = project.Adopt(c.Tx, exported.project(), c.Now)
		target = c.In(own)
	} else {
		target, err = c.Enter(c.Caller)
	}
	if err != nil {
		return nil, err
	}
	days, err := exported.days()
	for i := 0; err == nil && i < len(days); i++ {
		err = project.MarkActive(c.Tx, target.Project.ID, days[i])
	}
	return target, err
}

func (p exportedProject) project() project.Project {
	return project.Project{ID: p.ID, Name: p.Name, CreatedAt: p.CreatedAt, Keys: p.Keys}
}

func (p exportedProject) days() (days []time.Time, err error) {
	for _, date := range p.ActiveDays {
		day, err := time.Parse(time.DateOnly, date)
		if err != nil {
			return nil, afterword.Errorf(afterword.Invalid, "the export's first line has the day %.30q, which is not YYYY-MM-DD", date)
		}
		days = append(days, day)
	}
	return days, nil
}
