package afterword

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// The size of one part of an import: small enough to take little memory, and for other writers to get their turn.
const (
	importLines = 1_000
	importBytes = 1 << 20
	longestLine = 24 << 20 // a document, with room for escapes
)

// importCount counts the lines of an input, and the records that its exports announce and do not bring.
type importCount struct {
	lines, missing int
	// awaited is the share of missing that the latest export may still bring.
	awaited int
}

func (c *importCount) add(line []byte, isHeader bool) {
	c.lines++
	if isHeader {
		var header struct{ Records int }
		_ = json.Unmarshal(line, &header) // the engine refuses a malformed one
		c.awaited = max(0, header.Records)
		c.missing += c.awaited
	} else if c.awaited > 0 && bytes.Contains(line, []byte(`"record"`)) {
		c.awaited--
		c.missing--
	}
}

// splitImport visits each part of the input, and says whether it is the only one.
func splitImport(from io.Reader, visit func(part ImportRequest, alone bool) error) (count importCount, err error) {
	scanner := bufio.NewScanner(from)
	scanner.Buffer(nil, longestLine)
	part, size := ImportRequest{FirstLine: 1}, 0
	for scanner.Scan() {
		line := bytes.TrimPrefix(scanner.Bytes(), []byte("\uFEFF"))
		header, starts := part.Header, isExportHeader(line)
		count.add(line, starts)
		if starts {
			header, line = string(line), nil
		}
		if len(part.Lines) > 0 && (starts || len(part.Lines) >= importLines || size+len(line) > importBytes) {
			if err := visit(part, false); err != nil {
				return count, err
			}
			part, size = ImportRequest{FirstLine: count.lines}, 0
		}
		part.Header, part.Lines, size = header, append(part.Lines, string(line)), size+len(line)
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return count, Errorf(Invalid, "line %d is over the limit of 24 MiB; nothing was imported", count.lines+1)
	case err != nil:
		return count, fmt.Errorf("%w; nothing was imported", err)
	}
	return count, visit(part, part.FirstLine == 1)
}

func isExportHeader(line []byte) bool {
	var head struct{ Record string }
	return bytes.Contains(line, []byte(`"export"`)) && json.Unmarshal(line, &head) == nil && head.Record == "export"
}

// importSpool keeps the parts of an import between their check and their storing: several in a file, a lone one in memory.
type importSpool struct {
	only *ImportRequest
	file *os.File
}

func (s *importSpool) add(part ImportRequest) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "afterword-import"); err != nil {
			return spoolError(err)
		}
		// The lines are not masked yet, so leave no file if the process is killed. Windows refuses this, and close tries again.
		_ = os.Remove(s.file.Name())
	}
	if err := json.NewEncoder(s.file).Encode(part); err != nil {
		return spoolError(err)
	}
	return nil
}

func (s *importSpool) each(visit func(ImportRequest) error) error {
	if s.only != nil {
		return visit(*s.only)
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return spoolError(err)
	}
	for decoder := json.NewDecoder(s.file); ; {
		var part ImportRequest
		if err := decoder.Decode(&part); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return spoolError(err)
		}
		if err := visit(part); err != nil {
			return err
		}
	}
}

func (s *importSpool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing of it is wanted any more
		_ = os.Remove(s.file.Name())
	}
}

func spoolError(cause error) error {
	return fmt.Errorf("a long import needs room for a copy in %s (TMPDIR names another folder): %w", os.TempDir(), cause)
}
