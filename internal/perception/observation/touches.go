package observation

import (
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// touch says when two things, or a thing and the floor, meet on one layer.
type touch struct {
	a, b int
	// segment is the one segment of a that takes part, as an index into its own, or whole.
	segment int
	timeline.Spans
	// approach is the evidence, where the sweep gave it.
	approach *approach
	declared bool
}

// findTouches keeps every touch that is more than two outlines passing in the picture.
func (c *cluster) findTouches(approaches []*approach) {
	for _, a := range approaches {
		t := touch{a: a.a, b: a.b, segment: whole, approach: a}
		if a.tip != whole {
			t.segment = c.things[a.a].Tips[a.tip].Segment
		}
		crossed := a.where(func(s *sample) bool { return s.overlap != separate })
		for _, run := range c.touching(a, separate) {
			if c.bears(a, run, crossed) {
				t.Spans = t.Append(c.settle(a, run))
			}
		}
		if a.tip != whole && a.b != ontology.Floor && !c.movie.Ground.Absent { // a foot beside a thing at rest only shares its spot
			underfoot := a.where(func(s *sample) bool { return s.at.Y-c.movie.Ground.Level <= gripGap*c.tolerance })
			t.Spans = t.Subtract(underfoot.Subtract(c.things[a.b].moving))
		}
		if len(t.Spans) > 0 {
			c.addTouch(t)
		}
	}
}

// touching returns the stretches in which a pair is within the tolerance, or has been and has not yet parted.
func (o *Observation) touching(a *approach, how overlap) timeline.Spans {
	within := func(gap float64) timeline.Spans {
		return a.where(func(s *sample) bool { return s.overlap == how && s.gap <= gap })
	}
	tight := within(o.tolerance)
	var out timeline.Spans
	for _, run := range within(partingGap * o.tolerance) {
		if inner := clip(tight, run); len(inner) > 0 {
			out = out.Append(timeline.Span{Start: inner[0].Start, End: inner[len(inner)-1].End})
		}
	}
	return out
}

// bears reports whether a stretch of touching is real. It is if the two stay together; or if
// it neither comes from a crossing nor leads to one, and either goes on or changes a path.
func (o *Observation) bears(a *approach, run timeline.Span, crossed timeline.Spans) bool {
	if run.Len() == o.frames || a.b == ontology.Floor {
		return true
	}
	passing := crossed.Contains(run.Start-1) || crossed.Contains(run.End+1)
	if !passing && o.lasts(run, restTime) {
		return true
	}
	around := timeline.Span{Start: run.Start - 1, End: run.End + 1}
	if !passing && (o.things[a.a].kinked(around) || o.things[a.b].kinked(around)) {
		return true
	}
	return len(o.steady(a, run, o.tolerance, 0)) > 0
}

// settle trims from a stretch the frames at either end in which the two are already on their way apart.
// The tolerance confirms that they parted, and the rise above the resting gap says when.
func (o *Observation) settle(a *approach, run timeline.Span) timeline.Span {
	if !o.lasts(run, gripTime) {
		return run // they never rested
	}
	reach := min(run.Len()-1, o.Count(fixtureTime))
	trim := func(edge, inward int) int {
		if !o.bothPresent(a.pair, edge-inward) {
			return edge
		}
		resting := a.at(edge).gap
		for n := 1; n <= reach; n++ {
			resting = min(resting, a.at(edge+n*inward).gap)
		}
		for s := a.at(edge); s.gap > resting+settledGap*o.tolerance && s.Len() == 1; s = a.at(edge) {
			edge += inward
		}
		return edge
	}
	return timeline.Span{Start: trim(run.Start, 1), End: trim(run.End, -1)}
}

func (o *Observation) bothPresent(p pair, frame int) bool {
	return o.things[p.a].Present.Contains(frame) && (p.b == ontology.Floor || o.things[p.b].Present.Contains(frame))
}

// steady returns the frames of a run in which the meeting point keeps its place on the second thing for
// gripTime: it slips by no more than a distance, plus a share of the way that the two travel.
func (o *Observation) steady(a *approach, run timeline.Span, distance, share float64) timeline.Spans {
	step, second := o.Count(gripTime), &o.things[a.b]
	if o.glimpse(a.pair, run) {
		step = min(step, max(run.Len()-1, (step+1)/2))
	}
	var out timeline.Spans
	for f := run.Start; f+step <= run.End; f++ {
		s := a.at(f)
		if s.End >= f+step { // neither moves
			out, f = out.Append(timeline.Span{Start: f, End: s.End}), s.End-step
			continue
		}
		keeps := func(to int) bool {
			later := o.follow(a.pair, s.at, f, to)
			// A ball may spin in the hand, or be drawn without its spin, so keeping pace with its centre is enough.
			shift := second.centre(to).Sub(second.centre(f))
			allowed := distance + share*min(shift.Len(), later.Sub(s.at).Len())
			return later.Sub(s.at.Add(shift)).Len() <= allowed || later.Sub(second.carry(s.at, f, to)).Len() <= allowed
		}
		if keeps(f+step) && keeps(f+step/2) {
			out = out.Append(timeline.Span{Start: f, End: f + step})
		}
	}
	return out
}

// glimpse reports whether a stretch is cut short because one of a pair is lost from view.
func (o *Observation) glimpse(p pair, run timeline.Span) bool {
	return run.Start > 0 && !o.bothPresent(p, run.Start-1) || run.End+1 < o.frames && !o.bothPresent(p, run.End+1)
}

// touched returns the frames in which a thing touches the floor, or anything that stays up without an agent's help.
func (c *cluster) touched(i int) timeline.Spans {
	var out timeline.Spans
	for _, t := range c.touchesOf(i) {
		if !c.isAgent(t.other(i)) {
			out = out.Union(t.Subtract(c.unborne[t.other(i)]))
		}
	}
	return out
}

func (c *cluster) touchesOf(i int) []*touch {
	var out []*touch
	for _, n := range c.things[i].touches {
		out = append(out, &c.touches[n])
	}
	return out
}

func (c *cluster) addTouch(t touch) {
	for _, i := range withoutFloor(t.a, t.b) {
		c.things[i].touches = append(c.things[i].touches, len(c.touches))
	}
	c.touches = append(c.touches, t)
}

// keepTouches takes back all but the first n touches.
func (c *cluster) keepTouches(n int) {
	for _, t := range c.touches[n:] {
		for _, i := range withoutFloor(t.a, t.b) {
			c.things[i].touches = c.things[i].touches[:len(c.things[i].touches)-1]
		}
	}
	c.touches = c.touches[:n]
}

// withoutFloor lists the things of a pair.
func withoutFloor(a, b int) []int {
	if b == ontology.Floor {
		return []int{a}
	}
	return []int{a, b}
}

func (t *touch) other(i int) int { return t.a + t.b - i }

func clip(spans timeline.Spans, to timeline.Span) timeline.Spans {
	first, _ := slices.BinarySearchFunc(spans, to.Start, func(s timeline.Span, frame int) int { return s.End - frame })
	return spans[first:].Intersect(timeline.Spans{to})
}
