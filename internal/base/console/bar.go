package console

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Bar counts finished movies on standard error, if that is a terminal.
type Bar struct {
	w                  io.Writer
	shown              bool
	width, done, total int

	// mutex guards what is on show, since a worker may warn.
	mutex sync.Mutex
	// drawn is the length of the text on show, and drawnAt when it was drawn.
	drawn   int
	drawnAt time.Time
	// note follows the bar, or stands alone where the bar is not shown.
	note string
}

// NewBar draws an empty bar. From then on, whatever the command prints clears the bar first.
func NewBar(total int) *Bar {
	width, isTerminal := Stderr.Width()
	p := &Bar{w: Stderr.file, shown: isTerminal && total > 1, width: width, total: total}
	Stdout.bar, Stderr.bar = p, p
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.draw()
	return p
}

// Shown reports whether the bar is drawn at all.
func (p *Bar) Shown() bool { return p.shown }

// Step counts one more as finished.
func (p *Bar) Step() {
	const redrawEvery = 100 * time.Millisecond
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.done++; p.drawn == 0 || p.done == p.total || time.Since(p.drawnAt) >= redrawEvery {
		p.draw()
	}
}

// remark shows a note on the work in hand, in place of the last.
func (p *Bar) remark(note string) {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if note != p.note {
		p.note = note
		p.erase()
		p.draw()
	}
}

func (p *Bar) draw() {
	text := ""
	if p.shown {
		const longest = 40
		count := fmt.Sprintf(" %*d/%d", len(strconv.Itoa(p.total)), p.done, p.total)
		cells := max(0, min(longest, p.width-len(count)-3))
		filled := cells * p.done / p.total
		text = "[" + strings.Repeat("#", filled) + strings.Repeat("-", cells-filled) + "]" + count
	}
	if room := p.width - len(text) - 2; p.note != "" && room > 0 { // counted in bytes, which are never fewer than columns
		text = strings.TrimSpace(text + " " + strings.ToValidUTF8(p.note[:min(len(p.note), room)], ""))
	}
	if text != "" {
		fmt.Fprint(p.w, "\r", text)
		p.drawn, p.drawnAt = len(text), time.Now()
	}
}

// Clear makes way for other output.
func (p *Bar) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
}

func (p *Bar) erase() {
	if p.drawn > 0 {
		fmt.Fprint(p.w, "\r", strings.Repeat(" ", p.drawn), "\r")
		p.drawn = 0
	}
}
