package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// endShare is the part of its length that a long thing must have in a vessel to be in it.
	endShare = 0.15
	// crossingDepth is how far, in tolerances, two outlines must pass through each other to be on different layers.
	crossingDepth = 1.5
	// stayTime is how long, in seconds, a thing that came through a wall must keep still to have been put there.
	stayTime = 0.25
	// snugShare is the part of an opening's width that a tight fit may leave free: a clearance of a twentieth on each side.
	snugShare = 0.1
	// looseShare is the part that is loose even where the tolerance is too coarse to show a gap.
	looseShare = 0.25
)

// placePredicates say where one thing is with regard to another.
func placePredicates() []predicate {
	return []predicate{
		{Signature: signature("inside", "y, which is no agent, lies beneath and around x's centre or one end of a long x, and x is not just passing in front.",
			events.Object, events.Object), measure: (*source).inside},
		{Signature: signature("tight-fit", "x fills the space between two walls of y, with next to no play.", events.Object, events.Object), measure: (*source).tightFit},
		{Signature: signature("above", "x's centre is over y, and all of x is as high as y's top, touching or not.", events.Object, events.Object), measure: (*source).above},
	}
}

// pairing looks at an inner and an outer object, a frame at a time.
type pairing struct {
	*source
	x, y         int
	inner, outer figure
	// centre is that of x.
	centre    movie.Point
	tolerance float64
}

// pairing returns nil for two objects of which the second can never surround the first.
func (s *source) pairing(args []events.Term) *pairing {
	x, y := args[0].Entity, args[1].Entity
	if x == y || s.Objects()[y].Agent || len(s.Objects()[y].Segments) < 2 || !s.history(x).bounds.Near(s.history(y).bounds, 0) {
		return nil
	}
	return &pairing{source: s, x: x, y: y, tolerance: s.Tracks().Tolerance}
}

// look turns to a frame, and reports whether the boxes around the two overlap there by more than a touch.
func (p *pairing) look(frame int) bool {
	p.centre = p.Tracks().Objects[p.x].Poses[frame].Centre
	if d, reach := p.centre.Sub(p.Tracks().Objects[p.y].Poses[frame].Centre), p.Size(p.x)+p.Size(p.y); d.Dot(d) > reach*reach {
		return false
	}
	p.inner, p.outer = p.figure(p.x, frame, p.inner), p.figure(p.y, frame, p.outer)
	return movie.Bounds(p.inner).Near(movie.Bounds(p.outer), -p.tolerance)
}

func (p *pairing) crossing() bool { return geom.AnyCross(p.inner, p.outer, crossingDepth*p.tolerance) }

// wrapsRound reports whether x is open and reaches round a closed y. A socket's centre is in the peg that fills it, and yet the socket is not.
func (p *pairing) wrapsRound() bool {
	inner, outer := movie.Bounds(p.inner), movie.Bounds(p.outer)
	spare := outer.Max.Sub(outer.Min).Sub(inner.Max.Sub(inner.Min))
	return p.shape(p.y).closed && !p.shape(p.x).closed && min(spare.X, spare.Y) < p.tolerance
}

// ends returns the points that lie a little way in from each end of x, along a direction.
func (p *pairing) ends(direction movie.Point) (a, b movie.Point) {
	low, high := p.inner.extent(p.centre, direction)
	inset := endShare * (high - low)
	return p.centre.Add(direction.Scale(low + inset)), p.centre.Add(direction.Scale(high - inset))
}

// wall returns how far y is from a point in a direction.
func (p *pairing) wall(from, direction movie.Point) float64 {
	distance, _ := p.outer.castRay(from, direction, p.tolerance/2)
	return distance
}

// walled reports whether y lies beneath a point, and either over it or to both sides. A table fails the first, and a chair the second.
func (p *pairing) walled(point movie.Point) bool {
	meets := func(direction movie.Point) bool { return !math.IsInf(p.wall(point, direction), 1) }
	return meets(up.Scale(-1)) && (meets(up) || meets(right) && meets(right.Scale(-1)))
}

func (p *pairing) surrounded(frame int) bool {
	if !p.look(frame) || p.wrapsRound() {
		return false
	}
	if p.Size(p.x) < p.Size(p.y) && p.walled(p.centre) {
		return true
	}
	axis, elongation := p.inner.axis()
	a, b := p.ends(axis)
	return elongation > longRatio && (p.walled(a) || p.walled(b)) && !p.crossing()
}

// throughWall reports whether x is across y's outline in a frame, or its centre passes it on the way to or from a neighbouring one.
func (p *pairing) throughWall(frame, neighbour int) bool {
	if p.look(frame); p.crossing() {
		return true
	}
	if !p.seen(p.x, p.y).Contains(neighbour) {
		return false
	}
	x, y := p.Tracks().Objects[p.x].Poses, p.Tracks().Objects[p.y].Poses
	step := x[neighbour].Centre.Sub(p.centre).Sub(y[neighbour].Centre.Sub(y[frame].Centre))
	return step.Len() > 0 && p.wall(p.centre, step.Unit()) < step.Len()
}

func (s *source) inside(args []events.Term) timeline.Truth {
	p := s.pairing(args)
	if p == nil {
		return timeline.Truth{}
	}
	// A thing that comes or goes through a wall is at another depth, unless it stays: then the wall had a door.
	frames := keep(s.judge(p.x, p.y, p.surrounded), func(span timeline.Span) bool {
		return !p.throughWall(span.Start, span.Start-1) && !p.throughWall(span.End, span.End+1) ||
			slices.ContainsFunc(timeline.Spans{span}.Subtract(s.Moving(p.x)), func(rest timeline.Span) bool {
				return rest.Len() >= s.Count(stayTime) && p.look(rest.End) && !p.crossing()
			})
	})
	return s.during(frames, p.x, p.y)
}

func (s *source) tightFit(args []events.Term) timeline.Truth {
	p := s.pairing(args)
	if p == nil {
		return timeline.Truth{}
	}
	return s.during(s.judge(p.x, p.y, func(frame int) bool {
		if !p.look(frame) || p.wrapsRound() {
			return false
		}
		axis, elongation := p.inner.axis()
		snug := p.snug(up) || p.snug(right) || elongation > longRatio && p.snug(axis)
		return snug && !p.crossing()
	}), p.x, p.y)
}

// snug reports whether x, at its centre or at either end along a direction, fills the gap that y leaves across that direction.
func (p *pairing) snug(along movie.Point) bool {
	a, b := p.ends(along)
	return slices.ContainsFunc([]movie.Point{p.centre, a, b}, func(point movie.Point) bool {
		var opening, width float64
		for _, across := range [2]movie.Point{along.Perp(), along.Perp().Scale(-1)} {
			_, own := p.inner.castRay(point, across, p.tolerance/2)
			opening, width = opening+p.wall(point, across), width+own
		}
		play := opening - width
		return !math.IsInf(opening, 1) && play >= -p.tolerance && play <= max(snugShare*opening, min(2*p.tolerance, looseShare*opening))
	})
}

func (s *source) above(args []events.Term) timeline.Truth {
	x, y := args[0].Entity, args[1].Entity
	if a, b := s.history(x).bounds, s.history(y).bounds; x == y || a.Max.X < b.Min.X || b.Max.X < a.Min.X {
		return timeline.Truth{}
	}
	var upper, lower figure
	return s.during(s.judge(x, y, func(frame int) bool {
		centre := s.Tracks().Objects[x].Poses[frame].Centre
		if offset := centre.Sub(s.Tracks().Objects[y].Poses[frame].Centre); offset.Y <= 0 || math.Abs(offset.X) > s.Size(y) {
			return false
		}
		upper, lower = s.figure(x, frame, upper), s.figure(y, frame, lower)
		base, tolerance := movie.Bounds(lower), s.Tracks().Tolerance
		return base.Min.X-tolerance <= centre.X && centre.X <= base.Max.X+tolerance && movie.Bounds(upper).Min.Y >= base.Max.Y-tolerance
	}), x, y)
}
