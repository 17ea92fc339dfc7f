package predicates

import (
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// tippedCosine is the cosine of 20 degrees, which is more than a vessel sways in being carried.
const tippedCosine = 0.94

// vesselPredicates follow a vessel as it is turned.
func vesselPredicates() []predicate {
	return yielding(
		predicate{Signature: signature("tipped", "x is a vessel whose mouth faces more than 20 degrees from straight up.", events.Object), measure: (*source).tipped},
		predicate{Signature: signature("within-rim", "Some of x lies in the hollow of the larger vessel y, however y is turned.", events.Object, events.Object),
			measure: (*source).withinRim},
	)
}

// mouth returns the way that a vessel opens when it is first seen, and whether the object is a vessel at all.
func (s *source) mouth(object int) (movie.Point, bool) {
	mouth := s.shape(object).mouth
	return mouth, mouth != movie.Point{} && !s.Objects()[object].Agent && (mouth.Y >= 0 || s.beginsOnAThing(object))
}

func (s *source) tipped(args []events.Term) timeline.Truth {
	x := args[0].Entity
	mouth, isVessel := s.mouth(x)
	if !isVessel {
		return timeline.Truth{}
	}
	poses, first := s.Tracks().Objects[x].Poses, s.shape(x).angle
	return s.during(s.judge(x, x, func(frame int) bool { return mouth.Rotate(poses[frame].Angle-first).Y < tippedCosine }), x)
}

func (s *source) withinRim(args []events.Term) timeline.Truth {
	x, y := args[0].Entity, args[1].Entity
	if _, isVessel := s.mouth(y); !isVessel || s.Size(x) >= s.Size(y) {
		return timeline.Truth{}
	}
	p := s.pairing(args)
	if p == nil {
		return timeline.Truth{}
	}
	return s.during(s.judge(x, y, func(frame int) bool {
		if !p.look(frame) {
			return false
		}
		hollow := geom.HullOf(p.outer)
		sunk := func(side movie.Segment) bool { return side.Seen() && hollow.Enters(side, crossingDepth*p.tolerance) }
		return hollow.Depth(p.centre) > 0 || slices.ContainsFunc(p.inner, sunk) && !p.crossing()
	}), x, y)
}
