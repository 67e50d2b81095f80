package hook

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached starts a process with no console, so that it outlives the agent's.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
