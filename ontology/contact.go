package ontology

import (
	"math"

	"github.com/abigail/abigail/movie"
)

const (
	// flushSine is the sine of the widest angle, 17°, at which two faces can lie against each other.
	// It is below the 22.5° between the sides of a ball drawn with sixteen.
	flushSine = 0.3
	// straightSine is the sine of the angle, about 1°, within which two segments make one straight face.
	straightSine = 0.02
	// uprightSine is the sine of the angle, 6°, within which a face of a hypothesised scene is taken as upright.
	// Noise would otherwise turn two walls into a wedge that holds anything.
	uprightSine = 0.1
	// overshoot is how many tolerances deep a corner may have passed through a face and still rest on it.
	overshoot = 3
	// sameCorner is the share of the tolerance within which two corners coincide, so that neither is in front of a face.
	sameCorner = 0.05
)

// linkContact adds the links between two segments on one layer: two for faces that lie
// against each other, or else one for each endpoint that presses on the other segment.
func (w *world) linkContact(f, g int) {
	lf, lg := &w.lines[f], &w.lines[g]
	switch {
	case w.round(lf.body):
		w.linkDisc(f, g)
		return
	case w.round(lg.body):
		w.linkDisc(g, f)
		return
	}
	if face, ok := w.flush(lf, lg); ok {
		if n := w.flushNormal(lf, lg, face); n != (movie.Point{}) {
			w.link(substantiality, f, g, face.A, w.snapHorizontal(n), false)
			w.link(substantiality, f, g, face.B, w.snapHorizontal(n), true)
		}
		return
	}
	reach := w.tolerance
	if _, crosses := lf.Intersection(lg.Segment); crosses {
		reach = min(max(reach, w.depth(lf, lg)+w.epsilon), overshoot*reach)
	}
	w.linkCorner(lf.A, f, g, reach)
	w.linkCorner(lf.B, f, g, reach)
	w.linkCorner(lg.A, g, f, reach)
	w.linkCorner(lg.B, g, f, reach)
}

// depth returns how far one of two crossing segments would have to move to clear the other.
func (w *world) depth(f, g *line) float64 {
	return min(math.Abs(g.height(f.A)), math.Abs(g.height(f.B)), math.Abs(f.height(g.A)), math.Abs(f.height(g.B)))
}

// snapHorizontal returns the horizontal for the normal of a face of a hypothesised scene that is nearly upright, and otherwise n.
func (w *world) snapHorizontal(n movie.Point) movie.Point {
	if w.scene.Hypothesised && math.Abs(n.Y) < uprightSine {
		return facing(right, n)
	}
	return n
}

// linkCorner adds the link, if any, by which segment g stops the end p of segment f.
func (w *world) linkCorner(p movie.Point, f, g int, reach float64) {
	lf, lg := &w.lines[f], &w.lines[g]
	// Beyond the tolerance only a segment that crosses g finds the corner, so no earlier one has linked it.
	if !lg.within(p, reach) || lg.within(p, w.tolerance) && w.sharedWithEarlier(p, f) {
		return
	}
	n, _ := w.cornerSide(p, lf.body, lg)
	if n == (movie.Point{}) {
		return
	}
	if into := w.inward(lg, p); into != (movie.Point{}) {
		end := lg.A
		if into.Dot(lg.along) < 0 {
			end = lg.B
		}
		switch w.formAtEnd(p, lf.body, lg, end, n) {
		case shielded:
			return
		case convex:
			switch w.rankSeparator(p, lf.body, end, lg, n) {
			case tied:
				w.linkCornerPair(p, f, end, g, n)
				return
			case beaten:
				return
			}
		}
	}
	w.link(substantiality, f, g, p, w.snapHorizontal(n), false)
}

// sharedWithEarlier reports whether an earlier segment of the same body and layer ends at p, and so has linked that corner already.
func (w *world) sharedWithEarlier(p movie.Point, f int) bool {
	lf := &w.lines[f]
	for _, i := range w.around(cornerBuffer, lf.body, movie.Segment{A: p, B: p}) {
		if l := &w.lines[i]; i < f && l.layer == lf.layer && (l.A == p || l.B == p) {
			return true
		}
	}
	return false
}

// cornerNormal returns the normal of g toward the side on which body b lies at its corner p, judged by
// all of b's segments there. It is zero if b lies on both sides or neither.
func (w *world) cornerNormal(p movie.Point, b int, g *line) movie.Point {
	n, flush := w.cornerSide(p, b, g)
	if flush != nil {
		face, _ := w.flush(flush, g)
		return w.flushNormal(flush, g, face)
	}
	return n
}

// cornerSide is cornerNormal, except where a segment of the corner lies along g. It then returns that segment and no normal.
func (w *world) cornerSide(p movie.Point, b int, g *line) (n movie.Point, flush *line) {
	start := g.height(p)
	low, high, steep := start, start, false
	for _, i := range w.around(cornerBuffer, b, movie.Segment{A: p, B: p}) {
		l := &w.lines[i]
		if l.layer != g.layer || !l.within(p, w.tolerance) {
			continue
		}
		if _, ok := w.flush(l, g); ok {
			return movie.Point{}, l
		}
		a, b := g.height(l.A), g.height(l.B)
		low, high, steep = min(low, a, b), max(high, a, b), steep || !w.parallel(l, g)
	}
	switch {
	case steep && high+low > w.epsilon && low >= min(start, 0)-w.tolerance:
		return g.along.Perp(), nil
	case steep && high+low < -w.epsilon && high <= max(start, 0)+w.tolerance:
		return g.along.Perp().Scale(-1), nil
	}
	return movie.Point{}, nil
}

// endForm is the shape of a body at the end of one of its faces, as a corner in front of that face meets it.
type endForm uint8

const (
	convex   endForm = iota
	hollow           // or straight, with the corner's body in the hollow
	shielded         // another of the body's segments stands between the face and the corner's body
)

// formAtEnd returns the form of g's body at an end of g, for the corner p of body b, which lies on g's side n.
func (w *world) formAtEnd(p movie.Point, b int, g *line, end, n movie.Point) endForm {
	into, form := w.inward(g, p), convex
	for _, i := range w.around(faceBuffer, g.body, movie.Segment{A: end, B: end}) {
		l := &w.lines[i]
		if l == g || l.layer != g.layer || !l.within(end, w.tolerance) {
			continue
		}
		outward := w.inward(l, end)
		for _, ray := range [2]movie.Point{l.along, l.along.Scale(-1)} {
			sin, cos := ray.Dot(n), ray.Dot(into)
			behindFace, alongFace := sin < -straightSine, sin < straightSine && cos > 0
			if ray.Dot(outward) < 0 || behindFace || alongFace {
				continue
			}
			if side := w.cornerNormal(p, b, l); side.Dot(into.Scale(sin).Sub(n.Scale(cos))) <= 0 {
				return shielded
			}
			form = hollow
		}
	}
	return form
}

// rank is how a face compares with the others as the one that separates two convex corners.
type rank uint8

const (
	best rank = iota
	tied
	beaten
)

// rankSeparator ranks g as the face that separates two convex corners: body b's p, and g's end. A row for each face
// would lock the corners, so only the best has one. Where they coincide in a given scene, or two faces tie, none is best.
func (w *world) rankSeparator(p movie.Point, b int, end movie.Point, g *line, n movie.Point) rank {
	if !w.scene.Hypothesised && near(p, end, sameCorner*w.tolerance) {
		return tied
	}
	merit := w.merit(p, g, n)
	if r := w.rankAgainst(g, merit, p, b, end, g.body); r != beaten {
		return max(r, w.rankAgainst(g, merit, end, g.body, p, b))
	}
	return beaten
}

// merit rates a face with the normal n as the separator from a corner p, by the gap that it leaves.
// In a hypothesised scene that gap is noise, and the most level face is best: a leg at a table's very edge stands on it.
func (w *world) merit(p movie.Point, face *line, n movie.Point) float64 {
	if w.scene.Hypothesised {
		return math.Abs(n.Y) * w.tolerance
	}
	return p.Sub(face.A).Dot(n)
}

// rankAgainst compares the merit of g with that of each face of body c at its corner q that has all of c
// behind it and body b's corner p in front. A face that is parallel to g does not tie with it.
func (w *world) rankAgainst(g *line, merit float64, p movie.Point, b int, q movie.Point, c int) (r rank) {
	faces := w.around(faceBuffer, c, movie.Segment{A: q, B: q})
	for _, i := range faces {
		l := &w.lines[i]
		if l.layer != g.layer || !l.within(q, w.tolerance) {
			continue
		}
		n := w.cornerNormal(p, b, l)
		margin := signed(math.Abs(l.along.Cross(g.along)) < straightSine, w.epsilon)
		if n != (movie.Point{}) && w.merit(p, l, n) > merit+margin && w.allBehind(faces, q, l, n) {
			if w.merit(p, l, n) > merit+w.epsilon {
				return beaten
			}
			r = tied
		}
	}
	return r
}

// allBehind reports whether none of the segments that meet at q reaches out on the side n of a face.
func (w *world) allBehind(segments []int, q movie.Point, face *line, n movie.Point) bool {
	for _, i := range segments {
		l := &w.lines[i]
		if l.layer == face.layer && l.within(q, w.tolerance) && max(l.A.Sub(face.A).Dot(n), l.B.Sub(face.A).Dot(n)) > w.tolerance {
			return false
		}
	}
	return true
}
