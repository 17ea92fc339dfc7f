package picture

import (
	"math"

	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/movie"
)

// edgeError is how far, in pixels, the traced edge of a shape may be from its true place.
const edgeError = 1.3

// edge is a straight part of a blob's loop.
type edge struct {
	from, along, out movie.Point
	length           float64
}

// matcher fits a template to the edges of one colour in one frame.
type matcher struct {
	*tracer
	template *template
	blobs    []*blob
	label    paint.Label
}

// placement is a pose with what speaks for and against it, as shares of the template's probes.
type placement struct {
	pose
	label paint.Label
	// met probes lie on an edge, filled ones have the thing's colour just inside, and bare ones have the backdrop there.
	met, filled, bare float64
}

func (p placement) score() float64 {
	const barePrice = 3 // since a probe that is not met may be hidden, but a bare one is wrong
	return p.met - barePrice*p.bare
}

// possible reports whether all of the template is either there or hidden.
func (p placement) possible() bool {
	const mostBare = 0.05
	return p.bare <= mostBare
}

// edgesNear returns the edges of the thing's colour that the template may meet, within a margin of a pose.
func (s matcher) edgesNear(p pose, margin float64) (edges []edge) {
	around := s.template.around(p, margin)
	for _, b := range s.blobs {
		if !s.alike(b.label, s.label) || !b.bounds.Overlaps(around) {
			continue
		}
		for _, e := range edgesOf(b.shape()) {
			if e.Closest(p.at).Sub(p.at).Len() <= s.template.reach+margin {
				edges = append(edges, edge{e.A, e.B.Sub(e.A).Unit(), outward(e), e.Len()})
			}
		}
	}
	return edges
}

// nearest returns the nearest edge within reach that faces as a probe does, and how far the probe is outside it.
func nearest(edges []edge, q probe, reach float64) (found *edge, outside float64) {
	const facing = 0.8 // the cosine of 37°
	least := reach * reach
	for i := range edges {
		e := &edges[i]
		if e.out.Dot(q.out) < facing {
			continue
		}
		d := q.at.Sub(e.from)
		across, along := d.Dot(e.out), d.Dot(e.along)
		past := max(-along, along-e.length, 0)
		if gap := across*across + past*past; gap < least {
			found, outside, least = e, across, gap
		}
	}
	return found, outside
}

// align moves a pose until the template's probes lie on edges, by iterating closest edges with a reach that narrows from the one given.
// What the edges leave open, such as a slide along the only one in view, stays as it was.
func (s matcher) align(p pose, reach float64) placement {
	const (
		mostSteps = 12
		inertia   = 0.05 // damps a step, as so many probes would
		fading    = 0.9  // of a probe's weight, at the full reach
		narrowing = 0.7  // the most of the reach that a step keeps
		converged = 0.05 // pixels
	)
	reach = max(reach, s.template.slack)
	t, edges := s.template, s.edgesNear(p, 2*reach)
	for range mostSteps {
		var xx, xy, xa, yy, ya, aa, x, y, a float64 // the normal equations in x, y and the angle
		place := p.placing()
		for _, q := range t.probes {
			q = place(q)
			e, outside := nearest(edges, q, reach)
			if e == nil {
				continue
			}
			w, turn := 1-fading*outside*outside/(reach*reach), 0.0
			if t.source.radius == 0 {
				turn = q.at.Sub(p.at).Cross(e.out) / t.reach
			}
			nx, ny := e.out.X, e.out.Y
			xx, xy, xa, yy, ya, aa = xx+w*nx*nx, xy+w*nx*ny, xa+w*nx*turn, yy+w*ny*ny, ya+w*ny*turn, aa+w*turn*turn
			x, y, a = x-w*nx*outside, y-w*ny*outside, a-w*turn*outside
		}
		// The angle is eliminated first, which leaves two equations.
		xx, yy, aa = xx+inertia, yy+inertia, aa+inertia
		xx, xy, yy, x, y = xx-xa*xa/aa, xy-xa*ya/aa, yy-ya*ya/aa, x-xa*a/aa, y-ya*a/aa
		shift := movie.Point{X: x*yy - y*xy, Y: y*xx - x*xy}.Scale(1 / (xx*yy - xy*xy))
		turn := (a - xa*shift.X - ya*shift.Y) / aa
		p = pose{p.at.Add(shift), p.angle + turn/t.reach}
		moved := shift.Len() + math.Abs(turn)
		if reach == t.slack && moved < converged {
			break
		}
		reach = max(min(narrowing*reach, 2*moved), t.slack)
	}
	return s.judge(p, edges)
}

func (s matcher) judge(p pose, edges []edge) placement {
	found, share, place := placement{pose: p, label: s.label}, 1/float64(len(s.template.probes)), p.placing()
	for _, q := range s.template.probes {
		q = place(q)
		if e, _ := nearest(edges, q, s.template.slack); e != nil {
			found.met, found.filled = found.met+share, found.filled+share
			continue
		}
		const clearOfEdge = 0.2 // pixels
		switch label := s.labelAt(q.at.Sub(q.out.Scale(s.template.slack + clearOfEdge))); {
		case label == paint.Backdrop:
			found.bare += share
		case s.alike(label, s.label):
			found.filled += share
		}
	}
	return found
}

// labelAt returns what a point shows. Another colour's outline and fringe count as that colour.
func (s matcher) labelAt(p movie.Point) paint.Label {
	const fringe = 2 // pixels, in which two colours that meet may come out as neither
	at := pixelAt(p)
	if !at.In(s.view) {
		return outOfView
	}
	label := paint.Backdrop
	for _, b := range s.blobs {
		if b.has(p) {
			return b.label
		}
		reach := b.outline + fringe
		mayBeNear := label == paint.Backdrop && at.In(b.bounds.Inset(-int(reach+1)))
		if mayBeNear && !s.alike(b.label, s.label) && b.pixels.Near(at, reach) {
			label = b.label
		}
	}
	return label
}
