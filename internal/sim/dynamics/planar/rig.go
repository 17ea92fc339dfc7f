package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

// Drawing is a scene as someone drew or measured it, in which things that touch may be a little apart or sunk into each other.
// Its unit should make the things that move about a metre across.
type Drawing struct {
	Lines []movie.Segment
	// Layers has the layer of each line. Lines block each other only on one layer, and none is on a negative one.
	Layers []int
	Parts  []Part
	// Sides says how lines that lie on each other bear.
	Sides  []Side
	Joints []Joint
	// Floor says that there is one at y = 0.
	Floor     bool
	Tolerance float64
	Friction  float64
}

// Part is a rigid set of lines.
type Part struct {
	Lines []int
	Mass  float64
	Fixed bool
	// Radius, unless it is 0, makes it a disc about its centre of mass.
	Radius float64
}

// Side says that line By pushes line On along Normal.
type Side struct {
	On, By int
	Normal movie.Point
}

// crossingDepth is the overlap, in tolerances, beyond which two pieces are drawn across each other and so do not collide.
const crossingDepth = 3

// Rig is a drawing made ready to be played by any number of [Coarse] worlds. It does not change.
// Its bodies are the drawing's parts, and then the floor if there is one.
type Rig struct {
	bodies []Body
	round  []bool // per body: it is a disc
	// nonRotating has each body's shape with infinite inertia.
	nonRotating []Shape
	pieces      []piece // about their bodies' centres
	pairs       [][]pair
	joints      []joint
	// skin is the gap at which two pieces rest on each other, unless they touched in the drawing.
	skin, tolerance, friction float64
	floor                     int // its body, or -1
}

// NewRig takes a drawing apart into convex pieces. An outline that is closed and convex is filled, unless something lies inside it.
// Pieces that are within the tolerance rest on each other at the gap that they have, so that nothing settles or springs apart.
func NewRig(d *Drawing) *Rig {
	hollow := make([]bool, len(d.Parts))
	r, filled := newRig(d, hollow)
	if len(filled) > 0 {
		for _, part := range filled {
			hollow[part] = true
		}
		r, _ = newRig(d, hollow)
	}
	return r
}

// newRig also returns the parts that it filled although something lies inside them.
func newRig(d *Drawing, hollow []bool) (r *Rig, occupied []int) {
	r = &Rig{tolerance: d.Tolerance, friction: d.Friction, floor: -1}
	pieceOf := make([]int, len(d.Lines))
	for b, part := range d.Parts {
		r.addPart(d, part, hollow[b], pieceOf)
	}
	if d.Floor {
		r.addFloor()
	}
	sides := map[[2]int]movie.Point{}
	for _, s := range d.Sides {
		sides[[2]int{pieceOf[s.On], pieceOf[s.By]}], sides[[2]int{pieceOf[s.By], pieceOf[s.On]}] = s.Normal, s.Normal.Scale(-1)
	}
	pinned := map[[2]int]bool{}
	for _, j := range d.Joints {
		a, b := pieceOf[j.A], pieceOf[j.B]
		r.joints = append(r.joints, r.newJoint(j, d.Lines, r.pieces[a].body, r.pieces[b].body))
		pinned[[2]int{min(a, b), max(a, b)}] = r.pieces[a].isLine() || r.pieces[b].isLine()
	}
	return r, r.pairUp(sides, pinned)
}

func (r *Rig) addPart(d *Drawing, part Part, hollow bool, pieceOf []int) {
	outline, layer, oneLayer := make([]movie.Segment, len(part.Lines)), -1, true
	for k, i := range part.Lines {
		outline[k], layer, oneLayer = d.Lines[i], max(layer, d.Layers[i]), oneLayer && d.Layers[i] == d.Layers[part.Lines[0]]
		pieceOf[i] = len(r.pieces)
	}
	shape, centre := NewShape(outline)
	body, b := Body{Shape: shape.Weighing(part.Mass), Pose: Pose{Centre: centre}, Motion: Dynamic}, len(r.bodies)
	if part.Fixed {
		body.Motion = Kinematic
	}
	r.bodies, r.round = append(r.bodies, body), append(r.round, part.Radius > 0)
	r.nonRotating = append(r.nonRotating, Shape{mass: part.Mass, inertia: math.Inf(1)})
	switch hull := geom.HullOf(shape.edges); {
	case part.Radius > 0 && !hollow:
		r.pieces = append(r.pieces, newPiece(b, layer, []movie.Point{{}}, part.Radius))
	case oneLayer && !hollow && len(hull) > 2 && hull.DrawnBy(shape.edges, d.Tolerance):
		r.pieces = append(r.pieces, newPiece(b, layer, hull, 0))
	default:
		for k, i := range part.Lines {
			pieceOf[i] = len(r.pieces)
			r.pieces = append(r.pieces, newPiece(b, d.Layers[i], []movie.Point{shape.edges[k].A, shape.edges[k].B}, 0))
		}
	}
}

func (r *Rig) addFloor() {
	r.floor = len(r.bodies)
	r.bodies, r.round = append(r.bodies, Body{Shape: new(Shape)}), append(r.round, false)
	slab := []movie.Point{{X: -floorReach, Y: -floorReach}, {X: floorReach, Y: -floorReach}, {X: floorReach}, {X: -floorReach}}
	r.pieces = append(r.pieces, newPiece(r.floor, 0, slab, 0))
}

// pairUp notes the pieces that touch or cross in the drawing, and returns the bodies that are filled around another.
func (r *Rig) pairUp(sides map[[2]int]movie.Point, pinned map[[2]int]bool) (occupied []int) {
	r.pairs = make([][]pair, len(r.pieces))
	c := r.NewCoarse()
	var gaps []float64
	c.eachNearPair(r.tolerance, func(i, j int) {
		a, b := &c.placed[i], &c.placed[j]
		side, bears := sides[[2]int{i, j}]
		p := pair{other: j, manifold: manifoldSearch{r.tolerance, side, r.sideTolerance()}.of(a, b)}
		switch {
		case pinned[[2]int{i, j}]:
			p.ignored = true
		case p.count == 0 || p.gap() > r.tolerance:
			return
		case p.gap() >= -crossingDepth*r.tolerance:
			p.rest, gaps = p.gap(), append(gaps, p.gap())
		case b.body != r.floor:
			p.ignored = true
			for _, two := range [2][2]*piece{{a, b}, {b, a}} {
				if two[0].surrounds(two[1], r.tolerance) || bears && !two[0].isLine() {
					occupied = append(occupied, two[0].body)
				}
			}
		default:
			p.rest = p.gap()
		}
		r.pairs[i] = append(r.pairs[i], p)
	})
	r.skin = max(0, median.Of(gaps))
	return occupied
}

// sideTolerance returns how far a piece may seem to be on the far side of a line that it touches.
func (r *Rig) sideTolerance() float64 { return crossingDepth*r.tolerance + maxPenetration }

// surrounds reports whether a filled piece has all of another within it.
func (p *piece) surrounds(inner *piece, tolerance float64) bool {
	return !p.isLine() && !slices.ContainsFunc(inner.corners, func(q movie.Point) bool {
		if p.radius > 0 {
			return q.Sub(p.corners[0]).Len()+inner.radius > p.radius+tolerance
		}
		return geom.Hull(p.corners).Depth(q) < inner.radius-tolerance
	})
}
