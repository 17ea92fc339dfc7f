package depict

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Shading is a figure of one scene, with a panel for each way of shading its objects.
type Shading struct {
	Scene *ontology.Scene
	// Removed lists the objects, or the floor, that are taken away. Such an object is dashed.
	Removed []int
	Caption string
	Width   float64
}

// Shades gives some objects a share from 0 to 1, which runs from white to a colour. The others are grey.
type Shades struct {
	Title  string
	Colour draw.Colour
	Shares map[int]float64
}

// deepestShade is how much of its colour a share of 1 has. Dark figures can still be read on it.
const deepestShade = 0.7

func (s Shades) of(share float64) draw.Colour { return draw.White.Mix(s.Colour, deepestShade*share) }

// Percent writes a share as a whole percentage, which is 0 or 100 only if the share is exactly that.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "<1%"
	case share < 1 && share > 0.99:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Canvas draws the panels side by side, or one beneath another if the scene is more than twice as wide as it is high.
func (s Shading) Canvas(panels ...Shades) *draw.Canvas {
	still := &movie.Movie{Frames: []movie.Frame{s.Scene.Segments}, Ground: s.Scene.Ground}
	still.Ground.Absent = still.Ground.Absent || slices.Contains(s.Removed, ontology.Floor)
	drawing, em := &Drawing{Movie: still}, max(draw.SmallestText, min(s.Width/60, 14))
	world := drawing.Bounds(timeline.Span{})
	extent, across := world.Max.Sub(world.Min), len(panels)
	if extent.X > 2*extent.Y {
		across = 1
	}
	width := s.Width / float64(across)
	height := min((width-4*em)*extent.Y/extent.X, 1.3*width) + 4*em
	c := draw.New(s.Width, 0)
	c.Title = "A scene shaded by chance, in " + s.Caption
	for k, shades := range panels {
		left, top := float64(k%across)*width, float64(k/across)*(height+4*em)
		c.Text(draw.Pt(left+width/2, top+1.6*em), shades.Title, draw.Font{Size: 1.1 * em, Bold: true, Anchor: draw.Middle})
		panel := draw.Rect{X: left + em/2, Y: top + 2*em, W: width - em, H: height}
		s.panel(c, drawing.Shoot(world, panel, 1.5*em, em/9), shades, em)
		shades.key(c, draw.Rect{X: left + width/2 - 4*em, Y: panel.Bottom() + 0.3*em, W: 8 * em, H: 0.8 * em}, em)
		c.Height = math.Ceil(panel.Bottom() + 3.6*em)
	}
	font := draw.Font{Size: em, Colour: draw.Grey, Anchor: draw.Middle}
	c.Text(draw.Pt(s.Width/2, c.Height-0.8*em), font.Shorten(s.Caption, s.Width-em), font)
	return c
}

// panel draws the objects, and writes its share on each that has one.
func (s Shading) panel(c *draw.Canvas, shot *Shot, shades Shades, em float64) {
	shot.Floor(c, true)
	scenery := draw.Style{Stroke: draw.Grey, Fill: draw.Pale.Mix(draw.Rule, 0.5), Width: shot.Line}
	owned := make([]bool, len(s.Scene.Segments))
	var others []movie.Segment
	shot.Drawing.Actors = nil
	for o, object := range s.Scene.Objects {
		style, lines := scenery, segmentsIn(s.Scene.Segments, object.Segments)
		share, shaded := shades.Shares[o]
		switch {
		case slices.Contains(s.Removed, o):
			style.Fill, style.Dash = draw.Colour{}, 3*shot.Line
		case shaded:
			style.Stroke, style.Fill = draw.Ink, shades.of(share)
			shot.Drawing.Actors = append(shot.Drawing.Actors, Actor{Name: Percent(share), Segments: object.Segments, Colour: draw.Ink})
		}
		if !shaded {
			others = append(others, shot.visible(lines)...)
		}
		s.fill(c, shot, object, style, share > 0)
		shot.lines(c, lines, style)
		for _, i := range object.Segments {
			owned[i] = true
		}
	}
	for i, line := range s.Scene.Segments {
		if !owned[i] && line.Seen() {
			shot.lines(c, []movie.Segment{line}, scenery)
		}
	}
	WriteNames(c, shot.NamePlacer(0, 0.9*em, others))
}

// fill paints the inside of an object. One that has no inside, such as a stick, can have a broad band along its lines.
func (s Shading) fill(c *draw.Canvas, shot *Shot, object movie.Object, style draw.Style, banded bool) {
	rims := outlines(s.Scene.Segments, object.Segments, s.Scene.Tolerance)
	for _, rim := range rims {
		c.Polygon(shot.corners(s.Scene.Segments, rim), draw.Style{Fill: style.Fill})
	}
	if banded && len(rims) == 0 {
		shot.lines(c, segmentsIn(s.Scene.Segments, object.Segments), draw.Style{Stroke: style.Fill, Width: 6 * shot.Line})
	}
}

// key draws the run of the shades as a bar.
func (s Shades) key(c *draw.Canvas, bar draw.Rect, em float64) {
	const steps = 11
	for k := range steps {
		step := draw.Rect{X: bar.X + bar.W*float64(k)/steps, Y: bar.Y, W: bar.W * float64(steps-k) / steps, H: bar.H}
		c.Rect(step, draw.Style{Fill: s.of(float64(k) / (steps - 1))})
	}
	c.Rect(bar, draw.Style{Stroke: draw.Grey, Width: 0.6})
	font := draw.Font{Size: 0.9 * em, Colour: draw.Grey}
	y := font.Baseline(bar.Y + bar.H/2)
	c.Text(draw.Pt(bar.Right()+em/2, y), Percent(1), font)
	font.Anchor = draw.End
	c.Text(draw.Pt(bar.X-em/2, y), Percent(0), font)
}
