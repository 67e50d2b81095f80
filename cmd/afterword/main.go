// Afterword is memory for autonomous and coding agents. Run it with no arguments for help.
package main

import (
	"os"

	"github.com/afterword/afterword/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
