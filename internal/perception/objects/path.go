package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/timeline"
)

const (
	// smoothingTime is how far, in seconds, smoothing looks each way. A hand's path is a parabola for about twice that.
	smoothingTime = 0.06
	// smoothingSigmas is the largest correction that smoothing may make. A larger one would be rounding off a real turn.
	smoothingSigmas = 3
	// whiteLeft is about the share of quick error that smoothing leaves.
	whiteLeft = 0.7
	// spikeRatio is how many times a jump out and back must exceed the change of velocity across it to be
	// a wild point. At a bounce the ratio is a half.
	spikeRatio = 1.5
)

// vec is one sample of a path: a position, and for a rigid body the arc through which it has turned.
// An unknown sample has NaN for x.
type vec struct{ x, y, arc float64 }

func unknown() vec { return vec{x: math.NaN()} }

func (v vec) known() bool         { return !math.IsNaN(v.x) }
func (v vec) add(w vec) vec       { return vec{v.x + w.x, v.y + w.y, v.arc + w.arc} }
func (v vec) sub(w vec) vec       { return vec{v.x - w.x, v.y - w.y, v.arc - w.arc} }
func (v vec) scale(k float64) vec { return vec{k * v.x, k * v.y, k * v.arc} }
func (v vec) dot(w vec) float64   { return v.x*w.x + v.y*w.y + v.arc*w.arc }
func (v vec) squared() float64    { return v.dot(v) }

// pathNoise is the error of each coordinate of a path: the part that is new in each frame, and the whole.
type pathNoise struct{ white, total float64 }

func (n pathNoise) wander() float64 { return math.Sqrt(max(0, square(n.total)-square(n.white))) }

// left returns the error that cleaning leaves while the path moves.
func (n pathNoise) left() float64 { return math.Hypot(n.wander(), whiteLeft*n.white) }

// clean removes a path's wild points, makes its rests exact, fills its short gaps and smooths its motion.
func (f *follower) clean(path []vec, n pathNoise) {
	if constant(path) {
		return
	}
	if f.tracked(n.white) {
		dropSpikes(path, strayInSigmas*n.white)
	}
	f.steady(path, n)
}

// constant reports whether a path is known throughout and never changes, as that of drawn scenery is.
func constant(path []vec) bool {
	return !slices.ContainsFunc(path, func(v vec) bool { return v != path[0] })
}

// steady is clean for a path that has no wild points.
func (f *follower) steady(path []vec, n pathNoise) {
	rests := f.findRests(path, n)
	for _, r := range rests {
		for t := r.Start; t <= r.End; t++ {
			if path[t].known() {
				path[t] = r.mean
			}
		}
	}
	f.fillGaps(path, n.white)
	holdEdges(path, rests, f.framesIn(longestGap, 1))
	if n.white > f.noise.negligible() {
		f.spare = append(f.spare[:0], path...)
		from := 0
		for _, r := range append(rests, rest{Span: timeline.Span{Start: len(path)}}) {
			smooth(path, f.spare, timeline.Span{Start: from, End: r.Start - 1}, f.framesIn(smoothingTime, 2), smoothingSigmas*n.white)
			from = r.End + 1
		}
	}
}

// dropSpikes removes the samples that jump further than limit off a path which runs on smoothly without them.
func dropSpikes(path []vec, limit float64) {
	for t := range path {
		if !path[t].known() || !isSpike(path, t, limit) {
			continue
		}
		// At the edge of a sighting there is nothing to interpolate between, so the nearest sample stands in.
		before, nBefore := nearby(path, t, -1)
		switch after, nAfter := nearby(path, t, 1); {
		case nBefore == 0:
			path[t] = path[after[0]]
		case nAfter == 0:
			path[t] = path[before[0]]
		default:
			path[t] = unknown()
		}
	}
}

func isSpike(path []vec, t int, limit float64) bool {
	if t > 0 && t+1 < len(path) && path[t].sub(path[t-1].add(path[t+1]).scale(0.5)).squared() < square(limit) {
		return false
	}
	before, nBefore := nearby(path, t, -1)
	after, nAfter := nearby(path, t, 1)
	slope := func(i, j int) vec { return path[j].sub(path[i]).scale(1 / float64(j-i)) }
	off := func(i, j int) float64 { return path[t].sub(path[i].add(slope(i, j).scale(float64(t - i)))).squared() }
	if nBefore >= 2 && nAfter >= 2 {
		across := slope(before[0], after[0])
		change := math.Sqrt(slope(before[1], before[0]).sub(across).squared()) + math.Sqrt(slope(after[0], after[1]).sub(across).squared())
		return off(before[0], after[0]) > square(max(limit, spikeRatio*change*float64(after[0]-before[0])/2))
	}
	side, others := after, nBefore
	if nBefore > nAfter {
		side, others = before, nAfter
	}
	if max(nBefore, nAfter) < len(side) {
		return false
	}
	// At the edge of a sighting there is only extrapolation, which doubles the noise.
	change := math.Sqrt(slope(side[0], side[1]).sub(slope(side[1], side[2])).squared())
	limit = square(2 * max(limit, spikeRatio*change))
	return off(side[0], side[1]) > limit && (others == 0 || off(before[0], after[0]) > limit)
}

// nearby returns the nearest known samples within a few frames on one side of t.
func nearby(path []vec, t, step int) (found [3]int, n int) {
	const within = 5
	for i := t + step; n < len(found) && i >= 0 && i < len(path) && (i-t)*step <= within; i += step {
		if path[i].known() {
			found[n] = i
			n++
		}
	}
	return found, n
}

// smooth moves each sample of a stretch onto the parabola that best fits its neighbours in raw
// (Savitzky and Golay, 1964). Where that would move it by more than limit, it tries fewer neighbours.
func smooth(path, raw []vec, stretch timeline.Span, half int, limit float64) {
	for t := stretch.Start; t <= stretch.End; t++ {
		if !raw[t].known() {
			continue
		}
		for h := min(half, t, len(raw)-1-t); h >= 2; h = (h + 1) / 2 {
			var sum vec
			peak := float64(3*h*h + 3*h - 1)
			for k := 1; k <= h; k++ {
				sum = sum.add(raw[t-k].add(raw[t+k]).sub(raw[t].scale(2)).scale(peak - float64(5*k*k)))
			}
			shift := sum.scale(3 / float64((4*h*h-1)*(2*h+3)))
			if shift.squared() <= square(limit) { // false too where a neighbour is unknown
				path[t] = raw[t].add(shift)
				break
			}
		}
	}
}

// shake returns the quick error of a path, or 0 unless its differences grow as those of noise do.
// It finds the error of a shape that was drawn exactly around a tracked point.
func shake(path []vec) float64 {
	const (
		fewest, most = 8, 64 // samples
		whiteGrowth  = 1.5   // fourth differences of noise are 1.87 times the third; of smooth motion, smaller
		lullRatio    = 5     // how many times smaller than usual a difference is in a lull
		lullRarity   = 8     // of so many differences of noise, at most one is that small
	)
	if constant(path) {
		return 0
	}
	thirds, fourths := make([]float64, 0, most), make([]float64, 0, most)
	third := func(t int) vec { return path[t+3].sub(path[t]).sub(path[t+2].sub(path[t+1]).scale(3)) }
	for t := 0; t+4 < len(path); t += 1 + len(path)/most {
		if d, next := third(t), third(t+1); d.known() && next.known() {
			thirds, fourths = append(thirds, math.Hypot(d.x, d.y)), append(fourths, math.Hypot(next.x-d.x, next.y-d.y))
		}
	}
	usual := median.Of(fourths)
	if len(thirds) < fewest || usual < whiteGrowth*median.Of(thirds) {
		return 0
	}
	// Noise never lets up, unlike the jerks of a key-framed movie.
	if lulls := slices.DeleteFunc(fourths, func(d float64) bool { return d >= usual/lullRatio }); len(lulls) > len(thirds)/lullRarity {
		return 0
	}
	return usual / (math.Sqrt(70) * lengthPerSigma) // a fourth difference has 70 times the variance
}
