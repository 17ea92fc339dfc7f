package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// fleshShare is how far a real body's skin lies from its skeleton, as a share of a mean limb's length.
	fleshShare = 0.2
	// stretchingShare is the share of a figure's limbs that must change length. A cartoon's one elastic arm is less.
	stretchingShare = 0.3
	// depthPerWobble is how many times the change of its limbs' lengths a figure may be out of the picture's plane.
	depthPerWobble = 12
)

// limbs is the cleaned geometry of an object that does not keep its shape: a path for each corner.
type limbs struct {
	corners []cornerPath
	// cornersOf gives the corners at the two ends of each segment.
	cornersOf [][2]int
	hinges    []hinge
	// asDrawn is set when no corner needs cleaning, so that the movie's own segments will do.
	asDrawn bool
}

// cornerPath is where a corner of an object is in each frame.
type cornerPath struct {
	// end is one of its ends, in the movie's numbering.
	end int
	// offsets are measured from origin, in single precision to halve the memory,
	// and in a unit that scales with the movie so that they round alike at any scale.
	// They are nil where the movie's own ends need no cleaning.
	origin  movie.Point
	unit    float64
	offsets [][2]float32
}

// followLimbs cleans the path of each of the object's corners by itself.
func (f *follower) followLimbs(b body, o *Object) {
	white, wobble := f.lengthNoise(b.Segments)
	total := max(white, min(wobble, f.noise.total))
	if !f.noise.sharedCorners && white > f.noise.negligible() {
		total = max(total, f.noise.total)
	}
	o.limbs = &limbs{corners: make([]cornerPath, 0, len(b.corners)), cornersOf: make([][2]int, len(b.Segments))}
	exact, limit := total <= f.noise.negligible(), max(f.noise.fine, strayInSigmas*total)
	if !exact {
		o.limbs.hinges = b.hinges()
	}
	var inMovie []int // the ends of a corner, in the movie's numbering
	for corner, ends := range b.corners {
		if f.cancelled() {
			return
		}
		inMovie = inMovie[:0]
		for _, end := range ends {
			o.limbs.cornersOf[end/2][end%2], inMovie = corner, append(inMovie, b.movieEnd(end))
		}
		c := cornerPath{end: inMovie[0], unit: f.noise.size}
		if agree := f.gather(inMovie, limit, f.tracked(white)); !agree || !exact {
			n := pathNoise{white, total}
			if !f.noise.sharedCorners {
				share := 1 / math.Sqrt(float64(len(ends)))
				n = pathNoise{share * white, share * total}
			}
			f.clean(f.path, n)
			c.store(f.path)
		}
		o.limbs.corners = append(o.limbs.corners, c)
	}
	o.limbs.asDrawn = !slices.ContainsFunc(o.limbs.corners, func(c cornerPath) bool { return c.offsets != nil })
	f.findCentres(o)
	if o.Error = max(pathNoise{white, total}.left(), f.noise.rounding); o.Articulated {
		o.Error = max(o.Error, f.flesh(b, pathNoise{white, total})/touchSigmas)
	}
}

// findCentres sets the poses and the presence of an object from its limbs.
func (f *follower) findCentres(o *Object) {
	now := slices.Repeat([]movie.Segment{movie.Missing()}, len(o.Segments))
	before := slices.Clone(now)
	ever := len(slices.DeleteFunc(slices.Clone(o.Segments), func(s int) bool { return len(f.segments[s].seen) == 0 }))
	for t, frame := range f.movie.Frames {
		now, before = before, now
		o.limbs.place(now, o.Segments, frame, t)
		seen := 0
		for _, s := range now {
			if s.Seen() {
				seen++
			}
		}
		if seen == 0 {
			continue
		}
		o.Present = o.Present.Append(timeline.Span{Start: t, End: t})
		o.Poses[t].Centre, _ = massCentre(now)
		if seen < ever {
			// While some limbs are lost, the centre moves with the others, so that it does not jump.
			if shift, ok := commonShift(before, now); ok {
				o.Poses[t].Centre = o.Poses[t-1].Centre.Add(shift)
			}
		}
	}
}

// commonShift returns how far the centre of mass of the segments seen in both of two frames has moved.
func commonShift(before, now []movie.Segment) (shift movie.Point, ok bool) {
	mass := 0.0
	for k, s := range now {
		if s.Seen() && before[k].Seen() {
			shift, mass = shift.Add(s.At(0.5).Sub(before[k].At(0.5)).Scale(s.Len())), mass+s.Len()
		}
	}
	return shift.Scale(1 / mass), mass > 0
}

// stretched reports whether every segment at a corner briefly has the wrong length in frame t.
// Unlike the shape of its path, that gives a wild point away even beside another, or in fast motion.
func (f *follower) stretched(ends []int, t int, limit float64) bool {
	frames := f.movie.Frames
	for _, end := range ends {
		s := end / 2
		off := func(t int, limit float64) bool {
			return t >= 0 && t < len(frames) && math.Abs(frames[t][s].Len()-f.segments[s].length) > limit
		}
		lasts := func(step int) bool { return off(t+step, limit) && off(t+2*step, limit) }
		if frames[t][s].Seen() && (!off(t, 2*limit) || lasts(-1) || lasts(1)) {
			return false
		}
	}
	return true
}

// gather fills f.path with the mean of a corner's ends. Where they are further apart than limit, it takes
// the one that jumps least. It reports whether all of them were seen at exactly one point in every frame.
func (f *follower) gather(ends []int, limit float64, tracked bool) (agree bool) {
	agree = true
	for t, frame := range f.movie.Frames {
		var first, sum movie.Point
		n, squares := 0, 0.0
		for _, end := range ends {
			if p := endOf(frame, end); seenPoint(p) {
				if n++; n == 1 {
					first = p
				}
				sum, squares = sum.Add(p.Sub(first)), squares+distanceSquared(p, first)
			}
		}
		agree = agree && n == len(ends) && squares == 0
		switch {
		case n == 0, tracked && f.stretched(ends, t, limit):
			f.path[t] = unknown()
			continue
		case 2*(squares-sum.Dot(sum)/float64(n)) > square(limit): // for two ends, their squared distance
			first = f.steadiest(ends, t)
		default:
			first = first.Add(sum.Scale(1 / float64(n)))
		}
		f.path[t] = vec{x: first.X, y: first.Y}
	}
	return agree
}

// steadiest returns the place in frame t of the end that is nearest to where it is in the frames on either side.
// Ends that are equally near count alike.
func (f *follower) steadiest(ends []int, t int) movie.Point {
	frames := f.movie.Frames
	best, least, tied := movie.Missing().A, math.Inf(1), 0.0
	for _, end := range ends {
		p := endOf(frames[t], end)
		var sum movie.Point
		n := 0.0
		for _, u := range [2]int{t - 1, t + 1} {
			if u >= 0 && u < len(frames) && frames[u][end/2].Seen() {
				sum, n = sum.Add(endOf(frames[u], end)), n+1
			}
		}
		jump := math.MaxFloat64
		if n > 0 {
			jump = distanceSquared(p, sum.Scale(1/n))
		}
		switch {
		case !seenPoint(p):
		case clearlyLess(jump, least):
			best, least, tied = p, jump, 1
		case !clearlyLess(least, jump):
			tied++
			best = best.Add(p.Sub(best).Scale(1 / tied))
		}
	}
	return best
}

func (c *cornerPath) store(path []vec) {
	c.offsets = make([][2]float32, len(path))
	found := false
	for t, v := range path {
		if !found && v.known() {
			c.origin, found = movie.Point{X: v.x, Y: v.y}, true
		}
		c.offsets[t] = [2]float32{float32((v.x - c.origin.X) / c.unit), float32((v.y - c.origin.Y) / c.unit)}
	}
}

// place writes the object's segments in frame t, given their indices in the movie and the movie's own frame.
func (l *limbs) place(out []movie.Segment, indices []int, frame movie.Frame, t int) {
	if l.asDrawn {
		for k, i := range indices {
			out[k] = frame[i]
		}
		return
	}
	const usualCorners = 32 // so many are kept off the heap
	places := make([]movie.Point, 0, usualCorners)
	for i := range l.corners {
		if c := &l.corners[i]; c.offsets == nil {
			places = append(places, endOf(frame, c.end))
		} else {
			offset := &c.offsets[t]
			places = append(places, c.origin.Add(movie.Point{X: float64(offset[0]), Y: float64(offset[1])}.Scale(c.unit)))
		}
	}
	for i := range l.hinges {
		h := &l.hinges[i]
		host := &l.cornersOf[h.host]
		if p := (movie.Segment{A: places[host[0]], B: places[host[1]]}).At(h.t); seenPoint(p) {
			places[h.corner] = p
		}
	}
	for k := range out {
		ends := &l.cornersOf[k]
		s := movie.Segment{A: places[ends[0]], B: places[ends[1]]}
		if math.IsNaN(s.A.X + s.B.X) {
			s = movie.Missing()
		}
		out[k] = s
	}
}

// flesh returns how far from its lines a figure touches things. That is nothing for a flat drawing. But when many
// limbs change length by more than noise explains, the lines are the projected skeleton of a body with thickness.
func (f *follower) flesh(b body, noise pathNoise) float64 {
	const beyondNoise = 2.5
	// Quick error seldom holds a length so many σ off for three frames; error that wanders or rounds can go further.
	const whiteSigmas, wanderSigmas, roundingSigmas = 3, 4.5, 5
	lasting := max(f.noise.fine, whiteSigmas*noise.white+wanderSigmas*noise.wander()+roundingSigmas*f.noise.rounding)
	stretching, wobble := 0.0, 0.0
	for _, s := range b.Segments {
		if f.segments[s].wobble > max(beyondNoise*noise.total, f.noise.negligible()) || f.segments[s].lasting > lasting {
			stretching++
		}
		wobble += square(f.segments[s].wobble)
	}
	n, share := float64(len(b.Segments)), stretchingShare
	if noise.total > f.noise.fine {
		share /= 2 // noise hides the smaller changes
	}
	if stretching < share*n {
		return 0
	}
	return min(fleshShare*f.mass(b.Segments)/n, depthPerWobble*math.Sqrt(wobble/n))
}
