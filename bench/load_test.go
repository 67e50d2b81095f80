package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheAuditFindsLostAndRepeatedWrites(t *testing.T) {
	t.Parallel()
	missing, extra := audit([]string{"kept", "lost", "repeated"}, []string{"repeated", "kept", "repeated", "never acknowledged"})
	if missing != 1 || extra != 2 {
		t.Errorf("%d missing and %d extra, want 1 and 2", missing, extra)
	}
}

func TestASmallLoadSurvivesItsFaults(t *testing.T) {
	t.Parallel()
	if _, err := postgresPrograms(); err != nil || os.Getenv("AFTERWORD_TEST_POSTGRES") == "" {
		t.Skip("runs with the other tests on PostgreSQL, where its server programs are installed")
	}
	var out strings.Builder
	err := runLoad(t.Context(), strings.Fields("-notes 300 -clients 8 -searches 12 -phase 2s -statements"), &out)
	if err != nil || !regexp.MustCompile(`0 errors; of [1-9]\d* acknowledged writes, 0 missing; 0 repeated`).MatchString(out.String()) {
		t.Errorf("%v\n%s", err, &out)
	}
}
