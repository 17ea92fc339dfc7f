// Package bars draws an analysis's timeline in a terminal.
package bars

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// The marks of a cell. They alone carry the meaning, and colour only repeats it.
const (
	empty   = '·'
	whole   = '█'
	partial = '▒'
	unknown = '?'
	during  = '─'
	key     = '◆'
)

// narrowest is the least width, in columns, that holds a label and a few cells.
const narrowest = 12

// columns measures text in the same way under every locale.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

// Write draws a row for each direct support and each event, in lines of at most width columns.
func Write(w io.Writer, a *timeline.Analysis, width int, colour bool) error {
	supports, events := lanes.Abridge(lanes.WithoutIndirect(lanes.Supports(a)), a.Objects), lanes.Abridge(lanes.Events(a.Events), a.Objects)
	if a.Frames < 1 || len(supports)+len(events) == 0 {
		_, err := io.WriteString(w, "No timeline.\n")
		return err
	}
	rows := slices.Concat(supports, events)
	c := newChart(rows, a.Frames, max(width, narrowest))
	c.colour = colour
	c.axis()
	labels := lanes.Labels(rows, c.shorten)
	for i, lane := range rows {
		lane.Label = labels[i]
		if i > 0 && i == len(supports) {
			c.out.WriteString("\n")
		}
		c.row(lane)
	}
	c.legend()
	_, err := io.WriteString(w, c.out.String())
	return err
}

type chart struct {
	width, labelWidth, cells, frames int
	colour                           bool
	used                             map[rune]bool
	out                              strings.Builder
}

func newChart(rows []lanes.Lane, frames, width int) *chart {
	c := &chart{width: width, frames: frames, labelWidth: len("frame"), used: map[rune]bool{}}
	for _, lane := range rows {
		c.labelWidth = max(c.labelWidth, columns.StringWidth(draw.Printable(lane.Label)))
	}
	const mostPercent = 45 // of the width, for labels
	c.labelWidth = min(c.labelWidth, width*mostPercent/100)
	c.cells = width - c.labelWidth - 1
	if c.cells >= frames {
		const mostPerFrame = 4
		c.cells = frames * min(c.cells/frames, mostPerFrame)
	}
	return c
}

// cellsOf returns the cells that show a frame. Every cell shows at least one frame, and every frame is shown.
func (c *chart) cellsOf(frame int) (first, last int) {
	first = frame * c.cells / c.frames
	return first, max(first, (frame+1)*c.cells/c.frames-1)
}

func (c *chart) shorten(label string) string { return columns.Truncate(label, c.labelWidth, "…") }

func (c *chart) label(text string) {
	c.out.WriteString(columns.FillRight(c.shorten(text), c.labelWidth+1))
}

func (c *chart) axis() {
	room := len(strconv.Itoa(c.frames)) + 3
	step := lanes.TickStep(float64(room*c.frames) / float64(c.cells))
	line := ""
	for frame := 0; frame < c.frames; frame += step {
		cell, _ := c.cellsOf(frame)
		if number := strconv.Itoa(frame); cell+len(number) <= c.cells {
			line += strings.Repeat(" ", cell-len(line)) + number
		}
	}
	c.label("frame")
	c.out.WriteString(line + "\n")
}

func (c *chart) marks(lane lanes.Lane) []rune {
	marks := slices.Repeat([]rune{empty}, c.cells)
	fill := func(span timeline.Span, mark func(old rune) rune) {
		first, _ := c.cellsOf(span.Start)
		_, last := c.cellsOf(span.End)
		for cell := max(first, 0); cell <= min(last, c.cells-1); cell++ {
			marks[cell] = mark(marks[cell])
		}
	}
	mark := whole
	switch lane.Kind {
	case lanes.Event:
		mark = during
	case lanes.Unknown:
		mark = unknown
	}
	spans := lane.Spans()
	for _, span := range spans {
		fill(span, func(rune) rune { return mark })
	}
	for _, gap := range (timeline.Spans{{End: c.frames - 1}}).Subtract(spans) {
		fill(gap, func(old rune) rune {
			if old == whole {
				return partial
			}
			return old
		})
	}
	for _, bar := range lane.Bars {
		if cell, _ := c.cellsOf(bar.Key); lane.Kind == lanes.Event && 0 <= cell && cell < c.cells {
			marks[cell] = key
		}
	}
	return marks
}

func (c *chart) row(lane lanes.Lane) {
	c.label(lane.Label)
	marks := c.marks(lane)
	for len(marks) > 0 {
		n := 1
		for n < len(marks) && marks[n] == marks[0] {
			n++
		}
		c.used[marks[0]] = true
		if c.colour {
			fmt.Fprintf(&c.out, "\x1b[%sm%s\x1b[0m", rendition(lane.Kind, marks[0]), string(marks[:n]))
		} else {
			c.out.WriteString(string(marks[:n]))
		}
		marks = marks[n:]
	}
	c.out.WriteString("\n")
}

// rendition picks from the terminal's own colours, which its user has made readable on its background.
func rendition(kind lanes.Kind, mark rune) string {
	const faint, yellow, blue, cyan = "2", "33", "34", "36"
	switch {
	case mark == empty || kind == lanes.Unknown:
		return faint
	case kind == lanes.Unsupported:
		return yellow
	case kind == lanes.Event:
		return cyan
	}
	return blue
}

func (c *chart) legend() {
	var entries []string
	if c.used[key] {
		entries = append(entries, string(key)+" key frame")
	}
	if c.used[partial] {
		entries = append(entries, string(partial)+" in some of the column's frames")
	}
	if len(entries) == 0 {
		return
	}
	if line := strings.Join(entries, "   "); columns.StringWidth(line) <= c.width {
		entries = []string{line}
	}
	c.out.WriteString("\n")
	for _, entry := range entries {
		c.out.WriteString(columns.Truncate(entry, c.width, "…") + "\n")
	}
}
