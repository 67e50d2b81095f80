package pilot

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// A pattern is an entry of global_patterns.json, or a row of cross_patterns in that form.
type pattern struct {
	ID, Type, Title, Description string
	Examples, Projects           []string
	Confidence                   float64
	Uses                         int
	Scope                        afterword.Scope
	CreatedAt                    string `json:"created_at"`
	Metadata                     struct {
		Context string
		Anti    bool `json:"is_anti_pattern"`
	}
}

func patternRef(id string) string { return "pilot:pattern/" + id }

func storedPatterns(tables map[string][]row) (patterns []pattern) {
	projects := map[string][]string{}
	for _, r := range tables["pattern_projects"] {
		projects[r["pattern_id"]] = append(projects[r["pattern_id"]], r["project_path"])
	}
	for _, r := range tables["cross_patterns"] {
		p := pattern{
			ID: r["id"], Type: r["pattern_type"], Title: r["title"], Description: r["description"], Projects: projects[r["id"]],
			Confidence: r.number("confidence"), Uses: int(r.count("occurrences")), Scope: afterword.Scope(r["scope"]), CreatedAt: r["created_at"],
		}
		p.Metadata.Context, p.Metadata.Anti = r["context"], r["is_anti_pattern"] == "1" || r["is_anti_pattern"] == "true"
		_ = json.Unmarshal([]byte(r["examples"]), &p.Examples) // a pattern is worth having without them
		patterns = append(patterns, p)
	}
	return patterns
}

// addPatterns joins the patterns that Pilot keeps in both of its stores under different ids.
func (d *Data) addPatterns(patterns []pattern) {
	byWords := map[[2]string]int{}
	for _, p := range patterns {
		words := [2]string{p.Title, p.Description}
		if i, ok := byWords[words]; ok {
			d.Notes[i].Projects = append(d.Notes[i].Projects, p.Projects...)
		} else if note := p.note(); note.Text != "" {
			byWords[words] = len(d.Notes)
			d.Notes = append(d.Notes, note)
		}
	}
}

func (p pattern) note() Note {
	title, anti := strings.CutPrefix(p.Title, "[ANTI] ")
	// What follows "AVOID: " is as often the cure as the mistake, so the prefix would mislead.
	note := newNote(patternRef(p.ID), afterword.KindPattern, titled(title, strings.TrimPrefix(p.Description, "AVOID: ")), p.Confidence, p.CreatedAt)
	note.Projects, note.Occurrences = p.Projects, max(p.Uses, 1)
	if anti || p.Metadata.Anti {
		note.Kind = afterword.KindPitfall
	}
	if slices.Contains([]string{"code", "structure", "naming", "workflow", "error"}, p.Type) {
		note.Type = p.Type
	}
	if p.Scope == afterword.ScopeOrg || p.Scope == afterword.ScopeGlobal {
		note.Scope = p.Scope
	}
	if _, category, ok := strings.Cut(p.Metadata.Context, "category:"); ok {
		note.Category, _, _ = strings.Cut(category, " ")
	} else {
		note.addContext(p.Metadata.Context)
	}
	if len(p.Examples) > 0 && note.Text != "" {
		note.Text += "\nExample: " + shorten(strings.Join(p.Examples[:min(len(p.Examples), 3)], "; "), maxAside)
	}
	return note
}

func (d *Data) addMemories(rows []row) {
	for _, r := range rows {
		note := newNote("pilot:memory/"+r["id"], kindOf(r["type"]), r["content"], r.number("confidence"), r["created_at"])
		if note.Text == "" {
			continue
		}
		// Pilot logs each finished task as a memory. The run says the same, and it teaches nothing.
		note.Quiet = strings.HasPrefix(note.Text, "Completed ") && strings.Contains(note.Text, " Duration: ")
		note.Projects = []string{r["project_id"]}
		note.addContext(r["context"])
		d.Notes = append(d.Notes, note)
	}
}

func newNote(ref string, kind afterword.Kind, text string, confidence float64, created string) Note {
	return Note{Occurrences: 1, Finding: wire.Finding{
		Draft:   afterword.Draft{Text: shorten(text, maxText), Kind: kind, Ref: ref, Tags: []string{"pilot"}},
		Channel: wire.ChannelImport,
		At:      parseTime(created),
		// Zero would ask for the default, which is full confidence.
		Confidence: min(max(confidence, 0.01), 1),
	}}
}

// addContext keeps Pilot's free-form context as an anchor if it is a path, and else beside the text.
func (n *Note) addContext(context string) {
	switch context = strings.TrimSpace(context); {
	case context == "" || n.Text == "":
	case isRelativeFile(context):
		n.Files = append(n.Files, context)
	default:
		n.Text += " (" + shorten(context, maxAside) + ")"
	}
}

func isRelativeFile(text string) bool {
	return strings.Contains(text, "/") && strings.Contains(baseName(text), ".") &&
		!isFolder(text) && !strings.ContainsAny(text, " \t\n:,") && !strings.Contains(text, "..")
}

func kindOf(pilotType string) afterword.Kind {
	switch kind := afterword.Kind(pilotType); kind {
	case afterword.KindPattern, afterword.KindPitfall, afterword.KindDecision:
		return kind
	default:
		return afterword.KindLearning
	}
}

func titled(title, body string) string {
	title, body = strings.TrimSpace(title), strings.TrimSpace(body)
	if title == "" || body == "" || strings.HasPrefix(body, title) {
		return cmp.Or(body, title)
	}
	return title + ": " + body
}
