package process

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// The layout of a picture, in canvas units.
const (
	pictureWidth            = 900
	labelWidth, rightMargin = 250, 110
	laneHeight, plotHeight  = 22, 84
	plotGap                 = 20
	// curvePoints is the number of points on a piece of a ratio's course, which is not straight.
	curvePoints = 24
)

// A picture shows at most this many lanes and plots.
const mostLanes, mostPlots = 40, 16

// chart lays rows under one another, against one axis of time.
type chart struct {
	*draw.Canvas
	seconds float64
	y       float64
}

func (c *chart) x(time float64) float64 {
	return labelWidth + (pictureWidth-labelWidth-rightMargin)*min(time/c.seconds, 1)
}

func (c *chart) label(text string, middle float64) {
	font := draw.Font{Size: 12, Anchor: draw.End}
	c.Text(draw.Pt(labelWidth-52, font.Baseline(middle)), font.Shorten(text, labelWidth-60), font)
}

// Picture draws the active processes and the given events as bars, and under them each quantity that changes.
func (r *Result) Picture(shown []timeline.Event) *draw.Canvas {
	c := &chart{Canvas: draw.New(pictureWidth, 0), seconds: max(r.Seconds, 1/r.FPS), y: 48}
	c.Title = fmt.Sprintf("%s: processes of the domain %s", r.Movie, r.Domain)
	heading := draw.Font{Size: 16, Bold: true}
	c.Text(draw.Pt(16, 28), heading.Shorten(c.Title, pictureWidth-32), heading)
	omitted := c.lanes(r.bars(shown))
	changing := slices.DeleteFunc(slices.Clone(r.engine.variables), func(v *variable) bool { return v.lowest == v.highest })
	for i, v := range changing[:min(len(changing), mostPlots)] {
		c.plot(v, draw.Palette(i))
	}
	c.axis()
	if omitted += max(len(changing)-mostPlots, 0); omitted > 0 {
		c.y += laneHeight
		c.Text(draw.Pt(16, c.y), fmt.Sprintf("%d more rows are left out.", omitted), draw.Font{Size: 12, Colour: draw.Grey})
	}
	c.Height = c.y + 16
	return c.Canvas
}

type bar struct {
	label    string
	from, to float64
	colour   draw.Colour
}

func (r *Result) bars(shown []timeline.Event) []bar {
	var bars []bar
	for _, a := range r.activities() {
		bars = append(bars, bar{instanceLabel(a.opening.Process, a.opening.Participants), a.from, a.to, draw.Sky})
	}
	for _, event := range shown {
		bars = append(bars, bar{lanes.EventLabel(event.Verb, event.Roles), float64(event.Start) / r.FPS, float64(event.End+1) / r.FPS, draw.Rule})
	}
	return bars
}

// lanes gives each label a row, and returns the number of rows for which there was no room.
func (c *chart) lanes(bars []bar) int {
	rows := map[string]int{}
	for _, b := range bars {
		row, known := rows[b.label]
		if !known {
			row, rows[b.label] = len(rows), len(rows)
		}
		if row >= mostLanes {
			continue
		}
		top := c.y + float64(row*laneHeight)
		if !known {
			c.label(b.label, top+laneHeight/2)
		}
		c.Rect(draw.Rect{X: c.x(b.from), Y: top + 4, W: max(c.x(b.to)-c.x(b.from), 2), H: laneHeight - 8}, draw.Style{Fill: b.colour})
	}
	c.y += float64(min(len(rows), mostLanes) * laneHeight)
	return max(len(rows)-mostLanes, 0)
}

func (c *chart) plot(v *variable, colour draw.Colour) {
	c.y += plotGap
	area := draw.Rect{X: c.x(0), Y: c.y, W: c.x(c.seconds) - c.x(0), H: plotHeight}
	c.y += plotHeight
	level := func(value float64) float64 { return area.Bottom() - area.H*(value-v.lowest)/(v.highest-v.lowest) }
	c.Rect(area, draw.Style{Fill: draw.Pale})
	name := v.owner.name + "." + v.name
	if v.unit != "" {
		name += " (" + v.unit + ")"
	}
	c.label(name, area.Y+area.H/2)
	number, note := draw.Font{Size: 10, Colour: draw.Grey, Anchor: draw.End}, draw.Font{Size: 11, Colour: draw.Grey}
	for _, value := range [...]float64{v.lowest, v.highest} {
		c.Text(draw.Pt(area.X-5, number.Baseline(level(value))), fmt.Sprintf("%.4g", roundOff(value)), number)
	}
	for i, value := range v.landmarks {
		if y := level(value); area.Inset(-1).Contains(draw.Pt(area.X, y)) {
			c.Line(draw.Pt(area.X, y), draw.Pt(area.Right(), y), draw.Style{Stroke: draw.Grey, Width: 0.8, Dash: 3})
			c.Text(draw.Pt(area.Right()+6, note.Baseline(y)), note.Shorten(v.landmarkNames.List[i], rightMargin-12), note)
		}
	}
	var points []draw.Point
	for i, p := range v.history {
		end, count := c.seconds, 1
		if i+1 < len(v.history) {
			end = v.history[i+1].start
		}
		if p.course.d1 != 0 {
			count = curvePoints
		}
		for k := range count + 1 {
			t := (end - p.start) * float64(k) / float64(count)
			if value := p.course.at(t); !math.IsNaN(value) {
				points = append(points, draw.Pt(c.x(p.start+t), level(min(max(value, v.lowest), v.highest))))
			}
		}
	}
	c.Path(points, draw.Style{Stroke: colour, Width: 2})
}

func (c *chart) axis() {
	const ticks, perSecond = 10, 100 // tick steps are whole hundredths of a second
	c.y += plotGap / 2
	c.Line(draw.Pt(c.x(0), c.y), draw.Pt(c.x(c.seconds), c.y), draw.Style{Stroke: draw.Ink, Width: 1})
	step := lanes.TickStep(c.seconds * perSecond / ticks)
	for tick := 0; float64(tick) <= c.seconds*perSecond; tick += step {
		x := c.x(float64(tick) / perSecond)
		c.Line(draw.Pt(x, c.y), draw.Pt(x, c.y+4), draw.Style{Stroke: draw.Ink, Width: 1})
		c.Text(draw.Pt(x, c.y+18), fmt.Sprintf("%g s", float64(tick)/perSecond), draw.Font{Size: 11, Anchor: draw.Middle})
	}
	c.y += 18
}
