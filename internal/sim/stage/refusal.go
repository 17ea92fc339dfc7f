package stage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// Refusal is why a storyboard cannot be played, with the scene at that moment.
type Refusal struct {
	*storyboard.Fault
	highlight
	outlines []namedOutline
}

// highlight is what a picture of a refusal points out.
type highlight struct {
	// spot, unless nil, is where things meet or what cannot be reached.
	spot *movie.Point
	// wanted is the outline of a thing in the pose that it cannot have.
	wanted []movie.Segment
}

// namedOutline is a thing or an agent as it is drawn.
type namedOutline struct {
	name    string
	outline []movie.Segment
	agent   bool
}

// Unwrap returns the fault.
func (r *Refusal) Unwrap() error { return r.Fault }

// refuse stops the clip, unless it has been stopped already.
func (s *simulation) refuse(site storyboard.Site, at highlight, format string, args ...any) {
	if s.err != nil {
		return
	}
	r := &Refusal{Fault: site.Fault(fmt.Errorf(format, args...)), highlight: at}
	for _, t := range s.things[1:] {
		r.outlines = append(r.outlines, namedOutline{t.name, s.body(t).Outline(), false})
	}
	for _, a := range s.agents {
		r.outlines = append(r.outlines, namedOutline{a.name, a.figure.Draw(a.Pose), true})
	}
	s.err = r
}

// The layout of a refusal's picture, in pixels.
const pictureWidth, pictureHeight, pictureMargin, typeSize, ringRadius = 800.0, 480.0, 30.0, 14.0, 14.0

// lineSpacing is that of the caption, in type sizes.
const lineSpacing = 1.4

// Picture draws the moment: everything with its name, a ring at the fault, a dashed outline for a pose
// that could not be had, and the message below.
func (r *Refusal) Picture() *draw.Canvas {
	font := draw.Font{Size: typeSize}
	caption := breakLines(r.Error(), font, pictureWidth-2*pictureMargin)
	c := draw.New(pictureWidth, pictureHeight+lineSpacing*typeSize*float64(len(caption)+1))
	c.Title = r.Error()
	for i, line := range caption {
		c.Text(draw.Pt(pictureMargin, pictureHeight+lineSpacing*typeSize*float64(i)+typeSize), line, font)
	}
	view := draw.Fit(r.extent(), draw.Rect{W: pictureWidth, H: pictureHeight}.Inset(pictureMargin))
	stroke := func(outline []movie.Segment, style draw.Style) {
		for _, s := range outline {
			c.Line(view.At(s.A), view.At(s.B), style)
		}
	}
	floor := view.At(movie.Point{}).Y
	c.Line(draw.Pt(0, floor), draw.Pt(pictureWidth, floor), draw.Style{Stroke: draw.Rule, Width: 1})
	for _, s := range r.outlines {
		stroke(s.outline, draw.Style{Stroke: draw.Ink, Width: 1.5})
	}
	r.writeNames(c, view)
	stroke(r.wanted, draw.Style{Stroke: draw.Vermilion, Width: 1.5, Dash: 4})
	if r.spot != nil {
		c.Circle(view.At(*r.spot), ringRadius, draw.Style{Stroke: draw.Vermilion, Width: 2.5})
	}
	return c
}

// writeNames puts each name above its bearer, or within one that is large, and clear of the other names.
func (r *Refusal) writeNames(c *draw.Canvas, view draw.View) {
	font := draw.Font{Size: typeSize, Colour: draw.Blue, Anchor: draw.Middle, Halo: true}
	var written []draw.Rect
	for _, s := range r.outlines {
		box := movie.Bounds(s.outline)
		at := view.At(movie.Point{X: middle(box), Y: box.Max.Y}).Sub(draw.Pt(0, typeSize/3))
		if room := size(box).Scale(view.Scale); !s.agent && room.X > 2*font.Width(s.name) && room.Y > 3*typeSize {
			at.Y += room.Y / 2
		}
		for slices.ContainsFunc(written, font.Box(at, s.name).Overlaps) {
			at.Y -= typeSize / 2
		}
		c.Text(at, s.name, font)
		written = append(written, font.Box(at, s.name))
	}
}

// extent returns the box around all that is drawn, down to the floor.
func (r *Refusal) extent() movie.Box {
	box := movie.Bounds(r.wanted)
	for _, s := range r.outlines {
		box = box.Union(movie.Bounds(s.outline))
	}
	if r.spot != nil {
		box = box.Union(movie.Box{Min: *r.spot, Max: *r.spot})
	}
	box.Min.Y = min(box.Min.Y, 0)
	return box
}

// breakLines breaks a text between words, into lines no wider than some room.
func breakLines(text string, font draw.Font, room float64) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && font.Width(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
