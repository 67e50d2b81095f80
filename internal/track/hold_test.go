package track_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/track"
	"github.com/afterword/afterword/internal/workspace"
)

// TestMain lets this binary stand in for a loop, which holds a run until it is killed.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "hold" {
		os.Exit(m.Run())
	}
	if release, err := (track.Tracker{Workspace: &workspace.Workspace{Home: os.Args[2]}}).Hold(os.Args[3]); err == nil {
		defer release()
		os.Stdout.WriteString("held\n")
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}

func TestARunIsAbandonedOnceItsProcessHasDied(t *testing.T) {
	t.Parallel()
	w := enginetest.Open(t)
	tracker := track.Tracker{Client: w.Client, Workspace: &workspace.Workspace{Home: t.TempDir()}}
	run := enginetest.Must(tracker.Start(t.Context(), afterword.StartRunRequest{Task: "t"}))(t)
	status := func() afterword.RunStatus {
		tracker.Reap(t.Context())
		return enginetest.Must(w.ShowRun(t.Context(), afterword.ShowRunRequest{ID: run.ID}))(t).Run.Status
	}
	holder := exec.CommandContext(t.Context(), os.Args[0], "hold", tracker.Workspace.Home, run.ID)
	enginetest.Must(holder.StdinPipe())(t)
	output := enginetest.Must(holder.StdoutPipe())(t)
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	enginetest.Must(bufio.NewReader(output).ReadString('\n'))(t)
	if got := status(); got != afterword.RunRunning {
		t.Errorf("while its process lives the run is %s", got)
	}
	_ = holder.Process.Kill()
	_ = holder.Wait()
	if got := status(); got != afterword.RunAbandoned {
		t.Errorf("after its process died the run is %s", got)
	}
}
