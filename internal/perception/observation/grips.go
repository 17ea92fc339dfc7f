package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// grip says when one hand moves as if it were joined to a thing. A hand is a tip, or else a whole agent.
type grip struct {
	agent, thing int
	// segment is the hand's, as an index into the agent's own, or whole.
	segment int
	// firm holds the frames in which the hand keeps its place, and stray those in which it at least stays by.
	firm, stray timeline.Spans
	// lost holds the stretches, next to firm ones, in which the hand's place is not known.
	lost timeline.Spans
}

func (c *cluster) findGrips(approaches []*approach) {
	for _, a := range approaches {
		if a.b == ontology.Floor || c.isAgent(a.a) == c.isAgent(a.b) || a.tip != whole && c.isAgent(a.b) {
			continue
		}
		g := grip{agent: a.a, thing: a.b, segment: whole}
		if c.isAgent(a.b) {
			g.agent, g.thing = a.b, a.a
		} else if a.tip != whole {
			g.segment = c.things[a.a].Tips[a.tip].Segment
		}
		for _, run := range c.grasping(a, &c.things[g.thing]) {
			if run.Len() == c.frames && !c.lasts(timeline.Span{Start: 1, End: c.frames - 1}, gripTime) {
				g.firm = g.firm.Append(run) // too short a movie to show any slip
			}
			g.firm = g.firm.Union(c.steady(a, run, c.tolerance, gripSlip))
		}
		for _, run := range a.near() {
			g.stray = g.stray.Union(c.steady(a, run, c.grasp(&c.things[g.thing]), straySlip))
		}
		if len(g.firm)+len(g.stray) > 0 {
			if g.lost = c.lostBeside(g.agent, g.firm); a.tip != whole {
				g.lost = beside(c.things[a.a].lostTip(a.tip), g.firm)
			}
			c.grips = append(c.grips, g)
		}
	}
}

// grasping returns the stretches in which a hand is near enough to hold a thing. A gap may grow during a hold,
// but one that opens from one frame to the next is a release.
func (o *Observation) grasping(a *approach, t *thing) timeline.Spans {
	within := func(gap float64) timeline.Spans {
		return a.where(func(s *sample) bool { return s.gap <= gap || s.overlap == enclosed })
	}
	runs, tight := within(o.grasp(t)), within(gripGap*o.tolerance)
	for n, run := range runs {
		if run.Len() > 2 && !tight.Contains(run.Start) && tight.Contains(run.Start+1) {
			runs[n].Start++
		}
		if run.Len() > 2 && !tight.Contains(run.End) && tight.Contains(run.End-1) {
			runs[n].End--
		}
	}
	return runs
}

// gripped returns the frames in which any hand of the agent is firm on the thing, and those in which one may be staying by it.
func (c *cluster) gripped(agent, thing int) (firm, stray timeline.Spans) {
	for _, g := range c.grips {
		if g.agent == agent && g.thing == thing {
			firm, stray = firm.Union(g.firm), stray.Union(g.stray).Union(g.lost.Intersect(c.things[agent].Present))
		}
	}
	both := c.things[agent].Present.Intersect(c.things[thing].Present)
	for _, gap := range both.Subtract(c.things[agent].Seen.Intersect(c.things[thing].Seen)) {
		if c.lasts(gap, gripTime) { // a path that is only guessed cannot show that the hand let go
			stray = stray.Union(timeline.Spans{widen(gap, c.Count(gripTime), both)})
		}
	}
	return firm, stray
}

// inHand reports whether one hand is firm on a thing throughout a span.
func (c *cluster) inHand(thing int, span timeline.Span) bool {
	return slices.ContainsFunc(c.grips, func(g grip) bool { return g.thing == thing && clip(g.firm, span).Len() == span.Len() })
}

// grippers returns the agents that are ever firm on a thing.
func (c *cluster) grippers(thing int) []int {
	var agents []int
	for _, g := range c.grips {
		if g.thing == thing && len(g.firm) > 0 && !slices.Contains(agents, g.agent) {
			agents = append(agents, g.agent)
		}
	}
	return agents
}

// holdable returns the stretches, among those in which nothing else bears a thing, that a joint to the agent could explain.
func (c *cluster) holdable(agent, i int, needed timeline.Spans) timeline.Spans {
	firm, stray := c.gripped(agent, i)
	t, touched := &c.things[i], c.touched(i)
	for _, run := range touched { // a thing that bounces while no hand is firm on it has been let go
		if !c.lasts(run, gripTime) && t.kinked(widen(run, 1, t.Present)) && clip(firm, run).Len() < run.Len() {
			stray = stray.Subtract(timeline.Spans{widen(run, 1, t.Present)})
		}
	}
	held := firm.Intersect(needed)
	for _, gap := range needed.Subtract(firm) {
		anchored := func(frame int) bool { return !needed.Contains(frame) || firm.Contains(frame) }
		if clip(stray, gap).Len() == gap.Len() && anchored(gap.Start-1) && anchored(gap.End+1) && !c.flies(t, gap) {
			held = held.Union(timeline.Spans{gap})
		}
	}
	return slices.DeleteFunc(held, func(span timeline.Span) bool {
		if len(clip(firm, span)) == 0 || !c.lasts(span, hoverTime) && c.flies(t, widen(span, c.Count(gripTime), t.Present)) {
			return true
		}
		// A thing that tips over an edge can stay at the hand that pushed it. One that is dragged on its corner does not sink.
		tipping := !c.lasts(span, restTime) || t.centre(span.End).Y < t.centre(span.Start).Y-strayGap*c.tolerance
		touching := clip(touched, span).Len()
		return tipping && touching > 0 && span.Len()-touching <= c.Count(gripTime)
	})
}

// flies reports whether a thing follows one parabola throughout a span, and sags enough to show it.
func (o *Observation) flies(t *thing, span timeline.Span) bool {
	if span.Len() < 3 {
		return false
	}
	first, last := t.centre(span.Start), t.centre(span.End)
	rise := func(f int) (sideways, up, share float64) {
		u := float64(f-span.Start) / float64(span.Len()-1)
		offset := t.centre(f).Sub(first.Add(last.Sub(first).Scale(u)))
		return offset.X, offset.Y, 4 * u * (1 - u)
	}
	_, sag, share := rise(middle(span))
	sag /= share
	for f := span.Start; f <= span.End; f++ {
		if sideways, up, share := rise(f); math.Hypot(sideways, up-sag*share) > noiseBound*t.Error+flightMisfit*sag {
			return false
		}
	}
	return sag > o.tolerance
}

// widen extends a span by some frames on each side, as far as the stretch of within that holds it.
func widen(span timeline.Span, by int, within timeline.Spans) timeline.Span {
	limit, _ := within.At(span.Start)
	return timeline.Span{Start: max(limit.Start, span.Start-by), End: min(limit.End, span.End+by)}
}

// hold is a stretch in which an agent could be holding a thing.
type hold struct {
	agent int
	timeline.Span
}

// share settles who holds a thing while several could. Agents that take it up and let go together hold it
// together. Otherwise one joint is enough, and a hold that passes on does so halfway through the overlap.
func (o *Observation) share(holds []hold) []hold {
	slices.SortStableFunc(holds, func(x, y hold) int { return x.Start - y.Start })
	together := o.Count(restTime)
	var out []hold
	for _, next := range holds {
		if n := len(out) - 1; n >= 0 && next.Start <= out[n].End {
			last := &out[n]
			switch {
			case next.Start-last.Start <= together && max(next.End-last.End, last.End-next.End) <= together:
			case next.End <= last.End:
				continue
			default:
				next.Start = (next.Start+last.End)/2 + 1
				last.End = next.Start - 1
			}
		}
		out = append(out, next)
	}
	return out
}

// attach joins the thing to the agent during a hold, by as few changes of hand as can be.
func (c *cluster) attach(i int, h hold) {
	for start := h.Start; start <= h.End; {
		next := joint{a: h.agent, b: i, segment: whole, Span: timeline.Span{Start: start, End: start - 1}}
		for _, firmly := range [...]bool{true, false} {
			for _, g := range c.grips {
				spans := g.stray
				if firmly {
					spans = g.firm
				}
				if run, ok := spans.At(start); ok && g.agent == h.agent && g.thing == i && run.End > next.End {
					if next.segment, next.End = g.segment, min(run.End, h.End); !firmly {
						next.End = start
					}
				}
			}
			if next.Len() > 0 {
				break
			}
		}
		next.End = max(next.End, start) // no hand is seen on it here
		c.addJoint(next)
		start = next.End + 1
	}
}
