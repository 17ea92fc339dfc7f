package figure

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// Heights in a chart, in units of the font's size.
const (
	rowHeight = 1.38
	barHeight = 0.72
	groupGap  = 0.55
)

// chart is the timeline beneath a picture: a row for each support, and then for each event.
type chart struct {
	*Figure
	supports, events []lanes.Lane
	// leftOut counts the rows for which there was no room.
	leftOut int
	// plot is where the bars are.
	plot draw.Rect
}

// newChart lays a chart out from a height downward, with at most so many rows of each sort.
func (f *Figure) newChart(top float64, most int) *chart {
	c := &chart{Figure: f, supports: f.supportLanes(), events: f.within(lanes.Events(f.events()))}
	total := len(c.supports) + len(c.events)
	c.supports = c.supports[:min(len(c.supports), max(most, 2*most-len(c.events)))]
	c.events = c.events[:min(len(c.events), 2*most-len(c.supports))]
	c.leftOut = total - len(c.supports) - len(c.events)

	c.supports, c.events = lanes.Abridge(c.supports, f.Analysis.Objects), lanes.Abridge(c.events, f.Analysis.Objects)

	labels := f.font().Width("frame")
	for _, lane := range slices.Concat(c.supports, c.events) {
		labels = max(labels, f.font().Width(lane.Label))
	}
	const rounding = 0.01 // or the longest label might just fail to fit
	left := f.margin() + min(labels+rounding, 0.5*f.Width) + 0.7*f.size()
	c.plot = draw.Rect{X: left, Y: top, W: f.Width - f.margin() - left}
	c.plot.H = c.rowTop(len(c.supports)+len(c.events)) - top
	return c
}

// supportLanes leaves out what never changes, such as the floor under a table, unless nothing does.
// It also leaves out the instant for which a table and a hand share a thing that is lifted.
func (f *Figure) supportLanes() []lanes.Lane {
	all := f.within(lanes.WithoutIndirect(lanes.Supports(f.Analysis)))
	all = slices.DeleteFunc(all, func(l lanes.Lane) bool {
		return l.Kind == lanes.Shared && !slices.ContainsFunc(l.Bars, func(b lanes.Bar) bool { return b.Len() > f.alike() })
	})
	if len(f.Objects) > 0 {
		return slices.DeleteFunc(all, func(l lanes.Lane) bool { return !slices.Contains(f.Objects, l.Subject) })
	}
	return lanes.Changing(all, f.Frames)
}

// within returns the lanes that have a bar in the figure's frames.
func (f *Figure) within(all []lanes.Lane) []lanes.Lane {
	return slices.DeleteFunc(all, func(l lanes.Lane) bool { return len(l.Spans().Intersect(timeline.Spans{f.Frames})) == 0 })
}

func (c *chart) rowTop(row int) float64 {
	y := float64(row) * rowHeight
	if row >= len(c.supports) && len(c.supports) > 0 && len(c.events) > 0 {
		y += groupGap
	}
	return c.plot.Y + y*c.size()
}

// edge returns the x at which a frame begins, and x that of its middle.
func (c *chart) edge(frame int) float64 {
	return c.plot.X + c.plot.W*float64(frame-c.Frames.Start)/float64(c.Frames.Len())
}

func (c *chart) x(frame int) float64 { return (c.edge(frame) + c.edge(frame+1)) / 2 }

// draw draws the rows and the axis, and returns the y below them.
func (c *chart) draw(canvas *draw.Canvas) float64 {
	font := c.font()
	font.Anchor = draw.End
	right := c.plot.X - 0.7*c.size()
	rows := slices.Concat(c.supports, c.events)
	labels := lanes.Labels(rows, func(label string) string { return font.Shorten(label, right-c.margin()) })
	for row, lane := range rows {
		y := c.rowTop(row) + rowHeight*c.size()/2
		canvas.Text(draw.Pt(right, font.Baseline(y)), font.Shorten(labels[row], right-c.margin()), font)
		canvas.Line(draw.Pt(c.plot.X, y), draw.Pt(c.plot.Right(), y), draw.Style{Stroke: draw.Rule, Width: hairline})
		c.bars(canvas, lane, y)
	}
	bottom := c.axis(canvas, right)
	if c.leftOut > 0 {
		font.Colour = draw.Grey
		bottom += rowHeight * c.size()
		canvas.Text(draw.Pt(c.plot.Right(), bottom), fmt.Sprintf("rows left out: %d", c.leftOut), font)
	}
	return bottom + 0.25*c.size()
}

// bars tells the kinds of lane apart by shape, so that colour only repeats what greyscale shows.
func (c *chart) bars(canvas *draw.Canvas, lane lanes.Lane, y float64) {
	height := barHeight * c.size()
	style := draw.Style{Fill: c.Drawing.ColourOf(lane.By)}
	switch lane.Kind {
	case lanes.Unsupported:
		style = draw.Style{Fill: draw.White, Stroke: draw.Ink, Width: 1.2 * hairline}
	case lanes.Unknown:
		style = draw.Style{Fill: draw.Pale, Stroke: draw.Grey, Width: hairline, Dash: 2}
	case lanes.Event:
		style, height = draw.Style{Fill: draw.Grey.Mix(draw.White, 0.4)}, height/2
	}
	// A stretch too short to print is widened, and a gap too short to print is closed.
	const finest = 1
	var runs []draw.Rect
	for _, span := range lane.Spans().Intersect(timeline.Spans{c.Frames}) {
		left, right := c.edge(span.Start), c.edge(span.End+1)
		if n := len(runs); n > 0 && left-runs[n-1].Right() < finest {
			runs[n-1].W = max(runs[n-1].W, right-runs[n-1].X)
		} else {
			runs = append(runs, draw.Rect{X: left, Y: y - height/2, W: max(right-left, finest), H: height})
		}
	}
	for _, run := range runs {
		canvas.Rect(run, style)
	}
	if lane.Kind == lanes.Event {
		c.keys(canvas, lane, y)
	}
}

func (c *chart) keys(canvas *draw.Canvas, lane lanes.Lane, y float64) {
	r := 0.42 * c.size()
	drawn := map[int]bool{}
	for _, bar := range lane.Bars {
		if x := c.x(bar.Key); c.Frames.Contains(bar.Key) && !drawn[int(x)] {
			drawn[int(x)] = true
			canvas.Diamond(draw.Pt(x, y), r, draw.Style{Fill: draw.Ink})
		}
	}
}

func (c *chart) axis(canvas *draw.Canvas, labelRight float64) (baseline float64) {
	y, line := c.plot.Bottom()+0.2*c.size(), draw.Style{Stroke: draw.Grey, Width: hairline}
	font := draw.Font{Size: c.size(), Colour: draw.Grey, Anchor: draw.End}
	baseline = y + 1.3*c.size()
	canvas.Line(draw.Pt(c.plot.X, y), draw.Pt(c.plot.Right(), y), line)
	canvas.Text(draw.Pt(labelRight, baseline), "frame", font)
	font.Anchor = draw.Middle
	room := font.Width(strconv.Itoa(c.Frames.End)) + 1.6*c.size()
	step := lanes.TickStep(room * float64(c.Frames.Len()) / c.plot.W)
	for frame := roundUp(c.Frames.Start, step); frame <= c.Frames.End; frame += step {
		at, number := draw.Pt(c.x(frame), baseline), strconv.Itoa(frame)
		if box := font.Box(at, number); box.X > labelRight+1 && box.Right() < c.Width-c.margin()/2 {
			canvas.Line(draw.Pt(at.X, y), draw.Pt(at.X, y+0.3*c.size()), line)
			canvas.Text(at, number, font)
		}
	}
	return baseline
}
