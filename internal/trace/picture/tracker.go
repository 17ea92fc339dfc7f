package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Shares of a template's probes that meet an edge.
const (
	// clearMatch is enough to look no further, and weakMatch is enough to place a thing that is mostly hidden.
	clearMatch, weakMatch = 0.85, 0.25
	// goodMatch is enough to show that a shape is the thing's own.
	goodMatch = 0.7
)

// body is a template with its place in each frame, which is nil where it is not seen.
type body struct {
	*template
	places []*placement
}

// tracker follows a body away from the frame that its template is from, forward or backward.
type tracker struct {
	*tracer
	body
	step int
	// last is the frame in which the body was last placed, and speed is its change of pose a frame there.
	last  int
	speed pose
}

// run places the body in each frame, and returns the frame at which it gave up, and whether that is the end of the movie.
// It gives up when the thing is plainly still there but is no longer of this shape.
func (c *tracker) run() (reached int, whole bool) {
	const patience = 0.15 // seconds, for which a smear or a flash may spoil a shape
	misfits := 0
	t := c.last + c.step
	for ; t >= 0 && t < len(c.frames); t += c.step {
		before := c.places[c.last]
		if c.last == t-c.step && c.unchanged(t) {
			c.places[t], c.last, c.speed = before, t, pose{}
			continue
		}
		found, ok := c.search(t)
		if ok {
			frames := math.Abs(float64(t - c.last))
			c.speed = pose{found.at.Sub(before.at).Scale(1 / frames), (found.angle - before.angle) / frames}
			c.places[t], c.last, misfits = &found, t, 0
			continue
		}
		if lostFor := (t - c.last) * c.step; lostFor == misfits+1 && c.isReplaced(t) {
			if misfits++; float64(misfits) > patience*c.fps {
				return t, false
			}
		}
	}
	return t, true
}

// unchanged reports whether all the blobs of the body's colour near it are those of the frame before.
func (c *tracker) unchanged(t int) bool {
	p := c.places[c.last]
	around := c.around(p.pose, 0)
	within := func(a, b []*blob) bool {
		return !slices.ContainsFunc(a, func(x *blob) bool {
			return x.bounds.Overlaps(around) && c.alike(x.label, p.label) && !slices.Contains(b, x)
		})
	}
	return within(c.frames[t], c.frames[c.last]) && within(c.frames[c.last], c.frames[t])
}

// longestMove is the furthest that a thing is taken to go between the frame in which it was last seen and another.
func (c *tracker) longestMove(t int) float64 {
	const fastest = 3 // diagonals of the picture a second
	return c.reach + fastest*c.diagonal*math.Abs(float64(t-c.last))/c.fps
}

// successors returns the blobs of a frame that the body may have become: not another body's, nor one that was there beside it.
func (c *tracker) successors(t int) (successors []*blob) {
	const leastArea = 0.4 // of the template's
	before := c.places[c.last]
	for i, b := range c.frames[t] {
		reach := c.longestMove(t) + float64(b.bounds.Dx()+b.bounds.Dy())/2
		if b.area < leastArea*c.source.area || c.explained(t, i) || b.centre.Sub(before.at).Len() > reach {
			continue
		}
		wasThere := slices.ContainsFunc(c.frames[c.last], func(old *blob) bool {
			return c.alike(old.label, b.label) && similar(old.area, b.area, sameSize) && old.centre.Sub(b.centre).Len() < math.Sqrt(b.area)/2 &&
				!c.contains(old, c.template, before)
		})
		if !wasThere {
			successors = append(successors, b)
		}
	}
	return successors
}

// contains reports whether a blob is, in part, the shape at a place.
func (tr *tracer) contains(b *blob, shape *template, p *placement) bool {
	if !tr.alike(b.label, p.label) || !b.bounds.Overlaps(shape.around(p.pose, 0)) {
		return false
	}
	place, within := p.placing(), 0
	for _, q := range shape.probes {
		if q = place(q); b.has(q.at.Sub(q.out.Scale(edgeError))) {
			within++
		}
	}
	return float64(within) >= weakMatch*float64(len(shape.probes))
}

// isReplaced reports whether something of the body's colour has taken its place.
func (c *tracker) isReplaced(t int) bool {
	return slices.ContainsFunc(c.successors(t), func(b *blob) bool { return c.alike(b.label, c.places[c.last].label) })
}

// search tries the likeliest poses first, and stops at one that plainly fits.
func (c *tracker) search(t int) (best placement, ok bool) {
	before, frames := c.places[c.last], math.Abs(float64(t-c.last))
	s := matcher{c.tracer, c.template, c.frames[t], before.label}
	expected := pose{before.at.Add(c.speed.at.Scale(frames)), before.angle + c.speed.angle*frames}
	worth := func(p placement) float64 {
		const movePrice, turnPrice = 0.5, 0.03 // in shares of the probes, for the longest move and for a radian
		surprise := min(p.at.Sub(expected.at).Len(), p.at.Sub(before.at).Len())
		return p.score() - movePrice*surprise/c.longestMove(t) - turnPrice*math.Abs(p.angle-expected.angle)
	}
	consider := func(p placement, least float64) bool {
		if p.possible() && p.met >= least && (!ok || worth(p) > worth(best)) {
			best, ok = p, true
		}
		const nearlyAsGood = 0.97
		return ok && best.met >= min(clearMatch, before.met*nearlyAsGood) && best.met > 2*weakMatch
	}
	const (
		nearby                           = 2.5      // pixels; with a longer reach, a thing that has hardly moved may be drawn to a neighbour's edge
		leastReach, mostReach, edgeReach = 4, 12, 3 // pixels
	)
	reach := min(max(c.reach/2, leastReach), mostReach)

	// 1. Where it was going, or where it was.
	if consider(s.align(expected, nearby), weakMatch) || consider(s.align(expected, reach), weakMatch) ||
		c.speed != (pose{}) && consider(s.align(before.pose, reach), weakMatch) {
		return best, true
	}

	// 2. On a blob of its own size.
	successors := c.successors(t)
	for _, b := range successors {
		if similar(b.area, c.source.area, sameSize) {
			least := 2 * weakMatch
			if s.label = b.label; !c.alike(b.label, before.label) {
				if !c.mayBeRecoloured(t, b, expected) {
					continue
				}
				least = clearMatch
			}
			for _, start := range c.likeliest(s, c.posesOn(b, expected.angle)) {
				consider(s.align(start, reach), least)
			}
		}
	}
	if ok && best.met >= clearMatch {
		return best, true
	}

	// 3. Along an edge of a blob that it may have joined.
	s.label = before.label
	for _, b := range successors {
		if c.alike(b.label, s.label) {
			for _, start := range c.likeliest(s, c.posesAlong(b, expected.angle)) {
				consider(s.align(start, edgeReach), 2*weakMatch)
			}
		}
	}

	// 4. Still in its place, and nearly hidden.
	if stayed := s.judge(before.pose, s.edgesNear(before.pose, edgeError)); !ok && stayed.filled >= weakMatch/2 {
		consider(stayed, 0)
	}
	return best, ok
}

// mayBeRecoloured reports whether a blob of another colour has come just where and when the body was expected.
func (c *tracker) mayBeRecoloured(t int, b *blob, expected pose) bool {
	return t-c.step == c.last && b.centre.Sub(expected.at).Len() < c.reach+c.speed.at.Len() &&
		!slices.ContainsFunc(c.frames[c.last], func(old *blob) bool {
			return c.alike(old.label, b.label) && similar(old.area, b.area, sameSize) && old.centre.Sub(b.centre).Len() < c.reach
		})
}

// posesOn returns poses that put the template's centre on a blob's, turned every way.
func (c *tracker) posesOn(b *blob, angle float64) []pose {
	const turns = 24
	poses := []pose{{b.centre, angle}}
	for i := 1.0; i <= turns/2 && c.source.radius == 0; i++ {
		poses = append(poses, pose{b.centre, angle + 2*math.Pi*i/turns}, pose{b.centre, angle - 2*math.Pi*i/turns})
	}
	return poses
}

// posesAlong returns poses that lay the template's longest edge along an edge of a blob, end to end. They find a thing that
// has joined others of its colour. A tangle of limbs is not sought in this way.
func (c *tracker) posesAlong(b *blob, angle float64) (poses []pose) {
	const mostEdges, longestChord = 16, 1.2 // and the longest edge that may be an arc of a disc, in radii
	own := edgesOf(c.loops)
	if c.source.radius == 0 && len(own) > mostEdges {
		return nil
	}
	longest := slices.MaxFunc(own, func(a, b movie.Segment) int { return cmp.Compare(a.Len(), b.Len()) })
	for _, e := range edgesOf(b.shape()) {
		if r := c.source.radius; r > 0 {
			if e.Len() < longestChord*r {
				poses = append(poses, pose{e.At(0.5).Sub(outward(e).Scale(r)), angle})
			}
		} else if e.Len() > longest.Len()/3 {
			from, to := outward(longest), outward(e)
			turn := angle + math.Remainder(math.Atan2(from.Cross(to), from.Dot(to))-angle, 2*math.Pi)
			poses = append(poses, pose{e.A.Sub(longest.A.Rotate(turn)), turn}, pose{e.B.Sub(longest.B.Rotate(turn)), turn})
		}
	}
	return poses
}

// likeliest returns the few poses that put most of the template's probes near an edge. Of equals it keeps the first.
func (c *tracker) likeliest(s matcher, poses []pose) []pose {
	const few, tried = 3, 16 // poses, and probes of each
	if len(poses) <= few {
		return poses
	}
	near := map[pose]int{}
	edges := s.edgesNear(poses[0], c.diagonal)
	for _, p := range poses {
		place := p.placing()
		for i := range sampled(len(c.probes), tried) {
			if e, _ := nearest(edges, place(c.probes[i]), 2+c.reach/8); e != nil {
				near[p]++
			}
		}
	}
	slices.SortStableFunc(poses, func(a, b pose) int { return near[b] - near[a] })
	return poses[:few]
}
