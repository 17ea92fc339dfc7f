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

// addFixed adds a surface that is not drawn, wherever the thing keeps its height, or for one that never moves any unseen fixture.
func (m *lister) addFixed() {
	t, fixed := m.thing, candidate{State: model.State{Kind: model.Fixed}, costs: m.costs(never), change: prices.change, lasting: true}
	if t.Immobile {
		if fill(fixed.costs, t.Present, prices.unneeded); t.Bound || slices.ContainsFunc(t.Present, func(span timeline.Span) bool { return m.need(span) > 0 }) {
			fill(fixed.costs, t.Present, 0)
		}
		smallness := 1 - t.Size/m.sceneryAround(m.index)
		fixed.change += prices.smallFixture * smallness * smallness
		m.add(fixed)
		return
	}
	taken := m.drawnSupports()
	fill(m.unmet, taken, 0)
	fill(fixed.costs, m.surfaces().Subtract(taken), prices.surface)
	m.add(fixed)
}

// drawnSupports returns the frames in which something drawn leaves no room for a surface that is not:
// scenery beneath the thing, or a hook or a wall that it could be fastened to.
func (m *lister) drawnSupports() timeline.Spans {
	if m.thing.Bound {
		return nil
	}
	var frames timeline.Spans
	for _, run := range m.thing.Ledges {
		f := clock.Middle(run)
		beneath := movie.Bounds(m.Snapshot(m.index, f)).Min.Y - m.Tracks.Tolerance
		frames = frames.Union(clock.Clip(m.Touching(m.index, func(other int) bool {
			return other == ontology.Floor || m.Things[other].Immobile && !m.IsAgent(other) && movie.Bounds(m.Snapshot(other, f)).Min.Y < beneath
		}), run))
	}
	for _, c := range m.list {
		if c.Kind == model.Stuck && m.Things[c.Partner].Immobile {
			frames = frames.Union(timeline.Where(m.All(), func(f int) bool { return c.costs[f] <= prices.surface }))
		}
	}
	return frames
}

// surfaces returns the frames in which the thing is on a surface that is not drawn, and that it has been seen to need.
func (m *lister) surfaces() timeline.Spans {
	t := m.thing
	if m.neverLifted() {
		return t.Ledges
	}
	var found timeline.Spans
	var levels []int // a frame on each surface
	if t.Bound {
		for _, span := range t.Present.Subtract(t.Changing) {
			for f := span.Start; f <= span.End; f++ {
				m.unmet[f] += prices.stillness
			}
		}
	}
	for _, ledge := range t.Ledges {
		// What moves with a hand near it is no evidence of a surface, however ill the hand fits.
		alone := timeline.Where(ledge, func(f int) bool {
			return m.unmet[f] > 0 && (m.hold[f] == never || !t.Moving.Contains(f) && !t.Moving.Contains(f+1))
		})
		for _, reach := range m.spread(alone, ledge) {
			need := 0.0
			for _, span := range clock.Clip(alone, reach) {
				need += m.need(span)
			}
			if need >= prices.newSurface {
				found, levels = found.Append(reach), append(levels, reach.Start, reach.End)
			}
		}
	}
	// A thing that comes to rest at the height of such a surface is on it again.
	for _, rest := range m.Lasting(t.Ledges.Subtract(t.Moving), evidence.RestTime) {
		if f := clock.Middle(rest); !found.Contains(f) && slices.ContainsFunc(levels, func(level int) bool { return t.SameLevel(level, f) }) {
			ledge, _ := t.Ledges.At(f)
			found = found.Union(m.spread(timeline.Spans{clock.At(f)}, ledge))
		}
	}
	return found
}

// neverLifted reports whether a tracker's box keeps one height from the first frame to the last. No real hand would hold it so,
// though a walker might, whose box is far larger.
func (m *lister) neverLifted() bool {
	const walkerRatio = 3
	t := m.thing
	return t.Bound && slices.Equal(t.Ledges, timeline.Spans{m.All()}) &&
		!slices.ContainsFunc(t.Moving, func(run timeline.Span) bool { return t.Strays(0, run.End) }) &&
		!slices.ContainsFunc(m.Partners(m.index), func(j int) bool { return m.IsAgent(j) && m.Things[j].Size > walkerRatio*t.Size })
}

// spread extends some frames of a ledge for as long as the thing stays at their height.
func (m *lister) spread(frames timeline.Spans, ledge timeline.Span) timeline.Spans {
	var out timeline.Spans
	for n, core := range frames {
		span, limit := core, ledge
		if n > 0 {
			limit.Start = frames[n-1].End
		}
		// What comes into the picture was brought, not slid. So was a tracker's box that levels off in mid-move, since its height says little.
		t := m.thing
		enters := ledge.Start == t.Present[0].Start
		levelsOff := t.Bound && !m.seekingAgents && t.Moving.Contains(ledge.Start)
		if n == 0 && ledge.Start > 0 && (enters || levelsOff) {
			if brought := clock.Clip(t.Moving, timeline.Span{Start: ledge.Start, End: core.Start}); len(brought) > 0 {
				limit.Start = brought[0].End
			}
		}
		if n+1 < len(frames) {
			limit.End = frames[n+1].Start
		}
		for span.Start > limit.Start && !m.thing.Strays(core.Start, span.Start-1) {
			span.Start--
		}
		for span.End < limit.End && !m.thing.Strays(core.End, span.End+1) {
			span.End++
		}
		out = out.Append(span)
	}
	return out
}

// sceneryAround returns the size of the largest among a thing that never moves and all such things that it meets, directly or not.
func (c *Chooser) sceneryAround(i int) float64 {
	if size, known := c.scenery[i]; known {
		return size
	}
	largest, linked := c.Tracks.Tolerance, []int{i}
	c.scenery[i] = 0
	for n := 0; n < len(linked); n++ {
		largest = max(largest, c.Things[linked[n]].Size)
		for _, j := range c.Partners(linked[n]) {
			if _, seen := c.scenery[j]; !seen && c.Things[j].Immobile && !c.Things[j].Jointed {
				linked, c.scenery[j] = append(linked, j), 0
			}
		}
	}
	for _, j := range linked {
		c.scenery[j] = largest
	}
	return largest
}
