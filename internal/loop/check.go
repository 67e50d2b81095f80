package loop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// miss is a check that did not hold.
type miss struct {
	command string
	// how completes the sentence "It …": "exited with status 1".
	how    string
	output string
}

// run returns how the check failed, or nil if it held as often as it must.
func (c Check) run(ctx context.Context, in place, limit time.Duration) (*miss, error) {
	for round := 1; round <= c.Times; round++ {
		how, output, err := c.once(ctx, in, limit)
		if err != nil {
			return nil, err
		}
		if how == "" {
			continue
		}
		if c.Times > 1 {
			how += fmt.Sprintf(" on pass %d of %d", round, c.Times)
		}
		return &miss{c.Command, how, output}, nil
	}
	return nil, nil
}

func (c Check) once(ctx context.Context, in place, limit time.Duration) (how, output string, err error) {
	ctx, cancel := limited(ctx, limit, errStepTimeout)
	defer cancel()
	var all, stdout capture
	cmd := shell(c.Command)
	cmd.Dir, cmd.Env = in.dir, in.env
	cmd.Stdout, cmd.Stderr = &all, &all
	if c.Silent {
		cmd.Stdout = io.MultiWriter(&all, &stdout)
	}
	exit, err := runGroup(ctx, cmd)
	output = strings.TrimSpace(clean(all.String()))
	switch {
	case errors.Is(err, errStepTimeout):
		return fmt.Sprintf("did not end within %s", limit), output, nil
	case err != nil:
		return "", "", err
	case strings.TrimSpace(stdout.String()) != "":
		return "found something", output, nil
	case exit == 0, c.Silent && exit == 1 && output == "": // grep exits 1 when it finds nothing
		return "", output, nil
	case exit < 0:
		return "was killed by a signal", output, nil
	}
	return fmt.Sprintf("exited with status %d", exit), output, nil
}
