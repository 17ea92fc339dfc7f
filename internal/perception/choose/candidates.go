package choose

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// topplingMisfit is the misfit of toppling, for a thing that touches something and moves without sinking.
	topplingMisfit = 2
	// rejectedMisfit is the misfit from which flight costs more than no explanation. Free is a claim that must fit, and not what is left over.
	rejectedMisfit = 3
	// strayTime is how long, in seconds, a tracker may misplace a hand that holds.
	strayTime = 0.25
)

// candidateBuilder draws up the candidates of one thing.
type candidateBuilder struct {
	*Chooser
	index int
	thing *evidence.Thing
	list  []candidate
	// unmet has, for each frame, the least cost of the states that assume nothing unseen.
	unmet []float64
	// hold has the least cost of a hold by any agent.
	hold []float64
	// impossible has the costs of the candidates that were not entered, whose storage can be used again.
	impossible [][]float64
}

// candidates lists the states that a thing might be in, given the agents and all that has been ruled out.
func (c *Chooser) candidates(i int) []candidate {
	b := &candidateBuilder{Chooser: c, index: i, thing: &c.Things[i]}
	b.unmet, b.hold = fill(c.costs(0), b.thing.Seen, prices.unexplained), c.costs(never)
	var holds []candidate
	for _, partner := range c.Partners(i) {
		if c.IsAgent(partner) {
			holds = append(holds, b.held(partner))
		}
	}
	b.addFree()
	b.addHidden()
	b.addBorne()
	for _, hold := range holds {
		b.addOnHand(hold)
		b.add(hold)
	}
	b.addAllowances()
	for _, partner := range c.Partners(i) {
		if !c.IsAgent(partner) && !c.seekingAgents {
			b.addStuck(partner)
		}
	}
	b.addFixed()
	if !b.thing.Immobile {
		b.add(candidate{State: model.State{Kind: model.Unexplained}, costs: c.costs(prices.unexplained), change: prices.change + prices.release})
	}
	b.applyConstraints()
	c.spare = append(append(c.spare, b.unmet, b.hold), b.impossible...)
	return b.list
}

// costs returns one running cost for every frame, in spare storage if there is any.
func (c *Chooser) costs(cost float64) []float64 {
	var costs []float64
	if last := len(c.spare) - 1; last >= 0 {
		costs, c.spare = c.spare[last][:0], c.spare[:last]
	}
	return fill(slices.Grow(costs, c.Frames)[:c.Frames], timeline.Spans{c.All()}, cost)
}

func fill(costs []float64, frames timeline.Spans, cost float64) []float64 {
	for _, span := range frames {
		stretch := costs[span.Start : span.End+1]
		for f := range stretch {
			stretch[f] = cost
		}
	}
	return costs
}

// Partners lists the things that ever come near thing i.
func (c *Chooser) Partners(i int) []int {
	var list []int
	for _, a := range c.Things[i].Approaches {
		if other := a.Other(i); other != ontology.Floor {
			list = append(list, other)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// add enters a candidate, less the frames in which the linear program has refuted it, unless it is then never possible.
func (b *candidateBuilder) add(c candidate) {
	fill(c.costs, b.refuted[claim{b.index, c.State}], never)
	if slices.ContainsFunc(c.costs, func(cost float64) bool { return cost < never }) {
		b.list = append(b.list, c)
	} else {
		b.impossible = append(b.impossible, c.costs)
	}
}

// addPlain is add for a state that assumes nothing unseen. Up to the discount, its cost is no call for anything else.
func (b *candidateBuilder) addPlain(c candidate, discount float64) {
	b.add(c)
	for f, cost := range c.costs {
		b.unmet[f] = min(b.unmet[f], max(0, cost-discount))
	}
}

// need returns what the plain states leave unexplained in a stretch.
func (b *candidateBuilder) need(span timeline.Span) float64 {
	sum := 0.0
	for _, cost := range b.unmet[span.Start : span.End+1] {
		sum += cost
	}
	return sum * b.frameWeight()
}

func (b *candidateBuilder) addBorne() {
	costs := b.costs(never)
	if b.seekingAgents { // the linear program is not asked, so things must not be left to bear each other
		for _, t := range b.Roles[b.index].Touches {
			for _, run := range t.Spans {
				if other, f := t.Other(b.index), clock.Middle(run); other != ontology.Floor && !b.IsAgent(other) && b.beneath(other, b.index, f) {
					fill(costs, timeline.Spans{run}, prices.riding)
					fill(costs, timeline.Spans{run}.Subtract(b.Things[other].Moving), prices.surface)
				}
			}
		}
	}
	fill(costs, b.Touching(b.index, b.mayBear), 0)
	if t := b.thing; b.seekingAgents { // and no surface lifts a thing
		for _, span := range t.Moving.Subtract(t.LevelRuns) {
			fill(costs, timeline.Where(span, func(f int) bool { return t.Shift(f-1, f).Y > 0 && costs[f] < prices.riding }), never)
		}
	}
	for _, run := range timeline.Where(b.All(), func(f int) bool { return costs[f] < never }) {
		if !b.Lasts(run, evidence.GripTime) && b.thing.Kinked(run) { // a rebound is part of a flight
			fill(costs, timeline.Spans{run}, never)
		}
	}
	if b.thing.Bound { // boxes meet by chance in the picture, so that one stands on another is assumed only where it is needed
		for _, run := range timeline.Where(b.All(), func(f int) bool { return costs[f] < never }) {
			if b.need(run) < prices.newSurface {
				fill(costs, timeline.Spans{run}, prices.unneeded)
			}
		}
	}
	b.addPlain(candidate{State: model.State{Kind: model.Borne}, costs: fill(costs, b.tied[b.index], 0)}, 0)
}

// mayBear reports whether a touch with another thing, or the floor, can account for being borne.
// While agents are sought the linear program is not asked, so only what never moves will do.
func (c *Chooser) mayBear(other int) bool {
	return other == ontology.Floor || !c.IsAgent(other) && (!c.seekingAgents || c.Things[other].Immobile)
}

// beneath reports whether one thing reaches lower than another, or as low and is larger.
func (c *Chooser) beneath(one, other, frame int) bool {
	lead := movie.Bounds(c.Snapshot(other, frame)).Min.Y - movie.Bounds(c.Snapshot(one, frame)).Min.Y
	return lead > c.Tracks.Tolerance || lead > -c.Tracks.Tolerance && c.Things[one].Size > c.Things[other].Size
}

// addFree adds flight where it fits, and toppling for as long as the thing touches something.
func (b *candidateBuilder) addFree() {
	t := b.thing
	if t.Flight == nil {
		return
	}
	costs := b.costs(never)
	var touching timeline.Spans // or so nearly that a hop cannot be told from it
	for _, a := range t.Approaches {
		other := a.Other(b.index)
		if other == ontology.Floor || !t.Bound && b.mayBear(other) {
			near := a.Where(func(s *evidence.Sample) bool {
				return s.Overlap == evidence.Separate && s.Gap <= evidence.PartingGap*a.Tolerance
			})
			touching = touching.Union(slices.DeleteFunc(near, func(run timeline.Span) bool { // nothing topples on its own load
				return other != ontology.Floor && !b.Things[other].Immobile && b.beneath(b.index, other, run.Start) && b.beneath(b.index, other, run.End)
			}))
		}
	}
	for _, span := range t.Present {
		for f := span.Start; f <= span.End; f++ {
			sigmas := float64(t.Flight[f])
			switch {
			case !touching.Contains(f) && sigmas >= rejectedMisfit:
				costs[f] = prices.free + prices.worstMisfit
			case !touching.Contains(f):
				costs[f] = prices.free + misfit(sigmas, prices.worstMisfit) + max(0, prices.coincidence+prices.held-b.hold[f])
			case !t.Moving.Contains(f):
				costs[f] = prices.free + misfit(sigmas, prices.worstMisfit)
			case t.Shift(f-1, f).Y < 0:
				costs[f] = prices.free
			default:
				costs[f] = prices.free + misfit(min(sigmas, topplingMisfit), prices.worstMisfit)
			}
		}
	}
	b.addPlain(candidate{State: model.State{Kind: model.Free}, costs: costs, change: prices.granting}, 0)
}

// held returns a hold by one agent, and takes note of what it explains.
func (b *candidateBuilder) held(agent int) candidate {
	costs := fill(b.holdCosts(agent, b.index), b.denied(movie.Attached, agent, b.index), never)
	for f, cost := range costs {
		b.hold[f], b.unmet[f] = min(b.hold[f], cost), min(b.unmet[f], max(0, cost-prices.unneeded))
	}
	if b.seekingAgents { // a hand that fits well enough is no reason to look for a better one
		for f, cost := range costs {
			costs[f] = prices.held + max(0, cost-prices.unneeded)
		}
		if holder := &b.Things[agent]; !holder.Jointed { // and one that keeps still moves nothing
			for _, span := range b.thing.Moving.Intersect(holder.Present.Subtract(holder.Moving)) {
				for f := span.Start; f <= span.End; f++ {
					costs[f] += prices.driven
				}
			}
		}
	}
	t := b.thing
	for _, run := range timeline.Where(b.All(), func(f int) bool { return costs[f] < prices.stray }) {
		around := clock.Widen(run, b.Count(strayTime), timeline.Spans{b.All()})
		for f := around.Start; f <= around.End; f++ {
			if t.Immobile || t.Flight[f] >= rejectedMisfit {
				costs[f] = min(costs[f], prices.stray)
			}
		}
	}
	surfaces := b.onScenery(b.index)
	for _, k := range t.Kinks {
		run, touches := surfaces.At(k.Frame)
		unseen := !touches && !t.Seen.Contains(k.Frame) && k.Push.Y > 0 && !b.Ground.Absent &&
			movie.Bounds(b.Snapshot(b.index, k.Frame)).Min.Y-b.Ground.Level <= k.Stride
		rebounds := unseen || touches && !b.Lasts(run, evidence.GripTime)
		looselyHeld := costs[k.Frame] > prices.held+misfit(evidence.Firm, prices.worstMisfit)
		if rebounds && looselyHeld {
			costs[k.Frame] += prices.rebound / b.frameWeight()
		}
	}
	return candidate{State: model.State{Kind: model.Held, Partner: agent}, costs: fill(costs, b.denied(movie.Attached, agent, b.index), never), change: prices.change}
}

// addOnHand adds resting on an agent that it touches. In motion that is no easier than being held.
func (b *candidateBuilder) addOnHand(hold candidate) {
	touching := b.Touching(b.index, func(other int) bool { return other == hold.Partner })
	if len(touching) == 0 || b.seekingAgents {
		return
	}
	costs := fill(b.costs(never), touching, prices.surface)
	for _, span := range touching.Intersect(b.thing.Moving) {
		copy(costs[span.Start:span.End+1], hold.costs[span.Start:])
	}
	b.add(candidate{State: model.State{Kind: model.Borne, Partner: hold.Partner, OnHand: true}, costs: costs, change: prices.change})
}

// addHidden lets a thing go on being borne by what it touched when that was lost from view.
func (b *candidateBuilder) addHidden() {
	var frames timeline.Spans
	for _, t := range b.Roles[b.index].Touches {
		if other := t.Other(b.index); other != ontology.Floor && !b.IsAgent(other) {
			for _, gap := range clock.Beside(b.Things[other].Absent, t.Spans) {
				if edge := b.edgeOf(gap, t.Spans); !b.beneath(b.index, other, edge) {
					frames = frames.Union(timeline.Spans{gap})
				}
			}
		}
	}
	if frames != nil {
		b.addPlain(candidate{State: model.State{Kind: model.Hidden}, costs: fill(b.costs(never), frames, prices.hidden)}, prices.hidden)
	}
}

// edgeOf returns the frame beside a gap that is among some others.
func (c *Chooser) edgeOf(gap timeline.Span, among timeline.Spans) int {
	if among.Contains(gap.Start - 1) {
		return gap.Start - 1
	}
	return gap.End + 1
}

// addAllowances adds being borne with more friction or a wider tolerance, which only a thing at rest can ask for.
func (b *candidateBuilder) addAllowances() {
	still := b.Lasting(b.thing.Present.Subtract(b.thing.Moving), evidence.RestTime)
	var near timeline.Spans
	for _, t := range b.looseTouches(b.index, still) {
		if b.mayBear(t.Other(b.index)) {
			near = near.Union(t.Spans)
		}
	}
	for _, grant := range [...]model.State{{Rough: true}, {Loose: true}, {Rough: true, Loose: true}} {
		// Of the allowances, friction is the cheapest, then a wider tolerance, then both.
		const roughUnits, looseUnits = 1.0, 2.0
		frames, units := near, roughUnits
		switch grant.Kind = model.Borne; {
		case b.seekingAgents && grant.Rough, b.thing.Bound:
			continue
		case !grant.Loose:
			frames = b.Touching(b.index, func(other int) bool { return !b.IsAgent(other) }).Intersect(still)
		case grant.Rough:
			units = roughUnits + looseUnits
		default:
			units = looseUnits
		}
		if len(frames) > 0 {
			b.add(candidate{State: grant, costs: fill(b.costs(never), frames, units*prices.allowance), change: units * prices.granting, lasting: true})
		}
	}
}
