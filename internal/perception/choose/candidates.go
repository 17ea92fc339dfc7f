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
	// teetering is the misfit of toppling, for a thing that touches something and moves without sinking.
	teetering = 2
	// unfit is the misfit from which flight costs more than no explanation. Free is a claim that must fit, and not what is left over.
	unfit = 3
	// strayTime is how long, in seconds, a tracker may misplace a hand that holds.
	strayTime = 0.25
)

// lister draws up the candidates of one thing.
type lister struct {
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
	m := &lister{Chooser: c, index: i, thing: &c.Things[i], unmet: fill(c.costs(0), c.Things[i].Seen, prices.unexplained), hold: c.costs(never)}
	var holds []candidate
	for _, partner := range c.Partners(i) {
		if c.IsAgent(partner) {
			holds = append(holds, m.held(partner))
		}
	}
	m.addFree()
	m.addHidden()
	m.addBorne()
	for _, hold := range holds {
		m.addOnHand(hold)
		m.add(hold)
	}
	m.addAllowances()
	for _, partner := range c.Partners(i) {
		if !c.IsAgent(partner) && !c.seekingAgents {
			m.addStuck(partner)
		}
	}
	m.addFixed()
	if !m.thing.Immobile {
		m.add(candidate{State: model.State{Kind: model.Unexplained}, costs: c.costs(prices.unexplained), change: prices.change + prices.release})
	}
	m.obey()
	c.spare = append(append(c.spare, m.unmet, m.hold), m.impossible...)
	return m.list
}

// costs returns one running cost for every frame.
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
func (m *lister) add(c candidate) {
	fill(c.costs, m.refuted[claim{m.index, c.State}], never)
	if slices.ContainsFunc(c.costs, func(cost float64) bool { return cost < never }) {
		m.list = append(m.list, c)
	} else {
		m.impossible = append(m.impossible, c.costs)
	}
}

// addPlain is add for a state that assumes nothing unseen. Up to the excuse, its cost is no call for anything else.
func (m *lister) addPlain(c candidate, excuse float64) {
	m.add(c)
	for f, cost := range c.costs {
		m.unmet[f] = min(m.unmet[f], max(0, cost-excuse))
	}
}

// need returns what the plain states leave unexplained in a stretch.
func (m *lister) need(span timeline.Span) float64 {
	sum := 0.0
	for _, cost := range m.unmet[span.Start : span.End+1] {
		sum += cost
	}
	return sum * m.weight()
}

func (m *lister) addBorne() {
	costs := m.costs(never)
	if m.seekingAgents { // the linear program is not asked, so things must not be left to bear each other
		for _, t := range m.Roles[m.index].Touches {
			for _, run := range t.Spans {
				if other, f := t.Other(m.index), clock.Middle(run); other != ontology.Floor && !m.IsAgent(other) && m.beneath(other, m.index, f) {
					fill(costs, timeline.Spans{run}, prices.riding)
					fill(costs, timeline.Spans{run}.Subtract(m.Things[other].Moving), prices.surface)
				}
			}
		}
	}
	fill(costs, m.Touching(m.index, m.mayBear), 0)
	if t := m.thing; m.seekingAgents { // and no surface lifts a thing
		for _, span := range t.Moving.Subtract(t.Ledges) {
			fill(costs, timeline.Where(span, func(f int) bool { return t.Shift(f-1, f).Y > 0 && costs[f] < prices.riding }), never)
		}
	}
	for _, run := range timeline.Where(m.All(), func(f int) bool { return costs[f] < never }) {
		if !m.Lasts(run, evidence.GripTime) && m.thing.Kinked(run) { // a rebound is part of a flight
			fill(costs, timeline.Spans{run}, never)
		}
	}
	if m.thing.Bound { // boxes meet by chance in the picture, so that one stands on another is assumed only where it is needed
		for _, run := range timeline.Where(m.All(), func(f int) bool { return costs[f] < never }) {
			if m.need(run) < prices.newSurface {
				fill(costs, timeline.Spans{run}, prices.unneeded)
			}
		}
	}
	m.addPlain(candidate{State: model.State{Kind: model.Borne}, costs: fill(costs, m.tied[m.index], 0)}, 0)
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
func (m *lister) addFree() {
	t := m.thing
	if t.Flight == nil {
		return
	}
	costs := m.costs(never)
	var touching timeline.Spans // or so nearly that a hop cannot be told from it
	for _, a := range t.Approaches {
		other := a.Other(m.index)
		if other == ontology.Floor || !t.Bound && m.mayBear(other) {
			near := a.Where(func(s *evidence.Sample) bool {
				return s.Overlap == evidence.Separate && s.Gap <= evidence.PartingGap*a.Tolerance
			})
			touching = touching.Union(slices.DeleteFunc(near, func(run timeline.Span) bool { // nothing topples on its own load
				return other != ontology.Floor && !m.Things[other].Immobile && m.beneath(m.index, other, run.Start) && m.beneath(m.index, other, run.End)
			}))
		}
	}
	for _, span := range t.Present {
		for f := span.Start; f <= span.End; f++ {
			sigmas := float64(t.Flight[f])
			switch {
			case !touching.Contains(f) && sigmas >= unfit:
				costs[f] = prices.free + prices.worstMisfit
			case !touching.Contains(f):
				costs[f] = prices.free + misfit(sigmas, prices.worstMisfit) + max(0, prices.coincidence+prices.held-m.hold[f])
			case !t.Moving.Contains(f):
				costs[f] = prices.free + misfit(sigmas, prices.worstMisfit)
			case t.Shift(f-1, f).Y < 0:
				costs[f] = prices.free
			default:
				costs[f] = prices.free + misfit(min(sigmas, teetering), prices.worstMisfit)
			}
		}
	}
	m.addPlain(candidate{State: model.State{Kind: model.Free}, costs: costs, change: prices.granting}, 0)
}

// held returns a hold by one agent, and takes note of what it explains.
func (m *lister) held(agent int) candidate {
	costs := fill(m.holdCosts(agent, m.index), m.denied(movie.Attached, agent, m.index), never)
	for f, cost := range costs {
		m.hold[f], m.unmet[f] = min(m.hold[f], cost), min(m.unmet[f], max(0, cost-prices.unneeded))
	}
	if m.seekingAgents { // a hand that fits well enough is no reason to look for a better one
		for f, cost := range costs {
			costs[f] = prices.held + max(0, cost-prices.unneeded)
		}
		if holder := &m.Things[agent]; !holder.Jointed { // and one that keeps still moves nothing
			for _, span := range m.thing.Moving.Intersect(holder.Present.Subtract(holder.Moving)) {
				for f := span.Start; f <= span.End; f++ {
					costs[f] += prices.driven
				}
			}
		}
	}
	t := m.thing
	for _, run := range timeline.Where(m.All(), func(f int) bool { return costs[f] < prices.stray }) {
		around := clock.Widen(run, m.Count(strayTime), timeline.Spans{m.All()})
		for f := around.Start; f <= around.End; f++ {
			if t.Immobile || t.Flight[f] >= unfit {
				costs[f] = min(costs[f], prices.stray)
			}
		}
	}
	surfaces := m.onScenery(m.index)
	for _, k := range t.Kinks {
		run, touches := surfaces.At(k.Frame)
		unseen := !touches && !t.Seen.Contains(k.Frame) && k.Push.Y > 0 && !m.Ground.Absent &&
			movie.Bounds(m.Snapshot(m.index, k.Frame)).Min.Y-m.Ground.Level <= k.Stride
		rebounds := unseen || touches && !m.Lasts(run, evidence.GripTime)
		looselyHeld := costs[k.Frame] > prices.held+misfit(evidence.Firm, prices.worstMisfit)
		if rebounds && looselyHeld {
			costs[k.Frame] += prices.jolt / m.weight()
		}
	}
	return candidate{State: model.State{Kind: model.Held, Partner: agent}, costs: fill(costs, m.denied(movie.Attached, agent, m.index), never), change: prices.change}
}

// addOnHand adds resting on an agent that it touches. In motion that is no easier than being held.
func (m *lister) addOnHand(hold candidate) {
	touching := m.Touching(m.index, func(other int) bool { return other == hold.Partner })
	if len(touching) == 0 || m.seekingAgents {
		return
	}
	costs := fill(m.costs(never), touching, prices.surface)
	for _, span := range touching.Intersect(m.thing.Moving) {
		copy(costs[span.Start:span.End+1], hold.costs[span.Start:])
	}
	m.add(candidate{State: model.State{Kind: model.Borne, Partner: hold.Partner, OnHand: true}, costs: costs, change: prices.change})
}

// addHidden lets a thing go on being borne by what it touched when that was lost from view.
func (m *lister) addHidden() {
	var frames timeline.Spans
	for _, t := range m.Roles[m.index].Touches {
		if other := t.Other(m.index); other != ontology.Floor && !m.IsAgent(other) {
			for _, gap := range clock.Beside(m.Things[other].Absent, t.Spans) {
				if edge := m.edgeOf(gap, t.Spans); !m.beneath(m.index, other, edge) {
					frames = frames.Union(timeline.Spans{gap})
				}
			}
		}
	}
	if frames != nil {
		m.addPlain(candidate{State: model.State{Kind: model.Hidden}, costs: fill(m.costs(never), frames, prices.hidden)}, prices.hidden)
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
func (m *lister) addAllowances() {
	still := m.Lasting(m.thing.Present.Subtract(m.thing.Moving), evidence.RestTime)
	var near timeline.Spans
	for _, t := range m.looseTouches(m.index, still) {
		if m.mayBear(t.Other(m.index)) {
			near = near.Union(t.Spans)
		}
	}
	for _, grant := range [...]model.State{{Rough: true}, {Loose: true}, {Rough: true, Loose: true}} {
		frames, count := near, 1.0
		switch grant.Kind = model.Borne; {
		case m.seekingAgents && grant.Rough, m.thing.Bound:
			continue
		case !grant.Loose:
			frames = m.Touching(m.index, func(other int) bool { return !m.IsAgent(other) }).Intersect(still)
		case grant.Rough:
			count = 3
		default:
			count = 2
		}
		if len(frames) > 0 {
			m.add(candidate{State: grant, costs: fill(m.costs(never), frames, count*prices.allowance), change: count * prices.granting, lasting: true})
		}
	}
}
