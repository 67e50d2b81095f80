package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/afterword/afterword"
)

// claude reads Claude Code's transcript and its headless output, whose rows are much alike.
//
// Its own totals (a cost-state or result row) are the best figure: they cover
// subagents, compaction and earlier resumes. They are written only on exit, so
// the responses that came after the last totals are added to them.
type claude struct {
	s         *Session
	totals    Spend
	totalled  time.Time // the time of the last row that totals cover
	covered   map[string]bool
	responses map[string]claudeResponse
}

type claudeResponse struct {
	response
	at time.Time
}

func newClaude(s *Session) *claude {
	s.Agent = Claude
	return &claude{s: s, covered: map[string]bool{}, responses: map[string]claudeResponse{}}
}

func (c *claude) row(row gjson.Result, at time.Time) {
	s := c.s
	kind := row.Get("type").Str
	if !slices.Contains([]string{"user", "assistant", "system", "cost-state", "result"}, kind) {
		return
	}
	s.ID = cmp.Or(row.Get("sessionId").Str, row.Get("session_id").Str, s.ID)
	s.Dir = cmp.Or(s.Dir, row.Get("cwd").Str)
	s.Branch = cmp.Or(row.Get("gitBranch").Str, s.Branch)
	switch kind {
	case "user":
		c.user(row, at)
	case "assistant":
		c.assistant(row, at)
	case "cost-state":
		c.total(row, row.Get("totalCostUSD"))
	case "result":
		c.total(row, row.Get("total_cost_usd"))
		if text := row.Get("result").Str; row.Get("is_error").Bool() || row.Get("prompt_ending.kind").Str == "blocked_by_hook" {
			s.Failure = cmp.Or(text, row.Get("subtype").Str)
		} else {
			s.say(Reply, "", text, at)
		}
	}
}

func fromSubagent(row gjson.Result) bool {
	return row.Get("isSidechain").Bool() || row.Get("parent_tool_use_id").Str != ""
}

func (c *claude) user(row gjson.Result, at time.Time) {
	content := row.Get("message.content")
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			c.toolResult(block)
		}
	}
	if fromSubagent(row) || row.Get("isMeta").Bool() || row.Get("isCompactSummary").Bool() {
		return
	}
	text := textOf(content)
	for _, tag := range []string{"system-reminder", "ide_opened_file", "ide_selection"} {
		text = withoutBlocks(text, tag)
	}
	// The client writes slash commands and its own notices as if the user had.
	for _, notice := range []string{"<command-", "<local-command-", "<bash-", "<task-notification", "[Request interrupted", "Stop hook feedback:"} {
		if strings.HasPrefix(text, notice) {
			return
		}
	}
	c.s.say(Prompt, "", text, at)
}

func (c *claude) toolResult(block gjson.Result) {
	id, failed := block.Get("tool_use_id").Str, block.Get("is_error").Bool()
	if failed {
		c.s.drop(id)
	}
	e := c.s.event(id)
	if e == nil || e.Kind != Command {
		return
	}
	e.Output = withoutBlocks(textOf(block.Get("content")), "system-reminder")
	first, rest, _ := strings.Cut(e.Output, "\n")
	if code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code ")); failed && err == nil {
		e.Output, e.ExitCode = rest, code
	} else if !failed && !strings.HasPrefix(first, "Command running in background") {
		e.ExitCode = 0
	}
}

func (c *claude) assistant(row gjson.Result, at time.Time) {
	message := row.Get("message")
	if row.Get("isApiErrorMessage").Bool() {
		c.s.Failure = textOf(message.Get("content"))
		return
	}
	c.s.Failure = ""
	if id := cmp.Or(message.Get("id").Str, row.Get("uuid").Str); !c.covered[id] {
		c.responses[id] = claudeResponse{response{message.Get("model").Str, c.tokens(message.Get("usage"))}, at}
	}
	for _, block := range message.Get("content").Array() {
		if text := block.Get("text").Str; text != "" && !fromSubagent(row) {
			c.s.say(Reply, "", text, at)
		}
		id, input := block.Get("id").Str, block.Get("input")
		switch block.Get("name").Str {
		case "Bash", "PowerShell":
			c.s.record(Event{Kind: Command, ID: id, Time: at, Text: input.Get("command").Str, ExitCode: UnknownExit})
		case "Edit", "MultiEdit", "Write", "NotebookEdit":
			if path := cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str); path != "" {
				c.s.record(Event{Kind: Edit, ID: id, Time: at, Paths: []string{path}})
			}
		}
	}
}

func (c *claude) tokens(usage gjson.Result) afterword.Tokens {
	return afterword.Tokens{
		Input:      c.s.count(usage, "input_tokens"),
		Output:     c.s.count(usage, "output_tokens"),
		CacheRead:  c.s.count(usage, "cache_read_input_tokens"),
		CacheWrite: c.s.count(usage, "cache_creation_input_tokens"),
	}
}

func (c *claude) total(row, cost gjson.Result) {
	models := ByModel{}
	for model, usage := range row.Get("modelUsage").Map() {
		models.add(model, afterword.Tokens{
			Input:      c.s.count(usage, "inputTokens"),
			Output:     c.s.count(usage, "outputTokens"),
			CacheRead:  c.s.count(usage, "cacheReadInputTokens"),
			CacheWrite: c.s.count(usage, "cacheCreationInputTokens"),
		})
	}
	if len(models) == 0 {
		models.add("", c.tokens(row.Get("usage")))
	}
	if len(models) == 0 {
		return
	}
	c.totals, c.totalled = Spend{Costed: models, CostUSD: max(cost.Float(), 0)}, c.s.Ended
	if cost.Type != gjson.Number || row.Get("hasUnknownModelCost").Bool() {
		c.totals = Spend{Uncosted: models}
	}
	for id := range c.responses {
		c.covered[id] = true
	}
	clear(c.responses)
}

// addSubagents counts the responses in <session>/subagents that the totals do not cover.
// A session need not have any, and one that cannot be read leaves the rest worth counting.
func (c *claude) addSubagents(path string) {
	dir := filepath.Join(strings.TrimSuffix(path, filepath.Ext(path)), "subagents")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		p := newParser()
		subagent := newClaude(p.session)
		p.format = subagent
		if filepath.Ext(entry.Name()) != ".jsonl" || p.readFile(filepath.Join(dir, entry.Name())) != nil {
			continue
		}
		for id, r := range subagent.responses {
			if r.at.After(c.totalled) {
				c.responses[id] = r
			}
		}
	}
}

func (c *claude) spend() Spend {
	spend := c.totals
	if spend.Uncosted == nil {
		spend.Uncosted = ByModel{}
	}
	for _, r := range c.responses {
		spend.Uncosted.add(r.model, r.tokens)
	}
	return spend
}
