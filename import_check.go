package afterword

import (
	"fmt"
	"strings"
)

// ImportCheck is what the check of one part of a file leaves open, because it depends on the other parts.
type ImportCheck struct {
	Claims []ImportClaim `json:"claims,omitempty"`
}

// ImportClaim is a numbered record that the store lacks, and that a line brings or refers to.
type ImportClaim struct {
	Line int `json:"line"`
	// Project is the same for all lines that go to one project. Name is such as "campaign#1".
	Project string `json:"project"`
	Name    string `json:"name"`
	// Mark is empty if the line only refers to the record. Two lines bring the same record if one's mark starts with the other's.
	Mark string `json:"mark,omitempty"`
}

// importLedger holds the mark of each numbered record that a file has brought so far, by project and name.
type importLedger map[string]map[string]string

func (l importLedger) enter(claims []ImportClaim) error {
	for _, claim := range claims {
		if l[claim.Project] == nil {
			l[claim.Project] = map[string]string{}
		}
		switch earlier := l[claim.Project][claim.Name]; {
		case earlier == "" && claim.Mark == "":
			return Errorf(Invalid, "line %d: its %s is neither stored nor on an earlier line", claim.Line, claim.Name)
		case earlier == "":
			l[claim.Project][claim.Name] = claim.Mark
		case !strings.HasPrefix(earlier, claim.Mark) && !strings.HasPrefix(claim.Mark, earlier):
			return Errorf(Conflict,
				"line %d: an earlier line has another %s, and numbers cannot change: import each export into a project of its own with --project NAME",
				claim.Line, claim.Name)
		}
	}
	return nil
}

// stoppedAt says how far an import got, and advises another try only if the same lines may then be taken.
func stoppedAt(line int, cause error) error {
	switch code := ErrorCode(cause); {
	case line == 1:
		return cause
	case code == Unavailable || code == Internal:
		return fmt.Errorf("%w (the lines before %d are stored; import the file again to finish)", cause, line)
	}
	return fmt.Errorf("%w (the lines before %d are stored)", cause, line)
}
