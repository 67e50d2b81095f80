// Package shell reads command lines without running them: which simple commands a line holds,
// whether one matches a glob, and whether one is a test or a build.
package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command is the words of a simple command, unquoted, without its assignments and redirections.
type Command []string

func (c Command) String() string { return strings.Join(c, " ") }

// maxNesting bounds scripts given to a shell inside scripts given to a shell.
const maxNesting = 4

// Commands returns the simple commands of a line in order, with those in subshells, substitutions
// and `sh -c` scripts. A line that is not valid Bash is cut at &&, ||, ; and |.
func Commands(line string) []Command { return commands(line, maxNesting) }

func commands(line string, nesting int) []Command {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return cutAtOperators(line)
	}
	var all []Command
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		command := make(Command, len(call.Args))
		for i, arg := range call.Args {
			command[i] = unquote(line, arg.Parts, false)
		}
		if script, ok := command.Unwrapped().script(); ok && nesting > 0 {
			all = append(all, commands(script, nesting-1)...)
		} else {
			all = append(all, command)
		}
		return true
	})
	return all
}

// unquote joins the parts of a word; expansions stay as they were written.
func unquote(line string, parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(line, part.Parts, true))
		default:
			if from, to := int(part.Pos().Offset()), int(part.End().Offset()); from <= to && to <= len(line) {
				text.WriteString(line[from:to])
			}
		}
	}
	return text.String()
}

// unescape drops each backslash that escapes the next character. Inside double quotes it escapes only a few.
func unescape(literal string, quoted bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("\\\"$`", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}

// Words returns the unquoted words of a line that holds nothing else, and otherwise nil.
func Words(line string) (words []string) {
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			return nil
		}
		words = append(words, unquote(line, word.Parts, false))
	}
	return words
}

func cutAtOperators(line string) []Command {
	var all []Command
	for _, piece := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("&|;\n", r) }) {
		if fields := strings.Fields(piece); len(fields) > 0 {
			all = append(all, fields)
		}
	}
	return all
}

// Program is the command's first word without its folder.
func (c Command) Program() string {
	if len(c) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(c[0]), ".exe")
}

// script returns the argument of `sh -c`.
func (c Command) script() (string, bool) {
	if len(c) < 3 || !isShell(c.Program()) {
		return "", false
	}
	return c[2], strings.HasPrefix(c[1], "-") && !strings.HasPrefix(c[1], "--") && strings.Contains(c[1], "c")
}

func isShell(program string) bool { return oneOf(program, "sh bash zsh dash") }

// Unwrapped returns the command that a launcher such as sudo, env, npx or `uv run` starts.
func (c Command) Unwrapped() Command {
	for inner, ok := c.unwrapOnce(); ok; inner, ok = c.unwrapOnce() {
		c = inner
	}
	return c
}

func (c Command) unwrapOnce() (Command, bool) {
	var rest Command
	switch program := c.Program(); {
	case len(c) < 2 || program == "command" && oneOf(c[1], "-v -V"):
		return nil, false
	case oneOf(program, "sudo doas env time nice nohup timeout command exec xargs npx bunx pnpx uvx"):
		rest = c[1:]
	case oneOf(program, "uv poetry pipenv pdm hatch") && c[1] == "run",
		oneOf(program, "npm pnpm yarn bundle") && oneOf(c[1], "exec dlx"),
		strings.HasPrefix(program, "python") && c[1] == "-m":
		rest = c[2:]
	}
	for len(rest) > 0 && isLauncherOption(rest[0]) {
		if oneOf(rest[0], "-u -g --with --package") && len(rest) > 1 {
			rest = rest[1:] // its value
		}
		rest = rest[1:]
	}
	return rest, len(rest) > 0
}

// isLauncherOption recognises a flag, an assignment, or a number such as timeout's.
func isLauncherOption(word string) bool {
	return word == "" || word[0] == '-' || strings.Contains(word, "=") ||
		word[0] >= '0' && word[0] <= '9' && strings.Trim(word, "0123456789.smh") == ""
}

func oneOf(word, choices string) bool {
	for choice := range strings.FieldsSeq(choices) {
		if choice == word {
			return true
		}
	}
	return false
}
