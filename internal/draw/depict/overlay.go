package depict

import (
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
)

// Overlays says which of a frame's mechanics are drawn.
type Overlays struct{ Layers, Joints, Forces, Motion bool }

// Any reports whether some overlay is on.
func (o Overlays) Any() bool { return o != Overlays{} }

// Under draws the overlays that lie beneath the objects: a band along each layer, and the ghost of what would fall.
func (s *Shot) Under(c *draw.Canvas, m *Mechanics, show Overlays) {
	if show.Layers {
		for i, layer := range m.Layers {
			if layer >= 0 {
				s.lines(c, m.Segments[i:i+1], draw.Style{Stroke: LayerHue(layer).Mix(draw.White, 0.55), Width: 4.5 * s.Line})
			}
		}
	}
	if show.Motion {
		for _, actor := range s.Drawing.Actors {
			var ghost []movie.Segment
			for _, i := range actor.Segments {
				if shift := m.Shifts[i]; shift != (movie.Segment{}) {
					ghost = append(ghost, movie.Segment{A: m.Segments[i].A.Add(shift.A), B: m.Segments[i].B.Add(shift.B)})
				}
			}
			pen := draw.Style{Stroke: actor.Colour.Mix(draw.White, 0.2), Width: 0.6 * s.Line, Dash: 1.8 * s.Line}
			if len(s.Drawing.Actors) > crowd { // the few that fall must stand out
				pen.Stroke, pen.Width, pen.Dash = draw.Vermilion, 2*pen.Width, 2*pen.Dash
			}
			s.lines(c, ghost, pen)
		}
	}
}

// LayerHue returns the colour of the band along a layer's segments, before it is thinned with that of the page.
func LayerHue(layer int) draw.Colour {
	if layer < draw.Hues {
		return draw.Palette(draw.Hues - 1 - layer)
	}
	return draw.Palette(layer)
}

// Over draws the overlays that lie above the objects, and returns lines along them for names to keep clear of.
func (s *Shot) Over(c *draw.Canvas, m *Mechanics, show Overlays) (marks []movie.Segment) {
	arrow := func(a Arrow, style draw.Style) {
		from, to, ok := s.Panel.Clip(s.View.At(a.From), s.View.At(a.From.Add(a.Vector)))
		if ok {
			c.Arrow(from, to, style)
			c.Circle(from, 0.85*s.Line, draw.Style{Fill: style.Stroke})
			marks = append(marks, movie.Segment{A: from, B: to})
		}
	}
	if show.Forces {
		for _, force := range m.Forces {
			arrow(force, draw.Style{Stroke: draw.Ink, Width: 0.7 * s.Line})
		}
	}
	if show.Motion {
		for _, fall := range m.Falls {
			arrow(fall, draw.Style{Stroke: draw.Ink, Width: 1.1 * s.Line})
		}
	}
	if show.Joints {
		for _, joint := range m.Joints {
			s.joint(c, joint)
			p, r := s.View.At(joint.At), 2.5*s.Line
			marks = append(marks, // a cross over the mark
				movie.Segment{A: p.Sub(draw.Pt(r, r)), B: p.Add(draw.Pt(r, 1.5*r))},
				movie.Segment{A: p.Add(draw.Pt(r, -r)), B: p.Add(draw.Pt(-r, 1.5*r))})
		}
	}
	return marks
}

func (s *Shot) joint(c *draw.Canvas, joint Joint) {
	p, r := s.View.At(joint.At), 1.9*s.Line
	if !s.Panel.Contains(p) {
		return
	}
	open := draw.Style{Stroke: draw.Ink, Fill: draw.White, Width: 0.6 * s.Line}
	switch joint.Kind {
	case Weld:
		c.Rect(draw.Rect{X: p.X, Y: p.Y}.Inset(-0.85*r), draw.Style{Fill: draw.Ink})
	case Hinge:
		c.Circle(p, r, open)
	case Slider:
		c.Diamond(p, 1.3*r, open)
	case Anchor:
		c.Polygon([]draw.Point{p, draw.Pt(p.X+1.2*r, p.Y+2*r), draw.Pt(p.X-1.2*r, p.Y+2*r)}, open)
	}
}
