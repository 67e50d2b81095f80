package loop

import (
	"cmp"
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/learn/transcript"
)

const promptSlot = "{prompt}"

// agent is a program that takes a prompt.
type agent struct {
	program string
	args    []string
}

// findAgent checks an agent's command line. A relative program is relative to dir.
func findAgent(command []string, dir string) (agent, error) {
	if len(command) == 0 {
		return agent{}, afterword.Errorf(afterword.Invalid, "no agent is given; put its command after --, as in: -- claude -p")
	}
	name := command[0]
	if filepath.Base(name) != name && !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	program, err := exec.LookPath(name)
	if err != nil {
		return agent{}, afterword.Errorf(afterword.Invalid,
			"cannot run the agent %q: it is not an executable file or not on PATH; install it, or give its path and its arguments as separate words", command[0])
	}
	// A prompt holds what tools and files said, so no shell may ever read it as code.
	batch := slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(program)))
	for _, arg := range command[1:] {
		flag, _, hasSlot := strings.Cut(arg, promptSlot)
		alone := arg == promptSlot || strings.HasPrefix(flag, "-") && !strings.Contains(flag, " ") && arg == flag+promptSlot
		if hasSlot && (!alone || batch) {
			return agent{}, afterword.Errorf(afterword.Invalid,
				"%s in %q could be run as code; make it an argument of its own to a program that is no batch file, or leave it out to use standard input", promptSlot, arg)
		}
	}
	return agent{program, command[1:]}, nil
}

func (a agent) name() string {
	return strings.TrimSuffix(filepath.Base(a.program), filepath.Ext(a.program))
}

func (a agent) command(prompt string) *exec.Cmd {
	args := make([]string, len(a.args))
	for i, arg := range a.args {
		args[i] = strings.Replace(arg, promptSlot, prompt, 1)
	}
	cmd := exec.Command(a.program, args...) //nolint:gosec,noctx // The user's own agent; runGroup ends it.
	if slices.Equal(args, a.args) {
		cmd.Stdin = strings.NewReader(prompt)
	}
	return cmd
}

// reply is what an agent did with a prompt.
type reply struct {
	// words is all that the agent said, and answer the last of it.
	words, answer string
	// session is nil unless the output was a known agent's JSON.
	session *transcript.Session
	// complaint is the agent's own error.
	complaint string
	exit      int
}

// ask runs the agent to its end, showing its output on live. The reply is valid even with an error.
func (a agent) ask(ctx context.Context, prompt string, in place, live func() io.WriteCloser) (reply, error) {
	var stdout, stderr capture
	liveOut, liveErr := live(), live()
	defer liveOut.Close()
	defer liveErr.Close()
	cmd := a.command(prompt)
	cmd.Dir, cmd.Env = in.dir, in.env
	cmd.Stdout, cmd.Stderr = io.MultiWriter(&stdout, liveOut), io.MultiWriter(&stderr, liveErr)
	exit, err := runGroup(ctx, cmd)
	r := readReply(stdout.String(), prompt)
	if r.exit = exit; exit != 0 {
		r.complaint = cmp.Or(r.complaint, lastLine(clean(stderr.String())), lastLine(r.words))
	}
	return r, err
}

// place is where a process runs.
type place struct {
	dir string
	env []string
}

func readReply(output, prompt string) reply {
	session, err := transcript.Read(strings.NewReader(output))
	if err != nil {
		words := withoutEcho(clean(output), prompt)
		return reply{words: words, answer: words}
	}
	var said []string
	for _, event := range session.Events {
		if event.Kind == transcript.Reply && event.Text != session.FinalText {
			said = append(said, event.Text)
		}
	}
	return reply{
		words:     withoutEcho(clean(strings.Join(append(said, session.FinalText), "\n")), prompt),
		answer:    withoutEcho(clean(session.FinalText), prompt),
		session:   session,
		complaint: session.Failure,
	}
}

// withoutEcho drops the prompt's own lines, which some agents print back: they cite nothing and teach nothing.
func withoutEcho(text, prompt string) string {
	given := map[string]bool{}
	for line := range strings.Lines(prompt) {
		line = strings.TrimSpace(line)
		given[line] = line != "" && !strings.HasPrefix(line, "```")
	}
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, prompt, "")) {
		if trimmed := strings.TrimSpace(line); !given[trimmed] && !given[strings.TrimLeft(trimmed, "> ")] {
			out.WriteString(line)
		}
	}
	return strings.TrimSpace(out.String())
}

var lessonLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:[-*•] +|\d+\. +)?(?:\*\*)?LESSON(?:\*\*)?:(?:\*\*)?[ \t]*(.*)$`)
})

func (r reply) lessons() []string {
	var all []string
	for _, m := range lessonLine().FindAllStringSubmatch(r.words, -1) {
		all = append(all, m[1])
	}
	return all
}

// clean makes a process's output plain text: no colours, no control characters, valid UTF-8.
func clean(output string) string { return brief.Printable(strings.ToValidUTF8(output, "\uFFFD")) }

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// shorten cuts text to at most limit bytes, and shows that it did.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
