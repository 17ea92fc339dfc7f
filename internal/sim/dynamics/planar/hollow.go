package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// Hollow is the outline of a container: one line that runs from rim to rim.
type Hollow []movie.Segment

// Mouth returns the segment that would close it.
func (h Hollow) Mouth() movie.Segment { return movie.Segment{A: h[len(h)-1].B, B: h[0].A} }

// Contains reports whether a point lies within the mouth.
func (h Hollow) Contains(p movie.Point) bool {
	return geom.Encloses(append(slices.Clip(h), h.Mouth()), p)
}

// axis returns the unit vector that points out of the mouth, and how deep the hollow is along it.
func (h Hollow) axis() (out movie.Point, depth float64) {
	mouth, deepest := h.Mouth(), 0.0
	out = mouth.B.Sub(mouth.A).Unit().Perp()
	for _, edge := range h {
		if d := mouth.A.Sub(edge.A).Dot(out); math.Abs(d) > math.Abs(deepest) {
			deepest = d
		}
	}
	return out.Scale(math.Copysign(1, deepest)), math.Abs(deepest)
}

// Tilt returns the angle, from 0 to π, by which the mouth is turned from facing up.
func (h Hollow) Tilt() float64 {
	out, _ := h.axis()
	return math.Atan2(math.Abs(out.X), out.Y)
}

// Sunk returns how far an outline reaches in through the mouth, as a share of its own length or of the hollow's depth,
// whichever is less. It is 0 for what is outside, and 1 for what is wholly inside or stands on the bottom.
func (h Hollow) Sunk(outline []movie.Segment) float64 {
	if !movie.Bounds(h).Near(movie.Bounds(outline), 0) {
		return 0
	}
	out, depth := h.axis()
	sunk, low, high := 0.0, math.Inf(1), math.Inf(-1)
	for _, edge := range outline {
		for _, corner := range [2]movie.Point{edge.A, edge.B} {
			d := h[0].A.Sub(corner).Dot(out)
			if low, high = min(low, d), max(high, d); d > sunk && h.Contains(corner) {
				sunk = d
			}
		}
	}
	return min(sunk/max(min(high-low, depth), Skin), 1)
}

// Holds reports whether an outline is plainly in the hollow: more than half sunk.
func (h Hollow) Holds(outline []movie.Segment) bool { return h.Sunk(outline) > 0.5 }
