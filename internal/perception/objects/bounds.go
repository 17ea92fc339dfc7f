package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// roughestDrawn is the share of its size by which a drawn rectangle's width or height may vary, beyond rounding.
	roughestDrawn = 0.02
	// finestBound is the least error of a tracker's box, as a share of its size, however smooth its path:
	// a box changes as its thing turns or is partly hidden.
	finestBound = 0.015
	// flickerTime is how far each way, in seconds, the error of a frame is measured.
	flickerTime = 0.15
	// longestLeap is the longest time, in seconds, for which a tracker is taken to have latched on to something else.
	longestLeap = 0.5
)

// bounds is the cleaned geometry of a tracker's box.
type bounds struct {
	// halves has half its width and height in each frame.
	halves []movie.Point
	// sides has its segments as those of a box from (-1, -1) to (1, 1).
	sides []movie.Segment
}

func (b *bounds) place(out []movie.Segment, centre movie.Point, frame int) {
	half := b.halves[frame]
	corner := func(p movie.Point) movie.Point {
		return movie.Point{X: centre.X + p.X*half.X, Y: centre.Y + p.Y*half.Y}
	}
	for k, s := range b.sides {
		out[k] = movie.Segment{A: corner(s.A), B: corner(s.B)}
	}
}

// markBounds says which bodies are a tracker's boxes: upright rectangles that change their size. Where there is one and all
// else is upright rectangles too, so are the rest.
func (f *follower) markBounds(bodies []body) []bool {
	marks, upright := make([]bool, len(bodies)), 0
	for n, b := range bodies {
		if always, resizes := f.uprightBox(b); always {
			marks[n], upright = resizes, upright+1
		}
	}
	if upright == len(bodies) && slices.Contains(marks, true) {
		return slices.Repeat([]bool{true}, len(bodies))
	}
	return marks
}

// uprightBox reports whether a body is an upright rectangle whenever it is seen, and whether its size changes.
func (f *follower) uprightBox(b body) (always, resizes bool) {
	if len(b.Segments) != 4 {
		return false, false
	}
	sizes := movie.Bounds(nil) // the least and the greatest width and height
	for t, frame := range f.movie.Frames {
		if t > 0 && b.same(frame, f.movie.Frames[t-1]) {
			continue
		}
		box, seen, whole := f.boxIn(b, t)
		if seen > 0 && !whole {
			return false, false
		}
		if size := box.Max.Sub(box.Min); seen == len(b.Segments) {
			sizes = sizes.Union(movie.Box{Min: size, Max: size})
		}
	}
	const roundingSteps = 2.5 // rounding both edges changes a width by a whole step either way
	limit := max(roughestDrawn*math.Hypot(sizes.Max.X, sizes.Max.Y), roundingSteps*f.noise.rounding/roundingSigma)
	change := sizes.Max.Sub(sizes.Min)
	return true, max(change.X, change.Y) > limit
}

// boxIn returns the box around a body of four segments, how many of them are seen, and whether each of those is one of its sides.
func (f *follower) boxIn(b body, t int) (box movie.Box, seen int, whole bool) {
	var own [4]movie.Segment
	for k, s := range b.Segments {
		own[k] = f.movie.Frames[t][s]
	}
	box = movie.Bounds(own[:])
	hair, perimeter := tieShare*f.noise.size, 0.0
	for _, s := range own {
		if !s.Seen() {
			continue
		}
		d := direction(s)
		level := math.Abs(d.Y) <= hair && math.Abs(d.X) >= box.Max.X-box.Min.X-hair
		plumb := math.Abs(d.X) <= hair && math.Abs(d.Y) >= box.Max.Y-box.Min.Y-hair
		if seen, perimeter = seen+1, perimeter+s.Len(); !level && !plumb {
			return box, seen, false
		}
	}
	size := box.Max.Sub(box.Min)
	return box, seen, seen < len(own) || math.Abs(perimeter-2*(size.X+size.Y)) <= 4*hair
}

// followBounds cleans the middle and the size of a tracker's box.
func (f *follower) followBounds(b body, o *Object) {
	sizes := make([]vec, len(f.path))
	var diagonals []float64
	o.bounds = &bounds{halves: make([]movie.Point, len(f.path))}
	for t := range f.path {
		box, seen, _ := f.boxIn(b, t)
		if seen < len(b.Segments) {
			f.path[t], sizes[t] = unknown(), unknown()
			continue
		}
		centre, half := geom.Centre(box), box.Max.Sub(box.Min).Scale(0.5)
		f.path[t], sizes[t], diagonals = vec{x: centre.X, y: centre.Y}, vec{x: half.X, y: half.Y}, append(diagonals, 2*half.Len())
		if o.bounds.sides != nil {
			continue
		}
		corner := func(p movie.Point) movie.Point {
			return movie.Point{X: math.Copysign(1, p.X-centre.X), Y: math.Copysign(1, p.Y-centre.Y)}
		}
		for _, s := range b.Segments {
			o.bounds.sides = append(o.bounds.sides, movie.Segment{A: corner(f.movie.Frames[t][s].A), B: corner(f.movie.Frames[t][s].B)})
		}
	}
	size := median.Of(diagonals)
	for _, leap := range findLeaps(f.path, size, f.framesIn(longestLeap, 1)) {
		for t := leap.Start; t <= leap.End; t++ {
			f.path[t], sizes[t] = unknown(), unknown()
		}
	}
	o.Seen = known(f.path)
	// The middle and half the size both average two edges, so they have one error, and only the size shows it free of motion.
	var bends []float64
	for t := 1; t+1 < len(sizes); t++ {
		if bend := sizes[t-1].add(sizes[t+1]).sub(sizes[t].scale(2)); bend.known() {
			bends = append(bends, math.Sqrt(bend.squared()))
		}
	}
	white := max(median.Of(bends)/lengthPerSigma/math.Sqrt(6), f.noise.rounding)
	n := pathNoise{white, math.Sqrt2 * white}
	o.flicker = flicker(sizes, f.framesIn(flickerTime, 1))
	f.steady(f.path, n)
	f.steady(sizes, n)
	o.Present = known(f.path).Intersect(known(sizes))
	for _, span := range o.Present {
		for t := span.Start; t <= span.End; t++ {
			o.Poses[t].Centre, o.bounds.halves[t] = movie.Point{X: f.path[t].x, Y: f.path[t].y}, movie.Point{X: max(0, sizes[t].x), Y: max(0, sizes[t].y)}
		}
	}
	o.Bound, o.Error = true, max(n.left(), finestBound*size)
}

// flicker returns, for each frame, the error of a box's edges that the unsteadiness of its size shows around then.
// A mask that loses and regains a part of its thing errs far more for a while than it usually does.
func flicker(sizes []vec, reach int) []float32 {
	errors := make([]float32, len(sizes))
	var bends []float64
	for t := range sizes {
		bends = bends[:0]
		for u := max(1, t-reach); u <= min(len(sizes)-2, t+reach); u++ {
			if bend := sizes[u-1].add(sizes[u+1]).sub(sizes[u].scale(2)); bend.known() {
				bends = append(bends, math.Sqrt(bend.squared()))
			}
		}
		errors[t] = float32(median.Of(bends) / lengthPerSigma / math.Sqrt(3))
	}
	return errors
}

// findLeaps returns the stretches for which a box jumps away, by more than its size and out of all keeping with its pace,
// and from which it jumps back.
func findLeaps(path []vec, size float64, longest int) timeline.Spans {
	const suddenness = 4 // how many times the step before it a jump must be
	distance := func(i, j int) float64 { return math.Sqrt(path[i].sub(path[j]).squared()) }
	var leaps timeline.Spans
	pace := 0.0
	for t := 1; t < len(path); t++ {
		jump, from := distance(t-1, t), t
		for back := from + 1; jump > max(size, suddenness*pace) && back < len(path) && back-from <= longest; back++ {
			if distance(from-1, back) < jump/2 && distance(back-1, back) > jump/2 {
				leaps, t, jump = leaps.Append(timeline.Span{Start: from, End: back - 1}), back, pace
			}
		}
		if !math.IsNaN(jump) {
			pace = jump
		}
	}
	return leaps
}

// findPicture returns the edges at which a tracker's boxes are cut off, and infinity on a side where none is. An edge is the
// outermost place of any box, if one of them stays exactly there while its opposite side moves on, and one comes or goes there.
func (f *follower) findPicture(bodies []body) movie.Box {
	const leastGrowth = 0.1 // share of its size
	sides := func(b movie.Box) [4]float64 { return [4]float64{-b.Min.X, -b.Min.Y, b.Max.X, b.Max.Y} }
	outermost := sides(movie.Bounds(nil))
	limits, exits := outermost, outermost
	for _, b := range bodies {
		var arrival [4]movie.Box // for each side, the box when that side came to its present place
		var stayed [4]int
		for t := range f.movie.Frames {
			box, seen, _ := f.boxIn(b, t)
			unseen := func(t int) bool { return t >= 0 && t < len(f.movie.Frames) && !f.movie.Frames[t][b.Segments[0]].Seen() }
			passing := unseen(t-1) || unseen(t+1)
			for k, at := range sides(box) {
				if passing {
					exits[k] = max(exits[k], at)
				}
				if stayed[k]++; seen < len(b.Segments) || at != sides(arrival[k])[k] {
					arrival[k], stayed[k] = box, 0
				}
				growth := math.Abs(sides(box)[k^2] - sides(arrival[k])[k^2])
				if outermost[k] = max(outermost[k], at); stayed[k] >= 2 && growth > leastGrowth*geom.Diagonal(box) {
					limits[k] = max(limits[k], at)
				}
			}
		}
	}
	for k := range limits {
		if min(limits[k], exits[k]) < outermost[k]-roughestDrawn*f.noise.size {
			limits[k] = math.Inf(1)
		}
	}
	return movie.Box{Min: movie.Point{X: -limits[0], Y: -limits[1]}, Max: movie.Point{X: limits[2], Y: limits[3]}}
}
