package ontology

import (
	"math"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// bodyUnknowns is the number of unknowns of a body that can move: two of velocity, then one of spin.
const bodyUnknowns = 3

// twistOf returns the motion for which a body's three unknowns stand.
func (b *body) twistOf(x []float64) twist {
	return twist{movie.Point{X: x[0], Y: x[1]}.Scale(b.linear), x[2] * b.angular}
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

// buildProgram writes the program of the current component. Its cost is the rate of change of potential energy.
func (e *Engine) buildProgram() {
	e.program.Reset(bodyUnknowns * len(e.component))
	for slot, b := range e.component {
		cost := e.gravity.Scale(-math.Sqrt(e.bodies[b].mass))
		e.program.Cost[bodyUnknowns*slot], e.program.Cost[bodyUnknowns*slot+1] = cost.X, cost.Y
	}
	var buffer [2 * bodyUnknowns]lp.Term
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
					terms = e.appendTerms(terms, l, direction, b, bodyUnknowns*e.slot[b])
				}
			}
			e.program.Add(l.isEquality(), terms...)
		}
	}
}

// solveOnce decides the current component, with friction on the links that are marked rough.
func (e *Engine) solveOnce(solver lp.Solver, into *state) error {
	if solver == lp.Solver(&e.embedded) && e.solveInParts(into) {
		// A trial rests on the checks of its parts. What may be printed as a proof is checked against the whole program.
		if e.setSolution(into); into == &e.trial || e.certifies(into) {
			return nil
		}
	}
	if e.buildProgram(); len(e.component) > smallComponent {
		e.wholeSolves++
	}
	if err := lp.Decide(solver, &e.program, &e.solution); err != nil {
		return err
	}
	e.readSolution(into)
	return nil
}

// readSolution turns the solution of the current component into its motion and its loads.
func (e *Engine) readSolution(into *state) {
	x, y := e.solution.Direction, e.solution.Multipliers
	for slot, b := range e.component {
		into.motion[b] = e.bodies[b].twistOf(x[bodyUnknowns*slot:])
	}
	for _, k := range e.involved {
		if e.hasCone(k) {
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
