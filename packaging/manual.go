package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/afterword/afterword/internal/cli"
)

// Cobra's own generator reads help as Markdown, which turns its globs into emphasis and runs its tables together.

func writeManual(folder, version string, date time.Time) error {
	if err := renew(folder); err != nil {
		return err
	}
	root := cli.Root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return writePages(folder, root, fmt.Sprintf(`1 %s "Afterword %s" "Afterword manual"`, date.Format(time.DateOnly), version))
}

func writePages(folder string, command *cobra.Command, edition string) error {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	_, err := zipped.Write([]byte(page(command, edition)))
	err = errors.Join(err, zipped.Close(), os.WriteFile(filepath.Join(folder, pageName(command)+".1.gz"), packed.Bytes(), 0o644))
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			err = errors.Join(err, writePages(folder, child, edition))
		}
	}
	return err
}

func pageName(command *cobra.Command) string {
	return strings.ReplaceAll(command.CommandPath(), " ", "-")
}

func page(command *cobra.Command, edition string) string {
	var out strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&out, ".SH %s\n%s", title, body)
		}
	}
	fmt.Fprintf(&out, ".TH %s %s\n.nh\n.ad l\n", strings.ToUpper(pageName(command)), edition)
	section("NAME", escape(pageName(command)+" - "+command.Short))
	section("SYNOPSIS", escape(command.UseLine()))
	section("DESCRIPTION", paragraphs(command.Long))
	section("COMMANDS", children(command))
	section("OPTIONS", options(command.LocalFlags()))
	section("INHERITED OPTIONS", options(command.InheritedFlags()))
	section("EXAMPLES", paragraphs(command.Example))
	if command.HasParent() {
		section("SEE ALSO", ".BR "+pageName(command.Parent())+" (1)\n")
	} else {
		section("EXIT STATUS", "0 when done, 1 when it failed or found nothing by that name, 2 for bad usage or input.\n")
	}
	return out.String()
}

// paragraphs fills prose, and keeps indented lines as they are.
func paragraphs(text string) (body string) {
	for line := range strings.Lines(text) {
		switch line = strings.TrimRight(line, "\n"); {
		case line == "":
			body += ".PP\n"
		case line[0] == ' ' || line[0] == '\t':
			body += ".nf\n" + escape(line) + ".fi\n"
		default:
			body += escape(line)
		}
	}
	return body
}

func children(command *cobra.Command) (body string) {
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			body += ".TP\n.BR " + pageName(child) + " (1)\n" + escape(child.Short)
		}
	}
	return body
}

func options(flags *pflag.FlagSet) (body string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if !strings.Contains(" false 0 0s [] ", " "+flag.DefValue+" ") && flag.DefValue != "" {
			usage += " (default " + flag.DefValue + ")"
		}
		body += ".TP\n.B " + escape(name) + escape(usage)
	})
	return body
}

// escape spells one line so that roff prints it as it is, and what is copied from it can be run.
func escape(line string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "~", `\(ti`, "^", `\(ha`).Replace(line) + "\n"
}
