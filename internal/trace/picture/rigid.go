package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Shares of a template's probes that meet an edge.
const (
	// plainly is enough to look no further, and barely is enough to place a thing that is mostly hidden.
	plainly, barely = 0.85, 0.25
	// mostly is enough to show that a shape is the thing's own.
	mostly = 0.7
)

// body is a template with its place in each frame, which is nil where it is not seen.
type body struct {
	*template
	places []*placement
}

// tracker follows a body away from the frame that its template is from, forward or backward.
type tracker struct {
	*study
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
		found, ok := c.seek(t)
		if ok {
			frames := math.Abs(float64(t - c.last))
			c.speed = pose{found.at.Sub(before.at).Scale(1 / frames), (found.angle - before.angle) / frames}
			c.places[t], c.last, misfits = &found, t, 0
			continue
		}
		if lostFor := (t - c.last) * c.step; lostFor == misfits+1 && c.succeeded(t) {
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

// leap is the furthest that a thing is taken to go between the frame in which it was last seen and another.
func (c *tracker) leap(t int) float64 {
	const fastest = 3 // diagonals of the picture a second
	return c.reach + fastest*c.diagonal*math.Abs(float64(t-c.last))/c.fps
}

// strays returns the blobs of a frame that the body may have become: not another body's, nor one that was there beside it.
func (c *tracker) strays(t int) (strays []*blob) {
	before := c.places[c.last]
	for i, b := range c.frames[t] {
		if b.area < 0.4*c.source.area || c.explained(t, i) || b.centre.Sub(before.at).Len() > c.leap(t)+float64(b.bounds.Dx()+b.bounds.Dy())/2 {
			continue
		}
		wasThere := slices.ContainsFunc(c.frames[c.last], func(old *blob) bool {
			return c.alike(old.label, b.label) && similar(old.area, b.area, 0.8) && old.centre.Sub(b.centre).Len() < math.Sqrt(b.area)/2 &&
				!c.hosts(old, c.template, before)
		})
		if !wasThere {
			strays = append(strays, b)
		}
	}
	return strays
}

// similar reports whether the smaller of two sizes is at least a share of the larger.
func similar(a, b, share float64) bool { return min(a, b) >= share*max(a, b) }

// hosts reports whether a blob is, in part, the shape at a place.
func (st *study) hosts(b *blob, shape *template, p *placement) bool {
	if !st.alike(b.label, p.label) || !b.bounds.Overlaps(shape.around(p.pose, 0)) {
		return false
	}
	place, within := p.placing(), 0
	for _, q := range shape.probes {
		if q = place(q); b.has(q.at.Sub(q.out.Scale(onEdge))) {
			within++
		}
	}
	return float64(within) >= barely*float64(len(shape.probes))
}

// succeeded reports whether something of the body's colour has taken its place.
func (c *tracker) succeeded(t int) bool {
	return slices.ContainsFunc(c.strays(t), func(b *blob) bool { return c.alike(b.label, c.places[c.last].label) })
}

// seek tries the likeliest poses first, and stops at one that plainly fits.
func (c *tracker) seek(t int) (best placement, ok bool) {
	before, frames := c.places[c.last], math.Abs(float64(t-c.last))
	s := sight{c.study, c.template, c.frames[t], before.label}
	expected := pose{before.at.Add(c.speed.at.Scale(frames)), before.angle + c.speed.angle*frames}
	worth := func(p placement) float64 {
		const leapPrice, turnPrice = 0.5, 0.03 // in shares of the probes, for the longest leap and for a radian
		surprise := min(p.at.Sub(expected.at).Len(), p.at.Sub(before.at).Len())
		return p.score() - leapPrice*surprise/c.leap(t) - turnPrice*math.Abs(p.angle-expected.angle)
	}
	consider := func(p placement, least float64) bool {
		if p.possible() && p.met >= least && (!ok || worth(p) > worth(best)) {
			best, ok = p, true
		}
		return ok && best.met >= min(plainly, before.met*0.97) && best.met > 2*barely
	}
	reach := min(max(c.reach/2, 4), 12)
	const nearby = 2.5 // pixels; with a longer reach, a thing that has hardly moved may be drawn to a neighbour's edge
	if consider(s.settle(expected, nearby), barely) || consider(s.settle(expected, reach), barely) ||
		c.speed != (pose{}) && consider(s.settle(before.pose, reach), barely) {
		return best, true
	}
	strays := c.strays(t)
	for _, b := range strays {
		if similar(b.area, c.source.area, 0.8) {
			least := 2 * barely
			if s.label = b.label; !c.alike(b.label, before.label) {
				if least = plainly; !c.mayBeRecoloured(t, b, expected) {
					continue
				}
			}
			for _, start := range c.likeliest(s, c.posesOn(b, expected.angle)) {
				consider(s.settle(start, reach), least)
			}
		}
	}
	if ok && best.met >= plainly {
		return best, true
	}
	s.label = before.label
	for _, b := range strays {
		if c.alike(b.label, s.label) {
			for _, start := range c.likeliest(s, c.posesAlong(b, expected.angle)) {
				consider(s.settle(start, 3), 2*barely)
			}
		}
	}
	if stayed := s.judge(before.pose, s.edgesNear(before.pose, onEdge)); !ok && stayed.filled >= barely/2 {
		consider(stayed, 0)
	}
	return best, ok
}

// mayBeRecoloured reports whether a blob of another colour has come just where and when the body was expected.
func (c *tracker) mayBeRecoloured(t int, b *blob, expected pose) bool {
	return t-c.step == c.last && b.centre.Sub(expected.at).Len() < c.reach+c.speed.at.Len() &&
		!slices.ContainsFunc(c.frames[c.last], func(old *blob) bool {
			return c.alike(old.label, b.label) && similar(old.area, b.area, 0.8) && old.centre.Sub(b.centre).Len() < c.reach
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
	const mostEdges = 16
	own := edgesOf(c.loops)
	if c.source.radius == 0 && len(own) > mostEdges {
		return nil
	}
	longest := slices.MaxFunc(own, func(a, b movie.Segment) int { return cmp.Compare(a.Len(), b.Len()) })
	for _, e := range edgesOf(b.shape()) {
		if r := c.source.radius; r > 0 {
			if e.Len() < 1.2*r {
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
func (c *tracker) likeliest(s sight, poses []pose) []pose {
	const few, tried = 3, 16 // poses, and probes of each
	if len(poses) <= few {
		return poses
	}
	near := map[pose]int{}
	edges := s.edgesNear(poses[0], c.diagonal)
	for _, p := range poses {
		place := p.placing()
		for i := 0; i < len(c.probes); i += 1 + len(c.probes)/tried {
			if e, _ := nearest(edges, place(c.probes[i]), 2+c.reach/8); e != nil {
				near[p]++
			}
		}
	}
	slices.SortStableFunc(poses, func(a, b pose) int { return near[b] - near[a] })
	return poses[:few]
}
