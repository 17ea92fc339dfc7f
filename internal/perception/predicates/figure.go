package predicates

import (
	"math"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// figure is an object's cleaned segments in one frame. Some may be missing.
type figure []movie.Segment

var up, right = movie.Point{Y: 1}, movie.Point{X: 1}

// figure returns an object as it is in a frame, in the storage of buf.
func (s *source) figure(object, frame int, buf figure) figure {
	return s.Tracks().Segments(object, frame, buf)
}

// extent returns the least and the greatest distance, along a unit direction, from an origin to the figure's points.
func (g figure) extent(origin, direction movie.Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, s := range g {
		if s.Seen() {
			a, b := s.A.Sub(origin).Dot(direction), s.B.Sub(origin).Dot(direction)
			low, high = min(low, a, b), max(high, a, b)
		}
	}
	return low, high
}

// axis returns the direction in which the figure's mass is spread most, and how many times further than across it.
func (g figure) axis() (direction movie.Point, elongation float64) {
	var centre movie.Point
	var total, xx, xy, yy float64
	for _, s := range g {
		if s.Seen() {
			centre, total = centre.Add(s.At(0.5).Scale(s.Len())), total+s.Len()
		}
	}
	centre = centre.Scale(1 / total)
	for _, s := range g {
		if s.Seen() {
			mass, middle, d := s.Len(), s.At(0.5).Sub(centre), s.B.Sub(s.A)
			xx += mass * (middle.X*middle.X + d.X*d.X/12)
			xy += mass * (middle.X*middle.Y + d.X*d.Y/12)
			yy += mass * (middle.Y*middle.Y + d.Y*d.Y/12)
		}
	}
	mean, split := (xx+yy)/2, math.Hypot((xx-yy)/2, xy)
	return right.Rotate(math.Atan2(2*xy, xx-yy) / 2), math.Sqrt((mean + split) / max(0, mean-split))
}

// castRay returns the distances at which a ray first and last meets the figure. The first is infinite if it never does.
// Each segment is lengthened by slack at both ends, so that no ray slips out between two that meet.
func (g figure) castRay(from, direction movie.Point, slack float64) (first, last float64) {
	first = math.Inf(1)
	for _, s := range g {
		d, offset := s.B.Sub(s.A), s.A.Sub(from)
		slant := direction.Cross(d)
		distance, share := offset.Cross(d)/slant, offset.Cross(direction)/slant
		if distance >= 0 && (math.Abs(share-0.5)-0.5)*d.Len() <= slack { // false for a missing or a parallel segment
			first, last = min(first, distance), max(last, distance)
		}
	}
	return first, last
}

// sides returns the outline of a hull, counterclockwise.
func sides(hull geom.Hull) figure {
	g := make(figure, len(hull))
	for i, corner := range hull {
		g[i] = movie.Segment{A: corner, B: hull[(i+1)%len(hull)]}
	}
	return g
}

// gaps returns the sum of the outward normals, each as long as its side, of those sides of its hull that the figure leaves undrawn.
// A side counts as drawn when its middle is within depth of the figure. For a cup the sum is its mouth.
func (g figure) gaps(hull figure, depth float64) (sum movie.Point, count int) {
	for _, side := range hull {
		if geom.DistanceTo(g, side.At(0.5)) > depth {
			sum, count = sum.Sub(side.B.Sub(side.A).Perp()), count+1
		}
	}
	return sum, count
}
