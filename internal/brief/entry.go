package brief

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/wire"
)

// continuation starts the further lines of an entry, so that none of them can be a heading or another entry.
const continuation = "    | "

// Entry returns a note as a dated, attributed statement, with its line end.
func Entry(note afterword.Note) string {
	kind := string(note.Kind)
	if note.State != afterword.StateActive && note.State != "" {
		kind += ", " + string(note.State)
	}
	text := Statement(note)
	if wire.Inferred(note.Source.Channel) {
		text = "“" + text + "”"
	}
	if files := unmentioned(note); len(files) > 0 {
		text += " (" + strings.Join(files, ", ") + ")"
	}
	if trigger := Trigger(note); trigger != "" && !wire.Inferred(note.Source.Channel) {
		text += " (" + trigger + ")"
	}
	if note.Fix != "" {
		text += "\nFix: " + note.Fix
	}
	if note.Stale != "" {
		text += "\nStale: " + note.Stale
	}
	return fmt.Sprintf("- [%s] %s, %s, %s: %s\n", Line(note.ID), kind, note.CreatedAt.Format(time.DateOnly), Line(Attribution(note)), Block(text))
}

// Statement returns what a note says. A lesson's text is only its why, so its conclusion goes first.
func Statement(note afterword.Note) string {
	lesson := note.Lesson
	if lesson == nil {
		return note.Text
	}
	effect := ""
	if lesson.Effect != nil {
		effect = fmt.Sprintf(" (%s %s)", Signed(*lesson.Effect), lesson.Metric)
	}
	return fmt.Sprintf("%s is %s%s: %s", lesson.Family, lesson.Status, effect, note.Text)
}

// Trigger says which actions a note blocks or comes before, which is often all that its "it" refers to.
func Trigger(note afterword.Note) string {
	var actions []string
	if note.WhenCommand != "" {
		actions = append(actions, "running `"+note.WhenCommand+"`")
	}
	if note.WhenFile != "" {
		actions = append(actions, "editing `"+note.WhenFile+"`")
	}
	switch {
	case note.Block:
		return strings.TrimSpace("blocks " + strings.Join(actions, " or "))
	case len(actions) > 0:
		return "before " + strings.Join(actions, " or ")
	}
	return ""
}

// Number spells a measurement in full, unless it is huge or tiny.
func Number(value float64) string {
	if size := math.Abs(value); size >= 1e15 || size < 1e-6 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Signed is [Number] with a sign, for a change.
func Signed(value float64) string {
	if value > 0 {
		return "+" + Number(value)
	}
	return Number(value)
}

// unmentioned returns the first few anchors that the text does not name itself.
func unmentioned(note afterword.Note) []string {
	var files []string
	for _, file := range note.Files {
		if len(files) < 3 && !strings.Contains(note.Text, file) {
			files = append(files, file)
		}
	}
	return files
}

// Attribution says in a few words where a note came from.
func Attribution(note afterword.Note) string {
	var from string
	switch source := note.Source; source.Channel {
	case wire.ChannelReview:
		from = "from a review by " + source.Actor
	case wire.ChannelCI:
		from = "from a failure's log"
	case wire.ChannelSelfReview:
		from = "from a self-review"
	case wire.ChannelHistory:
		from = "from git history"
	case wire.ChannelDistiller:
		from = "distilled from a run"
	case wire.ChannelStatement:
		from = "said by " + source.Actor
	case wire.ChannelCampaign:
		from = "from a campaign's measurements"
	case wire.ChannelMCP, wire.ChannelLoop:
		from = "by an agent of " + source.Actor
	case wire.ChannelImport:
		from = "imported by " + source.Actor
	default:
		from = "by " + source.Actor
	}
	if note.Source.File != "" {
		from = "from " + note.Source.File
	}
	if note.Occurrences > 1 && wire.Inferred(note.Source.Channel) {
		from += fmt.Sprintf(", seen %d times", note.Occurrences)
	}
	return from
}

// PassageEntry returns a passage as a dated quotation, with its line end.
func PassageEntry(passage afterword.Passage) string {
	date := ""
	if !passage.SyncedAt.IsZero() {
		date = ", " + passage.SyncedAt.Format(time.DateOnly)
	}
	return fmt.Sprintf("- [document:%s] version %d%s: %s\n", Line(passage.Path), passage.Version, date, Block(passage.Text))
}
