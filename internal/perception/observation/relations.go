package observation

import (
	"context"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// link returns the link from a thing, by one of its own segments or as a whole, to another.
func (o *Observation) link(a, segment, b int) Link {
	l := Link{A: a, B: b, Part: whole}
	if t := &o.things[a]; segment != whole && len(t.Parts) > 1 {
		l.Part = slices.IndexFunc(t.Parts, func(part []int) bool { return slices.Contains(part, t.Segments[segment]) })
	}
	return l
}

// recordLinks records the relations that can be read from the model without solving it.
func (c *cluster) recordLinks() {
	for _, t := range c.touches {
		l := c.link(t.a, t.segment, t.b)
		l.Declared = t.declared
		c.facts.add(key{timeline.Contacts, l}, t.Spans...)
	}
	for _, j := range c.joints {
		l := c.link(j.a, j.segment, j.b)
		l.Declared = j.declared
		c.facts.add(key{timeline.Contacts, l}, j.Span)
		c.facts.add(key{timeline.Attached, l}, j.Span)
		if c.isAgent(j.a) {
			c.facts.add(key{Grips, l}, j.Span)
		}
	}
	for _, g := range c.grips {
		c.facts.add(key{Grips, c.link(g.agent, g.segment, g.thing)}, g.firm...)
	}
}

// recordSupport solves the chosen model for the whole movie.
func (c *cluster) recordSupport(ctx context.Context) error {
	touches := make(map[int][]*touch, len(c.members))
	for n := range c.touches {
		t := &c.touches[n]
		touches[t.a], touches[t.b] = append(touches[t.a], t), append(touches[t.b], t)
	}
	return c.survey(ctx, timeline.Spans{{Start: 0, End: c.frames - 1}}, inFull, func(span timeline.Span, a answer) {
		c.recordAnswer(c.members, span, a, touches)
	})
}

func (o *Observation) recordAnswer(members []int, span timeline.Span, a answer, touches map[int][]*touch) {
	direct := map[[2]int]bool{}
	for _, s := range a.supports {
		direct[[2]int{s.By, s.Of}] = s.Direct
		o.facts.add(key{timeline.Supports, Link{A: s.By, B: s.Of, Part: whole, Kind: s.Kind, Direction: s.Direction, Indirect: !s.Direct}}, span)
	}
	for _, i := range members {
		t, itself := &o.things[i], Link{A: i, B: i, Part: whole}
		switch _, falls := slices.BinarySearch(a.unsupported, i); {
		case !t.Present.Contains(span.Start):
		case falls:
			o.unknown.add(key{timeline.Supported, itself}, clip(t.blind, span)...)
		default:
			o.facts.add(key{timeline.Supported, itself}, span)
			if base, ok := o.base(i, span.Start, touches[i], direct); ok {
				o.facts.add(key{RestsOn, Link{A: i, Part: whole, B: base}}, span)
			}
		}
	}
}

// base picks the chief of what a supported thing stands on: a container first, then one that supports it before one that
// it could do without, as a plank can without any one of three pillars, and then the one most nearly beneath it.
func (o *Observation) base(i, frame int, touches []*touch, direct map[[2]int]bool) (int, bool) {
	t := &o.things[i]
	best, least := 0, math.Inf(1)
	for _, touch := range touches {
		other := touch.other(i)
		if o.isAgent(other) || !touch.Contains(frame) || t.agent && other != ontology.Floor {
			continue
		}
		cost := t.size // the floor, where the thing also stands on something that lies on it
		if other != ontology.Floor {
			offset := t.centre(frame).Sub(o.things[other].centre(frame))
			if direct[[2]int{i, other}] && !direct[[2]int{other, i}] || o.contains(i, other, frame) {
				continue
			}
			if o.standsIn(i, other, frame) {
				return other, true
			}
			if offset.Y <= 0 && (!direct[[2]int{other, i}] || direct[[2]int{i, other}]) {
				continue
			}
			if !direct[[2]int{other, i}] && movie.Bounds(o.tracks.Segments(other, frame, nil)).Max.Y > t.centre(frame).Y {
				continue // it is only beside it
			}
			cost = t.size * (1 - offset.Unit().Y)
		}
		if !direct[[2]int{other, i}] {
			cost += 2 * t.size
		}
		if cost < least {
			best, least = other, cost
		}
	}
	return best, !math.IsInf(least, 1)
}

// standsIn reports whether thing i stands on the bottom of a container. Lines have no
// thickness, so it then also touches what the container stands on, and could do without either.
func (o *Observation) standsIn(i, container, frame int) bool {
	centre, outer := o.things[i].centre(frame), &o.things[container]
	if outer.hull.Depth(outer.toOwn(frame, centre)) < -o.things[i].size/2 {
		return false
	}
	bottom, outline := movie.Bounds(o.tracks.Segments(i, frame, nil)).Min.Y, o.tracks.Segments(container, frame, nil)
	reach := partingGap * o.tolerance
	return movie.Bounds(outline).Max.Y > bottom+strayGap*o.tolerance && distanceTo(outline, movie.Point{X: centre.X, Y: bottom}) <= reach
}

// contains reports whether another thing lies between the sides of thing i, with its centre inside it.
func (o *Observation) contains(i, other, frame int) bool {
	t := &o.things[i]
	if t.hull.Depth(t.toOwn(frame, o.things[other].centre(frame))) <= 0 {
		return false
	}
	outer, inner := movie.Bounds(o.tracks.Segments(i, frame, nil)), movie.Bounds(o.tracks.Segments(other, frame, nil))
	return outer.Min.X < inner.Min.X && inner.Max.X < outer.Max.X && outer.Min.Y < inner.Min.Y+partingGap*o.tolerance
}
