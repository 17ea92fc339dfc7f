package correspond

import (
	"cmp"
	"context"
	"slices"
)

// candidate is lines in one frame that may be a rigid thing.
type candidate struct {
	lines ink
	// pattern is drawn inside the lines, if those are an outline.
	pattern ink
	frame   int
	// clutter is the share of its corners to which other lines come.
	clutter float64
}

// search finds the bodies of a film.
type search struct {
	*film
	bodies []*body
	// residual has the lines of each frame that are neither fixed nor a body's.
	residual []ink
	// failed has the shapes that came apart.
	failed []*shape
}

// findBodies returns the finished search, and the scenery. Each helps to find the other: the scenery is left out in looking for
// bodies, and a body shows that a line which it hid was there all along.
func (f *film) findBodies(ctx context.Context) (s *search, scenery ink, err error) {
	s = &search{film: f, residual: make([]ink, len(f.frames))}
	plain := f.persistent()
	s.exclude(plain)
	isOpen := func(piece ink) bool { return piece[0].A != piece[len(piece)-1].B }
	stillOutlines := slices.DeleteFunc(outlinesOf(plain, f.floor, func(ink) bool { return true }), isOpen)
	f.stillOutlines = stillOutlines
	if err := s.findOutlines(ctx); err != nil {
		return nil, nil, err
	}
	f.stillOutlines = nil // what is inside a still outline must be seen to count as persistent
	persistent := slices.DeleteFunc(f.persistent(), func(l line) bool { return plain.uncovered(&l) > l.length-speck })
	f.stillOutlines = stillOutlines
	s.exclude(persistent)
	if err := s.findRemnants(ctx); err != nil {
		return nil, nil, err
	}
	scenery = f.ownLines(persistent, s.bodyLines())
	s.exclude(scenery)
	return s, scenery, nil
}

// bodyLines returns the lines of all bodies in each frame.
func (s *search) bodyLines() []ink {
	lines := make([]ink, len(s.frames))
	for t := range lines {
		lines[t] = s.moving(nil, t)
	}
	return lines
}

// exclude works out the residual lines anew: those that are not the scenery's, the floor's or a body's.
func (s *search) exclude(scenery ink) {
	fixed := slices.Concat(scenery, s.floor)
	for t, frame := range s.frames {
		s.residual[t] = frame.without(s.moving(fixed[:len(fixed):len(fixed)], t))
	}
}

// moving appends the lines of all bodies in a frame.
func (s *search) moving(into ink, t int) ink {
	for _, b := range s.bodies {
		into = b.in(into, t)
	}
	return into
}

// findOutlines finds the bodies that are closed outlines.
func (s *search) findOutlines(ctx context.Context) error {
	for _, c := range s.outlines() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if s.isNew(c) {
			s.tryOutline(c)
		}
	}
	return nil
}

// findRemnants finds the bodies that are open, and what is fastened to the closed ones.
func (s *search) findRemnants(ctx context.Context) error {
	remnants := s.remnants()
	for _, try := range []func(candidate){s.tryFastened, s.tryAlone} {
		for _, c := range remnants {
			if err := ctx.Err(); err != nil {
				return err
			}
			if s.isNew(c) {
				try(c)
			}
		}
	}
	return nil
}

// sampled returns the frames in which candidates are looked for: a few in each second.
func (s *search) sampled() []int {
	const fewest, most = 12, 200
	return s.spread(min(max(fewest, len(s.frames)/(2*s.dropout)), most))
}

// outlines returns the patterned outlines of the sampled frames, and then their faces, the clearest first.
func (s *search) outlines() []candidate {
	var wholes, all []candidate
	for _, t := range s.sampled() {
		g := graphOf(s.frames[t].straightened(), true)
		degrees := g.degrees()
		var faces []face
		for _, f := range g.faces() {
			c := candidate{lines: g.outline(f), frame: t}
			for _, n := range f.nodes {
				c.clutter += float64(degrees[n]-2) / float64(len(f.nodes))
			}
			if len(c.lines) >= 3 && s.isNew(c) {
				all, faces = append(all, c), append(faces, f)
			}
		}
		for _, c := range g.patterned(faces) {
			c.frame = t
			wholes = append(wholes, c)
		}
	}
	slices.SortStableFunc(wholes, func(a, b candidate) int { return len(a.pattern) - len(b.pattern) })
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.clutter, b.clutter) })
	return append(wholes, all...)
}

// remnants returns the clusters and cups of residual lines in the sampled frames, the longest first.
func (s *search) remnants() (all []candidate) {
	for _, t := range s.sampled() {
		cups := slices.DeleteFunc(withCups(s.residual[t].straightened(), s.frames[t]), func(piece ink) bool { return len(piece) == 1 })
		for _, cluster := range append(s.residual[t].clusters(clusterGap), cups...) {
			if cluster.length() > leastBone {
				all = append(all, candidate{lines: cluster, frame: t})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.lines.length(), a.lines.length()) })
	return all
}

// isNew reports whether enough of a candidate is unexplained for it to be worth following.
func (s *search) isNew(c candidate) bool {
	const least = 0.25 // of its length
	return s.residual[c.frame].covers(c.lines) > least && c.lines.length() > 2*speck
}

// tryOutline follows an outline as it is and as a circle. Its corners count only if they make it fit clearly better.
func (s *search) tryOutline(c candidate) {
	const clearly = 0.6 // the ratio of their errors
	try := func(outline *shape, at pose) *body {
		if c.pattern == nil {
			return s.try(outline, c.frame, at)
		}
		whole, at := shapeOf(append(at.motion().ink(nil, outline.lines), c.pattern...), false)
		b := s.try(whole, c.frame, at)
		if b == nil || !s.keeps(b, b.lines[len(outline.lines):]) {
			return nil
		}
		b.hull = b.lines[:len(outline.lines)]
		return b
	}
	b := try(shapeOf(c.lines, true))
	if circle, at := circleOf(c.lines); circle != nil {
		if round := try(circle, at); round != nil && (b == nil || b.meanMisfit > clearly*round.meanMisfit) {
			b = round
		}
	}
	if b != nil && s.explains(b, b.lines) && !s.isPassing(b) {
		s.accept(b)
	}
}

// tryFastened follows a cluster together with each body that it touches.
func (s *search) tryFastened(c candidate) {
	lines := c.lines.straightened()
	for i, host := range s.bodies {
		own := host.in(nil, c.frame)
		if !lines.touches(own, clusterGap) {
			continue
		}
		both, at := shapeOf(slices.Concat(own, lines).connected(len(own)), false)
		added := both.lines[len(own):]
		if !s.goesWith(host, c.frame, lines) {
			continue
		}
		if b := s.try(both, c.frame, at); b != nil && len(b.seen()) >= len(host.seen())-s.dropout && s.keeps(b, added) {
			b.hull = host.hullIn(c.frame, *b.poses[c.frame])
			s.bodies = slices.Delete(s.bodies, i, i+1)
			s.accept(b)
			return
		}
	}
}

// tryAlone follows a cluster as a body of its own.
func (s *search) tryAlone(c candidate) {
	lines := c.lines.straightened()
	if lines.length() < leastFigure {
		return
	}
	alone, at := shapeOf(lines.connected(0), false)
	if b := s.try(alone, c.frame, at); b != nil && s.explains(b, b.lines) && !s.isLimb(b) {
		s.accept(b)
	}
}

// try follows a shape from a frame, and returns its body if it stays whole and moves, or else nil.
func (s *search) try(shape *shape, t int, at pose) *body {
	const leastTravel = 2
	if slices.ContainsFunc(s.failed, shape.equals) {
		return nil
	}
	b := s.follow(shape, t, at, s.residual)
	isScenery := b != nil && b.travel() < leastTravel && len(b.seen()) == len(s.frames)
	if b == nil || !s.lasts(len(b.seen())) || isScenery {
		s.failed = append(s.failed, shape)
		return nil
	}
	return s.refined(b)
}

func (s *search) accept(b *body) {
	if b.closed {
		b.hull = b.lines
	}
	s.bodies = append(s.bodies, b)
	s.solids = s.bodies
	var explained ink
	for _, t := range b.seen() {
		explained = b.in(explained[:0], t)
		s.residual[t] = s.residual[t].without(explained)
	}
}
