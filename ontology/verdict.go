package ontology

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// Verdict says whether a scene is stable, with the checked certificate.
type Verdict struct {
	Stable bool
	// Forces, for a stable scene, has an entry for each point of contact and each joint. They balance every weight.
	Forces []Force
	// Motion, for an unstable scene, has an entry per segment. It obeys every axiom and lowers the centre of mass.
	// From the embedded solver and without friction, it is the initial acceleration, in units of gravity.
	Motion []Motion
	// Cases completes the proof of a stable scene that needs corners which rest exactly on corners. One such corner may slip
	// off either face of the other, so forces must be found whichever it takes, and Forces alone are those of one way.
	Cases []Case
}

// Case balances one pile, on the assumption that some corners bear on the given faces. At any other
// such corners, its force suits both faces.
// However a face is chosen at each place, some case of the pile agrees with that choice.
type Case struct {
	// Pile numbers, from 0, the sets of touching things that have cases.
	Pile  int
	Faces []Face
	// Forces has those on the pile that are not zero.
	Forces []Force
}

// Face is one of the two ways in which corners that coincide can bear on each other. Normal points from segment By to segment On.
type Face struct {
	On, By     int
	At, Normal movie.Point
}

// Force is what segment By, or the [Floor], exerts on segment On. By feels the opposite.
type Force struct {
	On, By int
	// Joint tells a joint from a contact.
	Joint      bool
	At, Vector movie.Point
	// Torque is the counterclockwise couple in a joint that does not turn.
	Torque float64
}

// Motion is how a segment starts to move.
type Motion struct {
	// A and B are the velocities of the endpoints.
	A, B movie.Point
	// Spin is counterclockwise, in radians per unit of length that a thing in free fall would cover.
	Spin float64
}

// Verdict decides whether a scene is stable.
func (e *Engine) Verdict(s *Scene) (Verdict, error) {
	if err := e.prepare(s); err != nil {
		return Verdict{}, err
	}
	e.embedded.Spread, e.cases = e.Spread, []Case{}
	stable, err := e.solveSeeds(&e.base, certificate)
	switch {
	case err != nil:
		return Verdict{}, err
	case stable:
		return Verdict{Stable: true, Forces: e.forces(&e.base, e.reportedLinks()), Cases: append([]Case(nil), e.cases...)}, nil
	}
	return Verdict{Motion: e.motions()}, nil
}

// reportedLinks lists the links that always hold, and those of corner pairs that bear load in the whole scene.
func (e *Engine) reportedLinks() []int {
	links := make([]int, 0, len(e.links))
	for k := range e.links {
		if e.links[k].face == unpaired || e.base.loads[k] != (load{}) {
			links = append(links, k)
		}
	}
	return links
}

// noteCase adds the forces that balance the current component to the cases, if those are wanted.
func (e *Engine) noteCase(st *state) {
	if e.cases == nil {
		return
	}
	var c Case
	if e.earlierCases > 0 {
		c.Pile = e.cases[e.earlierCases-1].Pile + 1
	}
	for _, k := range e.involved[e.unpairedLinks:] {
		if l := &e.links[k]; e.needsFace(st, k) {
			c.Faces = append(c.Faces, Face{l.f, l.g, l.at.Scale(1 / e.scale), l.along})
		}
	}
	for _, f := range e.forces(st, slices.Sorted(slices.Values(e.involved))) {
		if f.Vector != (movie.Point{}) || f.Torque != 0 {
			c.Forces = append(c.Forces, f)
		}
	}
	e.cases = append(e.cases, c)
}

// forces returns those of some links, which are in order.
func (e *Engine) forces(st *state, links []int) []Force {
	forces := make([]Force, 0, len(links))
	for _, k := range links {
		l := &e.links[k]
		if l.isContact() || !l.continues {
			forces = append(forces, Force{On: l.f, By: l.g, Joint: !l.isContact(), At: l.at.Scale(1 / e.scale)})
		}
		f := &forces[len(forces)-1]
		f.Vector = f.Vector.Add(e.force(st, k).Scale(1 / e.scale))
		if l.axiom == fixedAngle {
			f.Torque = st.loads[k].along / e.scale / e.scale
		}
	}
	for k, f := range forces { // name first what is held up
		if f.By != Floor && e.free(e.lines[f.By].body) && (f.Vector.Y < 0 || !e.free(e.lines[f.On].body)) {
			forces[k].On, forces[k].By, forces[k].Vector, forces[k].Torque = f.By, f.On, f.Vector.Scale(-1), -f.Torque
		}
	}
	return forces
}

func (e *Engine) motions() []Motion {
	motions := make([]Motion, len(e.lines))
	for i := range e.lines {
		l := &e.lines[i]
		if l.body == none || e.still(&e.base, l.body) {
			continue
		}
		motions[i] = Motion{e.velocity(&e.base, l.body, l.A), e.velocity(&e.base, l.body, l.B), e.base.motion[l.body].spin * e.scale}
	}
	return motions
}
