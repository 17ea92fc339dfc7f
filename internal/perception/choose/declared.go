package choose

import (
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Declaration is one that the movie makes about things A and B, in frames that show both.
// A is the supporter or else the lesser, so only A can be the floor.
type Declaration struct {
	Assumption movie.Assumption
	A, B       int
	// Kind is empty where any kind of support is meant.
	Kind  ontology.Kind
	Holds bool
	timeline.Spans
}

// constraint allows a thing only some states in some frames.
type constraint struct {
	timeline.Spans
	// states is empty where it only rules out that the thing is fixed.
	states []model.State
}

func (d *Declaration) between(i, j int) bool { return d.A == i && d.B == j || d.A == j && d.B == i }

// denied returns the frames for which the movie rules out an assumption about two things.
func (c *Chooser) denied(assumption movie.Assumption, i, j int) timeline.Spans {
	var out timeline.Spans
	for _, d := range c.declarations {
		if d.Assumption == assumption && !d.Holds && d.between(i, j) {
			out = out.Union(d.Spans)
		}
	}
	return out
}

// declare puts into the story the joints and touches that the movie declares, and takes out the touches that it denies.
func (c *Chooser) declare(declarations []Declaration) {
	c.declarations = declarations
	for _, d := range declarations {
		for _, t := range c.Roles[d.B].Touches {
			if t.Other(d.B) == d.A && !t.Declared {
				t.Spans = t.Subtract(c.denied(movie.SameLayer, d.A, d.B))
			}
		}
		if c.IsAgent(d.B) && d.A != ontology.Floor {
			d.A, d.B = d.B, d.A
		}
		switch {
		case d.Assumption == movie.Attached && d.A == ontology.Floor && d.Holds:
			c.constrain(d.B, d.Spans, model.State{Kind: model.Fixed})
			c.Roles[d.B].Anchored = c.Roles[d.B].Anchored.Union(d.Spans)
		case d.Assumption == movie.Attached && d.A == ontology.Floor && !c.Things[d.B].OnSurfaces():
			c.constrain(d.B, d.Spans)
		case d.Assumption == movie.Attached && d.Holds:
			for _, span := range d.Spans {
				c.Roles[d.B].ExtraJoints = append(c.Roles[d.B].ExtraJoints, model.Joint{A: d.A, B: d.B, Segment: evidence.Whole, Span: span, Declared: true})
			}
			c.tied[d.A], c.tied[d.B] = c.tied[d.A].Union(d.Spans), c.tied[d.B].Union(d.Spans)
		case d.Assumption == movie.SameLayer && d.Holds:
			c.addTouch(declaredTouch(d.A, d.B, c.within(d.A, d.B, d.Spans)))
		}
	}
}

func declaredTouch(a, b int, frames timeline.Spans) *model.Touch {
	if a == ontology.Floor {
		a, b = b, a
	}
	return &model.Touch{A: a, B: b, Segment: evidence.Whole, Spans: frames, Declared: true}
}

// within returns those of some frames in which thing b is within the tolerance of a, which may be the floor.
func (c *Chooser) within(a, b int, frames timeline.Spans) (out timeline.Spans) {
	if a == ontology.Floor {
		return frames.Intersect(c.sampled(a, b, func(s *evidence.Sample) bool { return s.Gap <= c.Tracks.Tolerance }))
	}
	for _, span := range frames {
		out = out.Union(timeline.Where(span, func(frame int) bool {
			return geom.Within(c.Snapshot(a, frame), c.Snapshot(b, frame), c.Tracks.Tolerance)
		}))
	}
	return out
}

// sampled returns the frames in which any approach of thing b to a passes a test.
func (c *Chooser) sampled(a, b int, test func(*evidence.Sample) bool) (frames timeline.Spans) {
	for _, approach := range c.Things[b].Approaches {
		if approach.Other(b) == a {
			frames = frames.Union(approach.Where(test))
		}
	}
	return frames
}

func (c *Chooser) constrain(i int, frames timeline.Spans, states ...model.State) {
	if len(frames) > 0 {
		c.constraints[i] = append(c.constraints[i], constraint{frames, states})
	}
}

// forced returns the frames in which a thing is allowed only the states that were declared.
func (c *Chooser) forced(i int) (frames timeline.Spans) {
	for _, limit := range c.constraints[i] {
		if limit.states != nil {
			frames = frames.Union(limit.Spans)
		}
	}
	return frames
}

// markDeclared cuts some joints where they enter or leave the frames of a declaration, and marks the parts within.
func markDeclared(joints []model.Joint, frames timeline.Spans) (cut []model.Joint) {
	if len(frames) == 0 {
		return joints
	}
	for _, j := range joints {
		for _, j.Span = range slices.Concat(clock.Clip(frames, j.Span), timeline.Spans{j.Span}.Subtract(frames)) {
			j.Declared = frames.Contains(j.Start)
			cut = append(cut, j)
		}
	}
	slices.SortFunc(cut, func(a, b model.Joint) int { return a.Start - b.Start })
	return cut
}

// constrained reports whether a thing is under any constraint in a frame.
func (c *Chooser) constrained(i, frame int) bool {
	return slices.ContainsFunc(c.constraints[i], func(limit constraint) bool { return limit.Contains(frame) })
}

// applyConstraints cuts the candidates down to what the thing's constraints allow. The linear program may refute all of that,
// so the thing may also go unexplained, at a price that any other repair undercuts.
func (b *candidateBuilder) applyConstraints() {
	if b.constraints[b.index] == nil {
		return
	}
	violating := candidate{State: model.State{Kind: model.Unexplained}, costs: b.costs(never), change: prices.change}
	for _, limit := range b.constraints[b.index] {
		fill(violating.costs, limit.Spans, prices.violation)
		for _, c := range b.list {
			if limit.states != nil || c.Kind == model.Fixed {
				fill(c.costs, limit.Spans, never)
			}
		}
		for n, state := range limit.states {
			k := slices.IndexFunc(b.list, func(c candidate) bool { return c.State == state })
			if k < 0 {
				k, b.list = len(b.list), append(b.list, candidate{State: state, costs: b.costs(never), change: prices.change})
			}
			fill(b.list[k].costs, limit.Subtract(b.refuted[claim{b.index, state}]), float64(n)*prices.allowance)
		}
	}
	b.list = append(b.list, violating)
}
