package observation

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
	var points []movie.Point
	for _, s := range segments {
		if s.Seen() {
			points = append(points, s.A, s.B)
		}
	}
	slices.SortFunc(points, func(p, q movie.Point) int { return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y)) })
	points = slices.Compact(points)
	var hull Hull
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
	box := movie.Bounds(segments)
	same := func(p, q movie.Point) bool { return p.Sub(q).Len() <= tieBreak*box.Max.Sub(box.Min).Len() }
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

// enters reports whether some point of s lies deeper in the hull than depth.
func (h Hull) enters(s movie.Segment, depth float64) bool {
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

// drawnBy reports whether the segments run all the way round the hull, as a box's do and a cup's do not.
func (h Hull) drawnBy(segments []movie.Segment, tolerance float64) bool {
	for i := range h {
		if distanceTo(segments, h.edge(i).At(0.5)) > tolerance {
			return false
		}
	}
	return len(h) >= 3
}

// distanceTo returns the distance from p to the nearest of the segments.
func distanceTo(segments []movie.Segment, p movie.Point) float64 {
	least := math.Inf(1)
	for _, s := range segments {
		d := s.Closest(p).Sub(p)
		if squared := d.Dot(d); squared < least { // false for a missing segment
			least = squared
		}
	}
	return math.Sqrt(least)
}

// meeting is where two sets of segments come nearest.
type meeting struct {
	gap float64
	// on and to are the nearest points of the first set and of the second.
	on, to movie.Point
	// first and second index the segments that hold those points.
	first, second int
}

// tieBreak weighs a meeting's distance from the focus against its gap. It is far above
// rounding error and far below any tolerance, so that it settles exact ties alone.
const tieBreak = 1e-7

// meet finds where a and b come nearest and, among equally near places, the one nearest the focus, so that the order
// of the segments does not matter. Beyond reach it does not look, and the gap is infinite.
func meet(a, b []movie.Segment, reach float64, focus movie.Point) meeting {
	best, least, box := meeting{gap: math.Inf(1)}, math.Inf(1), movie.Bounds(b)
	consider := func(on, to movie.Point, i, j int) {
		if d := on.Sub(to); d.Dot(d) <= reach*reach {
			if cost := d.Len() + tieBreak*on.Sub(focus).Len(); cost < least {
				best, least, reach = meeting{d.Len(), on, to, i, j}, cost, min(reach, cost)
			}
		}
	}
	for i, s := range a {
		own := boxOf(s)
		if !own.Near(box, reach) {
			continue
		}
		for j, g := range b {
			if !own.Near(boxOf(g), reach) {
				continue
			}
			if p, ok := s.Intersection(g); ok {
				consider(p, p, i, j)
			}
			consider(s.A, g.Closest(s.A), i, j)
			consider(s.B, g.Closest(s.B), i, j)
			consider(s.Closest(g.A), g.A, i, j)
			consider(s.Closest(g.B), g.B, i, j)
		}
	}
	return best
}

// within reports whether some segment of a is no further than gap from one of b.
func within(a, b []movie.Segment, gap float64) bool { return meet(a, b, gap, movie.Point{}).gap <= gap }

// boxOf returns the box around s. That of a missing segment is near nothing.
func boxOf(s movie.Segment) movie.Box {
	if s.A.X > s.B.X {
		s.A.X, s.B.X = s.B.X, s.A.X
	}
	if s.A.Y > s.B.Y {
		s.A.Y, s.B.Y = s.B.Y, s.A.Y
	}
	return movie.Box{Min: s.A, Max: s.B}
}

// cross reports whether s and g pass through each other, each by more than depth.
func cross(s, g movie.Segment, depth float64) bool {
	if _, ok := s.Intersection(g); !ok {
		return false
	}
	beyond := func(s, line movie.Segment) bool {
		along := line.B.Sub(line.A).Unit()
		return min(math.Abs(along.Cross(s.A.Sub(line.A))), math.Abs(along.Cross(s.B.Sub(line.A)))) > depth
	}
	return beyond(s, g) && beyond(g, s)
}

func anyCross(a, b []movie.Segment, depth float64) bool {
	for _, s := range a {
		for _, g := range b {
			if cross(s, g, depth) {
				return true
			}
		}
	}
	return false
}
