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

// menu is the candidates of one thing, as they are being drawn up.
type menu struct {
	*Chooser
	index int
	thing *evidence.Thing
	list  []candidate
	// unmet has, for each frame, the least rent of the states that assume nothing unseen.
	unmet []float64
	// hold has the least rent of a hold by any agent.
	hold []float64
}

// candidates lists the states that a thing might be in, given the agents and all that has been ruled out.
func (c *Chooser) candidates(i int) []candidate {
	m := &menu{Chooser: c, index: i, thing: &c.Things[i], unmet: fill(c.rents(0), c.Things[i].Seen, prices.unexplained), hold: c.rents(never)}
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
		m.add(candidate{State: model.State{Kind: model.Unexplained}, rents: c.rents(prices.unexplained), change: prices.change + prices.release})
	}
	m.obey()
	c.spare = append(c.spare, m.unmet, m.hold)
	return m.list
}

// rents returns one rent for every frame.
func (c *Chooser) rents(rent float64) []float64 {
	last := len(c.spare) - 1
	if last < 0 {
		return slices.Repeat([]float64{rent}, c.Frames)
	}
	rents := c.spare[last]
	c.spare = c.spare[:last]
	return fill(rents, timeline.Spans{c.All()}, rent)
}

func fill(rents []float64, frames timeline.Spans, rent float64) []float64 {
	for _, span := range frames {
		for f := span.Start; f <= span.End; f++ {
			rents[f] = rent
		}
	}
	return rents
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
func (m *menu) add(c candidate) {
	fill(c.rents, m.refuted[claim{m.index, c.State}], never)
	if slices.Min(c.rents) < never {
		m.list = append(m.list, c)
	}
}

// addPlain is add for a state that assumes nothing unseen. Up to the excuse, its rent is no call for anything else.
func (m *menu) addPlain(c candidate, excuse float64) {
	m.add(c)
	for f, rent := range c.rents {
		m.unmet[f] = min(m.unmet[f], max(0, rent-excuse))
	}
}

// need returns what the plain states leave unexplained in a stretch.
func (m *menu) need(span timeline.Span) float64 {
	sum := 0.0
	for _, rent := range m.unmet[span.Start : span.End+1] {
		sum += rent
	}
	return sum * m.weight()
}

func (m *menu) addBorne() {
	rents := m.rents(never)
	if m.seekingAgents { // the linear program is not asked, so things must not be left to bear each other
		for _, t := range m.Roles[m.index].Touches {
			for _, run := range t.Spans {
				if other, f := t.Other(m.index), clock.Middle(run); other != ontology.Floor && !m.IsAgent(other) && m.beneath(other, m.index, f) {
					fill(rents, timeline.Spans{run}, prices.riding)
					fill(rents, timeline.Spans{run}.Subtract(m.Things[other].Moving), prices.surface)
				}
			}
		}
	}
	fill(rents, m.Touching(m.index, func(other int) bool {
		return other == ontology.Floor || !m.IsAgent(other) && (!m.seekingAgents || m.Things[other].Immobile)
	}), 0)
	if t := m.thing; m.seekingAgents { // and no surface lifts a thing
		for _, span := range t.Moving.Subtract(t.Ledges) {
			fill(rents, timeline.Where(span, func(f int) bool { return t.Shift(f-1, f).Y > 0 && rents[f] < prices.riding }), never)
		}
	}
	for _, run := range timeline.Where(m.All(), func(f int) bool { return rents[f] < never }) {
		if !m.Lasts(run, evidence.GripTime) && m.thing.Kinked(run) { // a rebound is part of a flight
			fill(rents, timeline.Spans{run}, never)
		}
	}
	if m.thing.Bound { // boxes meet by chance in the picture, so that one stands on another is assumed only where it is needed
		for _, run := range timeline.Where(m.All(), func(f int) bool { return rents[f] < never }) {
			if m.need(run) < prices.newSurface {
				fill(rents, timeline.Spans{run}, prices.unneeded)
			}
		}
	}
	m.addPlain(candidate{State: model.State{Kind: model.Borne}, rents: fill(rents, m.tied[m.index], 0)}, 0)
}

// beneath reports whether one thing reaches lower than another, or as low and is larger.
func (c *Chooser) beneath(one, other, frame int) bool {
	lead := movie.Bounds(c.Outline(other, frame, nil)).Min.Y - movie.Bounds(c.Outline(one, frame, nil)).Min.Y
	return lead > c.Tracks.Tolerance || lead > -c.Tracks.Tolerance && c.Things[one].Size > c.Things[other].Size
}

// addFree adds flight where it fits, and toppling for as long as the thing touches something.
func (m *menu) addFree() {
	t := m.thing
	if t.Flight == nil {
		return
	}
	rents := m.rents(never)
	var touching timeline.Spans // or so nearly that a hop cannot be told from it
	for _, a := range t.Approaches {
		other := a.Other(m.index)
		if other == ontology.Floor || !m.IsAgent(other) && !t.Bound && (m.Things[other].Immobile || !m.seekingAgents) {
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
				rents[f] = prices.free + prices.worstMisfit
			case !touching.Contains(f):
				rents[f] = prices.free + misfit(sigmas, prices.worstMisfit) + max(0, prices.coincidence+prices.held-m.hold[f])
			case !t.Moving.Contains(f):
				rents[f] = prices.free + misfit(sigmas, prices.worstMisfit)
			case t.Shift(f-1, f).Y < 0:
				rents[f] = prices.free
			default:
				rents[f] = prices.free + misfit(min(sigmas, teetering), prices.worstMisfit)
			}
		}
	}
	m.addPlain(candidate{State: model.State{Kind: model.Free}, rents: rents, change: prices.granting}, 0)
}

// held returns a hold by one agent, and takes note of what it explains.
func (m *menu) held(agent int) candidate {
	rents := fill(m.holdRents(agent, m.index), m.denied(movie.Attached, agent, m.index), never)
	for f, rent := range rents {
		m.hold[f], m.unmet[f] = min(m.hold[f], rent), min(m.unmet[f], max(0, rent-prices.unneeded))
	}
	if m.seekingAgents { // a hand that fits well enough is no reason to look for a better one
		for f, rent := range rents {
			rents[f] = prices.held + max(0, rent-prices.unneeded)
		}
		if holder := &m.Things[agent]; !holder.Jointed { // and one that keeps still moves nothing
			for _, span := range m.thing.Moving.Intersect(holder.Present.Subtract(holder.Moving)) {
				for f := span.Start; f <= span.End; f++ {
					rents[f] += prices.driven
				}
			}
		}
	}
	t := m.thing
	for _, run := range timeline.Where(m.All(), func(f int) bool { return rents[f] < prices.stray }) {
		around := clock.Widen(run, m.Count(strayTime), timeline.Spans{m.All()})
		for f := around.Start; f <= around.End; f++ {
			if t.Immobile || t.Flight[f] >= unfit {
				rents[f] = min(rents[f], prices.stray)
			}
		}
	}
	surfaces := m.onScenery(m.index)
	for _, k := range t.Kinks {
		run, touches := surfaces.At(k.Frame)
		unseen := !touches && !t.Seen.Contains(k.Frame) && k.Push.Y > 0 && !m.Ground.Absent &&
			movie.Bounds(m.Outline(m.index, k.Frame, nil)).Min.Y-m.Ground.Level <= k.Stride
		if rebounds := unseen || touches && !m.Lasts(run, evidence.GripTime); rebounds && rents[k.Frame] > prices.held+misfit(evidence.Firm, prices.worstMisfit) {
			rents[k.Frame] += prices.jolt / m.weight()
		}
	}
	return candidate{State: model.State{Kind: model.Held, Partner: agent}, rents: fill(rents, m.denied(movie.Attached, agent, m.index), never), change: prices.change}
}

// addOnHand adds resting on an agent that it touches. In motion that is no easier than being held.
func (m *menu) addOnHand(hold candidate) {
	touching := m.Touching(m.index, func(other int) bool { return other == hold.Partner })
	if len(touching) == 0 || m.seekingAgents {
		return
	}
	rents := fill(m.rents(never), touching, prices.surface)
	for _, span := range touching.Intersect(m.thing.Moving) {
		copy(rents[span.Start:span.End+1], hold.rents[span.Start:])
	}
	m.add(candidate{State: model.State{Kind: model.Borne, Partner: hold.Partner, OnHand: true}, rents: rents, change: prices.change})
}

// addHidden lets a thing go on being borne by what it touched when that was lost from view.
func (m *menu) addHidden() {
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
		m.addPlain(candidate{State: model.State{Kind: model.Hidden}, rents: fill(m.rents(never), frames, prices.hidden)}, prices.hidden)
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
func (m *menu) addAllowances() {
	still := m.Lasting(m.thing.Present.Subtract(m.thing.Moving), evidence.RestTime)
	var near timeline.Spans
	for _, t := range m.looseTouches(m.index, still) {
		if other := t.Other(m.index); other == ontology.Floor || !m.IsAgent(other) && (!m.seekingAgents || m.Things[other].Immobile) {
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
			m.add(candidate{State: grant, rents: fill(m.rents(never), frames, count*prices.allowance), change: count * prices.granting, lasting: true})
		}
	}
}
