package cli

import (
	"os"

	"golang.org/x/term"
)

// style is what a stream can show. The zero value is plain text of any width.
type style struct {
	colour bool
	// width is the terminal's, in columns, and 0 if the stream is no terminal.
	width int
}

func styleOf(stream *os.File, getenv func(string) string) style {
	if !term.IsTerminal(int(stream.Fd())) {
		return style{}
	}
	width, _, err := term.GetSize(int(stream.Fd()))
	if err != nil || width <= 0 {
		width = 80
	}
	return style{width: width, colour: getenv("NO_COLOR") == "" && getenv("TERM") != "dumb" && enableEscapes(stream)}
}

func (s style) paint(code, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (s style) bold(text string) string   { return s.paint("1", text) }
func (s style) dim(text string) string    { return s.paint("2", text) }
func (s style) red(text string) string    { return s.paint("31", text) }
func (s style) green(text string) string  { return s.paint("32", text) }
func (s style) yellow(text string) string { return s.paint("33", text) }
func (s style) cyan(text string) string   { return s.paint("36", text) }
