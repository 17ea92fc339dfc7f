package observation

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	attachment = movie.Attached
	sameLayer  = movie.SameLayer
)

// declaration is one that the movie makes, with its names resolved and its frames cut to those that show both things.
type declaration struct {
	assumption movie.Assumption
	a, b       int
	holds      bool
	timeline.Spans
}

func (o *Observation) resolveDeclarations() error {
	names := make([]string, len(o.objects))
	for i, object := range o.objects {
		names[i] = object.Name
	}
	for n, d := range o.movie.Declared {
		var things [2]int
		for k, name := range d.Objects {
			if things[k] = slices.Index(names, name); things[k] < 0 {
				return fmt.Errorf("declared[%d]: the movie has no object %q%s", n, name, suggest.Hint(name, names))
			}
		}
		a, b := min(things[0], things[1]), max(things[0], things[1])
		seen := clip(o.things[a].Present.Intersect(o.things[b].Present), timeline.Span{Start: d.Start, End: d.End})
		for _, span := range seen {
			for frame := span.Start; frame <= span.End && d.Holds; frame++ {
				if cause := o.contradiction(d.Assumption, a, b, frame); cause != "" {
					return fmt.Errorf("declared[%d]: frame %d: %q and %q cannot be %s: %s", n, frame, names[a], names[b], d.Assumption, cause)
				}
			}
		}
		o.declarations = append(o.declarations, declaration{d.Assumption, a, b, d.Holds, seen})
	}
	return nil
}

// contradiction says why the picture rules out an assumption in a frame, or returns "".
func (o *Observation) contradiction(assumption movie.Assumption, a, b, frame int) string {
	first, second := o.tracks.Segments(a, frame, nil), o.tracks.Segments(b, frame, nil)
	reach := strayGap * o.tolerance
	holds := func(outer int, inner []movie.Segment) bool {
		return o.things[outer].invasion(frame, inner, o.tolerance) != separate
	}
	switch {
	case assumption == attachment && !within(first, second, reach) && !holds(a, second) && !holds(b, first):
		return "they do not meet"
	case assumption == sameLayer && !o.things[a].Articulated && !o.things[b].Articulated && anyCross(first, second, reach):
		return "they cross"
	}
	return ""
}

// denied returns the frames for which the movie rules out an assumption about two things.
func (o *Observation) denied(assumption movie.Assumption, i, j int) timeline.Spans {
	var out timeline.Spans
	for _, d := range o.declarations {
		if d.assumption == assumption && !d.holds && d.a == min(i, j) && d.b == max(i, j) {
			out = out.Union(d.Spans)
		}
	}
	return out
}

// declare puts into the model what the movie declares, and takes out the touches that it denies.
func (c *cluster) declare() {
	for n := range c.touches {
		t := &c.touches[n]
		t.Spans = t.Subtract(c.denied(sameLayer, t.a, t.b))
	}
	for _, d := range c.declarations {
		if !d.holds || !slices.Contains(c.members, d.a) || !slices.Contains(c.members, d.b) {
			continue
		}
		if c.isAgent(d.b) {
			d.a, d.b = d.b, d.a
		}
		var meeting timeline.Spans
		for _, span := range d.Spans {
			if d.assumption == attachment {
				c.addJoint(joint{a: d.a, b: d.b, segment: whole, Span: span, declared: true})
				continue
			}
			meeting = meeting.Union(timeline.Where(span, func(frame int) bool {
				return within(c.tracks.Segments(d.a, frame, nil), c.tracks.Segments(d.b, frame, nil), c.tolerance)
			}))
		}
		if len(meeting) > 0 {
			c.addTouch(touch{a: d.a, b: d.b, segment: whole, Spans: meeting, declared: true})
		}
	}
}
