package correspond

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

// film is the lines of every frame, in units of the distance within which two lines cannot be told apart.
type film struct {
	// frames includes the floor.
	frames []ink
	// floor has one line, or none.
	floor ink
	// unit is the film's unit in the movie's coordinates.
	unit float64
	fps  float64
	// dropout is the number of frames for which a line may be left out by mistake.
	dropout int
	// fastest is the furthest that a thing goes from one frame to the next.
	fastest float64
	// covered, solids and stillOutlines may hide lines. The last two are the bodies and the still outlines found so far.
	covered       func(frame int, p movie.Point) bool
	solids        []*body
	stillOutlines []ink
	// inked is [Options.Inked].
	inked func(frame int, p movie.Point) bool
}

func newFilm(frames [][]movie.Segment, o Options) *film {
	const (
		finest                   = 0.002    // of the drawing's diagonal
		dropout                  = 0.2      // seconds
		leastUnit, thinningError = 1.3, 0.6 // pixels, in a traced picture
		crossings                = 2.5      // how often in a second the fastest thing could cross the drawing
	)
	bounds := movie.Bounds(nil)
	for _, frame := range frames {
		bounds = bounds.Union(movie.Bounds(frame))
	}
	size := geom.Diagonal(bounds)
	f := &film{fps: o.FPS, dropout: max(2, int(math.Round(dropout*o.FPS))), covered: o.Covered, inked: o.Inked, frames: make([]ink, len(frames))}
	if f.unit = finest * size; o.StrokeWidth > 0 {
		f.unit = max(leastUnit, thinningError+o.StrokeWidth/3)
	}
	f.unit = max(f.unit, 4*jitter(frames, 3*f.unit))
	f.fastest = crossings * size / f.unit / o.FPS
	level := o.Floor
	if level == nil {
		level = floorOf(frames, bounds, f.unit)
	}
	if level != nil {
		left, right := movie.Point{X: bounds.Min.X - size/10, Y: *level}, movie.Point{X: bounds.Max.X + size/10, Y: *level}
		f.floor = ink{lineOf(left.Scale(1/f.unit), right.Scale(1/f.unit))}
	}
	for t, frame := range frames {
		f.frames[t] = append(inkOf(frame, f.unit), f.floor...)
	}
	return f
}

// jitter returns how far a line usually is from midway between its places in the drawings before and after. It is 0 unless most
// lines stay within a reach, since fast motion is no jitter.
func jitter(frames [][]movie.Segment, reach float64) float64 {
	const samples, mostLines = 12, 100
	frames = slices.CompactFunc(slices.Clone(frames), slices.Equal)
	var gaps []float64
	tried := 0
	for _, t := range spread(len(frames)-2, samples) {
		before, now, after := inkOf(frames[t], 1), inkOf(frames[t+1], 1), inkOf(frames[t+2], 1)
		for _, i := range spread(len(now), mostLines) {
			if now[i].length < 4*reach {
				continue
			}
			tried++
			d := sample{at: now[i].At(0.25), along: now[i].along}
			a, _ := before.nearest(d, reach)
			b, _ := after.nearest(d, reach)
			if a != nil && b != nil {
				gaps = append(gaps, math.Abs(a.Closest(d.at).Add(b.Closest(d.at)).Scale(0.5).Sub(d.at).Cross(d.along)))
			}
		}
	}
	if 2*len(gaps) <= tried {
		return 0
	}
	return median.Of(gaps)
}

// inkOf returns the segments that are seen, in some unit.
func inkOf(segments []movie.Segment, unit float64) ink {
	k := make(ink, 0, len(segments)+1)
	for _, s := range segments {
		if s.Seen() && s.A != s.B {
			k = append(k, lineOf(s.A.Scale(1/unit), s.B.Scale(1/unit)))
		}
	}
	return k
}

// floorOf returns the level of a line that is beneath all else and as wide as all else in most frames, or nil.
func floorOf(frames [][]movie.Segment, bounds movie.Box, unit float64) *float64 {
	const samples, spanning = 9, 0.9 // frames, and a share of the drawing's width
	isLowest := func(s movie.Segment) bool { return min(s.A.Y, s.B.Y) > bounds.Max.Y-3*unit }
	var levels []float64
	sampled := spread(len(frames), samples)
	for _, t := range sampled {
		var length, sum float64
		for _, s := range frames[t] {
			if isLowest(s) {
				length, sum = length+s.Len(), sum+s.Len()*s.At(0.5).Y
			}
		}
		spans := length > 0 && length >= spanning*(bounds.Max.X-bounds.Min.X)
		if spans && slices.ContainsFunc(frames[t], func(s movie.Segment) bool { return isLowest(s) && hasFreeEnd(frames[t], s, unit) }) {
			levels = append(levels, sum/length)
		}
	}
	if 2*len(levels) <= len(sampled) {
		return nil
	}
	return new(median.Of(levels))
}

// hasFreeEnd reports whether a segment has an end that meets no other, as the floor has and the bottom of a box has not.
func hasFreeEnd(frame []movie.Segment, s movie.Segment, unit float64) bool {
	others := slices.DeleteFunc(slices.Clone(frame), func(g movie.Segment) bool { return g == s })
	return len(others) > 0 && max(geom.DistanceTo(others, s.A), geom.DistanceTo(others, s.B)) > 3*unit
}

// spread returns up to n indices below size, evenly apart, with the first and the last among them.
func spread(size, n int) (indices []int) {
	n = min(n, size)
	for k := range n {
		indices = append(indices, k*(size-1)/max(n-1, 1))
	}
	return indices
}

func (f *film) spread(n int) []int { return spread(len(f.frames), n) }

// lasts reports whether what is seen in a number of frames is more than a dropout could account for.
func (f *film) lasts(frames int) bool { return frames > min(2*f.dropout, len(f.frames)/2) }

// hidden reports whether a line at a point might not be seen in a frame.
func (f *film) hidden(t int, p movie.Point) bool {
	return f.covered != nil && f.covered(t, p.Scale(f.unit)) ||
		slices.ContainsFunc(f.solids, func(b *body) bool { return b.hides(t, p) }) ||
		slices.ContainsFunc(f.stillOutlines, func(outline ink) bool { return outline.encloses(p) })
}
