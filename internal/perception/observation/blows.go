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
	// fleshShare is the part of its size by which a striker may reach beyond its lines: 4 cm for a stick figure's hand or shoe.
	fleshShare = 0.02
	// driveShare is the least part of a struck thing's speed that the striker must have. A perfect bounce needs
	// a half, and a limb that turns back between two frames shows less than it had.
	driveShare = 0.2
	// deflectionShare is the least part of its speed that a blow changes in a thing that is already moving.
	deflectionShare = 0.5
	// sameSpeed is the share by which two speeds may differ through rounding alone.
	sameSpeed = 1e-6
	// instants is the number of moments between two frames at which a striker's place is tried.
	instants = 6
)

// launch is a change in a thing's motion that a blow may have made.
type launch struct {
	// frame is the last before the change.
	frame int
	// way is the direction of the change, and speed how fast the thing then goes that way, in each frame.
	way   movie.Point
	speed float64
}

// recordBlows says what struck a thing whenever it starts from rest or is jolted on its way, whether or not it leaves its support.
func (o *Observation) recordBlows(i int) {
	s, t := o.story, &o.story.Things[i]
	if s.IsAgent(i) || t.Immobile {
		return
	}
	inHand, window := s.Roles[i].In(model.Held), s.Count(evidence.GripTime)
	// around returns the frames on each side of one, and whether the thing is seen on both sides and is in nobody's hand.
	around := func(frame int) (timeline.Span, bool) {
		span := clock.Widen(clock.At(frame), window, t.Present)
		return span, span.Start < frame && frame < span.End && !clock.Meets(inHand, span)
	}
	velocity := func(from, to int) movie.Point { return t.Shift(from, to).Scale(1 / float64(to-from)) }
	record := func(strikers []Link, frame int, around timeline.Span) {
		for _, by := range strikers {
			if !o.drawnAlong(i, around) {
				o.facts.add(key{Strikes, by}, clock.At(frame))
			}
		}
	}
	var starts timeline.Spans
	for _, motion := range t.Moving {
		frame := motion.Start - 1
		span, loose := around(frame)
		if !loose || clock.Meets(t.Moving, timeline.Span{Start: span.Start, End: frame}) {
			continue
		}
		starts = starts.Append(span)
		out := velocity(frame, span.End)
		record(o.strikers(i, launch{frame, out.Unit(), out.Len()}), frame, span)
	}
	// What topples changes course by itself, as it turns about one corner after another.
	toppling := s.Roles[i].In(model.Free).Intersect(s.Touching(i, func(other int) bool { return !s.IsAgent(other) }))
	for _, k := range t.Kinks {
		span, loose := around(k.Frame)
		if !loose || starts.Contains(k.Frame) || clock.Clip(toppling, span).Len() >= window+1 {
			continue
		}
		in, out := velocity(span.Start, k.Frame), velocity(k.Frame, span.End)
		if out.Dot(k.Push) <= 0 || out.Sub(in).Dot(k.Push) < deflectionShare*max(in.Len(), out.Len()) {
			continue
		}
		if by := o.strikers(i, launch{k.Frame, k.Push, out.Dot(k.Push)}); len(by) > 0 {
			if other, met := o.struck(i, k); !met || other == by[0].A { // a bounce beside a foot is the floor's doing
				record(by, k.Frame, span)
			}
		}
	}
}

// drawnAlong reports whether a thing lies all through some frames against another that is in hand, as a cup does on a tray.
func (o *Observation) drawnAlong(i int, span timeline.Span) bool {
	s := o.story
	touching := s.Touching(i, func(other int) bool {
		return other != ontology.Floor && !s.IsAgent(other) && s.Roles[other].At(span.End) != nil && s.Roles[other].At(span.End).InHand()
	})
	return clock.Clip(touching, span).Len() == span.Len()
}

// strikers finds what came against a thing from behind at a launch: of all the segments that did, the fastest.
// A blow with a joint is given by both of its parts.
func (o *Observation) strikers(i int, l launch) (by []Link) {
	s, t := o.story, &o.story.Things[i]
	target := s.Snapshot(i, l.frame)
	fastest := driveShare * l.speed
	for j := range s.Things {
		other := &s.Things[j]
		seen, present := other.Present.At(l.frame)
		if scenery := other.Immobile && !other.Jointed; j == i || scenery || !present {
			continue
		}
		if other.Centre(l.frame).Sub(t.Centre(l.frame)).Len() > 2*(t.Size+other.Size) {
			continue
		}
		reach := evidence.PartingGap*s.Tolerance(i, j) + fleshShare*other.Size
		// try moves each segment from one outline to another.
		try := func(from, to []movie.Segment) {
			for n := range from {
				switch speed := sweep(from[n], to[n], target, reach, t.Centre(l.frame), l.way); {
				case speed > fastest*(1+sameSpeed):
					by, fastest = append(by[:0], o.link(j, n, i)), speed
				case speed > fastest*(1-sameSpeed):
					by = append(by, o.link(j, n, i))
				}
			}
		}
		// The start of a motion is dated only to within ImpactTime.
		step := s.Count(evidence.ImpactTime)
		for f := max(seen.Start+1, l.frame-step); f <= min(seen.End-1, l.frame+step-1); f++ {
			now := s.Snapshot(j, f)
			try(now, s.Snapshot(j, f+1))
			// A limb may be stopped by the blow, or turn back before the next frame, so its course until now counts too.
			try(now, onward(s.Snapshot(j, f-1), now))
		}
	}
	return by
}

// onward returns where an outline would be if it moved again as it has just done.
func onward(before, now []movie.Segment) []movie.Segment {
	next := make([]movie.Segment, len(now))
	for n := range now {
		next[n] = movie.Segment{A: now[n].A.Scale(2).Sub(before[n].A), B: now[n].B.Scale(2).Sub(before[n].B)}
	}
	return next
}

// sweep moves a segment from one place to another. If it comes within reach of a target from behind its centre, sweep
// returns how far the point that does so goes along a direction in the whole move. Otherwise it returns 0.
func sweep(from, to movie.Segment, target []movie.Segment, reach float64, centre, way movie.Point) float64 {
	if !from.Seen() || !to.Seen() || !geom.BoxOf(from).Union(geom.BoxOf(to)).Near(movie.Bounds(target), reach) {
		return 0
	}
	between := func(a, b movie.Point, share float64) movie.Point { return movie.Segment{A: a, B: b}.At(share) }
	for n := range instants + 1 {
		share := float64(n) / instants
		limb := movie.Segment{A: between(from.A, to.A, share), B: between(from.B, to.B, share)}
		m := geom.Meet([]movie.Segment{limb}, target, reach, centre.Sub(way.Scale(reach)))
		if math.IsInf(m.Gap, 1) {
			continue
		}
		along := 0.0
		if limb.Len() > 0 {
			along = m.On.Sub(limb.A).Len() / limb.Len()
		}
		// A tall thing that is struck high up rises as it tips, so to be behind it along the floor is enough.
		if lead := centre.Sub(from.At(along)); lead.Dot(way) <= 0 && lead.X*way.X <= 0 {
			return 0
		}
		return to.At(along).Sub(from.At(along)).Dot(way)
	}
	return 0
}
