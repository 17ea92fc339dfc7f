package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// samples is how many frames, spread over the movie, stand for it in a median.
	samples = 15
	// fineShare is the share of a typical segment's length below which a gap cannot be seen in a drawing.
	fineShare = 0.01
	// longestCounted caps a segment's part in the typical length, in medians, so that a long wall does not set it.
	longestCounted = 10
	// negligibleShare is the share of the finest gap below which noise is not worth removing.
	negligibleShare = 0.05
	// coarsestRounding is the share of a typical length above which a grid of coordinates is
	// taken for the author's choice of round numbers, unless lengths flicker on it.
	coarsestRounding = 0.05
	// finestRounding is the share of a typical length below which a grid is not looked for.
	finestRounding = 1e-5
	// roundingSigma is the standard deviation of rounding to a grid of step 1, which is 1/√12.
	roundingSigma = 0.2887
	// wanderPerWhite bounds the whole error by its quick part, where nothing else tells
	// wandering error from limbs that shorten in projection.
	wanderPerWhite = 3
	// sloppiestStill is the largest error, as a share of a typical length, that is looked for in a still picture.
	sloppiestStill = 0.01
	// strayInSigmas is the distance between two noisy points that chance exceeds less than once in 10,000 frames.
	strayInSigmas = 6.5
)

// segmentFacts is what the whole movie says about one segment.
type segmentFacts struct {
	seen timeline.Spans
	// owner is the index of the named object that has it, or -1.
	owner int
	// first is where it is in the first frame that is fullest, without wild points, so that the
	// pieces of a thing that enters bit by bit fit together.
	first  movie.Segment
	length float64
	// changes is set if its coordinates are not always the same.
	changes bool
	// white and wobble are the errors of a coordinate that would explain how its length
	// changes from frame to frame, and over the whole movie.
	white, wobble float64
	// stretch is the furthest that its length was found from the usual, and lasting the furthest for three frames on end.
	stretch, lasting float64
}

// noise holds the movie's scales, all of them lengths.
type noise struct {
	// size is a typical segment's length, and fine the smallest gap that counts as one.
	size, fine float64
	// rounding is the error that comes of a grid of coordinates, such as pixels.
	rounding float64
	// white is the error of a coordinate that is new in each frame; total adds what wanders slowly.
	white, total float64
	// sharedCorners is set when ends that meet have the same error, as a tracker's keypoints do.
	sharedCorners bool
	// still is set when no segment ever changes, as in a movie of one frame.
	still bool
}

// stray returns how far apart two points that belong together may be seen in one frame.
func (n noise) stray() float64 { return max(n.fine, strayInSigmas*n.total) }

func (n noise) negligible() float64 { return negligibleShare * n.fine }

// tracked reports whether a quick error is more than rounding makes. Then a tracker was at work, and may err grossly too.
func (f *follower) tracked(white float64) bool {
	return white > max(f.noise.rounding, f.noise.negligible())
}

// survey gathers the facts about each segment.
func (f *follower) survey() {
	frames := f.movie.Frames
	if len(frames) == 0 {
		return
	}
	f.segments = make([]segmentFacts, len(frames[0]))
	for t, frame := range frames {
		if f.interrupted(t) {
			break
		}
		for i := range frame {
			s, facts := &frame[i], &f.segments[i]
			if !s.Seen() {
				continue
			}
			if len(facts.seen) == 0 {
				facts.first = *s
			}
			if last := len(facts.seen) - 1; last >= 0 && facts.seen[last].End == t-1 {
				facts.seen[last].End = t
			} else {
				facts.seen = append(facts.seen, timeline.Span{Start: t, End: t})
			}
			if !facts.changes && *s != facts.first {
				facts.changes = true
			}
		}
	}
	fullest := f.fullest()
	for i := range f.segments {
		f.segments[i].owner = -1
		f.measureSegment(i, fullest)
	}
	for k, o := range f.movie.Objects {
		for _, s := range o.Segments {
			f.segments[s].owner = k
		}
	}
}

// fullest returns the first frame by which the most segments have entered and not yet left for good.
func (f *follower) fullest() int {
	entering := make([]int, len(f.movie.Frames)+1)
	for i := range f.segments {
		if seen := f.segments[i].seen; len(seen) > 0 {
			entering[seen[0].Start]++
			entering[seen[len(seen)-1].End+1]--
		}
	}
	best, most, count := 0, 0, 0
	for t, change := range entering {
		if count += change; count > most {
			best, most = t, count
		}
	}
	return best
}

// together returns at most samples frames, spread over the time in which segments a and b are both seen.
func (f *follower) together(a, b int, buf []int) []int {
	both := f.segments[a].seen
	if other := f.segments[b].seen; !slices.Equal(both, other) {
		both = both.Intersect(other)
	}
	return spread(both, buf)
}

// spread fills buf, as far as its capacity, with frames picked evenly from a set. A nil buf takes samples frames.
func spread(frames timeline.Spans, buf []int) []int {
	if buf == nil {
		buf = make([]int, 0, samples)
	}
	total := frames.Len()
	count, passed := min(total, cap(buf)), 0
	buf = buf[:0]
	for k := range count {
		rank := (2*k + 1) * total / (2 * count)
		for rank >= passed+frames[0].Len() {
			passed, frames = passed+frames[0].Len(), frames[1:]
		}
		buf = append(buf, frames[0].Start+rank-passed)
	}
	return buf
}

func (f *follower) measureSegment(i, fullest int) {
	facts, frames := &f.segments[i], f.movie.Frames
	if !facts.changes {
		facts.length = facts.first.Len()
		if len(facts.seen) == 0 {
			facts.first = movie.Missing()
		}
		return
	}
	const count = 2*samples + 1 // a spread needs more samples than a middle does
	lengths, bends := make([]float64, 0, count), make([]float64, 0, count)
	longest, shortest := 0.0, math.Inf(1)
	for _, t := range spread(facts.seen, make([]int, 0, count)) {
		before, length, after := frames[max(t-1, 0)][i].Len(), frames[t][i].Len(), frames[min(t+1, len(frames)-1)][i].Len()
		lengths = append(lengths, length)
		if t > 0 && t+1 < len(frames) && !math.IsNaN(before+after) {
			bends = append(bends, math.Abs(before-2*length+after))
			longest, shortest = max(longest, min(before, length, after)), min(shortest, max(before, length, after))
		}
	}
	facts.length = median.Of(lengths)
	facts.lasting = max(0, longest-facts.length, facts.length-shortest)
	for k, length := range lengths {
		lengths[k] = math.Abs(length - facts.length)
	}
	// A length has the variance of two coordinates, and its second difference six times that.
	facts.wobble = median.ToSigma * median.Of(lengths) / math.Sqrt2
	facts.white, facts.stretch = facts.wobble, slices.Max(lengths)
	if len(bends) > 0 {
		facts.white = median.ToSigma * median.Of(bends) / math.Sqrt(12)
	}
	facts.first = f.sighting(i, fullest)
}

// sighting returns the median of a segment's first three sightings from a frame on, which outvotes a wild point.
// With fewer, it returns the very first.
func (f *follower) sighting(i, from int) movie.Segment {
	var as, bs [3]movie.Point
	n := 0
	for _, span := range f.segments[i].seen {
		for t := max(from, span.Start); t <= span.End; t++ {
			as[n], bs[n] = f.movie.Frames[t][i].A, f.movie.Frames[t][i].B
			if n++; n == len(as) {
				return movie.Segment{A: medianPoint(as[:]), B: medianPoint(bs[:])}
			}
		}
	}
	return f.segments[i].first
}

// measureNoise sets the scales from the segments' lengths. The total is an upper bound until findLinks has run.
func (f *follower) measureNoise() {
	var lengths []float64
	all := make([]int, len(f.segments))
	for i, s := range f.segments {
		if all[i] = i; s.length > 0 {
			lengths = append(lengths, s.length)
		}
	}
	n := &f.noise
	longest := longestCounted * median.Of(lengths)
	slices.Sort(lengths) // so that the sum rounds alike in any order of the segments
	for _, length := range lengths {
		n.size += min(length, longest) / float64(len(lengths))
	}
	if n.size == 0 {
		n.size = 1 // a picture of points has no scale of its own
	}
	n.fine = fineShare * n.size
	if step := f.gridStep(); step < coarsestRounding*n.size || f.flickers(step) {
		n.rounding = roundingSigma * step
	}
	n.white, n.total = f.lengthNoise(all)
	if n.still = !slices.ContainsFunc(f.segments, func(s segmentFacts) bool { return s.changes }); n.still {
		n.total = max(n.total, sloppiestStill*n.size)
	}
}

// lengthNoise returns the quick and the whole error that the lengths of some segments show.
// A segment that never changes, such as drawn scenery, shows nothing.
func (f *follower) lengthNoise(segments []int) (white, total float64) {
	var whites, wobbles []float64
	for _, i := range segments {
		if s := &f.segments[i]; s.changes {
			whites, wobbles = append(whites, s.white), append(wobbles, s.wobble)
		}
	}
	if white = max(f.noise.rounding, median.Of(whites)); f.noise.still {
		white = max(white, f.noise.white)
	}
	return white, max(white, median.Of(wobbles))
}

// flickers reports whether some segment's length changes, but by no more than rounding to a grid would make it.
func (f *follower) flickers(step float64) bool {
	const coarsest = 0.2 // share of a typical length: on a coarser grid no drawing survives rounding
	return step < coarsest*f.noise.size && slices.ContainsFunc(f.segments, func(s segmentFacts) bool {
		return s.stretch > finestRounding*f.noise.size && s.stretch < 2*step
	})
}

// gridStep returns the step of the grid on which the coordinates lie, or 0 if there is none.
func (f *follower) gridStep() float64 {
	const enough = 128 // coordinates along each axis; so many lie on no grid by chance
	xs, ys := make([]float64, 0, 2*enough), make([]float64, 0, 2*enough)
	for _, t := range spread(timeline.Spans{{End: len(f.movie.Frames) - 1}}, nil) {
		for i, s := range f.movie.Frames[t] {
			switch {
			case !s.Seen():
			case len(xs) < enough:
				xs, ys = append(xs, s.A.X, s.B.X), append(ys, s.A.Y, s.B.Y)
			case f.segments[i].changes && len(xs) < 2*enough: // scenery may be drawn on round numbers
				xs, ys = append(xs, s.A.X), append(ys, s.A.Y)
			}
		}
	}
	gaps := make([]float64, 0, 4*enough)
	least := finestRounding * f.noise.size
	for _, values := range [][]float64{xs, ys} {
		slices.Sort(values)
		for i := 1; i < len(values); i++ {
			if gap := values[i] - values[i-1]; gap > least {
				gaps = append(gaps, gap)
			}
		}
	}
	slices.Sort(gaps)
	step := 0.0
	for _, gap := range gaps {
		for gap > least { // Euclid's algorithm
			step, gap = gap, math.Abs(step-gap*math.Round(step/gap))
		}
		if step < 4*least {
			return 0
		}
	}
	return step
}
