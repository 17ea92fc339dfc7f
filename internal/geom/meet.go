package geom

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// Nearest returns the point of the segments that is nearest to p, the first among equals, and its distance.
// If none is seen, that is p itself, and the distance is infinite.
func Nearest(segments []movie.Segment, p movie.Point) (nearest movie.Point, distance float64) {
	nearest, least := p, math.Inf(1)
	for _, s := range segments {
		q := s.Closest(p)
		if d := q.Sub(p); d.Dot(d) < least { // false for a missing segment
			nearest, least = q, d.Dot(d)
		}
	}
	return nearest, math.Sqrt(least)
}

// DistanceTo returns the distance from p to the nearest of the segments.
func DistanceTo(segments []movie.Segment, p movie.Point) float64 {
	_, distance := Nearest(segments, p)
	return distance
}

// Meeting is where two sets of segments come nearest.
type Meeting struct {
	Gap float64
	// On and To are the nearest points of the first set and of the second.
	On, To movie.Point
	// First and Second index the segments that hold those points.
	First, Second int
}

// TieBreak weighs a meeting's distance from the focus against its gap. It is far above
// rounding error and far below any tolerance, so that it settles exact ties alone.
const TieBreak = 1e-7

// Meet finds where a and b come nearest and, among equally near places, the one nearest the focus, so that the order
// of the segments does not matter. Beyond reach it does not look, and the gap is infinite.
func Meet(a, b []movie.Segment, reach float64, focus movie.Point) Meeting {
	best, least, box := Meeting{Gap: math.Inf(1)}, math.Inf(1), movie.Bounds(b)
	consider := func(on, to movie.Point, i, j int) {
		if d := on.Sub(to); d.Dot(d) <= reach*reach {
			if cost := d.Len() + TieBreak*on.Sub(focus).Len(); cost < least {
				best, least, reach = Meeting{d.Len(), on, to, i, j}, cost, min(reach, cost)
			}
		}
	}
	for i, s := range a {
		own := BoxOf(s)
		if !own.Near(box, reach) {
			continue
		}
		for j, g := range b {
			if !own.Near(BoxOf(g), reach) {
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

// Within reports whether some segment of a is no further than gap from one of b.
func Within(a, b []movie.Segment, gap float64) bool { return Meet(a, b, gap, movie.Point{}).Gap <= gap }

// BoxOf returns the box around s. That of a missing segment is near nothing.
func BoxOf(s movie.Segment) movie.Box {
	if s.A.X > s.B.X {
		s.A.X, s.B.X = s.B.X, s.A.X
	}
	if s.A.Y > s.B.Y {
		s.A.Y, s.B.Y = s.B.Y, s.A.Y
	}
	return movie.Box{Min: s.A, Max: s.B}
}

// Cross reports whether s and g pass through each other, each by more than depth.
func Cross(s, g movie.Segment, depth float64) bool {
	if _, ok := s.Intersection(g); !ok {
		return false
	}
	beyond := func(s, line movie.Segment) bool {
		along := line.B.Sub(line.A).Unit()
		return min(math.Abs(along.Cross(s.A.Sub(line.A))), math.Abs(along.Cross(s.B.Sub(line.A)))) > depth
	}
	return beyond(s, g) && beyond(g, s)
}

// AnyCross reports whether some segment of a crosses one of b by more than depth.
func AnyCross(a, b []movie.Segment, depth float64) bool {
	for _, s := range a {
		for _, g := range b {
			if Cross(s, g, depth) {
				return true
			}
		}
	}
	return false
}

// Diagonal returns the distance between a box's opposite corners, which serves as the size of what it holds.
func Diagonal(b movie.Box) float64 { return b.Max.Sub(b.Min).Len() }

// Centre returns the middle of a box.
func Centre(b movie.Box) movie.Point { return b.Min.Add(b.Max).Scale(0.5) }
