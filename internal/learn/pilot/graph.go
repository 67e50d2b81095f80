package pilot

import "slices"

// maxAnchors keeps a task that touched many files from being tied to all of them.
const maxAnchors = 5

// A node is an entry of knowledge.json.
type node struct {
	ID, Type, Title, Content string
	Relations                []string
	Metadata                 map[string]any
	CreatedAt                string `json:"created_at"`
}

// isLabel reports whether a node only describes the nodes that refer to it, as a file, a topic or an outcome does.
func (n node) isLabel() bool {
	return n.Content == "" && !slices.Contains([]string{"pitfall", "decision", "learning"}, n.Type)
}

// addGraph makes notes of the nodes that say something, tags and anchors of the labels, and links of the rest.
func (d *Data) addGraph(nodes []node) {
	byID, runs := map[string]node{}, map[string]Run{}
	for _, n := range nodes {
		byID[n.ID] = n
	}
	for _, run := range d.Runs {
		if _, taken := runs[run.Task]; taken {
			run.ID = "" // two runs had that title, so neither can be told to be the source
		}
		runs[run.Task] = run
	}
	notes := map[string]int{}
	for _, n := range nodes {
		note := newNote("pilot:node/"+n.ID, kindOf(n.Type), titled(n.Title, n.Content), 1, n.CreatedAt)
		if n.isLabel() || note.Text == "" {
			continue
		}
		if run := runs[n.Title]; run.ID != "" {
			note.Projects = []string{run.Project}
			d.Links = append(d.Links, Link{note.Ref, run.ID})
		}
		if project, _ := n.Metadata["project"].(string); project != "" {
			note.Projects = []string{project}
		}
		for _, id := range n.Relations {
			d.relate(&note, byID[id])
		}
		notes[note.Ref] = len(d.Notes)
		d.Notes = append(d.Notes, note)
	}
	// Most nodes name no project. One that is related to a node that does belongs with it.
	for _, link := range d.Links {
		if to, ok := notes[link.To]; ok {
			if a, b := &d.Notes[notes[link.From]], &d.Notes[to]; a.Projects == nil {
				a.Projects = slices.Clone(b.Projects)
			} else if b.Projects == nil {
				b.Projects = slices.Clone(a.Projects)
			}
		}
	}
}

func (d *Data) relate(note *Note, other node) {
	switch {
	case other.Title == "" && other.Content == "": // the relation dangles
	case !other.isLabel():
		d.Links = append(d.Links, Link{note.Ref, "pilot:node/" + other.ID})
	case other.Type == "file":
		if len(note.Files) < maxAnchors && isRelativeFile("./"+other.Title) && !isFolder(other.Title) {
			note.Files = append(note.Files, other.Title)
		}
	case other.Type == "outcome":
		note.Tags = append(note.Tags, "outcome:"+other.Title)
	default:
		note.Tags = append(note.Tags, other.Title)
	}
}
