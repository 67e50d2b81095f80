package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterword/afterword/internal/secret"
	"github.com/afterword/afterword/internal/textfile"
)

const (
	// maxFaultLog is the size at which the log drops its older half.
	maxFaultLog = 64 << 10
	maxFault    = 500
)

// Fault is something that went wrong where no one was watching: in a hook, or in a detached maintain.
type Fault struct {
	At      time.Time `json:"at"`
	Where   string    `json:"where"`
	Message string    `json:"message"`
}

// FaultLog is the file in home that holds the faults, a JSON object a line.
func FaultLog(home string) string { return filepath.Join(home, "hooks.log") }

// LogFault leaves a line for doctor. If that fails too, there is no one left to tell.
func LogFault(home, where string, fault error) {
	line, err := json.Marshal(Fault{time.Now().UTC().Truncate(time.Second), where, oneLine(fault)})
	if err != nil || home == "" || os.MkdirAll(home, 0o700) != nil {
		return
	}
	path := FaultLog(home)
	if old, err := os.ReadFile(path); err == nil && len(old) > maxFaultLog {
		_, newer, _ := bytes.Cut(old[len(old)/2:], []byte("\n"))
		_ = os.WriteFile(path, newer, 0o600)
	}
	if file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = file.Write(append(line, '\n'))
		_ = file.Close()
	}
}

// oneLine spells an error briefly and without secrets.
func oneLine(err error) string {
	message, _ := secret.Mask(err.Error())
	return textfile.Clip(strings.Join(strings.Fields(message), " "), maxFault)
}

// Faults returns the logged faults, oldest first.
func Faults(home string) ([]Fault, error) {
	data, err := os.ReadFile(FaultLog(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var faults []Fault
	for line := range bytes.Lines(data) {
		var fault Fault
		if json.Unmarshal(line, &fault) == nil {
			faults = append(faults, fault)
		}
	}
	return faults, nil
}
