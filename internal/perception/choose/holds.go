package choose

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// hands returns the approaches of an agent's hands to a thing. A hand is a tip, a limb or, if the agent has no joints, all of it.
func (c *Chooser) hands(agent, i int) []*evidence.Approach {
	var list []*evidence.Approach
	for _, a := range c.Things[i].Approaches {
		if a.Other(i) == agent && (a.A == agent || a.Tip == evidence.Whole) {
			list = append(list, a)
		}
	}
	return list
}

// holdCost returns the cost of a hold by one hand in one frame.
func (c *Chooser) holdCost(a *evidence.Approach, s *evidence.Sample, frame int) float64 {
	trust := c.Trust(&c.Things[a.A], frame) * c.Trust(&c.Things[a.B], frame)
	worstGap := prices.worstGap
	if c.Things[a.A].Bound && c.Things[a.B].Bound { // such boxes take in all of a hand and all of what it holds
		worstGap = prices.worstMisfit
	}
	cost := prices.held + misfit(trust*float64(s.Clearance), worstGap) + misfit(trust*float64(s.Slip), prices.worstMisfit)
	if a.Tip == evidence.Limb {
		cost += prices.limb
	}
	return cost
}

// holdCosts returns the cost of a hold by whichever of an agent's hands fits each frame best.
// A hand that is out of view costs what it did when it was last or is next seen, and more as time goes by.
func (c *Chooser) holdCosts(agent, i int) []float64 {
	costs := c.costs(never)
	for _, a := range c.hands(agent, i) {
		for n := range a.Samples {
			for s, f := &a.Samples[n], a.Samples[n].Start; f <= s.End; f++ {
				costs[f] = min(costs[f], c.holdCost(a, s, f))
			}
		}
		lost := c.Things[agent].Absent
		if a.Tip >= 0 {
			lost = c.Things[agent].LostTip(a.Tip)
		}
		for _, gap := range lost {
			for _, edge := range [2]int{gap.Start - 1, gap.End + 1} {
				if s := a.At(edge); s != nil {
					growth := prices.lostHand
					parting := c.Things[agent].Bound && s.Overlap == evidence.Separate && s.Gap > evidence.PartingGap*a.Tolerance
					if parting || c.Things[agent].AtEdge(edge) {
						growth = prices.goneHand
					}
					for f, known := gap.Start, c.holdCost(a, s, edge); f <= gap.End; f++ {
						costs[f] = min(costs[f], known+growth*c.Seconds(max(f-edge, edge-f)))
					}
				}
			}
		}
	}
	return costs
}

// Grip is when one hand keeps its place on a thing, whether or not it bears it.
type Grip struct {
	// Segment is the hand's, as an index into the agent's own, or [evidence.Whole].
	Segment int
	timeline.Spans
}

// Grips returns the grips of an agent's hands on a thing.
func (c *Chooser) Grips(agent, i int) []Grip {
	var grips []Grip
	for _, a := range c.hands(agent, i) {
		firm := c.Lasting(a.Where(func(s *evidence.Sample) bool { return s.Clearance <= evidence.Firm && s.Slip <= evidence.Firm }), evidence.GripTime)
		if a.Tip == evidence.Limb { // a leg in front of a box does not grip it
			firm = c.Lasting(firm, limbTime).Intersect(c.Things[i].Moving.Union(c.Roles[i].In(model.Held)))
		}
		for _, run := range firm {
			segment := evidence.Whole
			if a.A == agent {
				segment = int(a.At(clock.Middle(run)).Segment)
			}
			if n := len(grips) - 1; n >= 0 && grips[n].Segment == segment && grips[n].Spans[len(grips[n].Spans)-1].End < run.Start {
				grips[n].Spans = append(grips[n].Spans, run)
			} else {
				grips = append(grips, Grip{segment, timeline.Spans{run}})
			}
		}
	}
	return grips
}

// joints ties a thing to an agent during a hold, with as few changes of hand as can be.
func (c *Chooser) joints(agent, i int, hold timeline.Span, grips []Grip) []model.Joint {
	var joints []model.Joint
	for start := hold.Start; start <= hold.End; {
		next := model.Joint{A: agent, B: i, Segment: evidence.Whole, Span: clock.At(start)}
		firm := false
		for _, g := range grips {
			if run, ok := g.At(start); ok && (!firm || min(run.End, hold.End) > next.End) {
				next.Segment, next.End, firm = g.Segment, min(run.End, hold.End), true
			}
		}
		if !firm {
			next.Segment = c.nearestHand(agent, i, start)
		}
		if n := len(joints) - 1; n >= 0 && joints[n].Segment == next.Segment {
			joints[n].End = next.End
		} else {
			joints = append(joints, next)
		}
		start = next.End + 1
	}
	return joints
}

// nearestHand returns the segment of the hand that fits a hold best in one frame.
func (c *Chooser) nearestHand(agent, i, frame int) int {
	best, least := evidence.Whole, never
	for _, a := range c.hands(agent, i) {
		if s := a.At(frame); s != nil && a.A == agent {
			if cost := rounded(c.holdCost(a, s, frame)); cost < least {
				best, least = int(s.Segment), cost
			}
		}
	}
	return best
}

// gripped returns the frames in which any hand of an agent grips a thing.
func (c *Chooser) gripped(agent, i int) timeline.Spans {
	var frames timeline.Spans
	for _, g := range c.Grips(agent, i) {
		frames = frames.Union(g.Spans)
	}
	return frames
}

// centreHandovers dates each passing of a hold halfway through the time for which both agents grip, where any date costs the same.
func (c *Chooser) centreHandovers(i int, stretches []model.Stretch) {
	for n := 1; n < len(stretches); n++ {
		giver, taker := &stretches[n-1], &stretches[n]
		if giver.Kind != model.Held || taker.Kind != model.Held || giver.End+1 != taker.Start {
			continue
		}
		for _, both := range c.gripped(giver.Partner, i).Intersect(c.gripped(taker.Partner, i)) {
			if both.Start <= taker.Start && giver.End <= both.End && !clock.Meets(c.forced(i), both) {
				giver.End = min(max(clock.Middle(both), giver.Start), taker.End-1)
				taker.Start = giver.End + 1
			}
		}
	}
}

// shareHolds joins a held thing also to every other agent that grips it from when it is taken up until it is let go.
func (c *Chooser) shareHolds(i int) {
	role := &c.Roles[i]
	for _, agent := range c.Partners(i) {
		if !c.IsAgent(agent) || !slices.ContainsFunc(role.Stretches, func(s model.Stretch) bool { return s.Kind == model.Held && s.Partner != agent }) {
			continue
		}
		gripped := c.gripped(agent, i).Subtract(c.denied(movie.Attached, agent, i))
		for n, s := range role.Stretches {
			run, ok := gripped.At(clock.Middle(s.Span))
			slack := c.Count(evidence.RestTime)
			alone := func(frame int) bool { next := role.At(frame); return next == nil || next.Kind != model.Held }
			heldByAnother := s.Kind == model.Held && s.Partner != agent
			throughout := ok && run.Start <= s.Start+slack && run.End >= s.End-slack
			if heldByAnother && throughout && alone(s.Start-1) && alone(s.End+1) {
				shared := timeline.Span{Start: max(s.Start, run.Start), End: min(s.End, run.End)}
				role.Stretches[n].Doubtful = s.Doubtful && s.RunnerUp.Partner != agent
				role.ExtraJoints = append(role.ExtraJoints, c.joints(agent, i, shared, c.Grips(agent, i))...)
			}
		}
	}
}
