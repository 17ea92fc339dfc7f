package objects

import (
	"math"

	"github.com/abigail/abigail/movie"
)

const (
	// wildSigmas is how far from its place in a rigid fit an end must be to be left out.
	wildSigmas = 5
	// misfitShare is the share of frames in which an end of a rigid thing may be wild.
	misfitShare = 0.3
)

// residuals sums how a body's ends differ from its template, in the template's own axes.
type residuals struct {
	ends []endResiduals
	// squares and steps sum the squared offsets and their squared changes from one frame to the next. Each has its degrees of freedom.
	squares, freedoms   float64
	steps, stepFreedoms float64
	// reciprocals sums one over the number of ends in each fit, and fits counts them.
	reciprocals, fits float64
	// failed counts the frames with no fit at all.
	failed lapses
}

type endResiduals struct {
	sum, last movie.Point
	// next is the frame after the one in which last was measured.
	count, next int
	wild        lapses
}

// followRigid describes the object as one template in motion. It reports false if the object does not keep its shape.
func (f *follower) followRigid(b body, o *Object) bool {
	if b.bends() {
		return false
	}
	white, total := f.lengthNoise(b.Segments)
	total = max(f.noise.total, min(total, wanderPerWhite*white))
	r := &fitter{body: b, limit: max(f.noise.fine, wildSigmas*total)}
	exact := white <= f.noise.negligible()
	f.draftTemplate(r, o, exact)
	res, ok := f.fitFrames(r)
	if !ok {
		return false
	}
	n := f.poseNoise(r, res)
	if !exact {
		for i, e := range res.ends {
			r.template[i] = r.template[i].Add(e.sum.Scale(1 / float64(max(e.count, 1))))
		}
	}
	b.snap(r.template, !exact)
	radius := r.radius
	moved := r.centre()
	f.clean(f.path, n)
	o.setPoses(f.path, radius, moved, segmentsOf(r.template))
	// An end has the error of the centre, and as much again from the angle.
	if o.Error = max(math.Sqrt2*n.left(), f.noise.rounding); f.noise.still {
		o.Error = white
	}
	return true
}

// setPoses stores a path of the point that was a template's origin, before that was moved to its centre of mass.
func (o *Object) setPoses(path []vec, radius float64, moved movie.Point, template []movie.Segment) {
	o.Present = known(path)
	first := path[o.Present[0].Start].arc / radius
	for k, s := range template {
		template[k] = movie.Segment{A: s.A.Rotate(first), B: s.B.Rotate(first)}
	}
	o.template = template
	for t, v := range path {
		switch {
		case t > 0 && v == path[t-1]:
			o.Poses[t] = o.Poses[t-1]
		case v.known():
			o.Poses[t] = Pose{Centre: movie.Point{X: v.x, Y: v.y}.Add(moved.Rotate(v.arc / radius)), Angle: v.arc/radius - first}
		}
	}
}

// draftTemplate takes the shape from the fullest of a few frames, and corrects and completes it from others.
func (f *follower) draftTemplate(r *fitter, o *Object, exact bool) {
	frames := spread(o.Seen, nil)
	best, least := 0, math.Inf(1)
	for _, t := range append([]int{o.Seen[0].Start}, frames...) {
		if flaws := f.flaws(r, t); flaws < least {
			best, least = t, flaws
		}
	}
	r.template = make([]movie.Point, 2*len(r.body.Segments))
	for end := range r.template {
		r.template[end] = endOf(f.movie.Frames[best], r.body.movieEnd(end))
	}
	r.centre()
	slack := 0.0
	if exact {
		slack = r.limit // only a wild point needs correcting
	}
	f.refineTemplate(r, frames, slack)
	for k, s := range r.body.Segments {
		if !seenPoint(r.template[2*k]) && len(f.segments[s].seen) > 0 {
			if f.refineTemplate(r, spread(f.segments[s].seen, nil), slack); !seenPoint(r.template[2*k]) {
				break // it is never seen with the rest, so there is no telling that they are rigid
			}
		}
	}
	r.centre()
}

// flaws scores a frame as a source for a template: 1 for each segment lost, and more for each of the wrong length.
func (f *follower) flaws(r *fitter, t int) float64 {
	flaws := 0.0
	for _, s := range r.body.Segments {
		if g := f.movie.Frames[t][s]; !g.Seen() {
			flaws++
		} else if math.Abs(g.Len()-f.segments[s].length) > r.limit {
			flaws += 2
		}
	}
	return flaws
}

// refineTemplate moves each end of the template to the median of where some frames show it.
// An end that the template has already is moved only if most of the frames show it, and by more than slack.
func (f *follower) refineTemplate(r *fitter, frames []int, slack float64) {
	var fits [samples]placement
	fitted := make([]int, 0, samples)
	for _, t := range frames {
		if p, ok := r.fit(f.movie.Frames[t], movie.Point{}); ok {
			fits[len(fitted)], fitted = p, append(fitted, t)
		}
	}
	for end, old := range r.template {
		points := make([]movie.Point, 0, samples)
		for i, t := range fitted {
			if p := endOf(f.movie.Frames[t], r.body.movieEnd(end)); seenPoint(p) {
				points = append(points, fits[i].undo(p))
			}
		}
		usual := medianPoint(points)
		completes := len(points) > 0 && !seenPoint(old)
		corrects := 2*len(points) > len(frames) && distanceSquared(usual, old) > square(slack)
		if completes || corrects {
			r.template[end] = usual
		}
	}
}

// fitFrames fills f.path with the template's place in each frame. It gives up when the body proves not to be rigid.
func (f *follower) fitFrames(r *fitter) (*residuals, bool) {
	res := &residuals{ends: make([]endResiduals, len(r.template))}
	glitch := f.glitchFrames()
	heading, angle := movie.Point{}, 0.0
	for t, frame := range f.movie.Frames {
		if fittedWhole := t > 0 && f.path[t-1].known() && r.fitting == len(r.matches); fittedWhole && r.body.same(frame, f.movie.Frames[t-1]) {
			f.path[t] = f.path[t-1]
			continue
		}
		f.path[t] = unknown()
		p, ok := r.fit(frame, heading)
		if len(r.matches) == 0 {
			continue
		}
		if res.failed.note(!ok); res.failed.longest > glitch || f.interrupted(t) {
			return nil, false
		}
		if !ok {
			continue
		}
		if !res.add(r, p, t, glitch) {
			return nil, false
		}
		if heading == (movie.Point{}) {
			heading.X = 1
		}
		angle += math.Atan2(heading.Cross(p.heading), heading.Dot(p.heading))
		heading = p.heading
		f.path[t] = vec{p.shift.X, p.shift.Y, angle * r.radius}
	}
	return res, f.mostlyFits(r, res)
}

// mostlyFits reports whether the template has every segment that is ever seen, and fits each in most frames.
func (f *follower) mostlyFits(r *fitter, res *residuals) bool {
	often := func(l lapses, frames int) bool {
		return l.failed > 1 && float64(l.failed) > misfitShare*float64(frames)
	}
	longest := 0
	for k, s := range r.body.Segments {
		seen := f.segments[s].seen.Len()
		lacking := seen > 0 && !seenPoint(r.template[2*k])
		if lacking || often(res.ends[2*k].wild, seen) || often(res.ends[2*k+1].wild, seen) {
			return false
		}
		longest = max(longest, seen)
	}
	return res.fits > 0 && !often(res.failed, longest)
}

// same reports whether two frames show all of the body, and in exactly the same place.
func (b *body) same(one, other movie.Frame) bool {
	for _, s := range b.Segments {
		if one[s] != other[s] {
			return false
		}
	}
	return true
}

// add notes the fit of frame t. It reports false when an end has been wild for longer than a glitch.
func (res *residuals) add(r *fitter, p placement, t, glitch int) bool {
	// Fitting a pose uses up three of the coordinates, of which each end has two.
	free := max(0, 1-3/float64(2*r.fitting))
	res.reciprocals, res.fits = res.reciprocals+1/float64(r.fitting), res.fits+1
	for i, m := range r.matches {
		e := &res.ends[m.end]
		if e.wild.note(i >= r.fitting); i >= r.fitting {
			if e.wild.longest > glitch {
				return false
			}
			continue
		}
		off := p.undo(m.sighted).Sub(m.model)
		res.squares, res.freedoms = res.squares+off.Dot(off), res.freedoms+2*free
		if e.count > 0 && e.next == t {
			res.steps, res.stepFreedoms = res.steps+distanceSquared(off, e.last), res.stepFreedoms+4*free
		}
		e.sum, e.last, e.count, e.next = e.sum.Add(off), off, e.count+1, t+1
	}
	return true
}

// poseNoise returns the error of the fitted path, which averages that of the ends.
func (f *follower) poseNoise(r *fitter, res *residuals) pathNoise {
	const roundingLeft = 0.7 // opposite sides of a box round alike, so their errors hardly average out
	ends := res.fits / res.reciprocals
	if f.noise.sharedCorners {
		ends *= float64(len(r.body.corners)) / float64(len(r.template))
	}
	n := pathNoise{total: math.Sqrt(res.squares / res.freedoms / ends)}
	if n.white = n.total; res.stepFreedoms > 0 {
		n.white = math.Sqrt(res.steps / res.stepFreedoms / ends)
	}
	n.white = max(n.white, roundingLeft*f.noise.rounding)
	if quick := shake(f.path); quick > 2*n.white {
		n.white = quick
	}
	n.total = max(n.total, n.white)
	return n
}

// snap brings the ends that meet to one point, and with onMiddles also puts ends on the segments that they meet.
func (b *body) snap(ends []movie.Point, onMiddles bool) {
	for _, corner := range b.corners {
		origin, sum := ends[corner[0]], movie.Point{}
		for _, end := range corner {
			sum = sum.Add(ends[end].Sub(origin))
		}
		for _, end := range corner {
			ends[end] = origin.Add(sum.Scale(1 / float64(len(corner))))
		}
	}
	if !onMiddles {
		return
	}
	for _, h := range b.hinges() {
		at := movie.Segment{A: ends[2*h.host], B: ends[2*h.host+1]}.Closest(ends[b.corners[h.corner][0]])
		for _, end := range b.corners[h.corner] {
			ends[end] = at
		}
	}
}
