package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to interpret colours, which older ones do not by default.
func enableEscapes(stream *os.File) bool {
	var mode uint32
	console := windows.Handle(stream.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
