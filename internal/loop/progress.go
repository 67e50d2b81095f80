package loop

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/afterword/afterword/internal/secret"
)

const (
	// heartbeat is how long a step may be silent before progress says that it still runs.
	heartbeat = 30 * time.Second
	// shownWidth is how much of a line of the agent's output is shown.
	shownWidth = 400
)

// progress tells a person what the loop is doing, a line at a time, so that it also reads well in a CI log.
type progress struct {
	mu   sync.Mutex
	out  io.Writer
	last time.Time
}

func (p *progress) say(format string, args ...any) {
	text, _ := secret.Mask(clean(fmt.Sprintf(format, args...)))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Now()
	fmt.Fprintln(p.out, text)
}

func (p *progress) warn(message string) { p.say("warning: %s", message) }

// step announces a step and keeps showing that it is alive until done is called.
func (p *progress) step(format string, args ...any) (done func()) {
	p.say(format, args...)
	started, stop := time.Now(), make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		ticker := time.NewTicker(heartbeat / 6)
		defer ticker.Stop()
		for {
			select {
			case <-stop:
				return
			case <-ticker.C:
				if p.silence() >= heartbeat {
					p.say("  still running after %s", time.Since(started).Round(time.Second))
				}
			}
		}
	})
	return func() {
		close(stop)
		beating.Wait()
	}
}

func (p *progress) silence() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(p.last)
}

// live returns a writer that shows an agent's lines as they come. Close shows an unfinished one.
func (p *progress) live() io.WriteCloser { return &liveLines{progress: p} }

// show shows text as if the agent had just printed it.
func (p *progress) show(text string) {
	lines := liveLines{progress: p}
	lines.take([]byte(text + "\n"))
}

type liveLines struct {
	progress *progress
	line     []byte
	inJSON   bool
}

func (l *liveLines) Write(data []byte) (int, error) {
	l.take(data)
	return len(data), nil
}

func (l *liveLines) take(data []byte) {
	for part := range bytes.Lines(data) {
		l.line = append(l.line, part[:min(len(part), max(0, 4*shownWidth-len(l.line)))]...)
		if part[len(part)-1] == '\n' {
			l.flush()
		}
	}
}

func (l *liveLines) Close() error {
	l.flush()
	return nil
}

// flush shows the line, unless it is JSON, which is for Afterword to read.
func (l *liveLines) flush() {
	line := strings.TrimRight(string(l.line), " \r\n")
	l.line = l.line[:0]
	switch {
	case l.inJSON || line == "{":
		l.inJSON = line != "}"
	case line != "" && !strings.HasPrefix(line, `{"`):
		line, _ = secret.Mask(lastLine(clean(line)))
		l.progress.say("  │ %s", shorten(line, shownWidth))
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
