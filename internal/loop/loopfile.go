package loop

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

const maxSpecBytes = 1 << 20

// statement is one form of line in a loop file.
type statement struct {
	opening string // the words that it starts with
	usage   string
	pattern string
	repeats bool
	apply   func(s *Spec, groups []string)
}

const quoted = `["“”](.+)["“”]`

func statements() []statement {
	return []statement{
		{"loop", `loop "NAME":`, `loop +` + quoted + ` *:?`, false, func(s *Spec, g []string) { s.Name = g[1] }},
		{"goal", `goal: TEXT`, `goal *: *(.+)`, false, func(s *Spec, g []string) { s.Goal = g[1] }},
		{"remember", `remember in "FILE.md"`, `remember +in +` + quoted, false, func(s *Spec, g []string) { s.Memory = g[1] }},
		{"look at", `look at: PATH, PATH, and the last failure`, `look +at *: *(.+)`, true,
			func(s *Spec, g []string) { s.LookAt = append(s.LookAt, places(g[1])...) }},
		{"done when", `done when "COMMAND" passes, … passes 3 times, or … finds nothing`,
			`done +when +` + quoted + ` +(?:passes(?: +([1-9]\d{0,3}) +times?(?: +in a row)?)?|(finds +nothing))`, true,
			func(s *Spec, g []string) {
				times, _ := strconv.Atoi(g[2]) // no number is once
				s.Checks = append(s.Checks, Check{Command: unescape(g[1]), Times: max(times, 1), Silent: g[3] != ""})
			}},
		{"each cycle", `each cycle: plan, then act, then observe (or: act, then observe)`, `each +cycle *: *(plan,? +(?:then +)?)?act,? +(?:then +)?observe`, false,
			func(s *Spec, g []string) { s.NoPlan = g[1] == "" }},
		{"when it fails", `when it fails: reflect [on TOPIC], then plan again`, `when +it +fails *: *reflect(?: +on +(.+?))?,? +then +plan +again`, false,
			func(s *Spec, g []string) { s.Reflect, s.ReflectOn = true, g[1] }},
		{"after", `after 6 tries: stop and warn "TEXT"`, `after +([1-9]\d{0,5}) +tr(?:y|ies) *: *stop(?: +and +warn +` + quoted + `)?`, false,
			func(s *Spec, g []string) {
				s.Tries, _ = strconv.Atoi(g[1]) // the pattern admits only digits
				s.Warning = g[2]
			}},
	}
}

// ReadSpec reads a loop file. Its memory file is relative to it.
func ReadSpec(path string) (Spec, error) {
	text, _, err := textfile.Read(path, maxSpecBytes)
	if errors.Is(err, fs.ErrNotExist) { // as Invalid, so that a script can tell it from a check that failed
		return Spec{}, afterword.Errorf(afterword.Invalid, "the loop file %s does not exist; correct the path, or give --goal and --until", path)
	}
	if err != nil {
		return Spec{}, err
	}
	spec, err := parseSpec(filepath.Base(path), text)
	if spec.Memory != "" && !filepath.IsAbs(spec.Memory) {
		spec.Memory = filepath.Join(filepath.Dir(path), spec.Memory)
	}
	return spec, err
}

// parseSpec refuses every line that it does not know: one might be a safeguard.
func parseSpec(name, text string) (Spec, error) {
	var spec Spec
	known, seen := statements(), map[string]int{}
	patterns := make([]*regexp.Regexp, len(known))
	for i, s := range known {
		patterns[i] = regexp.MustCompile(`(?i)^` + s.pattern + `\.?$`)
	}
	joinedChecks := regexp.MustCompile(`(?i)^done.*["”] +(?:passes|finds +nothing)\b[^"“”]* ["“]`)
	for n, line := range strings.Split(text, "\n") {
		line = withoutComment(strings.NewReplacer("\t", " ", "\u00a0", " ").Replace(line))
		if line == "" {
			continue
		}
		refuse := func(why string) (Spec, error) {
			return Spec{}, afterword.Errorf(afterword.Invalid, "%s, line %d: %.120q %s", name, n+1, line, why)
		}
		words := strings.ToLower(strings.Join(strings.Fields(line), " "))
		i := slices.IndexFunc(known, func(s statement) bool { return strings.HasPrefix(words, s.opening) })
		if i < 0 {
			return refuse("is not supported, and ignoring it could be unsafe; remove it (afterword loop --help lists the lines that are)")
		}
		s, groups := known[i], patterns[i].FindStringSubmatch(line)
		switch {
		case groups == nil:
			return refuse("is not supported; write: " + s.usage)
		case joinedChecks.MatchString(line):
			return refuse("holds several checks; give each a line of its own")
		case len(seen) == 0 && i > 0:
			return refuse("comes before the loop's name; start the file with: " + known[0].usage)
		case seen[s.opening] > 0 && !s.repeats:
			return refuse("repeats line " + strconv.Itoa(seen[s.opening]) + "; a file holds one loop, and a loop one such line")
		}
		seen[s.opening] = n + 1
		s.apply(&spec, groups)
	}
	if len(seen) == 0 {
		return Spec{}, afterword.Errorf(afterword.Invalid, "%s holds no loop; start it with: %s", name, known[0].usage)
	}
	return spec, nil
}

// withoutComment trims a line and cuts off its comment. A # inside quotes or before a digit, as in "issue #12", is text.
func withoutComment(line string) string {
	line, inQuotes := strings.TrimSpace(line), false
	for i, r := range line {
		switch before := line[:i]; {
		case strings.ContainsRune(`"“”`, r) && !strings.HasSuffix(before, `\`):
			inQuotes = !inQuotes
		case r == '#' && (i == 0 || !inQuotes && strings.HasSuffix(before, " ") && strings.IndexAny(line[i:], "0123456789") != 1):
			return strings.TrimSpace(before)
		}
	}
	return line
}

// places splits the list after "look at:". The last failure is always shown, so it is left out.
func places(list string) []string {
	var all []string
	for place := range strings.SplitSeq(strings.ReplaceAll(list, " and ", ","), ",") {
		place = strings.Trim(place, ` "“”`)
		if place != "" && !strings.EqualFold(strings.TrimSuffix(place, "."), "the last failure") {
			all = append(all, place)
		}
	}
	return all
}

// unescape reads \" as a quote, unless the command also has bare quotes and so was written as the shell takes it.
func unescape(command string) string {
	if strings.Count(command, `"`) != strings.Count(command, `\"`) {
		return command
	}
	return strings.ReplaceAll(command, `\"`, `"`)
}
