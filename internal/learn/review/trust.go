package review

import (
	"slices"
	"strings"
)

// Trust says whose words may reach a prompt before someone has accepted them.
type Trust struct {
	// Reviewers are logins that the user vouches for. They may name bots.
	Reviewers []string
	// CanWrite asks whether a person has write access. It is nil where nobody can be asked.
	CanWrite func(login string) (bool, error)
}

func (t Trust) trusts(r *Remark) (bool, error) {
	bare := func(login string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(login), "@"), "[bot]")
	}
	switch {
	case r.Author != "" && slices.ContainsFunc(t.Reviewers, func(login string) bool {
		// Anyone could register a trusted app's name as a person's login.
		return bare(login) == bare(r.Author) && (r.Bot || !strings.HasSuffix(login, "[bot]"))
	}):
		return true, nil
	case r.Bot:
		return false, nil
	case r.Association == "OWNER", r.Association == "MEMBER", r.Association == "COLLABORATOR":
		return true, nil
	case r.Author == "" || t.CanWrite == nil:
		return false, nil
	}
	return t.CanWrite(r.Author)
}
