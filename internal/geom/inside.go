package geom

import "github.com/abigail/abigail/movie"

// RayCrosses reports whether a segment is met in going from p to the right. A missing segment never is.
func RayCrosses(p movie.Point, s movie.Segment) bool {
	straddles := (s.A.Y > p.Y) != (s.B.Y > p.Y)
	return straddles && p.X < s.A.X+(p.Y-s.A.Y)/(s.B.Y-s.A.Y)*(s.B.X-s.A.X)
}

// Encloses reports whether a point is inside closed loops, by the even-odd rule.
func Encloses(loops []movie.Segment, p movie.Point) (inside bool) {
	for _, s := range loops {
		inside = inside != RayCrosses(p, s)
	}
	return inside
}
