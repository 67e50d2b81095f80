package op

import "context"

// Steps runs work that is too slow for a call's one transaction, as short transactions with none open in between.
// Each is given a [Call] of the same caller. It is for derived data: a write neither makes a project nor marks its day.
type Steps struct {
	*Environment
	Read, Write func(ctx context.Context, step func(*Call) error) error
}
