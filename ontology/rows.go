package ontology

import (
	"math"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// twistOf returns the motion for which a body's three unknowns stand.
func (b *body) twistOf(x []float64) twist {
	return twist{movie.Point{X: x[0], Y: x[1]}.Scale(b.linear), x[2] * b.angular}
}

// grips reports whether a link has the two rows of a friction cone.
func (e *Engine) grips(k int) bool { return e.rubs(k) && e.slides[k].sense == 0 }

// alwaysGrips reports whether a link has friction in the first solve of any component that holds it.
func (e *Engine) alwaysGrips(k int) bool {
	l, friction := &e.links[k], e.scene.Model.Friction
	needsNoLoad := !e.scene.Hypothesised || l.isLevel(friction)
	return friction > 0 && l.isContact() && l.face == firm && needsNoLoad
}

// rubs reports whether a link has friction.
func (e *Engine) rubs(k int) bool {
	return e.rough[k] && (e.links[k].face == firm || e.scene.Hypothesised || e.engaged[e.pairOfLink(k)])
}

// edges returns the directions of a link's rows: its own, or the two edges of its friction cone.
func (e *Engine) edges(k int) (directions [2]movie.Point, count int) {
	if !e.grips(k) {
		return cone(e.links[k].along, 0)
	}
	return cone(e.links[k].along, e.scene.Model.Friction)
}

// cone returns the edges of the friction cone about a normal, or that alone if there is no friction.
func cone(n movie.Point, friction float64) (directions [2]movie.Point, count int) {
	if friction == 0 {
		return [2]movie.Point{n}, 1
	}
	grip := n.Perp().Scale(friction)
	return [2]movie.Point{n.Add(grip), n.Sub(grip)}, 2
}

// wrench returns the force and the torque about its centre that body b gets from a unit of one of a link's rows.
func (e *Engine) wrench(l *link, direction movie.Point, b int) (movie.Point, float64) {
	torque := l.at.Sub(e.bodies[b].centre).Cross(direction)
	if l.axiom == fixedAngle {
		torque = 1
	}
	if b == l.b {
		return direction.Scale(-1), -torque
	}
	return direction, torque
}

// appendTerms appends a body's part of a row, for unknowns that begin at first.
func (e *Engine) appendTerms(terms []lp.Term, l *link, direction movie.Point, b, first int) []lp.Term {
	force, torque := e.wrench(l, direction, b)
	linear, angular := e.bodies[b].linear, e.bodies[b].angular
	return append(terms,
		lp.Term{Unknown: first, Coefficient: force.X * linear},
		lp.Term{Unknown: first + 1, Coefficient: force.Y * linear},
		lp.Term{Unknown: first + 2, Coefficient: torque * angular})
}

// pose writes the program of the component in hand. Its cost is the rate of change of potential energy.
func (e *Engine) pose() {
	e.program.Reset(3 * len(e.group))
	for slot, b := range e.group {
		cost := e.gravity.Scale(-math.Sqrt(e.bodies[b].mass))
		e.program.Cost[3*slot], e.program.Cost[3*slot+1] = cost.X, cost.Y
	}
	var buffer [6]lp.Term
	for _, k := range e.involved {
		l := &e.links[k]
		if e.slides[k].force != 0 {
			e.addDrag(k)
		}
		directions, count := e.edges(k)
		for _, direction := range directions[:count] {
			terms := buffer[:0]
			for _, b := range [2]int{l.a, l.b} {
				if e.free(b) {
					terms = e.appendTerms(terms, l, direction, b, 3*e.slot[b])
				}
			}
			e.program.Add(l.isEquality(), terms...)
		}
	}
}

// solveOnce decides the component in hand, with friction on the links that are marked rough.
func (e *Engine) solveOnce(solver lp.Solver, into *state) error {
	if solver == lp.Solver(&e.embedded) && e.solveInParts(into) {
		// A trial rests on the checks of its parts. What may be printed as a proof is checked against the whole program.
		if e.conclude(into); into == &e.trial || e.certifies(into) {
			return nil
		}
	}
	if e.pose(); len(e.group) > stackedBodies {
		e.wholeSolves++
	}
	if err := lp.Decide(solver, &e.program, &e.solution); err != nil {
		return err
	}
	e.readSolution(into)
	return nil
}

// readSolution turns the solution of the component in hand into its motion and its loads.
func (e *Engine) readSolution(into *state) {
	x, y := e.solution.Direction, e.solution.Multipliers
	for slot, b := range e.group {
		into.motion[b] = e.bodies[b].twistOf(x[3*slot:])
	}
	for _, k := range e.involved {
		if e.grips(k) {
			into.loads[k], y = load{y[0] + y[1], (y[0] - y[1]) * e.scene.Model.Friction}, y[2:]
		} else {
			into.loads[k], y = load{y[0], e.slides[k].force}, y[1:]
		}
	}
}

// force returns the force of link k on its body a.
func (e *Engine) force(st *state, k int) movie.Point { return st.loads[k].vector(&e.links[k]) }

// vector returns the force that is the load of a link.
func (c load) vector(l *link) movie.Point {
	return l.along.Scale(c.along).Add(l.along.Perp().Scale(c.across))
}
