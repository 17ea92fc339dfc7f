package depict

import (
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// tint is the opacity of the colour inside a closed outline.
const tint = 0.2

// Shot is a place on a canvas in which frames are drawn.
type Shot struct {
	Drawing *Drawing
	Panel   draw.Rect
	View    draw.View
	// Line is the width of an object's lines, from which all marks take their size.
	Line float64
	// places remembers where each name last stood, so that it does not hop about in a video.
	places map[int]int
}

// Shoot returns a shot that shows world in a panel, with a margin all round.
func (s *Drawing) Shoot(world movie.Box, panel draw.Rect, margin, line float64) *Shot {
	return &Shot{Drawing: s, Panel: panel, View: draw.Fit(world, panel.Inset(margin)), Line: line, places: map[int]int{}}
}

// Floor draws the floor, if it is in view. A shaded one has a band beneath it.
func (s *Shot) Floor(c *draw.Canvas, shaded bool) {
	ground := s.Drawing.Movie.Ground
	y := s.View.At(draw.Pt(0, ground.Level)).Y
	if ground.Absent || y < s.Panel.Y || y > s.Panel.Bottom() {
		return
	}
	style := draw.Style{Stroke: draw.Colour{A: 0xff}, Width: s.Line}
	if shaded {
		style = draw.Style{Stroke: draw.Grey, Width: 0.6 * s.Line}
	}
	if shaded && s.Drawing.Source == nil {
		c.Rect(draw.Rect{X: s.Panel.X, Y: y, W: s.Panel.W, H: min(s.Panel.Bottom()-y, 5*s.Line)}, draw.Style{Fill: draw.Pale.Mix(draw.Rule, 0.35)})
	}
	c.Line(draw.Pt(s.Panel.X, y), draw.Pt(s.Panel.Right(), y), style)
}

// Actors draws the objects of a frame.
func (s *Shot) Actors(c *draw.Canvas, frame int) {
	segments := s.Drawing.Movie.Frames[frame]
	for _, actor := range s.Drawing.Actors {
		for _, outline := range actor.Outlines {
			corners := s.corners(segments, outline)
			if s.Drawing.Source == nil && !slices.ContainsFunc(corners, func(p draw.Point) bool { return !s.Panel.Contains(p) }) {
				c.Polygon(corners, draw.Style{Fill: actor.Colour.Faded(tint)})
			}
		}
	}
	for _, agents := range []bool{false, true} {
		for _, actor := range s.Drawing.Actors {
			if actor.Agent == agents {
				s.lines(c, segmentsIn(segments, actor.Segments), s.pen(actor))
			}
		}
	}
}

// corners returns those of an outline in a frame, on the canvas.
func (s *Shot) corners(frame []movie.Segment, outline []int) []draw.Point {
	corners := ring(frame, outline)
	for i, p := range corners {
		corners[i] = s.View.At(p)
	}
	return corners
}

// pen draws agents heavier and darker than things, which tells them apart in greyscale.
func (s *Shot) pen(actor Actor) draw.Style {
	if actor.Agent {
		return draw.Style{Stroke: actor.Colour.Mix(draw.Ink, 0.2), Width: 1.25 * s.Line}
	}
	return draw.Style{Stroke: actor.Colour, Width: s.Line}
}

func (s *Shot) lines(c *draw.Canvas, segments []movie.Segment, style draw.Style) {
	for _, line := range s.visible(segments) {
		c.Line(line.A, line.B, style)
	}
}

// visible returns the pieces of some segments that lie in the panel, as lines on the canvas.
func (s *Shot) visible(segments []movie.Segment) (lines []movie.Segment) {
	for _, segment := range segments {
		if a, b, ok := s.Panel.Clip(s.View.At(segment.A), s.View.At(segment.B)); ok {
			lines = append(lines, movie.Segment{A: a, B: b})
		}
	}
	return lines
}

// Trails dots the way that each thing's centre went during the frames, so that a still shows motion.
// It follows the cleaned geometry, since a lost segment would shift the centre.
func (s *Shot) Trails(c *draw.Canvas, during timeline.Span) {
	ways := make([][]draw.Point, len(s.Drawing.Actors))
	for frame := during.End; frame >= during.Start; frame-- {
		segments := s.Drawing.sceneAt(frame).Segments
		for i, actor := range s.Drawing.Actors {
			unbroken := len(ways[i]) == during.End-frame
			at := centre(segmentsIn(segments, actor.Segments))
			if s.Drawing.Project != nil { // as the last frame shows the scenery
				at = s.Drawing.Project(during.End, at)
			}
			if p := s.View.At(at); !actor.Agent && unbroken && s.Panel.Contains(p) {
				ways[i] = append(ways[i], p)
			}
		}
	}
	for i, way := range ways {
		if dots := evenly(way, 3*s.Line); len(dots) > 3 { // fewer are a tremor
			for _, dot := range dots {
				c.Circle(dot, 0.6*s.Line, draw.Style{Fill: s.Drawing.Actors[i].Colour})
			}
		}
	}
}

// evenly returns points along a way, each at one distance from the last.
func evenly(way []draw.Point, distance float64) []draw.Point {
	dots := slices.Clone(way[:min(1, len(way))])
	for _, p := range way {
		for last := dots[len(dots)-1]; p.Sub(last).Len() >= distance; {
			last = last.Add(p.Sub(last).Unit().Scale(distance))
			dots = append(dots, last)
		}
	}
	return dots
}
