package ontology

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// toleranceShare is the default tolerance, as a share of the median length. It forgives
	// coordinates written with four digits, and is too small a gap to see.
	toleranceShare = 1e-3
	// epsilonShare is the share of the tolerance within which two places are exactly the same.
	epsilonShare = 1e-3
	// none is the index of a body, an object or a layer that is not there. It differs from Floor.
	none = -2
)

// DefaultTolerance returns the tolerance of exact drawings: a thousandth of the median length of the segments.
func DefaultTolerance(segments []movie.Segment) float64 {
	lengths := make([]float64, 0, len(segments))
	for _, s := range segments {
		if length := math.Hypot(s.B.X-s.A.X, s.B.Y-s.A.Y); length > 0 {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) == 0 {
		return toleranceShare
	}
	return toleranceShare * median.High(lengths)
}

// line is a segment with what is known of it.
type line struct {
	movie.Segment
	along               movie.Point // the unit vector from A to B
	length, mass        float64
	body, object, layer int
	grounded            bool
}

// height returns the signed distance of p from the line, positive to its left.
func (l *line) height(p movie.Point) float64 { return l.along.Cross(p.Sub(l.A)) }

// station returns how far along the line p lies, from A.
func (l *line) station(p movie.Point) float64 { return l.along.Dot(p.Sub(l.A)) }

// within reports whether p is no further than gap from the segment.
func (l *line) within(p movie.Point, gap float64) bool {
	h, t := l.height(p), l.station(p)
	if t > 0 {
		if t -= l.length; t < 0 {
			t = 0
		}
	}
	return h*h+t*t <= gap*gap && (l.length > 0 || near(l.A, p, gap))
}

func near(p, q movie.Point, gap float64) bool {
	d := p.Sub(q)
	return d.Dot(d) <= gap*gap
}

// body is a set of segments of one object that move as one.
type body struct {
	object         int
	fixed, jointed bool
	mass, inertia  float64
	// linear and angular turn its unknowns into its velocity and its spin. They make the length of a motion its
	// kinetic energy, so that by Gauss's principle the allowed motion nearest to free fall is the true one.
	linear, angular float64
	centre          movie.Point
	outline         outline
	disc
}

// world is a scene made ready for the axioms. Its lengths are the scene's times scale.
type world struct {
	scene              *Scene
	scale              float64 // a power of two, so that scaling is exact and no square overflows
	tolerance, epsilon float64
	lines              []line
	bodies             []body
	members            lists // the lines of each body
	parts              lists // the bodies of each object
	links              []link
	joints             []PlacedJoint
	linksByBody        lists           // the links of each body
	cornerPairs        map[[2]int]bool // by the earliest segment of each body at the corner

	sets      disjoint.Sets
	index     lineIndex
	nearPairs int // the work that the search for contacts has done
	nearby    [buffers][]int
}

// The searches about one contact are nested, so each level has a buffer of its own. Between contacts the first is free for other uses.
const (
	cornerBuffer = iota
	faceBuffer
	branchBuffer
	buffers
)

// load finds the bodies of a scene.
func (w *world) load(s *Scene) error {
	if err := s.validate(); err != nil {
		return err
	}
	w.scene = s
	w.measure()
	for o, object := range s.Objects {
		for _, i := range object.Segments {
			w.lines[i].object = o
		}
	}
	for _, i := range s.Model.Grounded {
		w.lines[i].grounded = true
	}
	w.findLayers()
	w.findBodies()
	w.weigh()
	return w.findDiscs()
}

func (w *world) measure() {
	s, longest := w.scene, 0.0
	for _, g := range s.Segments {
		if extent := math.Abs(g.B.X-g.A.X) + math.Abs(g.B.Y-g.A.Y); extent > longest {
			longest = extent
		}
	}
	_, exponent := math.Frexp(longest)
	w.scale = math.Ldexp(1, -exponent)
	if w.tolerance = s.Tolerance * w.scale; !(s.Tolerance > 0) {
		w.tolerance = DefaultTolerance(s.Segments) * w.scale
	}
	w.epsilon = epsilonShare * w.tolerance
	w.lines = resized(w.lines, len(s.Segments))
	for i, g := range s.Segments {
		l := &w.lines[i]
		*l = line{}
		l.A, l.B, l.body, l.object, l.layer = g.A.Scale(w.scale), g.B.Scale(w.scale), none, none, none
		if l.length = l.Len(); l.length > 0 {
			l.along = l.B.Sub(l.A).Scale(1 / l.length)
		}
	}
}

// findLayers numbers the layers. Two that share a segment are one, since "same layer" is transitive.
func (w *world) findLayers() {
	layers := w.scene.Model.Layers
	w.sets = singletons(w.sets, len(layers))
	for k, layer := range layers {
		for _, i := range layer {
			if l := &w.lines[i]; l.layer != none {
				w.sets.Join(l.layer, k)
			} else if l.length > 0 {
				l.layer = k
			}
		}
	}
	for i := range w.lines {
		if l := &w.lines[i]; l.layer != none {
			l.layer = w.sets.Find(l.layer)
		}
	}
}

// findBodies merges the segments of one object that are welded, or grounded.
// A weld between two objects stays a joint, so that either can be taken away.
func (w *world) findBodies() {
	model := &w.scene.Model
	w.sets = singletons(w.sets, len(w.lines))
	for _, group := range model.Rigid {
		w.weld(group)
	}
	w.weld(model.Grounded)
	for _, j := range model.Joints {
		if f, g := &w.lines[j.A], &w.lines[j.B]; isWeld(j) && f.Seen() && g.Seen() && f.object == g.object {
			w.sets.Join(j.A, j.B)
		}
	}
	w.bodies = w.bodies[:0]
	for i := range w.lines {
		l, root := &w.lines[i], &w.lines[w.sets.Find(i)]
		if !l.Seen() {
			continue
		}
		if root.body == none {
			root.body = len(w.bodies)
			w.bodies = append(w.bodies, body{object: l.object})
		}
		l.body = root.body
	}
	for _, j := range model.Joints {
		if a, b := w.lines[j.A].body, w.lines[j.B].body; a != none && b != none {
			w.bodies[a].jointed, w.bodies[b].jointed = true, true
		}
	}
	w.members.group(len(w.bodies), len(w.lines), func(i int) (int, int) { return w.lines[i].body, none })
	w.parts.group(len(w.scene.Objects), len(w.bodies), func(b int) (int, int) { return w.bodies[b].object, none })
}

func isWeld(j movie.Joint) bool { return !j.Turns && !j.SlidesA && !j.SlidesB }

// weld merges those of the segments that belong to the same object.
func (w *world) weld(segments []int) {
	if byObject := func(i, j int) int { return w.lines[i].object - w.lines[j].object }; !slices.IsSortedFunc(segments, byObject) {
		segments = append(w.nearby[cornerBuffer][:0], segments...)
		slices.SortFunc(segments, byObject)
		w.nearby[cornerBuffer] = segments
	}
	last := none
	for _, i := range segments {
		if w.lines[i].Seen() {
			if last != none && w.lines[last].object == w.lines[i].object {
				w.sets.Join(last, i)
			}
			last = i
		}
	}
}

func (w *world) weigh() {
	w.weighLines()
	for b := range w.bodies {
		body, members := &w.bodies[b], w.members.of(b)
		origin, moment := w.lines[members[0]].A, movie.Point{}
		for _, i := range members {
			l := &w.lines[i]
			body.fixed = body.fixed || l.grounded
			body.mass += l.mass
			moment = moment.Add(l.At(0.5).Sub(origin).Scale(l.mass))
		}
		body.centre = origin.Add(moment.Scale(1 / body.mass))
		for _, i := range members {
			l := &w.lines[i]
			extent, arm := w.extentOf(l), l.At(0.5).Sub(body.centre)
			body.inertia += l.mass * (extent*extent/12 + arm.Dot(arm))
		}
		body.linear, body.angular = 1/math.Sqrt(body.mass), 1/math.Sqrt(body.inertia)
	}
}

// weighLines gives each line its extent as its mass, or its share of the mass that its object has.
func (w *world) weighLines() {
	for i := range w.lines {
		if l := &w.lines[i]; l.Seen() {
			l.mass = w.extentOf(l)
		}
	}
	for o, mass := range w.scene.Masses {
		if mass == 0 {
			continue
		}
		segments, extent := w.scene.Objects[o].Segments, 0.0
		for _, i := range segments {
			extent += w.lines[i].mass
		}
		for _, i := range segments {
			w.lines[i].mass *= mass * w.scale / extent
		}
	}
}

// extentOf returns a segment's length. A dot counts as the shortest line that can be told from one.
func (w *world) extentOf(l *line) float64 {
	if l.length > w.epsilon {
		return l.length
	}
	return w.tolerance
}

// objectOf returns the object of a body, which may be the Floor.
func (w *world) objectOf(b int) int {
	if b == Floor {
		return Floor
	}
	return w.bodies[b].object
}

// free reports whether a body, which may be the Floor, can move.
func (w *world) free(b int) bool { return b != Floor && !w.bodies[b].fixed }
