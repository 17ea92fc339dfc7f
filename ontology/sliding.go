package ontology

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// maxSlidingBodies is the size of component up to which sliding is worth several more solves.
	maxSlidingBodies = 40
	// maxSlidingRounds bounds the search for the forces of sliding, which gains about a digit in two rounds.
	maxSlidingRounds = 16
	// slidingSlack is the error left in a force of sliding, as a share of the largest, when the search stops.
	slidingSlack = 1e-3
	// slipSpeed is the least slip, in units of gravity, that is not the solver's rounding.
	slipSpeed = 1e-6
)

// slide is the friction at a contact that slips.
type slide struct {
	sense float64 // 1 or -1 as the friction acts across the link or against that, and 0 where nothing slips
	force float64
}

// refineSliding corrects the motion of the current component, which falls. The rows of a friction cone
// push sliding bodies apart, so that a falling box can lift the ladder that leans on it. Here such a contact
// gets one smooth row and a constant drag instead, and the drag is adjusted until it obeys Coulomb's law.
// If it does not converge, or breaks a corner pair, the motion of the cones stands. So it does in a hypothesised scene,
// where a thing that slid exactly along a face tilted by noise would seem to sink. The solver must be set to spread its loads.
func (e *Engine) refineSliding(into *state) error {
	if !slices.ContainsFunc(e.involved, func(k int) bool { return e.slips(into, k) }) {
		return nil
	}
	outcome := dragChanged
	for round := 0; round < maxSlidingRounds && outcome == dragChanged; round++ {
		if outcome = dragReversed; e.solveOnce(&e.embedded, into) == nil && !e.solution.Balanced {
			outcome = e.adjustDrag(into)
		}
	}
	for _, k := range e.involved {
		e.slides[k] = slide{}
	}
	if outcome == dragConverged && len(e.violatedPairs(into)) == 0 {
		return nil
	}
	return e.solveOnce(&e.embedded, into)
}

type dragOutcome uint8

const (
	dragConverged dragOutcome = iota
	dragChanged
	dragReversed // a drag drives the slip that it should oppose
)

// adjustDrag sets the drag of each slipping contact from its load.
func (e *Engine) adjustDrag(st *state) dragOutcome {
	change, strongest := 0.0, 0.0
	for _, k := range e.involved {
		s := &e.slides[k]
		switch {
		case s.sense == 0 && e.slips(st, k):
			s.sense, change = -sign(e.slip(st, k)), math.Inf(1)
		case s.sense*e.slip(st, k) > slipSpeed && e.pressed(st, k):
			return dragReversed
		}
		force := s.sense * e.scene.Model.Friction * st.loads[k].along
		change, strongest, s.force = max(change, math.Abs(force-s.force)), max(strongest, math.Abs(force)), force
	}
	if change > slidingSlack*strongest {
		return dragChanged
	}
	return dragConverged
}

// slip returns the speed across a link at which its body a passes its body b.
func (e *Engine) slip(st *state, k int) float64 {
	l := &e.links[k]
	return e.velocity(st, l.a, l.at).Sub(e.velocity(st, l.b, l.at)).Dot(l.along.Perp())
}

// slips reports whether a contact with friction slides under load.
func (e *Engine) slips(st *state, k int) bool {
	return e.hasFriction(k) && math.Abs(e.slip(st, k)) > slipSpeed && e.facePressed(st, k)
}

// velocity returns that of a point of a body, which may be the Floor.
func (e *Engine) velocity(st *state, b int, at movie.Point) movie.Point {
	if !e.free(b) {
		return movie.Point{}
	}
	m := st.motion[b]
	return m.velocity.Add(at.Sub(e.bodies[b].centre).Perp().Scale(m.spin))
}

// addDrag adds the work of a slipping contact's drag to the cost of the program.
func (e *Engine) addDrag(k int) {
	l := &e.links[k]
	for _, b := range [2]int{l.a, l.b} {
		if e.free(b) {
			for _, t := range e.appendTerms(nil, l, l.along.Perp(), b, bodyUnknowns*e.slot[b]) {
				e.program.Cost[t.Unknown] -= e.slides[k].force * t.Coefficient
			}
		}
	}
}
