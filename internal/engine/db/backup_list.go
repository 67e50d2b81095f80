package db

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	// The list is a file beside the store, since a table would forget the later backups when one is restored.
	backupListSuffix     = ".backups"
	migrationBackupInfix = ".format-"
	partialInfix         = ".partial-"
)

// RecordBackup adds an absolute path to those that [Backups] looks at.
func RecordBackup(storePath, path string) error {
	if slices.Contains(recorded(storePath), path) {
		return nil
	}
	list, err := os.OpenFile(storePath+backupListSuffix, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = list.WriteString(strconv.Quote(path) + "\n")
	return errors.Join(err, list.Sync(), list.Close())
}

func recorded(storePath string) (paths []string) {
	list, _ := os.ReadFile(storePath + backupListSuffix) // there is none before the first backup
	for line := range strings.Lines(string(list)) {
		if path, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// Backups returns the copies of a SQLite store that are still where they were written: those that were asked for,
// those made before a migration, and what a crash left of either.
func Backups(storePath string) []string {
	found := startingAs(storePath + migrationBackupInfix)
	for _, path := range recorded(storePath) {
		if _, err := os.Stat(path); err == nil {
			found = append(found, path)
		}
		found = append(found, startingAs(path+partialInfix)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func startingAs(prefix string) (paths []string) {
	folder := filepath.Dir(prefix)
	entries, _ := os.ReadDir(folder) // a folder that is gone holds no backup
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(prefix)) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
