package ontology

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// maxOutline is the number of segments up to which a body is tested for being a closed outline.
const maxOutline = 256

// outline caches whether a body has no loose end.
type outline uint8

const (
	untested outline = iota
	closed
	open
)

// flush returns the stretch over which two segments lie against each other: the shorter one, clipped to the longer.
func (w *world) flush(f, g *line) (movie.Segment, bool) {
	if math.Abs(f.along.Cross(g.along)) > flushSine {
		return movie.Segment{}, false
	}
	if f.length > g.length {
		f, g = g, f
	}
	from, to := g.station(f.A), g.station(f.B)
	low, high := max(min(from, to), 0), min(max(from, to), g.length)
	if high-low <= min(w.tolerance, f.length/2) {
		return movie.Segment{}, false
	}
	face := movie.Segment{A: f.At((low - from) / (to - from)), B: f.At((high - from) / (to - from))}
	return face, math.Abs(g.height(face.A)) <= w.tolerance && math.Abs(g.height(face.B)) <= w.tolerance
}

// flushNormal returns the one normal of two flush segments, toward f's side, or zero if nothing tells the side.
func (w *world) flushNormal(f, g *line, face movie.Segment) movie.Point {
	along := g.along
	switch {
	case f.length > g.length+w.tolerance:
		along = f.along
	case f.length >= g.length-w.tolerance:
		along = along.Add(facing(f.along, along)).Unit()
	}
	n := along.Perp()
	sureF, hintF := w.branches(f, g, face, n)
	sureG, hintG := w.branches(g, f, face, n)
	side := sureF - sureG
	if math.Abs(side) <= w.epsilon {
		side = w.interior(f, g, face, n) - w.interior(g, f, face, n)
	}
	if math.Abs(side) <= w.epsilon {
		side = hintF - hintG
	}
	if math.Abs(side) <= w.epsilon {
		side = w.likelierSide(f, g, n)
	}
	return n.Scale(sign(side))
}

// branches sums how far the segments that branch from f, within the face, reach along n from g.
// One that starts in g's middle, on g's layer, is sure evidence of the side, since it cannot cross g.
// Any other is a hint, and a stronger one if it leans over the face, as the inner of two nested cups does.
func (w *world) branches(f, g *line, face movie.Segment, n movie.Point) (sure, hint float64) {
	turn := sign(g.along.Perp().Dot(n))
	for _, i := range w.around(branchBuffer, f.body, face) {
		l := &w.lines[i]
		if l == f || math.Abs(l.along.Cross(f.along)) <= uprightSine {
			continue
		}
		root, tip := l.A, l.B
		if math.Abs(f.height(tip)) < math.Abs(f.height(root)) {
			root, tip = tip, root
		}
		if !near(face.Closest(root), root, math.Sqrt2*w.tolerance) || !f.within(root, w.tolerance) {
			continue
		}
		limit := overshoot * w.tolerance
		reach := max(-limit, min(limit, turn*(g.height(root)+g.height(tip))))
		if l.layer == g.layer && w.inward(g, root) == (movie.Point{}) {
			sure += reach
		} else {
			hint += reach * (2 + tip.Sub(root).Unit().Dot(face.At(0.5).Sub(root).Unit()))
		}
	}
	return sure, hint
}

// interior returns 1 if f belongs to a closed outline whose inside lies along n from g, -1 for the other side, and otherwise 0.
func (w *world) interior(f, g *line, face movie.Segment, n movie.Point) float64 {
	if !w.isClosed(f.body) {
		return 0
	}
	from := f.Closest(face.At(0.5))
	ahead, behind := 0, 0
	nearestAhead, nearestBehind := math.Inf(1), math.Inf(-1)
	for _, i := range w.members.of(f.body) {
		l := &w.lines[i]
		a, b := n.Cross(l.A.Sub(from)), n.Cross(l.B.Sub(from))
		if l == f || (a > 0) == (b > 0) {
			continue
		}
		if distance := l.At(a / (a - b)).Sub(from).Dot(n); distance > w.epsilon {
			ahead, nearestAhead = ahead+1, min(nearestAhead, distance)
		} else if distance < -w.epsilon {
			behind, nearestBehind = behind+1, max(nearestBehind, distance)
		}
	}
	offset := from.Sub(g.Closest(from)).Dot(n)
	switch {
	case ahead%2 > behind%2:
		return sign(offset + nearestAhead/2)
	case ahead%2 < behind%2:
		return sign(offset + nearestBehind/2)
	}
	return 0
}

func (w *world) isClosed(b int) bool {
	body, members := &w.bodies[b], w.members.of(b)
	if body.outline != untested {
		return body.outline == closed
	}
	meets := func(p movie.Point, self int) bool {
		for _, i := range members {
			if i != self && w.lines[i].within(p, w.tolerance) {
				return true
			}
		}
		return false
	}
	body.outline = open
	if len(members) > maxOutline {
		return false
	}
	for _, i := range members {
		if !meets(w.lines[i].A, i) || !meets(w.lines[i].B, i) {
			return false
		}
	}
	body.outline = closed
	return true
}

// likelierSide guesses the side of two flush segments that no branch decides. It is positive if f lies along n.
// A bare stick is taken to lie on the other thing. Two bodies of any other shape lie on the sides of their centres.
func (w *world) likelierSide(f, g *line, n movie.Point) float64 {
	bf, bg := &w.bodies[f.body], &w.bodies[g.body]
	apart := bf.centre.Sub(bg.centre).Dot(n)
	if math.Abs(n.Y) > uprightSine {
		stick := func(l *line) bool {
			return w.free(l.body) && !w.bodies[l.body].jointed && len(w.members.of(l.body)) == 1
		}
		switch {
		case stick(f) != stick(g):
			return signed(stick(f), n.Y)
		case math.Abs(apart) > w.tolerance:
		case bf.fixed != bg.fixed:
			return signed(bg.fixed, n.Y)
		case math.Abs(f.length-g.length) > w.tolerance:
			return signed(f.length < g.length, n.Y)
		}
	}
	if math.Abs(apart) <= w.epsilon {
		return 0
	}
	return apart
}

// signed returns x, or else its opposite.
func signed(positive bool, x float64) float64 {
	if positive {
		return x
	}
	return -x
}
