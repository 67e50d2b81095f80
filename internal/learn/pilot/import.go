package pilot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// Result counts the records of an import, and says where they went.
type Result struct {
	afterword.ImportResponse
	Projects []Destination `json:"projects"`
}

// Destination is a project and how much of Pilot's data belongs to it.
type Destination struct {
	Name  string `json:"name"`
	Runs  int    `json:"runs"`
	Notes int    `json:"notes"`
}

// Import stores Pilot's data, each part in the project that it came from. CallerIn returns the caller
// for a folder on this machine. What names no project goes to the client's own.
//
// The data goes in as the lines of an export, under ids that follow from Pilot's. So importing
// again adds only what is new, and brings back nothing that was retired or purged since.
func Import(ctx context.Context, client *afterword.Client, data *Data, callerIn func(dir string) (afterword.Caller, bool)) (Result, error) {
	p := plan{own: client.Caller(), callerIn: callerIn, remotes: remotes(data.Runs), batches: map[string]*batch{}, ids: map[string]map[*batch]string{}}
	for _, note := range data.Notes {
		p.addNote(note)
	}
	for _, run := range data.Runs {
		p.addRun(run)
	}
	for _, link := range data.Links {
		p.addLink(link)
	}
	return p.store(ctx, client)
}

// A batch is the lines for one project.
type batch struct {
	caller             afterword.Caller
	notes, runs, links []any
}

type plan struct {
	own      afterword.Caller
	callerIn func(string) (afterword.Caller, bool)
	remotes  map[string]string
	batches  map[string]*batch
	// ids holds what a note's Ref or a run's ID became in each project. Under nil is one that all projects see.
	ids map[string]map[*batch]string
}

func (p *plan) batch(project string) *batch {
	if p.batches[project] == nil {
		p.batches[project] = &batch{caller: p.caller(project)}
	}
	return p.batches[project]
}

// caller finds a project by its folder if that is still here, else by the repository of its pull
// requests. With neither, the user's own checkout is taken for it if that has the same name.
func (p *plan) caller(project string) afterword.Caller {
	if isFolder(project) {
		if caller, ok := p.callerIn(project); ok {
			return caller
		}
	}
	caller, name := p.own, project
	if isFolder(project) {
		name = baseName(project)
	}
	own := "/" + filepath.ToSlash(cmp.Or(caller.Checkout.Remote, caller.Checkout.Folder))
	switch {
	case project == "" || p.remotes[project] == "" && strings.HasSuffix(strings.ToLower(own), "/"+strings.ToLower(name)):
	case isFolder(project):
		caller.Project, caller.Checkout = "", afterword.Checkout{Remote: p.remotes[project], Folder: project}
	default:
		caller.Project, caller.Checkout = project, afterword.Checkout{}
	}
	return caller
}

// remotes returns host/owner/repo for the projects that opened a pull request.
func remotes(runs []Run) map[string]string {
	found := map[string]string{}
	for _, run := range runs {
		_, address, _ := strings.Cut(strings.ToLower(run.PRURL), "://")
		for _, marker := range []string{"/pull/", "/-/merge_requests/"} {
			if remote, _, ok := strings.Cut(address, marker); ok && strings.Count(remote, "/") >= 2 {
				found[run.Project] = remote
			}
		}
	}
	return found
}

func (b *batch) org() string {
	if parts := strings.Split(b.caller.Checkout.Remote, "/"); b.caller.Org == "" && len(parts) >= 3 {
		return parts[0] + "/" + parts[1]
	}
	return strings.ToLower(b.caller.Org)
}

func idFor(prefix string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return prefix + "_" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:11])
}

// addNote writes a note once for each place that it must be seen from. Pilot's org scope
// means all of a user's projects; for a project that belongs to no org, it narrows to the project.
func (p *plan) addNote(note Note) {
	p.ids[note.Ref] = map[*batch]string{}
	written := map[string]bool{}
	for _, project := range note.Projects {
		b := p.batch(project)
		scope, place, org := afterword.ScopeProject, project, ""
		if note.Scope == afterword.ScopeGlobal {
			scope, place = note.Scope, ""
		} else if note.Scope == afterword.ScopeOrg && b.org() != "" {
			scope, place, org = note.Scope, b.org(), b.org()
		}
		id := idFor("n", note.Ref, note.At.String(), place)
		if p.ids[note.Ref][b] = id; scope == afterword.ScopeGlobal {
			p.ids[note.Ref][nil] = id
		}
		if !written[id] {
			written[id], b.notes = true, append(b.notes, note.line(id, scope, org))
		}
	}
}

func (n Note) line(id string, scope afterword.Scope, org string) any {
	return struct {
		Record string `json:"record"`
		afterword.Note
		Start float64 `json:"start"`
		Quiet bool    `json:"quiet"`
		Org   string  `json:"org"`
	}{"note", afterword.Note{
		ID: id, Kind: n.Kind, Text: n.Text, Scope: scope, State: afterword.StateActive, Occurrences: n.Occurrences,
		Tags: n.Tags, Files: n.Files, CreatedAt: cmp.Or(n.At, time.Now()), Type: n.Type, Category: n.Category,
		Source: afterword.Source{Actor: "pilot", Channel: n.Channel, Ref: n.Ref},
	}, n.Confidence, n.Quiet, org}
}

// resolve returns the ids that some notes or runs have in a project, without those that it does not see.
func (p *plan) resolve(b *batch, refs ...string) (ids []string) {
	for _, ref := range refs {
		if id := cmp.Or(p.ids[ref][b], p.ids[ref][nil]); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

func (p *plan) addRun(run Run) {
	b, id := p.batch(run.Project), idFor("r", "pilot", run.ID)
	p.ids[run.ID] = map[*batch]string{b: id}
	run.ID, run.Project, run.StartedAt = id, "", cmp.Or(run.StartedAt, time.Now())
	run.Shown, run.Used = p.resolve(b, run.Shown...), p.resolve(b, run.Used...)
	b.runs = append(b.runs, struct {
		Record string `json:"record"`
		Run
	}{"run", run})
}

func (p *plan) addLink(link Link) {
	for b := range p.ids[link.From] {
		if ends := p.resolve(b, link.From, link.To); b != nil && len(ends) == 2 && ends[0] != ends[1] {
			b.links = append(b.links, struct {
				Record string `json:"record"`
				wire.Link
			}{"link", wire.Link{Edge: afterword.Edge{From: ends[0], To: ends[1], Relation: "related"}, Actor: "pilot", CreatedAt: time.Now()}})
		}
	}
}

// store sends all notes first, since a run may have used one that another project wrote for its org.
func (p *plan) store(ctx context.Context, client *afterword.Client) (result Result, err error) {
	names := slices.Sorted(maps.Keys(p.batches))
	for _, lines := range []func(*batch) []any{
		func(b *batch) []any { return b.notes },
		func(b *batch) []any { return slices.Concat(b.runs, b.links) },
	} {
		for _, name := range names {
			if err := result.send(ctx, client.As(p.batches[name].caller), lines(p.batches[name])); err != nil {
				return result, fmt.Errorf("importing Pilot's project %q: %w (what was stored stays, and another import will not repeat it)", name, err)
			}
		}
	}
	result.Projects = []Destination{}
	for _, name := range names {
		b := p.batches[name]
		name = cmp.Or(b.caller.Project, b.caller.Checkout.Name, b.caller.Checkout.Remote, b.caller.Checkout.Folder)
		at := slices.IndexFunc(result.Projects, func(d Destination) bool { return d.Name == name })
		if at < 0 {
			at, result.Projects = len(result.Projects), append(result.Projects, Destination{Name: name})
		}
		result.Projects[at].Runs += len(b.runs)
		result.Projects[at].Notes += len(b.notes)
	}
	return result, nil
}

func (r *Result) send(ctx context.Context, client *afterword.Client, lines []any) error {
	if len(lines) == 0 {
		return nil
	}
	var text bytes.Buffer
	for _, line := range lines {
		if err := json.NewEncoder(&text).Encode(line); err != nil {
			return err
		}
	}
	response, err := client.Import(ctx, &text, afterword.ImportOptions{})
	r.Added, r.Unchanged, r.Masked = r.Added+response.Added, r.Unchanged+response.Unchanged, r.Masked+response.Masked
	return err
}
