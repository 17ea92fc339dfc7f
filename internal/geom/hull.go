package geom

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Hull is a convex polygon, with its corners counterclockwise.
type Hull []movie.Point

// HullOf returns the convex hull of the segments that are seen. Corners that differ only by rounding are one corner.
func HullOf(segments []movie.Segment) Hull {
	points := make([]movie.Point, 0, 2*len(segments))
	for _, s := range segments {
		if s.Seen() {
			points = append(points, s.A, s.B)
		}
	}
	slices.SortFunc(points, func(p, q movie.Point) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
	points = slices.Compact(points)
	hull := make(Hull, 0, len(points)+1)
	for range 2 { // the lower chain, then the upper
		base := len(hull)
		for _, p := range points {
			for n := len(hull); n >= base+2 && hull[n-1].Sub(hull[n-2]).Cross(p.Sub(hull[n-2])) <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:max(base, len(hull)-1)]
		slices.Reverse(points)
	}
	rounding := TieBreak * Diagonal(movie.Bounds(segments))
	same := func(p, q movie.Point) bool { return p.Sub(q).Len() <= rounding }
	if hull = slices.CompactFunc(hull, same); len(hull) > 1 && same(hull[0], hull[len(hull)-1]) {
		hull = hull[:len(hull)-1]
	}
	return hull
}

func (h Hull) edge(i int) movie.Segment { return movie.Segment{A: h[i], B: h[(i+1)%len(h)]} }

// Depth returns how far p lies inside the hull. It is negative outside, and for a hull without area.
func (h Hull) Depth(p movie.Point) float64 {
	if len(h) < 3 {
		return math.Inf(-1)
	}
	depth := math.Inf(1)
	for i := range h {
		e := h.edge(i)
		depth = min(depth, e.B.Sub(e.A).Unit().Cross(p.Sub(e.A)))
	}
	return depth
}

// Enters reports whether some point of s lies deeper in the hull than depth.
func (h Hull) Enters(s movie.Segment, depth float64) bool {
	from, to := 0.0, 1.0
	for i := range h {
		e := h.edge(i)
		along := e.B.Sub(e.A).Unit()
		a, b := along.Cross(s.A.Sub(e.A))-depth, along.Cross(s.B.Sub(e.A))-depth
		switch {
		case a <= 0 && b <= 0:
			return false
		case a < 0:
			from = max(from, a/(a-b))
		case b < 0:
			to = min(to, a/(a-b))
		}
	}
	return from < to
}

// DrawnBy reports whether the segments run all the way round the hull, as a box's do and a cup's do not.
func (h Hull) DrawnBy(segments []movie.Segment, tolerance float64) bool {
	for i := range h {
		if DistanceTo(segments, h.edge(i).At(0.5)) > tolerance {
			return false
		}
	}
	return len(h) >= 3
}

// Area returns the area of the hull.
func (h Hull) Area() (area float64) {
	for i := 2; i < len(h); i++ {
		area += h[i-1].Sub(h[0]).Cross(h[i].Sub(h[0])) / 2
	}
	return area
}

// Rectangle returns the direction of the longer side of the rectangle of least area around the hull, and its sides.
func (h Hull) Rectangle() (along movie.Point, length, width float64) {
	least := math.Inf(1)
	for i, p := range h {
		side := h[(i+1)%len(h)].Sub(p).Unit()
		var low, high, depth float64
		for _, q := range h {
			low, high, depth = min(low, q.Sub(p).Dot(side)), max(high, q.Sub(p).Dot(side)), max(depth, math.Abs(q.Sub(p).Cross(side)))
		}
		if area := (high - low) * depth; area < least {
			if least, along, length, width = area, side, high-low, depth; width > length {
				along, length, width = side.Perp(), width, length
			}
		}
	}
	return along, length, width
}
