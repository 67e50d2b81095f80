package main

import (
	"testing"

	"github.com/afterword/afterword/internal/embed/embedtest"
	"github.com/afterword/afterword/internal/maintain"
)

func TestMaintainCountsEveryNoteThatItEmbeds(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("import", s.write("notes.jsonl", plainNotes(20)))
	s = s.with("AFTERWORD_MODEL=" + embedtest.Static(t, []string{"car", "automobile"}))
	if first, second := runJSON[maintain.Report](s, "maintain"), runJSON[maintain.Report](s, "maintain"); first.Embedded != 20 || second.Embedded != 0 {
		t.Errorf("embedded %d, then %d", first.Embedded, second.Embedded)
	}
}
