package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// defaultWidth is the number of columns where nothing says otherwise.
const defaultWidth = 80

// width returns the number of columns to fill, and whether the console is a terminal that can be drawn on.
func (c *console) width() (width int, isTerminal bool) {
	width = defaultWidth
	if c.isTerminal() {
		isTerminal = os.Getenv("TERM") != "dumb"
		if columns, _, err := term.GetSize(int(c.file.Fd())); err == nil && columns > 0 {
			width = columns
		}
	}
	if columns, err := strconv.ParseUint(os.Getenv("COLUMNS"), 10, 12); err == nil && columns > 0 {
		width = int(columns)
	}
	return width, isTerminal
}

// progressBar counts finished movies on standard error, if that is a terminal.
type progressBar struct {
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

// newProgressBar draws an empty bar. From then on, whatever the command prints clears the bar first.
func newProgressBar(total int) *progressBar {
	width, isTerminal := stderr.width()
	p := &progressBar{w: stderr.file, shown: isTerminal && total > 1, width: width, total: total}
	stdout.bar, stderr.bar = p, p
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.draw()
	return p
}

func (p *progressBar) step() {
	const redrawEvery = 100 * time.Millisecond
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.done++; p.drawn == 0 || p.done == p.total || time.Since(p.drawnAt) >= redrawEvery {
		p.draw()
	}
}

// remark shows a note on the work in hand, in place of the last.
func (p *progressBar) remark(note string) {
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

func (p *progressBar) draw() {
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

// clear makes way for other output.
func (p *progressBar) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
}

func (p *progressBar) erase() {
	if p.drawn > 0 {
		fmt.Fprint(p.w, "\r", strings.Repeat(" ", p.drawn), "\r")
		p.drawn = 0
	}
}
