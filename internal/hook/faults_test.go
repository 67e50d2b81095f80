package hook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/afterword/afterword/internal/hook"
)

func TestTheFaultLogStaysSmallAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for i := range 300 {
		hook.LogFault(home, "hook claude", fmt.Errorf("try %d at postgres://app:s3cretpass@db/x\n%s", i, strings.Repeat("é", 1000)))
	}
	faults, err := hook.Faults(home)
	log, _ := os.ReadFile(hook.FaultLog(home))
	if err != nil || len(log) > 70<<10 || strings.Contains(string(log), "s3cretpass") || !strings.HasPrefix(faults[len(faults)-1].Message, "try 299 ") {
		t.Errorf("%d faults in %d bytes: %v", len(faults), len(log), err)
	}
}
