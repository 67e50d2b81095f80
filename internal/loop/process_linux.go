package loop

import "syscall"

// endWithParent keeps an agent from working on, unwatched, after the loop is killed.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
