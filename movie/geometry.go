package movie

import "math"

// Point is a position or a displacement in the picture, with y up.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns k times p.
func (p Point) Scale(k float64) Point { return Point{k * p.X, k * p.Y} }

// Dot returns the scalar product of p and q.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive when q lies counterclockwise of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Perp returns p turned a quarter turn counterclockwise.
func (p Point) Perp() Point { return Point{-p.Y, p.X} }

// Len returns the length of p.
func (p Point) Len() float64 { return math.Sqrt(p.Dot(p)) }

// Unit returns p scaled to length 1. The zero vector stays zero.
func (p Point) Unit() Point {
	if n := p.Len(); n > 0 {
		return p.Scale(1 / n)
	}
	return Point{}
}

// Rotate returns p turned counterclockwise about the origin, by an angle in radians.
func (p Point) Rotate(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{cos*p.X - sin*p.Y, sin*p.X + cos*p.Y}
}

// Segment is a straight line between two endpoints, whose order carries no meaning.
type Segment struct{ A, B Point }

// Missing returns the segment that stands for one not seen in a frame.
func Missing() Segment {
	p := Point{math.NaN(), math.NaN()}
	return Segment{p, p}
}

// Seen reports whether s has coordinates, that is, whether it is not [Missing].
func (s Segment) Seen() bool { return !math.IsNaN(s.A.X) }

// Len returns the length of s, which is also its mass unless the movie gives one.
func (s Segment) Len() float64 { return s.B.Sub(s.A).Len() }

// At returns the point a fraction t of the way from A to B.
func (s Segment) At(t float64) Point { return s.A.Add(s.B.Sub(s.A).Scale(t)) }

// Closest returns the point of s that is nearest to p.
func (s Segment) Closest(p Point) Point {
	d := s.B.Sub(s.A)
	along, whole := p.Sub(s.A).Dot(d), d.Dot(d)
	switch {
	case along <= 0:
		return s.A
	case along >= whole:
		return s.B
	}
	return s.A.Add(d.Scale(along / whole))
}

// Intersection returns the point at which s and g pass through each other.
// Segments that only touch, or that are collinear, have none.
func (s Segment) Intersection(g Segment) (Point, bool) {
	d, e := s.B.Sub(s.A), g.B.Sub(g.A)
	a, b := e.Cross(s.A.Sub(g.A)), e.Cross(s.B.Sub(g.A))
	if a*b < 0 && d.Cross(g.A.Sub(s.A))*d.Cross(g.B.Sub(s.A)) < 0 {
		return s.At(a / (a - b)), true
	}
	return Point{}, false
}

// Distance returns the width of the gap between s and g. It is symmetric, and 0 where they intersect.
func (s Segment) Distance(g Segment) float64 {
	if _, ok := s.Intersection(g); ok {
		return 0
	}
	squared := func(line Segment, p Point) float64 {
		d := line.Closest(p).Sub(p)
		return d.Dot(d)
	}
	return math.Sqrt(min(squared(s, g.A), squared(s, g.B), squared(g, s.A), squared(g, s.B)))
}

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

// Bounds returns the smallest box around the segments that are seen.
// With none, the box is empty: it is near nothing, and its union with another is that other.
func Bounds(segments []Segment) Box {
	b := Box{Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}}
	for _, s := range segments {
		if s.Seen() {
			b = b.with(s.A).with(s.B)
		}
	}
	return b
}

// with returns the box grown to hold p.
func (b Box) with(p Point) Box {
	if p.X < b.Min.X {
		b.Min.X = p.X
	}
	if p.X > b.Max.X {
		b.Max.X = p.X
	}
	if p.Y < b.Min.Y {
		b.Min.Y = p.Y
	}
	if p.Y > b.Max.Y {
		b.Max.Y = p.Y
	}
	return b
}

// Union returns the smallest box around b and c.
func (b Box) Union(c Box) Box {
	return Box{Point{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y)}, Point{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y)}}
}

// Near reports whether b and c come within gap of each other along both axes.
func (b Box) Near(c Box, gap float64) bool {
	return b.Min.X-gap <= c.Max.X && c.Min.X-gap <= b.Max.X && b.Min.Y-gap <= c.Max.Y && c.Min.Y-gap <= b.Max.Y
}
