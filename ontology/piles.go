package ontology

import (
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
)

// stackedBodies is the size of component above which the stacker costs little beside a solve of the whole.
const stackedBodies = 12

// solveInParts solves the component in hand into a state without its program. It reports false,
// and writes nothing, if the program is the cheaper way.
func (e *Engine) solveInParts(into *state) bool {
	if !slices.ContainsFunc(e.involved, e.anchors) {
		e.dropFreely(into)
		return true
	}
	if len(e.group) <= stackedBodies || e.embedded.Spread {
		return false
	}
	s := &e.stack
	s.begin(e, e.heaviest(), e.grips)
	for _, k := range e.involved[e.firmLinks:] {
		s.heldFaces.add(k)
	}
	for _, k := range e.involved {
		if old := e.base.loads[k]; old.across != 0 && !e.grips(k) {
			s.setLoad(k, load{along: old.along})
		}
	}
	for _, b := range e.group {
		s.wake(b)
	}
	if !s.takeTurns(len(e.group), s.patch.solve) {
		return false
	}
	for _, b := range e.group {
		into.motion[b] = s.motionOf(b)
	}
	for _, k := range e.involved {
		into.loads[k] = s.loadOf(k)
	}
	return true
}

// anchors reports whether a link leads to something fixed.
func (e *Engine) anchors(k int) bool { return !e.free(e.links[k].a) || !e.free(e.links[k].b) }

// conclude gives the engine's solution the verdict and the direction of a state that was found without the program.
func (e *Engine) conclude(st *state) {
	x, fastest := e.solution.Direction[:0], 0.0
	for _, b := range e.group {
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
		for _, b := range e.group {
			st.motion[b] = twist{}
		}
	}
}

// heaviest returns the largest mass in the component in hand.
func (e *Engine) heaviest() (mass float64) {
	for _, b := range e.group {
		if e.bodies[b].mass > mass {
			mass = e.bodies[b].mass
		}
	}
	return mass
}

// dropFreely gives a state the component in hand in free fall, in which nothing presses on anything.
func (e *Engine) dropFreely(into *state) {
	for _, b := range e.group {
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
		if load := st.loads[k]; e.grips(k) {
			lean := load.across / e.scene.Model.Friction
			y = append(y, max(0, load.along+lean)/2, max(0, load.along-lean)/2)
		} else {
			y = append(y, load.along)
		}
	}
	e.solution.Multipliers = y
	e.pose()
	return e.program.Check(&e.solution) == nil
}

// pile is the size of a component, and the mass of its heaviest body.
type pile struct {
	bodies   int
	heaviest float64
}

// findFirmPiles notes the large components that balance with no force that a removal might call in doubt:
// none on a corner pair, and no friction that a face has only because it is pressed.
func (e *Engine) findFirmPiles() {
	e.firmPiles = cleared(e.firmPiles, len(e.bodies))
	if len(e.bodies) <= stackedBodies {
		return
	}
	doubtful := func(k int) bool { return e.searched[k] || e.base.loads[k].across != 0 && !e.alwaysGrips(k) }
	moves := func(b int) bool { return e.base.motion[b] != twist{} }
	e.eachGroup(func() {
		if len(e.group) > stackedBodies && !slices.ContainsFunc(e.group, moves) && !slices.ContainsFunc(e.involved, doubtful) {
			found := pile{len(e.group), e.heaviest()}
			for _, b := range e.group {
				e.firmPiles[b] = found
			}
		}
	})
}

// rebalances reports whether the seeds, which have lost some loads, all lie in firm piles that plumb forces balance again.
// It looks at no body that does not feel the change.
func (e *Engine) rebalances() bool {
	least := pile{math.MaxInt, math.Inf(1)}
	for _, b := range e.seeds {
		if e.free(b) {
			least = pile{min(least.bodies, e.firmPiles[b].bodies), min(least.heaviest, e.firmPiles[b].heaviest)}
		}
	}
	if least.bodies == 0 || least.bodies == math.MaxInt {
		return false
	}
	s := &e.stack
	s.begin(e, least.heaviest, e.alwaysGrips)
	for _, b := range e.seeds {
		s.wake(b)
	}
	return s.takeTurns(least.bodies, s.patch.balance)
}
