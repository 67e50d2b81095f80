package op

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/project"
)

// Role is how much a principal may do. Each includes the one before it.
type Role string

// The roles of tokens.
const (
	RoleRead  Role = "read"
	RoleWrite Role = "write"
	RoleAdmin Role = "admin"
)

// Principal is whoever was authenticated: the holder of a token, or the [Owner].
type Principal struct {
	// Name is the token's name, and empty for the owner.
	Name string
	Role Role
	// Only limits the token to these projects.
	Only []string
}

// Owner returns the principal of someone who opened the store itself.
func Owner() Principal { return Principal{Role: RoleAdmin} }

// Has reports whether the principal's role includes the given one.
func (p Principal) Has(role Role) bool {
	order := []Role{RoleRead, RoleWrite, RoleAdmin}
	return slices.Index(order, p.Role) >= slices.Index(order, role)
}

// Require refuses an act, such as "purge", to a principal without the role.
func (p Principal) Require(role Role, act string) error {
	if p.Has(role) {
		return nil
	}
	return afterword.Errorf(afterword.Forbidden, "%s needs a token with the %s role, and %q has %s", act, role, p.Name, p.Role)
}

// Limited reports whether the principal is kept to some projects.
func (p Principal) Limited() bool { return len(p.Only) > 0 }

// RequireUnlimited refuses an act that reaches beyond single projects to a limited principal.
func (p Principal) RequireUnlimited(act string) error {
	if !p.Limited() {
		return nil
	}
	return afterword.Errorf(afterword.Forbidden, "%s reaches other projects, and the token %q is limited to %s", act, p.Name, strings.Join(p.Only, ", "))
}

// Reaches reports whether the principal may use the project.
func (p Principal) Reaches(target project.Project) bool {
	return !p.Limited() || slices.ContainsFunc(p.Only, target.Called)
}

// RequireProject refuses a project that the principal may not use.
func (p Principal) RequireProject(target project.Project) error {
	if p.Reaches(target) {
		return nil
	}
	return p.outside("this project")
}

// RequireResolved judges a known project as it was stored, so that a caller cannot claim it by adding a key.
// The refusal names the project in the caller's own words, which gives nothing away.
func (p Principal) RequireResolved(caller afterword.Caller, resolved project.Resolution) error {
	target := resolved.Project
	if target.Name == "" {
		return afterword.Errorf(afterword.Invalid, `the call names no project: give "project" in the body, ?project=NAME in the URL of /mcp, or the caller's checkout`)
	}
	if resolved.Stored.ID != "" {
		target = resolved.Stored
	}
	if p.Reaches(target) {
		return nil
	}
	named := caller.Checkout.Name
	if resolved.NameRefused {
		named = ""
	}
	return p.outside(fmt.Sprintf("the project %.200q", cmp.Or(caller.Project, named, caller.Checkout.Remote, caller.Checkout.Folder)))
}

func (p Principal) outside(what string) error {
	return afterword.Errorf(afterword.Forbidden, "the token %q is limited to %s, and does not reach %s: ask an administrator for one that does",
		p.Name, strings.Join(p.Only, ", "), what)
}
