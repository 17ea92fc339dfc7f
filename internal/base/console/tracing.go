package console

import (
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/abigail/abigail/internal/base/termtext"
)

// How long tracing goes on unreported, at first and then between reports. A log takes fewer than a terminal, where each replaces the last.
const (
	terminalDelay, terminalPause = 500 * time.Millisecond, 100 * time.Millisecond
	logDelay, logPause           = 5 * time.Second, 10 * time.Second
)

// tracingProgress tells on a console how far long footage has been traced. Of several at once, it follows one to its end.
type tracingProgress struct {
	console *Stream
	now     func() time.Time

	mutex sync.Mutex
	path  string
	due   time.Time
}

// Tracing returns a function that shows on standard error how far footage has been traced.
func Tracing() func(path string, done, total int, closed bool) {
	NewBar(0) // for the notes of commands that have no bar
	return newTracingProgress(Stderr).report
}

func newTracingProgress(c *Stream) *tracingProgress {
	return &tracingProgress{console: c, now: time.Now}
}

func (p *tracingProgress) report(path string, done, total int, closed bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_, isTerminal := p.console.Width()
	delay, pause := logDelay, logPause
	if isTerminal {
		delay, pause = terminalDelay, terminalPause
	}
	switch now := p.now(); {
	case p.path == "" && !closed:
		p.path, p.due = path, now.Add(delay)
	case p.path != path:
	case closed:
		p.path = ""
		p.console.bar.setNote("")
	case now.After(p.due):
		p.due = now.Add(pause)
		text := fmt.Sprintf("frame %d", done)
		if done <= total {
			text += fmt.Sprintf(" of %d", total)
		}
		if isTerminal {
			p.console.bar.setNote(fmt.Sprintf("tracing %s in %s", text, termtext.Line(filepath.Base(path))))
		} else {
			fmt.Fprintf(p.console, "abigail: %s: tracing %s\n", termtext.Line(path), text)
		}
	}
}
