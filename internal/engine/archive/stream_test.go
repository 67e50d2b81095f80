package archive_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/engine/op"
)

// filled returns a world with more notes than the export reads at once.
func filled(t *testing.T) *World {
	t.Parallel()
	w := Open(t)
	w.Notes(1100, func(i int) afterword.Draft {
		return afterword.Draft{Text: fmt.Sprintf("shard %d of <orders> lags & retries", i)}
	})
	return w
}

// piped starts an export, and returns once its first byte has been read.
func piped(t *testing.T, client *afterword.Client) (io.Reader, *io.PipeReader, chan error) {
	from, to := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- client.Export(context.WithoutCancel(t.Context()), to, afterword.ExportRequest{})
		_ = to.Close()
	}()
	first := make([]byte, 1)
	Must(from.Read(first))(t)
	return io.MultiReader(bytes.NewReader(first), from), from, done
}

func TestASlowExportIsOneSnapshotAndHoldsUpNoWriter(t *testing.T) {
	w := filled(t)
	var before bytes.Buffer
	if err := w.Export(t.Context(), &before, afterword.ExportRequest{}); err != nil {
		t.Fatal(err)
	}
	slow, _, done := piped(t, w.Client)
	w.Note(afterword.Draft{Text: "written while the export waited for its reader"})
	if got := Must(io.ReadAll(slow))(t); <-done != nil || !bytes.Equal(got, before.Bytes()) {
		t.Errorf("the slow export has %d bytes, and the one before the write %d", len(got), before.Len())
	}

	var whole op.LinesResponse
	if err := w.Call(t.Context(), "export", afterword.ExportRequest{}, &whole); err != nil || len(whole.Lines) != 1102 {
		t.Errorf("as one response, the export has %d lines: %v", len(whole.Lines), err)
	}
}

func TestAnExportEndsWithItsWritersError(t *testing.T) {
	w := filled(t)
	full := errors.New("no space left")
	for range 3 { // more than may run at once
		_, reader, done := piped(t, w.Client)
		_ = reader.CloseWithError(full)
		if err := <-done; !errors.Is(err, full) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestManyRunsAreExportedOnceEachInOrder(t *testing.T) {
	t.Parallel()
	w := Open(t)
	var want, got []string
	for i := range 230 {
		want = append(want, Must(w.StartRun(t.Context(), afterword.StartRunRequest{Task: fmt.Sprint("task ", i)}))(t).Run.ID)
	}
	var export op.LinesResponse
	if err := w.Call(t.Context(), "export", afterword.ExportRequest{}, &export); err != nil {
		t.Fatal(err)
	}
	for _, line := range export.Lines[1:] {
		var run afterword.Run
		if err := json.Unmarshal(line, &run); err != nil {
			t.Fatal(err)
		}
		got = append(got, run.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %d runs, want %d in the order of their start", len(got), len(want))
	}
}
