package predicates

import (
	"math"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// longRatio is how many times further a thing's mass must spread one way than the other for it to have a
	// long axis. That of a box with sides of 6 to 5 just does, and a noisy square's does not.
	longRatio = 1.12
	// uprightCosine is the cosine of 30 degrees, which parts the right angle equally among upright, tilted and lying.
	uprightCosine = 0.866
	// roundRatio is the least ratio of a round thing's inner radius to its outer. A hexagon has 0.87, and a square 0.71.
	roundRatio = 0.8
	// hollowDepth is the part of a thing's size by which its outline must fall short of its hull to be open there.
	// A bottle's shoulders are shallower.
	hollowDepth = 0.1
	// dwarfRatio is about the ratio of a piece of furniture to the largest thing that one hand sets on it.
	dwarfRatio = 4
)

// shapePredicates describe a thing's outline, and how it is turned.
func shapePredicates() []predicate {
	return []predicate{
		{Signature: signature("upright", "x's long axis is near the vertical, or x is a vessel whose mouth faces up or down.", events.Object),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.inPosture(args[0].Entity, upright) }},
		{Signature: signature("lying", "x is not upright, and its long axis or the way that its mouth faces is near the horizontal.", events.Object),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.inPosture(args[0].Entity, lying) }},
		{Signature: signature("round", "x is closed, and about as wide in every direction.", events.Object),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.alwaysIf(s.shape(args[0].Entity).round) }},
		{Signature: signature("closed", "x's outline runs all the way round it, as a box's does and a cup's or a table's does not.", events.Object),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.alwaysIf(s.shape(args[0].Entity).closed) }},
		{Signature: signature("dwarfs", "x is more than four times the size of y.", events.Object, events.Object),
			measure: func(s *source, args []events.Term) timeline.Truth {
				return s.alwaysIf(s.Size(args[0].Entity) > dwarfRatio*s.Size(args[1].Entity))
			}},
	}
}

func (s *source) alwaysIf(holds bool) timeline.Truth {
	if holds {
		return s.always()
	}
	return timeline.Truth{}
}

// shape describes an object in one frame. Its directions are unit vectors, or zero if there is none.
type shape struct {
	axis, mouth   movie.Point
	closed, round bool
	// radius is the mean distance from the centre to the hull.
	radius float64
	// angle is that of the object's pose in that frame.
	angle float64
}

// shape describes an object as it is first seen whole.
func (s *source) shape(object int) *shape {
	if s.shapes[object] == nil {
		s.shapes[object] = &shape{}
		if present := s.Tracks().Objects[object].Present; len(present) > 0 {
			*s.shapes[object] = s.shapeAt(object, s.firstWhole(object, present[0]))
		}
	}
	return s.shapes[object]
}

// firstWhole returns the first frame of a span that has all of an object's segments, or else its first.
func (s *source) firstWhole(object int, span timeline.Span) int {
	var g figure
	for f := span.Start; f <= span.End; f++ {
		whole := true
		g = s.figure(object, f, g)
		for _, segment := range g {
			whole = whole && segment.Seen()
		}
		if whole {
			return f
		}
	}
	return span.Start
}

func (s *source) shapeAt(object, frame int) shape {
	o, g := &s.Tracks().Objects[object], s.figure(object, frame, nil)
	centre := o.Poses[frame].Centre
	out := shape{angle: o.Poses[frame].Angle}
	hull := geom.HullOf(g)
	rim := sides(hull)
	if axis, elongation := rim.axis(); elongation > longRatio {
		out.axis = axis
	}
	if o.Articulated {
		return out
	}
	mouth, _ := g.gaps(rim, hollowDepth*s.Size(object))
	if mouth.Len() > hollowDepth*s.Size(object) {
		out.mouth = mouth.Unit()
	}
	inner, outer := hull.Depth(centre), 0.0
	for _, corner := range hull {
		outer = max(outer, corner.Sub(centre).Len())
	}
	// A hollow in the hull does not open an outline that has no loose end.
	_, slits := g.gaps(rim, s.Tracks().Tolerance)
	out.closed = inner > 0 && (slits == 0 || len(o.Tips) == 0)
	out.round, out.radius = out.closed && inner > roundRatio*outer, (max(0, inner)+outer)/2
	return out
}

type posture int

const (
	tilted posture = iota
	upright
	lying
)

// posture judges the shape when it is turned to an angle.
func (h *shape) posture(angle float64) posture {
	vertical := up.Rotate(h.angle - angle)
	switch {
	case max(math.Abs(h.axis.Dot(vertical)), math.Abs(h.mouth.Dot(vertical))) > uprightCosine:
		return upright
	case max(math.Abs(h.axis.Cross(vertical)), math.Abs(h.mouth.Cross(vertical))) > uprightCosine:
		return lying
	}
	return tilted
}

func (s *source) inPosture(object int, want posture) timeline.Truth {
	o, own := &s.Tracks().Objects[object], s.shape(object)
	var frames timeline.Spans
	switch {
	case !o.Rigid():
		var g figure
		frames = s.judge(object, object, func(f int) bool {
			g = s.figure(object, f, g)
			axis, elongation := g.axis()
			return elongation > longRatio && (&shape{axis: axis}).posture(0) == want
		})
	case own.axis != movie.Point{} || own.mouth != movie.Point{}:
		frames = s.judge(object, object, func(f int) bool { return own.posture(o.Poses[f].Angle) == want })
	default:
		return timeline.Truth{}
	}
	return s.during(frames, object)
}
