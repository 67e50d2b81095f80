package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/suggest"
)

// parent returns a command that only holds others.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: use, Short: short, Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(children...)
	return command
}

// noArguments is cobra.NoArgs with a suggestion for a mistyped subcommand.
func noArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !command.HasSubCommands() {
		return fmt.Errorf("unexpected argument %.60q", args[0])
	}
	command.SuggestionsMinimumDistance = 2
	if near := command.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %.60q: did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unknown command %.60q", args[0])
}

// arguments takes exactly the named arguments, and says which is missing. A name in brackets is optional.
func arguments(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return fmt.Errorf("unexpected argument %.60q: put text that has spaces in quotes", args[len(names)])
		}
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		return nil
	}
}

// someWords takes a text that may be typed without quotes.
func someWords(name string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		return arguments(name)(command, args[:min(len(args), 1)])
	}
}

func usageError(command *cobra.Command, err error) error {
	message := err.Error()
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near := suggest.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			message += ": did you mean --" + near + "?"
		} else if unknown.GetSpecifiedShortnames() != "" {
			message += ": put -- before text that starts with a dash"
		}
	}
	if at := strings.Index(message, ": strconv."); at >= 0 {
		message = message[:at] + ": it is not a number of the right sort"
	}
	return afterword.Errorf(afterword.Invalid, "%s\nUsage: %s\nSee `%s --help`.", message, command.UseLine(), command.CommandPath())
}

// shieldText lets pasted text such as "--- FAIL: TestCart" be an argument. No flag has a space in its name,
// and a space in front keeps the parser from trying it as one.
func shieldText(root *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if !strings.HasPrefix(arg, "-") || !strings.ContainsAny(arg, " \t\n") || regexp.MustCompile(`^(--[a-z-]+=|-C[^ ])`).MatchString(arg) {
			continue
		}
		if command, _, err := root.Find(args[:i]); err == nil && (i == 0 || !takesValue(command, args[i-1])) {
			args[i] = " " + arg
		}
	}
	return args
}

func takesValue(command *cobra.Command, arg string) bool {
	name, long := strings.CutPrefix(arg, "--")
	flag := command.Flag(name)
	return arg == "-C" || long && flag != nil && flag.NoOptDefVal == ""
}
