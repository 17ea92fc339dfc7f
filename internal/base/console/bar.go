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
	b := &Bar{w: Stderr.file, shown: isTerminal && total > 1, width: width, total: total}
	Stdout.bar, Stderr.bar = b, b
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.draw()
	return b
}

// Shown reports whether the bar is drawn at all.
func (b *Bar) Shown() bool { return b.shown }

// Step counts one more as finished.
func (b *Bar) Step() {
	const redrawEvery = 100 * time.Millisecond
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.done++; b.drawn == 0 || b.done == b.total || time.Since(b.drawnAt) >= redrawEvery {
		b.draw()
	}
}

// setNote shows a note on the work in hand, in place of the last.
func (b *Bar) setNote(note string) {
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if note != b.note {
		b.note = note
		b.erase()
		b.draw()
	}
}

func (b *Bar) draw() {
	text := ""
	if b.shown {
		const longest = 40
		count := fmt.Sprintf(" %*d/%d", len(strconv.Itoa(b.total)), b.done, b.total)
		cells := max(0, min(longest, b.width-len(count)-3))
		filled := cells * b.done / b.total
		text = "[" + strings.Repeat("#", filled) + strings.Repeat("-", cells-filled) + "]" + count
	}
	if room := b.width - len(text) - 2; b.note != "" && room > 0 { // counted in bytes, which are never fewer than columns
		text = strings.TrimSpace(text + " " + strings.ToValidUTF8(b.note[:min(len(b.note), room)], ""))
	}
	if text != "" {
		fmt.Fprint(b.w, "\r", text)
		b.drawn, b.drawnAt = len(text), time.Now()
	}
}

// Clear makes way for other output.
func (b *Bar) Clear() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.erase()
}

func (b *Bar) erase() {
	if b.drawn > 0 {
		fmt.Fprint(b.w, "\r", strings.Repeat(" ", b.drawn), "\r")
		b.drawn = 0
	}
}
