package ontology

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// rimShare is the share of a disc's radius beyond which an endpoint is on its rim, and not on a spoke or a mark.
const rimShare = 0.9

// disc is the circle of a round body, about its centre of mass. The zero value is no disc.
type disc struct {
	radius float64
	// sagitta is how far the sides of the polygon lie within the circle. A polygon that lies on a side
	// has its circle that deep in what bears it, and that is touching and no contradiction.
	sagitta float64
}

// findDiscs gives the bodies of the scene's discs their circles. In the search for contacts
// one segment on each layer stands for the circle, and the others leave their layers.
func (w *world) findDiscs() error {
	for _, d := range w.scene.Discs {
		if d.Object < 0 || d.Object >= len(w.scene.Objects) {
			return fmt.Errorf("a disc names object %d, beyond the scene's %d", d.Object, len(w.scene.Objects))
		}
		name, parts := w.scene.Objects[d.Object].Name, w.parts.of(d.Object)
		switch {
		case !(d.Radius > 0) || math.IsInf(d.Radius, 0):
			return fmt.Errorf("the disc %q has the radius %g; it must be above 0", name, d.Radius)
		case len(parts) == 1:
			w.makeDisc(parts[0], d.Radius*w.scale)
		}
	}
	return nil
}

func (w *world) makeDisc(b int, radius float64) {
	body, members := &w.bodies[b], w.members.of(b)
	body.disc = disc{radius: radius}
	kept := w.nearby[cornerBuffer][:0]
	for _, i := range members {
		l := &w.lines[i]
		if onRim := !near(l.A, body.centre, rimShare*radius) && !near(l.B, body.centre, rimShare*radius); onRim && l.length < radius {
			body.sagitta = max(body.sagitta, radius-l.At(0.5).Sub(body.centre).Len())
		}
		if slices.Contains(kept, l.layer) {
			l.layer = none
		} else {
			kept = append(kept, l.layer)
		}
	}
	w.nearby[cornerBuffer] = kept
}

func (w *world) round(b int) bool { return w.bodies[b].radius > 0 }

// reach returns the box within which a segment touches things: its own, or that of the circle that it stands for.
func (w *world) reach(i int) movie.Box {
	if body := &w.bodies[w.lines[i].body]; body.radius > 0 {
		corner := movie.Point{X: body.radius, Y: body.radius}
		return movie.Box{Min: body.centre.Sub(corner), Max: body.centre.Add(corner)}
	}
	return geom.BoxOf(w.lines[i].Segment)
}

// approach says how a disc lies to a segment or to another disc.
type approach struct {
	// from is the point from which the normal runs to the disc's centre: the nearest of the segment, or the other's centre.
	from movie.Point
	// gap is how far the circle is clear, and depth how far even the polygon's sides would be in, however it were turned.
	gap, depth float64
}

// approach returns how the disc that segment f stands for lies to segment g.
func (w *world) approach(f, g int) approach {
	own, other := &w.bodies[w.lines[f].body], &w.bodies[w.lines[g].body]
	from := other.centre
	if other.radius == 0 {
		from = w.lines[g].Closest(own.centre)
	}
	gap := own.centre.Sub(from).Len() - own.radius - other.radius
	return approach{from, gap, -gap - own.sagitta - other.sagitta}
}

// linkDisc adds the contact, if any, of the disc that segment f stands for with segment g.
func (w *world) linkDisc(f, g int) {
	b, a := w.lines[f].body, w.approach(f, g)
	outOfReach := a.gap > w.tolerance || a.depth > overshoot*w.tolerance
	if outOfReach || !w.round(w.lines[g].body) && w.hasNearer(g, a.from, w.bodies[b].centre) {
		return
	}
	n := w.bodies[b].centre.Sub(a.from).Unit()
	if n == (movie.Point{}) {
		return
	}
	n = w.snapHorizontal(w.snapVertical(n, g, a.from, w.bodies[b].centre))
	at := w.bodies[b].centre.Sub(n.Scale(w.bodies[b].radius))
	if other := w.lines[g].body; w.round(other) {
		g = w.nearestOf(other, at)
	}
	w.link(substantiality, w.nearestOf(b, at), g, at, n, false)
}

// hasNearer reports whether p is an end of segment g at which another segment of g's body comes nearer to a centre.
// A disc on a face does not also press on the corner beside it. Of segments that come equally near, the first gets the link.
func (w *world) hasNearer(g int, p, centre movie.Point) bool {
	lg, distance := &w.lines[g], p.Sub(centre).Len()
	atEnd := p == lg.A || p == lg.B
	for _, i := range w.around(cornerBuffer, lg.body, movie.Segment{A: p, B: p}) {
		l := &w.lines[i]
		if i == g || l.layer != lg.layer || !l.within(p, w.tolerance) {
			continue
		}
		q := l.Closest(centre)
		nearer := distance - q.Sub(centre).Len()
		tiesEarlier := i < g && nearer >= -w.epsilon && near(p, q, w.epsilon)
		if atEnd && nearer > w.epsilon || tiesEarlier {
			return true
		}
	}
	return false
}

// snapVertical returns the vertical for the normal n of a disc's contact in a hypothesised scene, if noise can account for its tilt:
// the face g rises by no more than the tolerance, or the centre is that nearly above the point from. A disc would roll on any slope.
func (w *world) snapVertical(n movie.Point, g int, from, centre movie.Point) movie.Point {
	if !w.scene.Hypothesised || math.Abs(n.X) > uprightSine {
		return n
	}
	lean := centre.X - from.X
	if l := &w.lines[g]; !w.round(l.body) && from != l.A && from != l.B {
		lean = l.B.Y - l.A.Y
	}
	if math.Abs(lean) <= w.tolerance {
		return facing(up, n)
	}
	return n
}

// nearestOf returns the segment of a body that is nearest to p, by which a contact there is named.
func (w *world) nearestOf(b int, p movie.Point) int {
	best, least := none, math.Inf(1)
	for _, i := range w.members.of(b) {
		if distance := w.lines[i].Closest(p).Sub(p).Len(); distance < least-w.epsilon {
			best, least = i, distance
		}
	}
	return best
}

// bottom returns the lowest point of a round body's circle.
func (b *body) bottom() movie.Point { return b.centre.Sub(up.Scale(b.radius)) }
