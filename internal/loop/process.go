package loop

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"sync"
	"time"
)

const (
	// grace is how long a process may take to end by itself once it is asked to.
	grace = 3 * time.Second
	// drain is how long output is awaited from children that outlive their parent.
	drain = 500 * time.Millisecond
)

// runGroup runs cmd in a process group of its own and returns its exit code.
// When it returns, for whatever reason, nothing of the group is left running.
func runGroup(ctx context.Context, cmd *exec.Cmd) (int, error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	isolate(cmd)
	cmd.WaitDelay = drain
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		killGroup(cmd.Process)
		if _, exited := errors.AsType[*exec.ExitError](err); exited || errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		return cmd.ProcessState.ExitCode(), err
	case <-ctx.Done():
	}
	askGroupToEnd(cmd.Process)
	select {
	case <-ended:
		killGroup(cmd.Process)
	case <-time.After(grace):
		killGroup(cmd.Process)
		<-ended
	}
	return 0, context.Cause(ctx)
}

// The ends of a process's output are what explains it, so a flood loses its middle.
const (
	keptHead = 4 << 20
	keptTail = 12 << 20
)

// capture keeps a process's output in bounded memory. It is safe for concurrent use.
type capture struct {
	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

func (c *capture) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := min(keptHead-len(c.head), len(data))
	c.head = append(c.head, data[:room]...)
	c.tail = append(c.tail, data[room:]...)
	if len(c.tail) > 2*keptTail {
		c.tail, c.cut = append(c.tail[:0], c.tail[len(c.tail)-keptTail:]...), true
	}
	return len(data), nil
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.cut {
		return string(c.head) + string(c.tail)
	}
	return string(c.head) + "\n[…]\n" + string(c.tail[bytes.IndexByte(c.tail, '\n')+1:])
}
