package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// findAgents marks the rigid things that move by themselves, such as a hand drawn without its owner.
// Those that bend their joints are agents already.
func (c *cluster) findAgents() {
	whileAlone := func(test func(int, timeline.Span) bool) func(int) bool {
		return func(i int) bool {
			return slices.ContainsFunc(c.alone(i), func(span timeline.Span) bool { return test(i, span) })
		}
	}
	// The surest sign comes first. Each is judged against the agents that the signs before it found.
	for _, sign := range [...]func(int) bool{whileAlone(c.propelsItself), whileAlone(c.waits), c.setsOff} {
		found := slices.DeleteFunc(slices.Clone(c.members), func(i int) bool { return c.things[i].agent || len(c.things[i].moving) == 0 || !sign(i) })
		for _, i := range found {
			c.things[i].agent = true
		}
	}
	for _, i := range c.members {
		if t := &c.things[i]; len(t.moving) > 0 && !slices.ContainsFunc(c.members, c.isAgent) {
			c.findCarrier(i)
		}
	}
}

func (o *Observation) isAgent(i int) bool { return i != ontology.Floor && o.things[i].agent }

// alone returns the frames in which nothing is near a thing, and nothing that might be is out of view.
func (c *cluster) alone(i int) timeline.Spans {
	frames := c.things[i].Present
	for _, a := range c.things[i].approaches {
		near := a.near()
		frames = frames.Subtract(near).Subtract(c.lostBeside(a.a+a.b-i, near))
	}
	return frames
}

// lostBeside returns the stretches in which a thing is out of view that begin or end at one of the spans.
func (o *Observation) lostBeside(i int, spans timeline.Spans) timeline.Spans {
	if i == ontology.Floor {
		return nil
	}
	return beside(o.Absent(i), spans)
}

// beside keeps the gaps that begin or end at one of the spans.
func beside(gaps, spans timeline.Spans) timeline.Spans {
	return slices.DeleteFunc(gaps, func(gap timeline.Span) bool { return !spans.Contains(gap.Start-1) && !spans.Contains(gap.End+1) })
}

// propelsItself reports whether an untouched thing moves as nothing thrown or dropped can.
func (c *cluster) propelsItself(i int, alone timeline.Span) bool {
	t := &c.things[i]
	if frame, ok := c.drives(t, alone); ok && !c.nearAgent(i, frame) {
		return true
	}
	return len(clip(t.moving, alone)) > 0 && slices.ContainsFunc(c.pauses(t, alone), func(pause timeline.Span) bool {
		return !c.nearAgent(i, middle(pause)) && !c.letGo(t, pause, alone)
	})
}

// waits reports whether a thing that keeps still in mid-air, with nothing near, is neither brought there nor fetched
// by an agent. One that is stands on something that the picture leaves out.
func (c *cluster) waits(i int, alone timeline.Span) bool {
	t := &c.things[i]
	rest, ok := t.Present.Subtract(t.moving).At(alone.Start)
	if !ok || rest.End < alone.End || !c.lasts(alone, hoverTime) {
		return false
	}
	return !c.nearAgent(i, rest.Start) && !c.nearAgent(i, middle(alone)) && !c.nearAgent(i, rest.End) && !c.letGo(t, alone, alone)
}

// setsOff reports whether a thing leaves a rest undisturbed, and gets well away without sinking, rolling or flying.
func (c *cluster) setsOff(i int) bool {
	t := &c.things[i]
	return slices.ContainsFunc(t.moving, func(run timeline.Span) bool {
		rest := timeline.Span{Start: run.Start - 1 - c.Count(restTime), End: run.Start - 1}
		if clip(t.Present, rest).Len() < rest.Len() || len(clip(t.moving, rest)) > 0 {
			return false
		}
		from, away := t.Poses[rest.End], max(strayGap*c.tolerance, departure*t.size)
		for f := run.Start; f <= run.End && math.Abs(t.Poses[f].Angle-from.Angle) < departure; f++ {
			if offset := t.centre(f).Sub(from.Centre); offset.Len() > away {
				return offset.Y > -c.tolerance && !c.alone(i).Contains(f) && !c.disturbed(i, timeline.Span{Start: rest.End, End: f})
			}
		}
		return false
	})
}

// disturbed reports whether an agent, something in motion or something unseen may have moved a thing during a span.
func (c *cluster) disturbed(i int, span timeline.Span) bool {
	t, step := &c.things[i], c.Count(2*gripTime)
	onset, own := timeline.Span{Start: span.Start, End: span.Start}, c.tracks.Segments(i, span.Start, nil)
	// A blow can fall between two frames, so what struck it may be as far off as the two travel around then.
	way := func(t *thing) float64 {
		around := widen(onset, step, t.Present)
		return t.travel(around.Start, span.Start) + t.travel(span.Start, around.End)
	}
	for j := range c.things {
		other := &c.things[j]
		if j == i || !other.agent && len(other.moving) == 0 {
			continue
		}
		if !other.Present.Contains(span.Start) {
			return true
		}
		active := other.agent || len(clip(other.moving, widen(span, step, t.Present))) > 0
		if active && within(own, c.tracks.Segments(j, span.Start, nil), c.nearness(t)+way(t)+way(other)) {
			return true
		}
	}
	return false
}

// pauses returns the stretches of a span in which a thing keeps its height, or for a shorter time keeps quite still.
func (o *Observation) pauses(t *thing, span timeline.Span) timeline.Spans {
	rests := slices.DeleteFunc(timeline.Spans{span}.Subtract(t.moving), func(rest timeline.Span) bool { return !o.lasts(rest, restTime) })
	return o.hovers(t, span).Union(rests)
}

// hovers returns the stretches of a span in which a thing keeps its height for longer than the top of a flight.
func (o *Observation) hovers(t *thing, span timeline.Span) timeline.Spans {
	window, band := o.Count(hoverTime), max(o.tolerance, hoverBand*t.size)
	var out timeline.Spans
	for start := span.Start; start+window <= span.End; start += max(1, window/4) {
		low, high := math.Inf(1), math.Inf(-1)
		for f := start; f <= start+window && high-low <= band; f++ {
			low, high = min(low, t.centre(f).Y), max(high, t.centre(f).Y)
		}
		if high-low <= band {
			out = out.Append(timeline.Span{Start: start, End: start + window})
		}
	}
	return out
}

// drives finds a frame amid an acceleration, upward or onward to the side, that goes on for longer than one unseen
// bounce could make it seem to.
func (o *Observation) drives(t *thing, span timeline.Span) (int, bool) {
	step := o.Count(gripTime)
	inner := timeline.Span{Start: span.Start + step, End: span.End - step}
	upturn := func(f, step int) float64 { return t.centre(f-step).Y + t.centre(f+step).Y - 2*t.centre(f).Y }
	spurt := func(f int) float64 {
		return math.Abs(t.centre(f+step).X-t.centre(f).X) - math.Abs(t.centre(f).X-t.centre(f-step).X)
	}
	for _, run := range timeline.Where(inner, func(f int) bool {
		// Between two bounces in quick succession, gravity shows from one frame to the next.
		return max(upturn(f, step), spurt(f)) > o.tolerance && upturn(f, 1) > -o.tolerance
	}) {
		if run.Len() >= 2*(step+o.Count(impactTime)) {
			return middle(run), true
		}
	}
	return 0, false
}

// letGo reports whether a hover is no more than hanging motionless from the start, and then falling straight down.
func (o *Observation) letGo(t *thing, hover, alone timeline.Span) bool {
	if hover.Start != t.Present[0].Start {
		return false
	}
	fastest, last := 0.0, 0.0
	for f := alone.Start + 1; f <= alone.End; f++ {
		if offset := t.centre(f).Sub(t.centre(alone.Start)); max(math.Abs(offset.X), offset.Y) > strayGap*o.tolerance {
			return false
		}
		last = t.centre(f-1).Y - t.centre(f).Y
		fastest = max(fastest, last)
	}
	return last > fastest/2 // a hand slows as it arrives
}

// findCarrier handles things that hover together and are never apart, so that no one of them is seen alone.
// One of them carries the rest: the smallest, and an open shape before a closed one, as a hand would be.
func (c *cluster) findCarrier(i int) {
	for _, span := range c.things[i].Present {
		for _, hover := range c.hovers(&c.things[i], span) {
			group := c.groupAt(i, middle(hover))
			if len(group) < 2 || slices.ContainsFunc(group, func(j int) bool { return j == ontology.Floor || c.things[j].fixed(c.tolerance) }) {
				continue
			}
			carrier := &c.things[i]
			for _, j := range group {
				if t := &c.things[j]; carrier.solid && !t.solid || carrier.solid == t.solid && t.size < carrier.size {
					carrier = t
				}
			}
			carrier.agent = true
			return
		}
	}
}

// groupAt returns all that is linked to thing i by nearness in a frame, or might be while out of view.
func (c *cluster) groupAt(i, frame int) []int {
	group := []int{i}
	for n := 0; n < len(group); n++ {
		if group[n] == ontology.Floor {
			continue
		}
		for _, a := range c.things[group[n]].approaches {
			other := a.a + a.b - group[n]
			if slices.Contains(group, other) {
				continue
			}
			if near := a.near(); near.Contains(frame) || c.lostBeside(other, near).Contains(frame) {
				group = append(group, other)
			}
		}
	}
	return group
}

func middle(span timeline.Span) int { return (span.Start + span.End) / 2 }
