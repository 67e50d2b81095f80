package hook

import (
	"fmt"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/textfile"
	"github.com/afterword/afterword/internal/wire"
)

// The headings are statements of fact: a model may take a command in hook output for an attack.
const (
	blockHeading     = "Afterword denied this action, because of a rule stored for this project. It will be denied every time.\n"
	commandHeading   = "Afterword has notes on this command:\n"
	editHeading      = "Afterword has notes on the files of this edit:\n"
	failureHeading   = "Afterword has seen this failure before:\n"
	causeHeading     = "Afterword has notes that may bear on this failure:\n"
	withdrawnHeading = "If the user has just taken back one of these rules: Afterword gives it to later sessions until it is retired.\n"
	statementHeading = "Afterword kept these words of the user's for later sessions. The user has not been told yet; `afterword retire ID` undoes it.\n"
)

// noMemory tells the user what a fault costs.
const noMemory = "gives no notes and blocks nothing"

// announcementBytes is the room to leave for announcing one statement.
const announcementBytes = 1200

// list lays notes out under a heading. One that does not fit is only named, and is not counted as shown.
func list(heading string, notes []afterword.Note, why string, maxBytes int) injection {
	if len(notes) == 0 {
		return injection{}
	}
	const maxRest = 120
	out := injection{text: heading}
	var rest []string
	for _, note := range notes {
		if entry := brief.Entry(note); len(out.text)+len(entry)+maxRest <= maxBytes {
			out.text += entry
			out.shown = append(out.shown, wire.Shown{ID: note.ID, Why: why})
		} else {
			rest = append(rest, note.ID)
		}
	}
	if len(rest) > 0 {
		out.text += fmt.Sprintf("(Afterword left out %d more: see `afterword show %s`.)\n", len(rest), brief.Line(rest[0]))
	}
	return out
}

// announce says what became of each statement.
func announce(statements []wire.Statement, maxBytes int) string {
	const maxRelated = 160
	var body string
	for _, learned := range statements {
		entry := brief.Entry(*learned.Note)
		switch id := learned.Note.ID; {
		case learned.Note.State == afterword.StateProposed:
			entry += "  (It leans on this conversation, so later sessions get it only after `afterword accept " + id + "`.)\n"
		case learned.Outcome == wire.Suppressed:
			entry += "  (Someone took it out of use, and it stays out: see `afterword show " + id + "`.)\n"
		case len(learned.Contradicts) > 0:
			entry += "  (It negates " + strings.Join(learned.Contradicts, ", ") + ", which is left out of briefs until one of them is retired.)\n"
		}
		for _, older := range learned.Related {
			entry += "  (Still briefed beside it, until it is retired: " + older.ID + ", “" + textfile.Clip(brief.Line(older.Text), maxRelated) + "”)\n"
		}
		if len(statementHeading)+len(body)+len(entry)+len("\n\n") <= maxBytes {
			body += entry
		}
	}
	if body == "" {
		return ""
	}
	return statementHeading + body
}
