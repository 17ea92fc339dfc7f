package ontology

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// axiom says which principle a link comes from.
type axiom uint8

const (
	groundPlane    axiom = iota // an endpoint on the floor does not sink
	substantiality              // a point does not pass through a segment
	endStop                     // a sliding joint does not run off a segment's end
	fixedPoint                  // a joint's point does not move in one direction
	fixedAngle                  // a joint does not turn
)

// link is one demand on the motion of body a relative to body b: at a point, along a direction,
// it is not negative, or for a fixed point zero. The force that enforces it acts on a in that direction.
type link struct {
	axiom     axiom
	a, b      int // bodies; b may be the Floor
	f, g      int // the segments of a and b
	at, along movie.Point
	// continues marks a link of the same face or joint as the one before it.
	continues bool
	face      face
}

func (l *link) isContact() bool  { return l.axiom <= substantiality }
func (l *link) isEquality() bool { return l.axiom >= fixedPoint }

// isLevel reports whether gravity alone keeps a contact from slipping.
func (l *link) isLevel(friction float64) bool {
	return math.Abs(l.along.X) <= friction*math.Abs(l.along.Y)
}

// other returns the body at the far end from b.
func (l *link) other(b int) int { return l.a + l.b - b }

var (
	up    = movie.Point{Y: 1}
	right = movie.Point{X: 1}
)

// findLinks applies the axioms to the loaded scene.
func (w *world) findLinks() error {
	w.links, w.joints = w.links[:0], w.joints[:0]
	clear(w.cornerPairs)
	w.linkFloor()
	if err := w.eachPair(w.linkContact); err != nil {
		return err
	}
	w.keepApart()
	for _, j := range w.scene.Model.Joints {
		w.linkJoint(j)
	}
	for _, group := range w.scene.Model.Rigid {
		w.linkRigid(group)
	}
	w.linksByBody.group(len(w.bodies), len(w.links), func(k int) (int, int) { return w.links[k].a, w.links[k].b })
	return nil
}

// keepApart takes out the contacts between objects that the scene says do not block each other.
func (w *world) keepApart() {
	if len(w.scene.Apart) == 0 {
		return
	}
	apart := make(map[[2]int]bool, len(w.scene.Apart))
	for _, pair := range w.scene.Apart {
		apart[pair] = true
	}
	w.links = slices.DeleteFunc(w.links, func(l link) bool {
		a, b := w.objectOf(l.a), w.objectOf(l.b)
		return apart[[2]int{a, b}] || apart[[2]int{b, a}]
	})
}

func (w *world) link(kind axiom, f, g int, at, along movie.Point, continues bool) {
	b := Floor
	if g != Floor {
		b = w.lines[g].body
	}
	w.links = append(w.links, link{kind, w.lines[f].body, b, f, g, at, along, continues, unpaired})
}

// linkFloor holds up the leftmost and rightmost point that each body has on the floor. Those between them follow.
func (w *world) linkFloor() {
	if w.scene.Ground.Absent {
		return
	}
	top := w.scene.Ground.Level*w.scale + w.tolerance
	for b := range w.bodies {
		if !w.free(b) {
			continue
		}
		if w.round(b) {
			if at := w.bodies[b].bottom(); at.Y <= top {
				w.link(groundPlane, w.nearestOf(b, at), Floor, at, up, false)
			}
			continue
		}
		feet, places := [2]int{none, none}, [2]movie.Point{{X: math.Inf(1)}, {X: math.Inf(-1)}}
		for _, i := range w.members.of(b) {
			for _, p := range [2]movie.Point{w.lines[i].A, w.lines[i].B} {
				if p.Y <= top && p.X < places[0].X {
					feet[0], places[0] = i, p
				}
				if p.Y <= top && p.X > places[1].X {
					feet[1], places[1] = i, p
				}
			}
		}
		if feet[0] != none {
			w.link(groundPlane, feet[0], Floor, places[0], up, false)
		}
		if places[1].X > places[0].X {
			w.link(groundPlane, feet[1], Floor, places[1], up, true)
		}
	}
}

// linkRigid welds the objects of a rigid group, each to the two before it, so that the rest stay welded when one is taken away.
func (w *world) linkRigid(group []int) {
	parts := w.nearby[cornerBuffer][:0]
	for _, i := range group {
		if w.lines[i].Seen() && (len(parts) == 0 || w.lines[parts[len(parts)-1]].body != w.lines[i].body) {
			parts = append(parts, i)
		}
	}
	slices.SortFunc(parts, func(i, j int) int { return w.lines[i].body - w.lines[j].body })
	parts = slices.CompactFunc(parts, func(i, j int) bool { return w.lines[i].body == w.lines[j].body })
	for k, i := range parts {
		for _, earlier := range parts[max(0, k-2):k] {
			w.linkJoint(movie.Joint{A: i, B: earlier})
		}
	}
	w.nearby[cornerBuffer] = parts
}

func (w *world) linkJoint(j movie.Joint) {
	f, g := &w.lines[j.A], &w.lines[j.B]
	if !f.Seen() || !g.Seen() || f.body == g.body || !w.free(f.body) && !w.free(g.body) {
		return
	}
	at, first := w.meetingPoint(f, g), len(w.links)
	if j.Turns && w.scene.Hypothesised {
		at = snapAbove(at, w.bodies[g.body].centre)
	}
	add := func(kind axiom, along movie.Point) {
		if kind == fixedAngle || along != (movie.Point{}) {
			w.link(kind, j.A, j.B, at, along, len(w.links) > first)
		}
	}
	slidesF, slidesG := j.SlidesA && f.length > w.tolerance, j.SlidesB && g.length > w.tolerance
	w.joints = append(w.joints, PlacedJoint{movie.Joint{A: j.A, B: j.B, Turns: j.Turns, SlidesA: slidesF && !(slidesG && w.parallel(f, g)), SlidesB: slidesG}, at})
	intoF, intoG := w.inward(f, at), w.inward(g, at)
	switch {
	case !slidesF && !slidesG:
		add(fixedPoint, right)
		add(fixedPoint, up)
	case !slidesF:
		add(fixedPoint, g.along.Perp())
		add(endStop, intoG)
	case !slidesG:
		add(fixedPoint, f.along.Perp())
		add(endStop, intoF.Scale(-1))
	case w.parallel(f, g):
		add(fixedPoint, g.along.Perp())
		if intoF.Dot(intoG) < 0 { // end to end
			add(endStop, intoG)
		}
	default: // the crossing is free to move, but an end may not draw back from the other segment
		add(endStop, facing(g.along.Perp(), intoF.Scale(-1)))
		add(endStop, facing(f.along.Perp(), intoG))
	}
	if !j.Turns {
		add(fixedAngle, movie.Point{})
	}
}

// hangingSlope is the tangent of the angle, 31°, within which a pivot of a hypothesised scene is straight above what hangs from it.
// A real thing's mass is not spread as its lines are, and a hook meets a handle only roughly where their lines do.
const hangingSlope = 0.6

// snapAbove moves a pivot straight above a centre of mass, if it is nearly so.
func snapAbove(pivot, centre movie.Point) movie.Point {
	if math.Abs(pivot.X-centre.X) <= hangingSlope*(pivot.Y-centre.Y) {
		pivot.X = centre.X
	}
	return pivot
}

// facing returns n or its opposite, whichever agrees with toward, and zero if neither does.
func facing(n, toward movie.Point) movie.Point { return n.Scale(sign(n.Dot(toward))) }

func sign(x float64) float64 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

// inward returns the direction into a segment from the end at which p lies, or zero if p is at neither end.
func (w *world) inward(l *line, p movie.Point) movie.Point {
	if t := l.station(p); min(t, l.length-t) <= w.tolerance {
		return l.along.Scale(sign(l.length/2 - t))
	}
	return movie.Point{}
}

// parallel reports whether the shorter segment keeps its distance from the other's line, to within the tolerance.
func (w *world) parallel(f, g *line) bool {
	sine := math.Abs(f.along.Cross(g.along))
	return sine <= flushSine && sine*min(f.length, g.length) <= w.tolerance
}

// meetingPoint returns where two segments cross or come closest. For two that lie along each other, it is the middle of that stretch.
func (w *world) meetingPoint(f, g *line) movie.Point {
	if p, ok := f.Intersection(g.Segment); ok && !w.parallel(f, g) {
		return p
	}
	gaps := [4]movie.Segment{
		{A: f.A, B: g.Closest(f.A)}, {A: f.B, B: g.Closest(f.B)},
		{A: g.A, B: f.Closest(g.A)}, {A: g.B, B: f.Closest(g.B)},
	}
	least := min(gaps[0].Len(), gaps[1].Len(), gaps[2].Len(), gaps[3].Len())
	box := movie.Bounds(nil)
	for _, gap := range gaps {
		if middle := gap.At(0.5); gap.Len() <= least+w.epsilon {
			box = box.Union(movie.Box{Min: middle, Max: middle})
		}
	}
	return box.Min.Add(box.Max).Scale(0.5)
}
