// Package campaign owns long efforts: their ideas and candidates, journal, inbox and lessons, and the wake.
package campaign

import (
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/op"
)

// Part returns the engine's part for campaigns.
func Part() op.Part {
	return op.Part{
		Operations: []op.Operation{
			op.Write("start_campaign", "Start a campaign.", start),
			op.Write("stop_campaign", "Stop a campaign, and write a lesson for each family of its ideas.", stop),
			op.Read("list_campaigns", "List the project's campaigns.", list),
			op.Read("show_campaign", "Get a campaign with its ideas and candidates.", show),
			op.Write("add_idea", "Record something to try.", addIdea),
			op.Write("add_candidate", "Record a measured try.", addCandidate),
			op.Write("append_journal", "Add a line to the journal.", appendJournal),
			op.Read("read_journal", "Get the newest lines of the journal.", readJournal),
			op.Write("send_message", "Put a message into the inbox.", sendMessage),
			op.Read("read_inbox", "Get the open messages.", readInbox),
			op.Write("ack_message", "Close a message.", ackMessage),
			op.Write("add_lesson", "Write the conclusion on a family of ideas.", addLesson),
			op.Write("add_lessons", "Write several lessons, all or none.", addLessons),
			op.Read("list_lessons", "List the current lessons.", listLessons),
			op.Read("wake", "Get what an orchestrator needs after losing its context, as text for a prompt.", wake),
		},
		Records: records(),
		Purge:   purge,
		Move:    move,
	}
}

// purge blanks a journal line or a message. The row stays, so that the gap is seen.
func purge(c *op.Call, id string) ([]string, error) {
	sort, digits, _ := strings.Cut(id, "#")
	number, notNumbered := strconv.ParseInt(digits, 10, 64)
	var changed int
	var err error
	switch {
	case notNumbered != nil:
	case sort == "journal":
		changed, err = c.Change(`UPDATE journal SET text = '' WHERE project_id = $1 AND id = $2`, c.Project.ID, number)
	case sort == "message":
		changed, err = c.Change(`UPDATE inbox SET text = '', acked_at = CASE acked_at WHEN 0 THEN $3 ELSE acked_at END
			WHERE project_id = $1 AND id = $2`, c.Project.ID, number, c.Now.UnixMilli())
	}
	if changed == 0 {
		return nil, err
	}
	return []string{sort + "#" + strconv.FormatInt(number, 10)}, err
}

// Tables returns the tables of numbered records. Each has a counter of the same name.
func Tables() []string { return []string{"campaigns", "ideas", "candidates", "journal", "inbox"} }

// move meets no clash of numbers: two projects that both have some cannot be linked.
func move(c *op.Call, from string) error {
	for _, table := range Tables() {
		if err := c.Exec(`UPDATE `+table+` SET project_id = $2 WHERE project_id = $1`, from, c.Project.ID); err != nil {
			return err
		}
	}
	return nil
}

// oneLine folds white space, and refuses a text that is then empty or over its limit. What names it: "the idea's title".
func oneLine(what, text string, limit int) (string, error) {
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return "", afterword.Errorf(afterword.Invalid, "%s is empty", what)
	}
	return text, op.Within(what, text, limit)
}
