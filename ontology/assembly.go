package ontology

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// Assembly is a scene as the axioms read it: which segments move as one, and where those bodies touch and are joined.
// It is what a simulator needs in order to start as the linear program does.
type Assembly struct {
	Bodies []Body
	// Layers has the layer of each segment, with those that share a segment made one. It is negative for a segment on none.
	Layers []int
	// Contacts has each point of contact. Its By may be the [Floor].
	Contacts []Face
	// Joints includes the welds between the objects of a rigid group. A joint between parallel segments slides along one at most.
	Joints []PlacedJoint
}

// Body is a set of segments of one object that move as one.
type Body struct {
	// Object is negative for segments that belong to none.
	Object   int
	Segments []int
	Mass     float64
	Grounded bool
	// Radius is that of a [Disc], and otherwise 0.
	Radius float64
}

// PlacedJoint is a joint, with the point at which it acts.
type PlacedJoint struct {
	movie.Joint
	At movie.Point
}

// Assemble finds the bodies of a scene and what links them. It solves nothing.
func (e *Engine) Assemble(s *Scene) (Assembly, error) {
	if err := e.prepare(s); err != nil {
		return Assembly{}, err
	}
	a := Assembly{Bodies: make([]Body, len(e.bodies)), Layers: make([]int, len(e.lines))}
	for b, body := range e.bodies {
		a.Bodies[b] = Body{body.object, slices.Clone(e.members.of(b)), body.mass / e.scale, body.fixed, body.radius / e.scale}
	}
	for i := range e.lines {
		a.Layers[i] = e.lines[i].layer
	}
	for k := range e.links {
		if l := &e.links[k]; l.isContact() {
			a.Contacts = append(a.Contacts, Face{l.f, l.g, l.at.Scale(1 / e.scale), l.along})
		}
	}
	for _, j := range e.joints {
		a.Joints = append(a.Joints, PlacedJoint{j.Joint, j.At.Scale(1 / e.scale)})
	}
	return a, nil
}
