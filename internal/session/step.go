package session

import (
	"path"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/learn/faillog"
	"github.com/afterword/afterword/internal/shell"
)

// Agents seldom run a check twice in the same words. For these tools we know which words may differ.
const (
	knownTools = "pytest py.test go jest vitest mocha rspec ruff mypy eslint"
	// displayFlags change what is printed, or when the tool stops.
	displayFlags = "-q -qq -v -vv -vvv -x -s -xq -xv -xvs -xsv -sv -vs -ra -rA -rf --quiet --verbose --silent --tb --no-header --color --no-color " +
		"--maxfail --exitfirst --bail --disable-warnings --durations --reporter --output-format -count -failfast -json"
	// filterFlags choose tests by name.
	filterFlags = "-k -run -t --testNamePattern --grep"
)

// step is what a simple command tried. Its arguments may hold secrets, so all but its paths are digests.
type step struct {
	Tool   string `json:"tool"`
	Filter string `json:"filter,omitempty"`
	// Targets end in a slash if they stand for all that is below them.
	Targets []string `json:"targets,omitempty"`
}

func listed(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func stepsOf(commands []shell.Command) []step {
	steps := make([]step, len(commands))
	for i, command := range commands {
		steps[i] = stepOf(command)
	}
	return steps
}

func stepOf(command shell.Command) (s step) {
	words := command.Unwrapped()
	if !command.IsCheck() || !listed(words.Program(), knownTools) {
		return step{Tool: digest(command...)}
	}
	tool := []string{words.Program()}
	for i := 1; i < len(words); i++ {
		flag, value, hasValue := strings.Cut(words[i], "=")
		previous := tool[len(tool)-1]
		mayBeValue := words[i-1] == previous && strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
		switch {
		case listed(flag, displayFlags):
		case listed(flag, filterFlags):
			if !hasValue && i+1 < len(words) {
				i++
				value = words[i]
			}
			s.Filter = digest(s.Filter, value)
		case strings.HasPrefix(flag, "-"), hasValue, mayBeValue, i == 1 && listed(tool[0], "go ruff"), i == 1 && flag == "run":
			tool = append(tool, words[i])
		default:
			s.Targets = append(s.Targets, target(tool[0], words[i]))
		}
	}
	if len(s.Targets) == 0 {
		s.Targets = []string{target(tool[0], ".")}
	}
	s.Tool = digest(tool...)
	return s
}

func target(tool, argument string) string {
	mask(&argument)
	if folder, below := strings.CutSuffix(argument, "/..."); below || tool != "go" {
		return path.Clean(folder) + "/"
	}
	return path.Clean(argument)
}

// covers reports whether s tries all that failed in another step. Files, if known, hold the tests that failed.
func (s step) covers(failed step, files []string) bool {
	if s.Tool != failed.Tool || s.Filter != "" && s.Filter != failed.Filter {
		return false
	}
	return s.reaches(failed.Targets) || len(files) > 0 && s.reaches(files)
}

func (s step) reaches(places []string) bool {
	for _, place := range places {
		file, _, _ := strings.Cut(place, "::")
		if !slices.ContainsFunc(s.Targets, func(target string) bool {
			return target == place || target == "./" && !strings.HasPrefix(file, "..") || strings.HasSuffix(target, "/") && strings.HasPrefix(file+"/", target)
		}) {
			return false
		}
	}
	return true
}

// testFiles returns the files of the failed tests, or nothing unless each failure names them as pytest does.
func testFiles(failures []faillog.Failure) (files []string) {
	for _, failure := range failures {
		if len(failure.Tests) == 0 {
			return nil
		}
		for _, test := range failure.Tests {
			file, _, named := strings.Cut(test, "::")
			if !named {
				return nil
			}
			files = push(files, file)
		}
	}
	return files
}
