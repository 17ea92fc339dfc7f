package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

// lengthPerSigma is the median length of a vector that has an error of 1 along each axis.
const lengthPerSigma = 1.177

// tieShare is the part of a measure that is far above the error of arithmetic, and far below that of any data.
const tieShare = 1e-6

// medianPoint returns the median along each axis of at most samples points.
func medianPoint(points []movie.Point) movie.Point {
	var xs, ys [samples]float64
	for i, p := range points {
		xs[i], ys[i] = p.X, p.Y
	}
	return movie.Point{X: median.Of(xs[:len(points)]), Y: median.Of(ys[:len(points)])}
}

// finite removes the infinite values, in place.
func finite(values []float64) []float64 {
	return slices.DeleteFunc(values, func(v float64) bool { return math.IsInf(v, 0) })
}

func square(x float64) float64 { return x * x }

func distanceSquared(p, q movie.Point) float64 { return square(p.X-q.X) + square(p.Y-q.Y) }

func direction(s movie.Segment) movie.Point { return s.B.Sub(s.A) }

// turn rotates p by the angle of the unit vector by.
func turn(p, by movie.Point) movie.Point {
	return movie.Point{X: by.X*p.X - by.Y*p.Y, Y: by.Y*p.X + by.X*p.Y}
}

// turnBack undoes turn.
func turnBack(p, by movie.Point) movie.Point { return movie.Point{X: by.Dot(p), Y: by.Cross(p)} }

// massCentre returns the centre of mass of the segments that are seen, and their mass.
// Segments of no length count only when there are no others.
func massCentre(segments []movie.Segment) (centre movie.Point, mass float64) {
	var origin, moment movie.Point
	for _, s := range segments {
		if !s.Seen() {
			continue
		}
		if mass == 0 {
			origin = s.A
		}
		length := s.Len()
		moment, mass = moment.Add(s.At(0.5).Sub(origin).Scale(length)), mass+length
	}
	if mass == 0 {
		return origin, 0
	}
	return origin.Add(moment.Scale(1 / mass)), mass
}

// An end is numbered twice its segment's index, plus 1 for the second endpoint. So e^1 is the opposite end.
func endOf(frame []movie.Segment, end int) movie.Point {
	if end&1 == 0 {
		return frame[end/2].A
	}
	return frame[end/2].B
}

func seenPoint(p movie.Point) bool { return !math.IsNaN(p.X) }

// clearlyLess compares two measures that are not negative. Coordinates on a grid often make
// them equal, and the error of arithmetic, which varies with scale and place, must not decide then.
func clearlyLess(a, b float64) bool { return a < b*(1-tieShare) }
