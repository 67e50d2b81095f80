// Package loop runs an agent until a check passes, and keeps what the tries taught.
package loop

import "cmp"

// Spec says what a loop works toward and when it stops.
type Spec struct {
	Name, Goal string
	// Memory is the path of the memory file, or empty.
	Memory string
	LookAt []string
	Checks []Check
	// Tries is the most times that the agent acts; zero means the default.
	Tries int
	// NoPlan has the agent act without a plan first.
	NoPlan bool
	// Reflect asks the agent why a check failed before it tries again, about ReflectOn if that is set.
	Reflect   bool
	ReflectOn string
	// Warning is shown when the tries run out.
	Warning string
}

// Check is a shell command that must hold for the loop to be done.
type Check struct {
	Command string
	// Times is how often it must pass in a row.
	Times int
	// Silent means that it holds when it prints nothing, as a search does that finds nothing.
	Silent bool
}

// Over returns s with what it leaves unset taken from base.
func (s Spec) Over(base Spec) Spec {
	base.Goal, base.Memory, base.Tries = cmp.Or(s.Goal, base.Goal), cmp.Or(s.Memory, base.Memory), cmp.Or(s.Tries, base.Tries)
	base.Reflect = base.Reflect || s.Reflect
	if len(s.Checks) > 0 {
		base.Checks = s.Checks
	}
	return base
}
