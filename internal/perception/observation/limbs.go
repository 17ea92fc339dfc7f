package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// limbApproaches looks at whole limbs, where their ends explain nothing: a forearm can carry or push a thing, and
// a hand may be drawn as an outline without an end. Limbs cross so much that they are measured only as a last resort.
func (c *cluster) limbApproaches() []*approach {
	var found []*approach
	figures := slices.DeleteFunc(slices.Clone(c.members), func(i int) bool { return !c.things[i].Articulated })
	for _, i := range c.members {
		t := &c.things[i]
		if t.agent {
			continue
		}
		unexplained := t.moving.Union(t.Present.Subtract(c.touched(i)))
		for _, g := range c.grips {
			if g.thing == i {
				unexplained = unexplained.Subtract(g.firm)
			}
		}
		for _, agent := range figures {
			a := &approach{pair: pair{agent, whole, i}}
			for _, span := range unexplained.Intersect(c.things[agent].Present) {
				c.measureLimbs(a, span)
			}
			if len(a.samples) > 0 {
				found = append(found, a)
			}
		}
	}
	return found
}

// measureLimbs adds the stretches of a span in which a limb stays with the thing for longer than it could by chance.
func (c *cluster) measureLimbs(a *approach, span timeline.Span) {
	if !c.lasts(span, hoverTime) {
		return
	}
	t, trial := &c.things[a.b], &approach{pair: a.pair}
	var limbs, outline []movie.Segment
	for f := span.Start; f <= span.End; f++ {
		if t.centre(f).Sub(c.things[a.a].centre(f)).Len() > t.size+c.things[a.a].size {
			continue
		}
		limbs, outline = c.outline(a.a, f, limbs), c.outline(a.b, f, outline)
		if m := meet(limbs, outline, c.grasp(t), t.centre(f)); !math.IsInf(m.gap, 1) {
			overlap := t.invasion(f, limbs[m.first:m.first+1], partingGap*c.tolerance)
			trial.samples = append(trial.samples, sample{timeline.Span{Start: f, End: f}, m.gap, m.on, overlap})
		}
	}
	for _, run := range trial.near() {
		for _, steady := range c.steady(trial, run, c.tolerance, gripSlip) {
			for f := steady.Start; f <= steady.End && c.lasts(steady, hoverTime); f++ {
				a.samples = append(a.samples, *trial.at(f))
			}
		}
	}
}

// follow returns where the point of a pair's first thing that lay at p in one frame is in another.
func (o *Observation) follow(of pair, p movie.Point, from, to int) movie.Point {
	t := &o.things[of.a]
	switch {
	case of.tip != whole:
		return t.tips[of.tip][to]
	case !t.Articulated:
		return t.carry(p, from, to)
	}
	before := o.tracks.Segments(of.a, from, nil)
	n := meet(before, []movie.Segment{{A: p, B: p}}, math.Inf(1), p).first
	return o.tracks.Segments(of.a, to, nil)[n].At(p.Sub(before[n].A).Len() / before[n].Len())
}

// nearAgent reports whether a thing is close to any part of the agents found so far.
func (c *cluster) nearAgent(i, frame int) bool {
	for _, j := range c.members {
		if c.things[j].agent && c.things[j].Present.Contains(frame) &&
			within(c.tracks.Segments(j, frame, nil), c.tracks.Segments(i, frame, nil), c.nearness(&c.things[i])) {
			return true
		}
	}
	return false
}
