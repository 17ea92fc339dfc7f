package observation

import (
	"math"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// pushCone is the cosine of the widest angle, 73°, between a kink's push and the way from what gave it.
	pushCone = 0.3
	// sinkShare is the part of its stride by which a fast thing may sink into what it hits.
	sinkShare = 0.3
)

// recordCollisions says what a thing met at each kink of its free path. The contact itself may fall between two frames.
func (o *Observation) recordCollisions(i int) {
	s, t, role := o.story, &o.story.Things[i], &o.story.Roles[i]
	if role.Agent || len(t.Kinks) == 0 {
		return
	}
	joined := role.In(model.Held, model.Stuck, model.Hidden, model.Unexplained)
	touched := s.Touching(i, func(other int) bool { return !s.IsAgent(other) }).Intersect(role.In(model.Borne)).Union(role.In(model.Fixed))
	touched = touched.Union(s.Touching(i, func(other int) bool { return other == ontology.Floor || s.Things[other].Immobile && !s.IsAgent(other) }))
	bound := joined.Union(touched)
	last := map[int]int{} // the latest frame of a collision with each other thing
	for _, k := range t.Kinks {
		span := clock.At(k.Frame)
		around := clock.Widen(span, s.Count(evidence.GripTime), t.Present)
		touch, touching := touched.At(k.Frame)
		brief := touching && !s.Lasts(touch, evidence.GripTime)
		if joined.Contains(k.Frame) || !brief && clock.Clip(bound, around).Len() == around.Len() {
			continue
		}
		other, ok := o.struck(i, k)
		if !ok {
			continue
		}
		span = o.wholeImpact(i, other, span)
		after := span.End + 1
		if dips := t.Present.Contains(after+1) && t.Centre(after).Y < min(t.Centre(after-1).Y, t.Centre(after+1).Y)-s.Tracks.Tolerance; dips {
			span.End = after // the contact fell between the two
		}
		if end, again := last[other]; again && span.Start-end <= s.Count(2*evidence.ImpactTime) {
			span.Start = end // one impact, blurred by lost frames
		}
		last[other] = span.End
		o.facts.add(key{name: Collides, Link: Link{A: i, Part: whole, B: other}}, span)
	}
}

// wholeImpact extends a collision over the brief touch that it belongs to, if any frame shows one.
func (o *Observation) wholeImpact(i, other int, span timeline.Span) timeline.Span {
	for _, t := range o.story.Roles[i].Touches {
		if run, ok := t.At(span.Start); ok && t.Other(i) == other && !o.story.Lasts(run, evidence.GripTime) {
			return run
		}
	}
	return span
}

// struck finds the nearest thing that lies where the push of a kink came from, within its stride.
// If that thing keeps still, it must have been in the way. A limb, or whatever crosses the thing in the picture,
// is chosen only when there is nothing else. A descent that nothing drawn has stopped met a surface that is not drawn.
func (o *Observation) struck(i int, k evidence.Kink) (int, bool) {
	s, t, tolerance := o.story, &o.story.Things[i], o.story.Tracks.Tolerance
	own, depth := s.Snapshot(i, k.Frame), evidence.PartingGap*tolerance
	reach := depth + k.Stride
	best, least := 0, math.Inf(1)
	consider := func(other int, gap float64, from movie.Point, doubtful bool) {
		if doubtful {
			gap += reach
		}
		moves := other != ontology.Floor && (s.IsAgent(other) || s.Things[other].Moving.Contains(k.Frame))
		if from.Unit().Dot(k.Push) > pushCone && (moves || from.Dot(k.Arrival) < 0) && gap < least {
			best, least = other, gap
		}
	}
	for j := range s.Things {
		other := &s.Things[j]
		if j == i || !other.Present.Contains(k.Frame) || other.Centre(k.Frame).Sub(t.Centre(k.Frame)).Len() > 2*(t.Size+other.Size)+reach {
			continue
		}
		theirs := s.Snapshot(j, k.Frame)
		m := geom.Meet(own, theirs, reach, t.Centre(k.Frame))
		if math.IsInf(m.Gap, 1) {
			continue
		}
		from := m.On.Sub(m.To)
		if m.Gap <= tolerance {
			from = t.Centre(k.Frame).Sub(m.To)
		}
		crosses := func(depth float64) bool {
			return geom.AnyCross(own, theirs, depth) || s.Invasion(i, k.Frame, theirs, depth) != evidence.Separate
		}
		if s.IsAgent(j) || !crosses(depth+sinkShare*k.Stride) {
			consider(j, m.Gap, from, s.IsAgent(j) || crosses(depth))
		}
	}
	upward := movie.Point{Y: 1}
	if gap := movie.Bounds(own).Min.Y - s.Ground.Level; !s.Ground.Absent && gap <= reach {
		// Lines have no thickness, so the bottom of a bin is as near as the floor, and must come first.
		consider(ontology.Floor, max(0, gap)+evidence.SettledGap*tolerance, upward, false)
	} else if t.Bound || s.Ground.Absent || s.Ground.Estimated {
		consider(ontology.Floor, reach/2, upward, true)
	}
	return best, !math.IsInf(least, 1)
}
