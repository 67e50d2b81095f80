package convention

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/afterword/afterword"
)

const (
	maxPartners = 3  // named in one note
	maxFocused  = 12 // source files in a commit that is about one thing
)

// companions finds files that do not change without certain others.
func (r *repository) companions() []convention {
	with := polls{}
	for _, c := range r.commits {
		changed := r.notable(c.changed)
		if len(slices.DeleteFunc(slices.Clone(changed), isData)) > maxFocused {
			continue
		}
		for _, name := range changed {
			with.of(name).add(changed...)
		}
	}
	var found []convention
	told := map[string]bool{}
	for _, name := range with.busiest() {
		partners := slices.DeleteFunc(with[name].winners(), func(other string) bool { return !isNews(with, name, other) })
		// A file that changes with a group already told of would only repeat that note.
		if len(partners) == 0 || told[name] || !slices.ContainsFunc(partners, func(other string) bool { return !told[other] }) || len(found) == maxPerMiner {
			continue
		}
		found = append(found, companion(with, name, partners))
		for _, other := range partners {
			told[other] = told[other] || holds(with[other].votes[name], with[other].cases) || len(partners) > maxPartners
		}
	}
	return found
}

func companion(with polls, name string, partners []string) convention {
	weakest := partners[len(partners)-1]
	c := convention{
		key: "together:" + name, kind: typeWorkflow, files: append([]string{name}, partners[:min(len(partners), maxPartners)]...),
		rule:    fmt.Sprintf("When you change %s, also update %s", code(name), list(globbed(partners))),
		support: "changed together in " + with[name].support(weakest, "commits"),
	}
	group := globbed(slices.Sorted(slices.Values(append(slices.Clone(partners), name))))
	if len(group) == 1 || !slices.ContainsFunc(partners, func(other string) bool { return !holds(with[other].votes[name], with[other].cases) }) {
		c.key, c.rule = "together:"+group[0], "Keep "+answerIf(len(group) == 1, "all of ")+list(group)+" in step"
	}
	if len(group) == 1 && !strings.ContainsAny(path.Dir(name)+path.Ext(name), `[]{}?*\`) {
		c.trigger.WhenFile = group[0]
	}
	return c
}

// globbed writes many files of one folder and extension, such as translations, as one pattern.
func globbed(names []string) []string {
	glob := func(name string) string { return path.Join(path.Dir(name), "*"+path.Ext(name)) }
	count := map[string]int{}
	for _, name := range names {
		count[glob(name)]++
	}
	var out []string
	for _, name := range names {
		if count[glob(name)] > maxPartners+1 {
			name = glob(name)
		}
		if !slices.Contains(out, name) {
			out = append(out, name)
		}
	}
	return out
}

func isData(name string) bool { return languageOf(path.Ext(name)) == "" }

// isNews reports whether a newcomer to name might miss other. Tests are no news, nor is a file that most work
// touches anyway, nor a like neighbour that often changes alone.
func isNews(with polls, name, other string) bool {
	a, b := describe(name, false), describe(other, false)
	if name == other || a.testName != "" || b.testName != "" {
		return false
	}
	together, alike := with[other].votes[name], a.ext == b.ext || a.language != "" && a.language == b.language
	if holds(together, with[other].cases) {
		return !alike || together >= minCases
	}
	if alike {
		return a.dir != b.dir && together >= minCases && with[other].cases <= 2*together
	}
	return with[other].cases <= 5*together
}

// notable keeps the files that still exist, and whose changing together with others would tell something.
func (r *repository) notable(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !r.present[name] || isLock(name) || isChangelog(name) })
}

func list(names []string) string {
	var parts []string
	for _, name := range names[:min(len(names), maxPartners+1)] {
		parts = append(parts, code(name))
	}
	if more := len(names) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

// registries finds the files that must hear of each new file in a folder: an index, a router, a build list.
func (r *repository) registries() []convention {
	edited := polls{}
	for _, c := range r.commits {
		folders := map[string]bool{}
		for _, name := range c.added {
			if f := describe(name, true); r.present[name] && !f.inTests && f.dir != "." {
				folders[f.dir] = true
			}
		}
		existing := slices.DeleteFunc(r.notable(c.changed), func(name string) bool { return slices.Contains(c.added, name) })
		for dir := range folders {
			edited.of(dir).add(existing...)
		}
	}
	var found []convention
	for _, dir := range edited.busiest() {
		if all := edited[dir].winners(); len(all) > 0 && len(found) < maxPerMiner {
			all = all[:min(len(all), maxPartners)]
			found = append(found, convention{key: "registry:" + dir, kind: typeWorkflow, files: all,
				rule:    fmt.Sprintf("When you add a file to %s, also update %s", code(dir+"/"), list(all)),
				support: edited[dir].support(all[len(all)-1], "such commits")})
		}
	}
	return found
}

// duties finds what a change to the code comes with: tests, and a line in the changelog.
func (r *repository) duties() []convention {
	isCode := func(name string) bool {
		f := describe(name, false)
		return f.language != "" && f.language != "shell" && !f.inTests && isOurs(name)
	}
	var changes, additions, logged poll
	for _, c := range r.commits {
		tests, logs := "", []string{}
		for _, name := range c.changed {
			if describe(name, false).inTests {
				tests = "tests"
			} else if isChangelog(name) && r.present[name] {
				logs = append(logs, name)
			} else if dir := path.Dir(name); slices.Contains([]string{".changeset", "changelog.d", "newsfragments"}, path.Base(dir)) {
				logs = append(logs, dir+"/")
			}
		}
		if slices.ContainsFunc(c.changed, isCode) && changes.cases < maxRecent {
			changes.add(tests)
			logged.add(logs...)
		}
		if slices.ContainsFunc(c.added, isCode) && additions.cases < maxRecent {
			additions.add(tests)
		}
	}
	var found []convention
	if tests, ok := changes.winner(); ok {
		found = append(found, convention{key: "with-tests", kind: typeWorkflow,
			rule: "Add or update tests with every fix or feature", support: changes.support(tests, "commits that change code")})
	} else if tests, ok := additions.winner(); ok {
		found = append(found, convention{key: "with-tests", kind: typeWorkflow,
			rule: "Add tests with every new module or feature", support: additions.support(tests, "commits that add code")})
	}
	if log, ok := logged.winner(); ok {
		found = append(found, convention{key: "with-changelog", kind: typeWorkflow, trigger: beforeCommit(),
			rule: "Record every fix or feature in the changelog, " + code(log), support: logged.support(log, "commits that change code")})
	}
	return found
}

func beforeCommit() afterword.Trigger { return afterword.Trigger{WhenCommand: "git commit*"} }

// messageForms finds the form of commit messages.
func (r *repository) messageForms() []convention {
	conventional := regexp.MustCompile(`^(?:feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(?:\([^)]*\))?!?: `)
	ticket := regexp.MustCompile(`^(\[?)([A-Z][A-Z0-9]{1,9})-\d+\b`)
	area := regexp.MustCompile(`^[\w./,() -]{1,40}: \S`)
	var forms, areas, signed poll
	for _, c := range r.messages {
		form := ""
		if conventional.MatchString(c.subject) {
			form = "Write commit messages and pull request titles as Conventional Commits: `fix: …`, `feat(scope): …`"
		} else if parts := ticket.FindStringSubmatch(c.subject); parts != nil {
			form = "Start commit messages with the ticket: " + code(parts[1]+parts[2]+"-123"+strings.Repeat("]", len(parts[1]))+" …")
		}
		forms.add(form)
		areas.add(answerIf(area.MatchString(c.subject), "Start commit messages with the area changed: `area: …`"))
		signed.add(answerIf(c.signedOff, "Sign off commits: `git commit -s`"))
	}
	if _, ok := forms.winner(); !ok {
		forms = areas
	}
	return append(messageRule("commit-subject", &forms), messageRule("commit-sign-off", &signed)...)
}

func messageRule(key string, rules *poll) []convention {
	rule, ok := rules.winner()
	if !ok {
		return nil
	}
	return []convention{{key: key, kind: typeWorkflow, rule: rule, support: rules.support(rule, "recent commits"), trigger: beforeCommit()}}
}

func answerIf(condition bool, answer string) string {
	if condition {
		return answer
	}
	return ""
}
