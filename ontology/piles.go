package ontology

import (
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
)

// smallComponent is the size of component above which the propagator costs little beside a solve of the whole.
const smallComponent = 12

// solveInParts solves the current component into a state without its program. It reports false,
// and writes nothing, if the program is the cheaper way.
func (e *Engine) solveInParts(into *state) bool {
	if !slices.ContainsFunc(e.involved, e.isAnchor) {
		e.dropFreely(into)
		return true
	}
	if len(e.component) <= smallComponent || e.embedded.Spread {
		return false
	}
	s := &e.propagator
	s.begin(e, e.heaviest(), e.hasCone)
	for _, k := range e.involved[e.unpairedLinks:] {
		s.chosenFaces.add(k)
	}
	for _, k := range e.involved {
		if old := e.base.loads[k]; old.across != 0 && !e.hasCone(k) {
			s.setLoad(k, load{along: old.along})
		}
	}
	for _, b := range e.component {
		s.enqueue(b)
	}
	if !s.propagate(len(e.component), s.patch.solve) {
		return false
	}
	for _, b := range e.component {
		into.motion[b] = s.motionOf(b)
	}
	for _, k := range e.involved {
		into.loads[k] = s.loadOf(k)
	}
	return true
}

// isAnchor reports whether a link leads to something fixed.
func (e *Engine) isAnchor(k int) bool { return !e.free(e.links[k].a) || !e.free(e.links[k].b) }

// setSolution gives the engine's solution the verdict and the direction of a state that was found without the program.
func (e *Engine) setSolution(st *state) {
	x, fastest := e.solution.Direction[:0], 0.0
	for _, b := range e.component {
		if m := st.motion[b]; m == (twist{}) {
			x = append(x, 0, 0, 0)
		} else {
			linear, angular := e.bodies[b].linear, e.bodies[b].angular
			x = append(x, m.velocity.X/linear, m.velocity.Y/linear, m.spin/angular)
			fastest = max(fastest, math.Abs(m.velocity.X/linear), math.Abs(m.velocity.Y/linear), math.Abs(m.spin/angular))
		}
	}
	e.solution.Direction, e.solution.Balanced = x, fastest <= lp.BalanceSlack*math.Sqrt(e.heaviest())
	if e.solution.Balanced && fastest > 0 {
		clear(x)
		for _, b := range e.component {
			st.motion[b] = twist{}
		}
	}
}

// heaviest returns the largest mass in the current component.
func (e *Engine) heaviest() (mass float64) {
	for _, b := range e.component {
		if e.bodies[b].mass > mass {
			mass = e.bodies[b].mass
		}
	}
	return mass
}

// dropFreely gives a state the current component in free fall, in which nothing presses on anything.
func (e *Engine) dropFreely(into *state) {
	for _, b := range e.component {
		into.motion[b] = twist{velocity: e.gravity}
	}
	for _, k := range e.involved {
		into.loads[k] = load{}
	}
}

// certifies reports whether the loads of a state, or the direction that was concluded from it, pass the check of the program.
func (e *Engine) certifies(st *state) bool {
	y := e.solution.Multipliers[:0]
	for _, k := range e.involved {
		if load := st.loads[k]; e.hasCone(k) {
			lean := load.across / e.scene.Model.Friction
			y = append(y, max(0, load.along+lean)/2, max(0, load.along-lean)/2)
		} else {
			y = append(y, load.along)
		}
	}
	e.solution.Multipliers = y
	e.buildProgram()
	return e.program.Check(&e.solution) == nil
}

// pile is the size of a component, and the mass of its heaviest body.
type pile struct {
	bodies   int
	heaviest float64
}

// findBalancedPiles notes the large components that balance with no force that a removal might call in doubt:
// none on a corner pair, and no friction that a face has only because it is pressed.
func (e *Engine) findBalancedPiles() {
	e.balancedPiles = cleared(e.balancedPiles, len(e.bodies))
	if len(e.bodies) <= smallComponent {
		return
	}
	doubtful := func(k int) bool { return e.searched[k] || e.base.loads[k].across != 0 && !e.alwaysHasCone(k) }
	moves := func(b int) bool { return e.base.motion[b] != twist{} }
	e.eachComponent(func() {
		if len(e.component) > smallComponent && !slices.ContainsFunc(e.component, moves) && !slices.ContainsFunc(e.involved, doubtful) {
			found := pile{len(e.component), e.heaviest()}
			for _, b := range e.component {
				e.balancedPiles[b] = found
			}
		}
	})
}

// rebalances reports whether the seeds, which have lost some loads, all lie in balanced piles that vertical forces balance again.
// It looks at no body that does not feel the change.
func (e *Engine) rebalances() bool {
	least := pile{math.MaxInt, math.Inf(1)}
	for _, b := range e.seeds {
		if e.free(b) {
			least = pile{min(least.bodies, e.balancedPiles[b].bodies), min(least.heaviest, e.balancedPiles[b].heaviest)}
		}
	}
	if least.bodies == 0 || least.bodies == math.MaxInt {
		return false
	}
	s := &e.propagator
	s.begin(e, least.heaviest, e.alwaysHasCone)
	for _, b := range e.seeds {
		s.enqueue(b)
	}
	return s.propagate(least.bodies, s.patch.balance)
}
