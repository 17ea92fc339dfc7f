package correspond

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// candidate is lines in one frame that may be a rigid thing.
type candidate struct {
	lines ink
	frame int
	// clutter is the share of its corners to which other lines come.
	clutter float64
}

// search finds the bodies of a film.
type search struct {
	*film
	fixed  ink
	bodies []*body
	// fresh has the lines of each frame that are neither fixed nor a body's.
	fresh []ink
	// failed has the shapes that came apart.
	failed []*shape
}

// findBodies returns the rigid things that move: first the closed outlines, and then what is open or is fastened to one of those.
// fixed is the lasting lines and the floor.
func (f *film) findBodies(ctx context.Context, fixed ink) ([]*body, error) {
	s := &search{film: f, fixed: fixed, fresh: make([]ink, len(f.frames))}
	for t, frame := range f.frames {
		s.fresh[t] = frame.without(fixed)
	}
	for _, c := range s.outlines() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.isNew(c) {
			s.try(c.lines, c.frame, true)
		}
	}
	for _, c := range s.remnants() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.isNew(c) {
			s.tryRemnant(c)
		}
	}
	return s.bodies, nil
}

// sampled returns the frames in which candidates are looked for: a few in each second.
func (s *search) sampled() []int {
	const fewest, most = 12, 200
	return s.spread(min(max(fewest, len(s.frames)/(2*s.flaw)), most))
}

// outlines returns the faces of the sampled frames, the clearest first.
func (s *search) outlines() (all []candidate) {
	for _, t := range s.sampled() {
		g := graphOf(s.frames[t].straightened(), true)
		degrees := g.degrees()
		for _, f := range g.faces() {
			c := candidate{lines: g.outline(f), frame: t}
			for _, n := range f.nodes {
				c.clutter += float64(degrees[n]-2) / float64(len(f.nodes))
			}
			if len(c.lines) >= 3 && s.isNew(c) {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.clutter, b.clutter) })
	return all
}

// remnants returns the clusters of fresh lines in the sampled frames, the longest first.
func (s *search) remnants() (all []candidate) {
	for _, t := range s.sampled() {
		for _, cluster := range s.fresh[t].clusters(clustered) {
			all = append(all, candidate{lines: cluster, frame: t})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.lines.length(), a.lines.length()) })
	return all
}

// isNew reports whether enough of a candidate is fresh to be worth following.
func (s *search) isNew(c candidate) bool {
	const least = 0.25
	return s.fresh[c.frame].covers(c.lines) > least && c.lines.length() > 2*speck
}

// tryRemnant follows a cluster together with each body that it touches, and then alone.
func (s *search) tryRemnant(c candidate) {
	for i, b := range s.bodies {
		own := b.in(nil, c.frame)
		if c.lines.touches(own, clustered) && s.try(fastened(c.lines, own), c.frame, false) {
			s.bodies = slices.Delete(s.bodies, i, i+1)
			return
		}
	}
	s.try(fastened(c.lines, nil), c.frame, false)
}

// fastened returns a body's lines with others, whose ends are drawn out to meet them and each other.
func fastened(lines, body ink) ink {
	g := graphOf(lines.straightened(), false)
	for n, degree := range g.degrees() {
		nearest := slices.IndexFunc(body, func(l line) bool {
			return !slices.ContainsFunc(body, func(other line) bool { return other.squaredDistance(g.nodes[n]) < l.squaredDistance(g.nodes[n]) })
		})
		if degree == 1 && nearest >= 0 && body[nearest].squaredDistance(g.nodes[n]) < 4*snap*snap {
			g.nodes[n] = body[nearest].Closest(g.nodes[n])
		}
	}
	return slices.Concat(body, g.ink().straightened())
}

// try follows some lines of a frame, and keeps them as a body if they stay whole and move.
func (s *search) try(lines ink, t int, closed bool) bool {
	const leastTravel = 2
	shape, at := shapeOf(lines, closed)
	if len(lines) == 0 || slices.ContainsFunc(s.failed, shape.equals) {
		return false
	}
	b := s.follow(shape, t, at, s.fresh)
	if b == nil || !s.accountsFor(b) || !closed && s.isLimb(b) || b.travel() < leastTravel && len(b.seen()) == len(s.frames) {
		s.failed = append(s.failed, shape)
		return false
	}
	b = s.refined(b)
	debugf("body at %d %.0f: %d lines, length %.0f, closed %v, round %v, seen %d", t, at.at.Scale(s.unit), len(b.lines), b.length, closed, b.round, len(b.seen()))
	s.bodies = append(s.bodies, b)
	var explained ink
	for _, t := range b.seen() {
		explained = b.in(explained[:0], t)
		s.fresh[t] = s.fresh[t].without(explained)
	}
	return true
}

// isLimb reports whether a body hardly ever parts from other fresh lines.
func (s *search) isLimb(b *body) bool {
	const samples, nearlyAlways = 30, 0.85
	frames, joined := b.seen(), 0.0
	for _, k := range spread(len(frames), samples) {
		own := b.in(nil, frames[k])
		if own.touches(s.fresh[frames[k]].without(own), clustered) {
			joined++
		}
	}
	return joined > nearlyAlways*float64(min(len(frames), samples))
}

// accountsFor reports whether a body is seen for long enough: for most of the film, or for a while if it comes and goes all at once.
func (s *search) accountsFor(b *body) bool {
	frames := b.seen()
	return len(frames) > min(2*s.flaw, len(s.frames)/2)
}

// equals reports whether two shapes are the same, and are turned the same way.
func (s *shape) equals(other *shape) bool {
	return math.Abs(s.length-other.length) < 2 && len(s.lines) == len(other.lines) && s.misfit(pose{}, other.lines, 1, 1) < 0.15
}
