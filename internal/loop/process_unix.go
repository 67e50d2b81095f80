//go:build unix

package loop

import (
	"os"
	"os/exec"
	"syscall"
)

func shell(command string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", command) //nolint:gosec,noctx // The user's own check; runGroup ends it.
}

// isolate starts a session, not only a group: a background group that asks the
// terminal for a password would be stopped for ever, where a session gets an error.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
}

// The group may be gone already, which is what these two are for.

func askGroupToEnd(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
