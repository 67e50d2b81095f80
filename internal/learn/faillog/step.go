package faillog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

const (
	maxSteps   = 12   // bounds the work on a log that holds many failed jobs
	originSpan = 1000 // lines within which a log from gh shows its prefix
)

// A step is one command of a CI job. Output with no runner around it is a single step.
type step struct {
	command string
	script  []string // the runner's echo of the command
	excerpt excerpt
	failed  bool
}

// A splitter follows a log from step to step, and explains those that failed.
type splitter struct {
	opts      Options
	step      step
	origin    []byte // the job and step that gh puts before each line
	inScript  bool
	inCleanup bool
	skip      int  // lines that may still be the runner's repetition of the command
	passed    bool // the runner has said that the job is over, and nothing has started since
	count     int
	explained int
	found     []Failure
}

func newSplitter(opts Options) *splitter {
	return &splitter{opts: opts, step: step{command: opts.Command}}
}

func (s *splitter) add(raw []byte) {
	if s.full() {
		return
	}
	raw = plainSpaces(raw)
	if s.count++; s.origin != nil || s.count <= originSpan {
		raw = s.followOrigin(raw)
	}
	raw, _ = cutStamp(raw)
	switch event, command := classify(raw); event {
	case output:
		s.addOutput(raw)
	case stepStart:
		if !s.inCleanup {
			s.start(command)
		}
	case scriptEcho:
		s.start(command)
		s.inScript = true
	case verdictStart:
		s.skip = maxLines
	case groupEnd:
		s.inScript = false
	case annotation:
		s.step.failed = true
		s.step.excerpt.add(raw)
	case stepPassed:
		s.start("")
	case stepFailed:
		s.step.failed = true
		s.start("")
	case cleanup:
		s.inCleanup = true
	case jobPassed:
		s.start("")
		s.passed = true
	case jobFailed:
		s.step.failed = s.step.failed || len(s.found) == 0 || s.inCleanup
		s.start("")
	case chatter:
	}
}

// followOrigin removes gh's prefix from a line, and starts a step when the prefix changes.
func (s *splitter) followOrigin(raw []byte) []byte {
	if s.origin != nil && bytes.HasPrefix(raw, s.origin) {
		return raw[len(s.origin):]
	}
	origin, rest := cutOrigin(bytes.TrimPrefix(raw, []byte(bom)))
	if origin != nil {
		s.origin = append(s.origin[:0], origin...)
		_, name, _ := bytes.Cut(origin, []byte("\t"))
		s.start(strings.TrimPrefix(shown(name), "UNKNOWN STEP"))
	}
	return rest
}

func (s *splitter) addOutput(raw []byte) {
	switch {
	case s.skip > 0:
		s.skip--
	case s.inScript && len(s.step.script) < maxLines:
		s.step.script = append(s.step.script, shown(raw))
	case !s.inScript && !s.inCleanup:
		s.step.excerpt.add(raw)
	}
}

// start closes the current step and opens the next.
func (s *splitter) start(command string) {
	if s.step.failed {
		s.explain()
	}
	s.step.excerpt.reset()
	s.step = step{command: command, excerpt: s.step.excerpt}
	s.inScript, s.inCleanup, s.passed, s.skip = false, false, false, 0
}

func (s *splitter) explain() {
	s.explained++
	for _, failure := range explainStep(&s.step, s.opts.Root) {
		// What only follows from an earlier step's failure is rarely recognised, and not worth a note.
		if len(s.found) == 0 || failure.Category != Other {
			s.found = addFailure(s.found, failure)
		}
	}
}

func (s *splitter) full() bool {
	return len(s.found) >= maxFailures || s.explained >= maxSteps
}

// finish explains the last step, which no runner has judged, unless an earlier one failed.
func (s *splitter) finish() []Failure {
	if len(s.found) == 0 && s.opts.Failed {
		s.step.failed = true
		s.step.command = cmp.Or(s.step.command, s.opts.Command)
	}
	if s.step.failed || len(s.found) == 0 && !s.passed {
		s.explain()
	}
	return append([]Failure{}, s.found...)
}

// addFailure appends a failure, or adds its tests to the one that it repeats, as the cases of one test do.
func addFailure(found []Failure, failure Failure) []Failure {
	at := slices.IndexFunc(found, func(f Failure) bool { return f.Fingerprint == failure.Fingerprint })
	if at >= 0 {
		for _, test := range failure.Tests {
			if len(found[at].Tests) < maxTests && !slices.Contains(found[at].Tests, test) {
				found[at].Tests = append(found[at].Tests, test)
			}
		}
	} else if len(found) < maxFailures {
		found = append(found, failure)
	}
	return found
}
