package shell

import "strings"

// Match reports whether a glob matches any of the commands, as written or behind a launcher or a
// folder. In the glob, * stands for any text and ? for one character; one without either also
// matches the command with further arguments.
func Match(glob string, commands []Command) bool {
	glob = strings.Join(strings.Fields(glob), " ")
	if glob == "" {
		return false
	}
	if !strings.ContainsAny(glob, "*?") {
		glob += " *"
	}
	pattern := []rune(glob)
	for _, command := range commands {
		for ok := len(command) > 0; ok; command, ok = command.unwrapOnce() {
			bare := append(Command{command.Program()}, command[1:]...)
			for _, text := range []string{command.String(), bare.String(), bare.withoutGitOptions().String()} {
				if matches(pattern, []rune(text)) || strings.HasSuffix(glob, " *") && matches(pattern, []rune(text+" ")) {
					return true
				}
			}
		}
	}
	return false
}

// withoutGitOptions turns `git -C api push` into `git push`.
func (c Command) withoutGitOptions() Command {
	if c[0] != "git" {
		return c
	}
	rest := c[1:]
	for len(rest) > 2 && oneOf(rest[0], "-C -c") {
		rest = rest[2:]
	}
	return append(Command{"git"}, rest...)
}

// matches needs no more than len(pattern) × len(text) steps: it only ever returns to the last star.
func matches(pattern, text []rune) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}
