package selfreview

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

type sarifRun struct {
	Tool struct {
		Driver struct{ Rules []sarifRule }
	}
	Artifacts []struct{ Location struct{ URI string } }
	Results   []sarifResult
}

type sarifRule struct {
	ID                   string
	ShortDescription     sarifMessage
	MessageStrings       map[string]sarifMessage
	DefaultConfiguration struct{ Level string }
}

type sarifMessage struct {
	Text, Markdown, ID string
	Arguments          []string
}

type sarifResult struct {
	RuleID                     string
	RuleIndex                  *int
	Kind, Level, BaselineState string
	Message                    sarifMessage
	Suppressions               []struct{ Status string }
	Locations                  []struct {
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI   string
				Index *int
			}
		}
	}
}

// readSARIF returns a problem for each message of each rule, errors first, with the files that it was raised in.
func readSARIF(runs []sarifRun, root string) []problem {
	var problems []problem
	index, rank := map[string]int{}, map[string]int{}
	for _, run := range runs {
		rules := map[string]sarifRule{}
		for _, rule := range slices.Backward(run.Tool.Driver.Rules) {
			rules[rule.ID] = rule
		}
		for _, result := range run.Results {
			rule := run.ruleOf(&result, rules)
			level := cmp.Or(result.Level, rule.DefaultConfiguration.Level, "warning")
			message := result.Message.spell(&rule)
			if message == "" || level == "none" || !result.stands() {
				continue
			}
			p := problem{text: message, quote: message, tag: rule.ID}
			if !strings.Contains(message, rule.ID) {
				p.text += " (" + rule.ID + ")"
			}
			if _, known := index[p.text]; !known {
				index[p.text], rank[p.text] = len(problems), slices.Index([]string{"note", "warning", "error"}, level)
				problems = append(problems, p)
			}
			first := &problems[index[p.text]]
			first.files = addFile(first.files, run.fileOf(&result), root)
		}
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return rank[b.text] - rank[a.text] })
	return problems
}

// stands reports whether a result is a failure that is still there and that nobody has waved through.
func (r *sarifResult) stands() bool {
	suppressed := slices.ContainsFunc(r.Suppressions, func(s struct{ Status string }) bool { return s.Status == "" || s.Status == "accepted" })
	return (r.Kind == "" || r.Kind == "fail") && r.BaselineState != "absent" && !suppressed
}

func (run *sarifRun) ruleOf(result *sarifResult, byID map[string]sarifRule) sarifRule {
	rules := run.Tool.Driver.Rules
	if i := result.RuleIndex; i != nil && *i >= 0 && *i < len(rules) {
		return rules[*i]
	}
	if rule, ok := byID[result.RuleID]; ok {
		return rule
	}
	return sarifRule{ID: result.RuleID}
}

func (run *sarifRun) fileOf(result *sarifResult) string {
	if len(result.Locations) == 0 {
		return ""
	}
	location := result.Locations[0].PhysicalLocation.ArtifactLocation
	uri := location.URI
	if i := location.Index; uri == "" && i != nil && *i >= 0 && *i < len(run.Artifacts) {
		uri = run.Artifacts[*i].Location.URI
	}
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "" && parsed.Scheme != "file" {
		return uri // a plain path, as some tools write
	}
	if len(parsed.Path) > 2 && parsed.Path[2] == ':' {
		return parsed.Path[1:] // file:///C:/…
	}
	return parsed.Path
}

func (m sarifMessage) spell(rule *sarifRule) string {
	text := cmp.Or(m.Text, m.Markdown, rule.MessageStrings[m.ID].Text, rule.ShortDescription.Text)
	var pairs []string
	for i, argument := range m.Arguments {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", argument)
	}
	return strings.Join(strings.Fields(strings.NewReplacer(pairs...).Replace(text)), " ")
}
