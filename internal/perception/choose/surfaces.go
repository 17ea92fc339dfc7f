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
func (b *candidateBuilder) addFixed() {
	t, fixed := b.thing, candidate{State: model.State{Kind: model.Fixed}, costs: b.costs(never), change: prices.change, lasting: true}
	if t.Immobile {
		if fill(fixed.costs, t.Present, prices.unneeded); t.Bound || slices.ContainsFunc(t.Present, func(span timeline.Span) bool { return b.need(span) > 0 }) {
			fill(fixed.costs, t.Present, 0)
		}
		smallness := 1 - t.Size/b.sceneryAround(b.index)
		fixed.change += prices.smallFixture * smallness * smallness
		b.add(fixed)
		return
	}
	taken := b.drawnSupports()
	fill(b.unmet, taken, 0)
	fill(fixed.costs, b.surfaces().Subtract(taken), prices.surface)
	b.add(fixed)
}

// drawnSupports returns the frames in which something drawn leaves no room for a surface that is not:
// scenery beneath the thing, or a hook or a wall that it could be fastened to.
func (b *candidateBuilder) drawnSupports() timeline.Spans {
	if b.thing.Bound {
		return nil
	}
	var frames timeline.Spans
	for _, run := range b.thing.LevelRuns {
		f := clock.Middle(run)
		beneath := movie.Bounds(b.Snapshot(b.index, f)).Min.Y - b.Tracks.Tolerance
		frames = frames.Union(clock.Clip(b.Touching(b.index, func(other int) bool {
			return other == ontology.Floor || b.Things[other].Immobile && !b.IsAgent(other) && movie.Bounds(b.Snapshot(other, f)).Min.Y < beneath
		}), run))
	}
	for _, c := range b.list {
		if c.Kind == model.Stuck && b.Things[c.Partner].Immobile {
			frames = frames.Union(timeline.Where(b.All(), func(f int) bool { return c.costs[f] <= prices.surface }))
		}
	}
	return frames
}

// surfaces returns the frames in which the thing is on a surface that is not drawn, and that it has been seen to need.
func (b *candidateBuilder) surfaces() timeline.Spans {
	t := b.thing
	if b.neverLifted() {
		return t.LevelRuns
	}
	var found timeline.Spans
	var levels []int // a frame on each surface
	if t.Bound {
		for _, span := range t.Present.Subtract(t.Changing) {
			for f := span.Start; f <= span.End; f++ {
				b.unmet[f] += prices.stillness
			}
		}
	}
	for _, run := range t.LevelRuns {
		// What moves with a hand near it is no evidence of a surface, however ill the hand fits.
		alone := timeline.Where(run, func(f int) bool {
			return b.unmet[f] > 0 && (b.hold[f] == never || !t.Moving.Contains(f) && !t.Moving.Contains(f+1))
		})
		for _, reach := range b.extendAtLevel(alone, run) {
			need := 0.0
			for _, span := range clock.Clip(alone, reach) {
				need += b.need(span)
			}
			if need >= prices.newSurface {
				found, levels = found.Append(reach), append(levels, reach.Start, reach.End)
			}
		}
	}
	// A thing that comes to rest at the height of such a surface is on it again.
	for _, rest := range b.Lasting(t.LevelRuns.Subtract(t.Moving), evidence.RestTime) {
		if f := clock.Middle(rest); !found.Contains(f) && slices.ContainsFunc(levels, func(level int) bool { return t.SameLevel(level, f) }) {
			run, _ := t.LevelRuns.At(f)
			found = found.Union(b.extendAtLevel(timeline.Spans{clock.At(f)}, run))
		}
	}
	return found
}

// neverLifted reports whether a tracker's box keeps one height from the first frame to the last. No real hand would hold it so,
// though a walker might, whose box is far larger.
func (b *candidateBuilder) neverLifted() bool {
	const walkerRatio = 3
	t := b.thing
	return t.Bound && slices.Equal(t.LevelRuns, timeline.Spans{b.All()}) &&
		!slices.ContainsFunc(t.Moving, func(run timeline.Span) bool { return t.Strays(0, run.End) }) &&
		!slices.ContainsFunc(b.Partners(b.index), func(j int) bool { return b.IsAgent(j) && b.Things[j].Size > walkerRatio*t.Size })
}

// extendAtLevel extends some frames of a level run for as long as the thing stays at their height.
func (b *candidateBuilder) extendAtLevel(frames timeline.Spans, run timeline.Span) timeline.Spans {
	var out timeline.Spans
	for n, core := range frames {
		span, limit := core, run
		if n > 0 {
			limit.Start = frames[n-1].End
		}
		// What comes into the picture was brought, not slid. So was a tracker's box that levels off in mid-move, since its height says little.
		t := b.thing
		enters := run.Start == t.Present[0].Start
		levelsOff := t.Bound && !b.seekingAgents && t.Moving.Contains(run.Start)
		if n == 0 && run.Start > 0 && (enters || levelsOff) {
			if brought := clock.Clip(t.Moving, timeline.Span{Start: run.Start, End: core.Start}); len(brought) > 0 {
				limit.Start = brought[0].End
			}
		}
		if n+1 < len(frames) {
			limit.End = frames[n+1].Start
		}
		for span.Start > limit.Start && !b.thing.Strays(core.Start, span.Start-1) {
			span.Start--
		}
		for span.End < limit.End && !b.thing.Strays(core.End, span.End+1) {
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
