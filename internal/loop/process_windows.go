package loop

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe has quoting rules of its own, so the line is passed as it was written.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
}

// askGroupToEnd ends the whole tree at once: Windows can find the children only while their parent lives.
func askGroupToEnd(leader *os.Process) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(leader.Pid)).Run() // killGroup follows in any case
}

func killGroup(leader *os.Process) { _ = leader.Kill() } // it may be gone already
