//go:build !windows

package hook

import "syscall"

// detached gives a process a session of its own, so that it outlives the agent's terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
