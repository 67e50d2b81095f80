package session

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/changes"
	"github.com/afterword/afterword/internal/learn/faillog"
)

// Edited notes that the agent changed files, given as by [Session.Paths].
func (s *Session) Edited(ctx context.Context, paths []string) error {
	return s.update(ctx, func(st *state) error {
		st.edited(paths)
		return nil
	})
}

// Ran learns a command's failures, or the fix of those that it had before. It returns the failures, and the
// notes of those that were known.
func (s *Session) Ran(ctx context.Context, command Command) (failures []faillog.Failure, known []afterword.Note, err error) {
	o := judge(command, s.Workspace.Root)
	if len(o.work) == 0 {
		return nil, nil, nil
	}
	var writes []write
	if len(o.failures) > 0 {
		writes = []write{{Failures: maskFailures(o.failures)}}
	}
	tree := sync.OnceValue(func() string { return s.Snapshot(ctx) })
	untracked := s.update(ctx, func(st *state) error {
		key := digest(command.ID, command.Line, command.Output, strconv.Itoa(command.Exit))
		if command.ID != "" && slices.Contains(st.Handled, key) {
			writes = nil
			return nil
		}
		st.Handled = push(st.Handled, key)
		st.checked(o, tree)
		if !o.passed {
			st.failed(o, tree)
			return nil
		}
		for _, closed := range st.passed(o) {
			if fix, known := s.measureFix(ctx, closed, tree()); known {
				writes = append(writes, write{Fix: &fix})
			}
		}
		return nil
	})
	if len(writes) == 0 {
		return nil, nil, untracked
	}
	result, err := s.submit(ctx, writes...)
	return o.failures, result.offers, errors.Join(untracked, err)
}

// measureFix asks git what changed since a failure, which it knows better than the agent's tool calls. Where git could
// not tell, seeing no change is no proof of flakiness.
func (s *Session) measureFix(ctx context.Context, f openFailure, tree string) (measured fix, known bool) {
	if f.Tree != "" && tree != "" {
		if f.Tree == tree {
			return f.fix, true
		}
		if files, err := changes.Between(ctx, s.Workspace.Root, f.Tree, tree); err == nil {
			f.Edited = changes.Summarize(files).Files
		}
	}
	return f.fix, len(f.Edited)+len(f.Ran) > 0 || !s.Workspace.InRepository
}
