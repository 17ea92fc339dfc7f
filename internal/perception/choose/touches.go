package choose

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// limbTime is how long, in seconds, a limb must keep to a thing to touch or grip it. For less, limbs do so by chance.
	limbTime = 0.4
	// settlingTime is how far into a touch, in seconds, the gap at which the two rest is looked for.
	settlingTime = 1.0
)

// findTouches puts on one layer every pair whose nearness pays for it.
func (c *Chooser) findTouches(approaches []*evidence.Approach) {
	for _, a := range approaches {
		t := &model.Touch{A: a.A, B: a.B, Segment: evidence.Whole, Approach: a}
		if a.Tip >= 0 {
			t.Segment = c.Things[a.A].Tips[a.Tip].Segment
		}
		for _, run := range abutting(a) {
			if c.coincidence(a, run) >= prices.touch {
				t.Spans = t.Append(c.trimParting(a, run))
			}
		}
		if a.Tip != evidence.Whole && a.B != ontology.Floor && !c.Ground.Absent { // a foot beside a thing at rest only shares its spot
			underfoot := a.Where(func(s *evidence.Sample) bool { return s.At.Y-c.Ground.Level <= 2*c.Tracks.Tolerance })
			t.Spans = t.Subtract(underfoot.Subtract(c.Things[a.B].Moving))
		}
		c.addTouch(t)
	}
}

func (c *Chooser) addTouch(t *model.Touch) {
	for _, i := range (evidence.Pair{A: t.A, B: t.B}).Things() {
		if len(t.Spans) > 0 {
			c.Roles[i].Touches = append(c.Roles[i].Touches, t)
		}
	}
}

// onScenery returns the frames in which a thing touches the floor, or anything that never moves and is no agent.
func (c *Chooser) onScenery(i int) timeline.Spans {
	return c.Touching(i, func(other int) bool { return other == ontology.Floor || c.Things[other].Immobile && !c.IsAgent(other) })
}

// abutting returns the stretches in which a pair is within the tolerance without crossing, or has been and has not yet parted.
func abutting(a *evidence.Approach) timeline.Spans {
	within := func(gap float64) timeline.Spans {
		return a.Where(func(s *evidence.Sample) bool { return s.Overlap == evidence.Separate && s.Gap <= gap })
	}
	tight := within(a.Tolerance)
	var out timeline.Spans
	for _, run := range within(evidence.PartingGap * a.Tolerance) {
		if inner := clock.Clip(tight, run); len(inner) > 0 {
			out = out.Append(timeline.Span{Start: inner[0].Start, End: inner[len(inner)-1].End})
		}
	}
	return out
}

// coincidence returns how much of a coincidence a stretch of nearness would be if the two were at different depths.
// It is none where they go on to cross, or have just done so: a ball that falls in front of a table meets its top in the picture.
func (c *Chooser) coincidence(a *evidence.Approach, run timeline.Span) float64 {
	if run.Len() == c.Frames || a.B == ontology.Floor {
		return prices.touch
	}
	crosses := func(frame int) bool { s := a.At(frame); return s != nil && s.Overlap != evidence.Separate }
	steady := -1
	for _, s := range a.From(run.Start) {
		if s.Start > run.End {
			break
		}
		if s.Slip <= evidence.Firm {
			steady += min(s.End, run.End) - max(s.Start, run.Start) + 1
		}
	}
	if a.Tip == evidence.Limb {
		return prices.touch * float64(steady) / float64(c.Count(limbTime))
	}
	earned := prices.together * float64(steady) / float64(c.Count(costTime))
	if crosses(run.Start-1) || crosses(run.End+1) {
		return earned
	}
	if around := (timeline.Span{Start: run.Start - 1, End: run.End + 1}); c.Things[a.A].Kinked(around) || c.Things[a.B].Kinked(around) {
		return prices.touch
	}
	return max(earned, prices.nearby*c.Seconds(run.Len()-1)/costTime)
}

// trimParting trims from a stretch the frames at either end in which the two are already on their way apart.
// The tolerance confirms that they parted, and the rise above the resting gap says when.
func (c *Chooser) trimParting(a *evidence.Approach, run timeline.Span) timeline.Span {
	if !c.Lasts(run, evidence.GripTime) {
		return run // they never rested
	}
	reach := min(run.Len()-1, c.Count(settlingTime))
	trim := func(edge, inward int) int {
		if slices.ContainsFunc(a.Things(), func(i int) bool { return !c.Things[i].Present.Contains(edge - inward) }) {
			return edge
		}
		resting := a.At(edge).Gap
		for n := 1; n <= reach; n++ {
			resting = min(resting, a.At(edge+n*inward).Gap)
		}
		for s := a.At(edge); s.Gap > resting+evidence.SettledGap*a.Tolerance && s.Len() == 1; s = a.At(edge) {
			edge += inward
		}
		return edge
	}
	return timeline.Span{Start: trim(run.Start, 1), End: trim(run.End, -1)}
}

// redirectToContainer gives to a thing's container its touches with what lies beneath the container's floor. Lines have no thickness,
// so the picture shows an apple on the table as much as in the bowl.
func (c *Chooser) redirectToContainer(i int) {
	for _, a := range c.Things[i].Approaches {
		container := a.Other(i)
		if a.Tip != evidence.Whole || container == ontology.Floor || c.Things[container].Solid {
			continue
		}
		near := a.Where(func(s *evidence.Sample) bool {
			return s.Overlap == evidence.Separate && s.Gap <= evidence.PartingGap*a.Tolerance
		})
		var inside timeline.Spans
		for _, outer := range c.Roles[i].Touches {
			surface := outer.Other(i)
			if surface == container || surface != ontology.Floor && c.Things[surface].Jointed {
				continue
			}
			for _, run := range outer.Intersect(near) {
				if c.liesBetween(container, i, surface, clock.Middle(run)) {
					whole, _ := outer.At(run.Start)
					outer.Spans = outer.Subtract(timeline.Spans{clock.Widen(run, c.Count(evidence.GripTime), timeline.Spans{whole})})
					inside = inside.Union(timeline.Spans{run})
					c.screened[[2]int{i, surface}] = c.screened[[2]int{i, surface}].Union(timeline.Spans{run})
				}
			}
		}
		if inside != nil {
			inside = inside.Subtract(c.Touching(i, func(other int) bool { return other == container }))
			c.addTouch(&model.Touch{A: a.A, B: a.B, Segment: evidence.Whole, Spans: inside, Approach: a})
		}
	}
}

// liesBetween reports whether a level line of the container runs beneath all of thing i's base, and on top of the surface.
func (c *Chooser) liesBetween(container, i, surface, frame int) bool {
	reach := evidence.PartingGap * c.Tracks.Tolerance
	own, lining := movie.Bounds(c.Snapshot(i, frame)), c.Snapshot(container, frame)
	outer, base := movie.Bounds(lining), movie.Point{X: c.Things[i].Centre(frame).X, Y: own.Min.Y}
	around := outer.Min.X < own.Min.X && own.Max.X < outer.Max.X && outer.Min.Y >= base.Y-2*reach && own.Max.Y > base.Y+2*reach
	level := func(s movie.Segment) bool {
		return math.Abs(s.A.Y-s.B.Y) <= reach && s.Len() > reach && s.Closest(base).Sub(base).Len() <= reach
	}
	if !around || !slices.ContainsFunc(lining, level) {
		return false
	}
	return surface == ontology.Floor || geom.DistanceTo(c.Snapshot(surface, frame), base) <= reach
}

// dropIdleTouches takes out the touches between two boxes of a tracker in which neither is borne. Such boxes need not touch at all.
func (c *Chooser) dropIdleTouches(i int) {
	for _, t := range c.Roles[i].Touches {
		twoBoxes := t.B != ontology.Floor && c.Things[t.A].Bound && c.Things[t.B].Bound
		if t.A == i && twoBoxes && !t.Declared {
			t.Spans = t.Intersect(c.Roles[t.A].In(model.Borne).Union(c.Roles[t.B].In(model.Borne)))
		}
	}
}

// wideFrames returns the frames in which some touch is wider than the tolerance.
func (c *Chooser) wideFrames() timeline.Spans {
	var frames timeline.Spans
	for i := range c.Roles {
		for _, t := range c.Roles[i].Touches {
			bothGrounded := c.IsAgent(t.A) && (t.B == ontology.Floor || c.IsAgent(t.B))
			if t.A != i || t.Approach == nil || bothGrounded {
				continue
			}
			if wide := t.Approach.Where(func(s *evidence.Sample) bool { return s.Gap > c.Tracks.Tolerance }).Intersect(t.Spans); wide != nil {
				frames = frames.Union(wide)
			}
		}
	}
	return frames
}

// looseTouches returns the touches that a wider tolerance would grant a thing, also on the inside of a closed outline,
// as when a dish is in a cupboard.
func (c *Chooser) looseTouches(i int, within timeline.Spans) []*model.Touch {
	var out []*model.Touch
	for _, a := range c.Things[i].Approaches {
		if a.Tip != evidence.Whole {
			continue
		}
		near := a.Where(func(s *evidence.Sample) bool {
			return s.Overlap != evidence.Crossing && s.Gap <= model.LooseGap*c.Tracks.Tolerance
		}).Intersect(within).Subtract(c.denied(movie.SameLayer, a.A, a.B)).Subtract(c.screened[[2]int{i, a.Other(i)}])
		if len(near) > 0 {
			out = append(out, &model.Touch{A: a.A, B: a.B, Segment: evidence.Whole, Spans: near, Approach: a})
		}
	}
	return out
}
