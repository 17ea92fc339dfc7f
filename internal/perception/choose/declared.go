package choose

import (
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Declaration is one that the movie makes about things A and B, with A the lesser, in frames that show both.
type Declaration struct {
	Assumption movie.Assumption
	A, B       int
	Holds      bool
	timeline.Spans
}

// denied returns the frames for which the movie rules out an assumption about two things.
func (c *Chooser) denied(assumption movie.Assumption, i, j int) timeline.Spans {
	var out timeline.Spans
	for _, d := range c.declarations {
		if d.Assumption == assumption && !d.Holds && d.A == min(i, j) && d.B == max(i, j) {
			out = out.Union(d.Spans)
		}
	}
	return out
}

// declare puts into the story what the movie declares, and takes out the touches that it denies.
func (c *Chooser) declare(declarations []Declaration) {
	c.declarations = declarations
	for _, d := range declarations {
		for _, t := range c.Roles[d.A].Touches {
			if t.Other(d.A) == d.B && !t.Declared {
				t.Spans = t.Subtract(c.denied(movie.SameLayer, d.A, d.B))
			}
		}
		if c.IsAgent(d.B) {
			d.A, d.B = d.B, d.A
		}
		switch {
		case !d.Holds:
		case d.Assumption == movie.Attached:
			for _, span := range d.Spans {
				c.Roles[d.B].Ties = append(c.Roles[d.B].Ties, model.Joint{A: d.A, B: d.B, Segment: evidence.Whole, Span: span, Declared: true})
			}
			c.tied[d.A], c.tied[d.B] = c.tied[d.A].Union(d.Spans), c.tied[d.B].Union(d.Spans)
		default:
			touch := &model.Touch{A: d.A, B: d.B, Segment: evidence.Whole, Declared: true}
			for _, span := range d.Spans {
				touch.Spans = touch.Union(timeline.Where(span, func(frame int) bool {
					return geom.Within(c.Outline(d.A, frame, nil), c.Outline(d.B, frame, nil), c.Tracks.Tolerance)
				}))
			}
			c.addTouch(touch)
		}
	}
}
