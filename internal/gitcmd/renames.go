package gitcmd

import (
	"strconv"
	"strings"
)

// Rename is a file that git takes for moved.
type Rename struct {
	From, To   string
	Similarity int // in percent
}

// Renames reads the fields that git prints for -z --name-status --diff-filter=R: a score, the old path and the new.
func Renames(fields []string) (all []Rename) {
	for ; len(fields) >= 3; fields = fields[3:] {
		similarity, _ := strconv.Atoi(strings.TrimLeft(fields[0], "\nR")) // `git log` starts a commit's list on a new line
		all = append(all, Rename{fields[1], fields[2], similarity})
	}
	return all
}
