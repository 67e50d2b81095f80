// Packaging writes what a release package holds besides the binary: completions, manual pages and licence notices.
//
//	go run ./packaging FOLDER VERSION DATE
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/afterword/afterword/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: packaging FOLDER VERSION DATE (as RFC 3339)")
	}
	folder, version := os.Args[1], os.Args[2]
	date, err := time.Parse(time.RFC3339, os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(
		writeCompletions(filepath.Join(folder, "completions")),
		writeManual(filepath.Join(folder, "man1"), version, date),
		writeNotices(filepath.Join(folder, "THIRD_PARTY_NOTICES")),
	); err != nil {
		log.Fatal(err)
	}
}

func writeCompletions(folder string) error {
	root := cli.Root()
	return errors.Join(
		renew(folder),
		root.GenBashCompletionFileV2(filepath.Join(folder, "afterword.bash"), true),
		root.GenZshCompletionFile(filepath.Join(folder, "_afterword")),
		root.GenFishCompletionFile(filepath.Join(folder, "afterword.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(folder, "afterword.ps1")),
	)
}

// renew leaves nothing of an earlier build in a folder.
func renew(folder string) error {
	return errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755))
}
