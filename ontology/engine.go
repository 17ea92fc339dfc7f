package ontology

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// Engine answers questions about scenes. The zero value is ready to use.
// It keeps its storage between calls, and serves one goroutine.
//
// It accepts any model. Where one contradicts the picture it makes the best of it; [Scene.Check] refuses such a model.
// An error that wraps [lp.ErrUncertified] means that there is no answer.
type Engine struct {
	// Solver, if set, decides verdicts and the paper's test in place of the embedded solver.
	// The initial acceleration always comes from the embedded one.
	Solver lp.Solver
	// Spread makes the forces of a verdict those of [Engine.Loads]. Otherwise they may use as few contacts as will do, which is faster.
	Spread bool

	world
	embedded      lp.Embedded
	program       lp.Program
	solution      lp.Solution
	propagator    propagator
	balancedPiles []pile // per body: its component if findBalancedPiles noted that, or else zero
	wholeSolves   int    // how many programs of large components have been solved, which tests keep an eye on
	base, trial   state
	absent        []bool // per object: taken away
	noFloor       bool
	gravity       movie.Point // of length 1: straight down, unless the scene is tilted
	liftedOff     int         // the object that alone has lost the floor, or none

	reached             marks   // the bodies that the last call of solveSeeds solved
	solved              []int   // the same, a component after another
	component, involved []int   // the bodies and links of the current component
	slot                []int   // per body: its place in component
	rough               []bool  // per link: it has friction
	slides              []slide // per link
	seeds               []int   // the bodies whose components are to be solved next
	objects             marks   // those that have been judged after one removal
	distance            []int   // per body: the links between it and the supporter being described
	supports            []Supporter

	// pairs lists the corner pairs of the current component. The links that they are held to follow the first unpairedLinks of involved.
	pairs         []int
	unpairedLinks int
	chosenPairs   marks
	engaged       []bool // per corner pair: it may have friction under a given model
	searched      []bool // per link: it took part in a search of the whole scene, and so may bear load in some case
	// cases is nil unless they are wanted. The first earlierCases are of earlier components.
	cases        []Case
	earlierCases int
}

// twist is the velocity of a body's centre, and its spin.
type twist struct {
	velocity movie.Point
	spin     float64
}

// load is what a link passes to its body a: a part along its direction, or a torque, and a part across it.
type load struct{ along, across float64 }

// state is a scene's initial acceleration, with the forces that go with it.
type state struct {
	motion []twist
	loads  []load
}

// target says what solveSeeds is to find.
type target uint8

const (
	certificate  target = iota // the proof of the verdict
	verdict                    // the same, always from the embedded solver
	acceleration               // the motion nearest to the true one, which differs under friction
)

// prepare reads a scene, and makes all of its bodies the seeds of the next solve.
func (e *Engine) prepare(s *Scene) error {
	if err := e.load(s); err != nil {
		return err
	}
	if err := e.findLinks(); err != nil {
		return err
	}
	e.embedded.Spread, e.propagator.order = false, e.propagator.order[:0]
	for _, st := range []*state{&e.base, &e.trial} {
		st.motion, st.loads = cleared(st.motion, len(e.bodies)), cleared(st.loads, len(e.links))
	}
	e.absent, e.noFloor, e.liftedOff = cleared(e.absent, len(s.Objects)), false, none
	e.slot, e.rough = resized(e.slot, len(e.bodies)), resized(e.rough, len(e.links))
	e.slides = cleared(e.slides, len(e.links))
	e.engaged, e.searched = cleared(e.engaged, len(e.links)), cleared(e.searched, len(e.links))
	e.cases, e.earlierCases, e.gravity = nil, 0, movie.Point{Y: -1}
	e.seedAll()
	return nil
}

func (e *Engine) seedAll() {
	e.seeds = resized(e.seeds, len(e.bodies))
	for b := range e.seeds {
		e.seeds[b] = b
	}
}

// present reports whether a body, which may be the Floor, has not been taken away.
func (e *Engine) present(b int) bool {
	if b == Floor {
		return !e.noFloor
	}
	o := e.bodies[b].object
	return o == none || !e.absent[o]
}

// inForce reports whether a link is in force: both its bodies are there, and it is not under an object that has lost the floor.
func (e *Engine) inForce(l *link) bool {
	lifted := l.b == Floor && e.liftedOff != none && e.objectOf(l.a) == e.liftedOff
	return e.present(l.a) && e.present(l.b) && !lifted
}

// solveSeeds solves the components that hold the seeds, and reports whether they all balance.
func (e *Engine) solveSeeds(into *state, goal target) (bool, error) {
	e.reached.reset(len(e.bodies))
	e.solved = e.solved[:0]
	stable := true
	for _, b := range e.seeds {
		if e.free(b) && e.present(b) && !e.reached.has(b) {
			e.selectComponent(b)
			if err := e.solveComponent(into, goal); err != nil {
				return false, fmt.Errorf("stability of what touches segment %d: %w", e.members.of(b)[0], err)
			}
			e.earlierCases = len(e.cases)
			stable = stable && e.solution.Balanced
		}
	}
	return stable, nil
}

// selectComponent makes the component of a body the current one: all that it can move, directly or not. Fixed bodies pass nothing on.
func (e *Engine) selectComponent(seed int) {
	first := len(e.solved)
	e.reached.add(seed)
	e.solved, e.involved, e.pairs = append(e.solved, seed), e.involved[:0], e.pairs[:0]
	for next := first; next < len(e.solved); next++ {
		b := e.solved[next]
		e.slot[b] = next - first
		for _, k := range e.linksByBody.of(b) {
			l := &e.links[k]
			if !e.inForce(l) {
				continue
			}
			other := l.other(b)
			switch {
			case l.a != b && e.free(other): // it is listed from the other body
			case l.face == unpaired:
				e.involved = append(e.involved, k)
			case l.face == firstFace:
				e.pairs = append(e.pairs, k)
			}
			if e.free(other) && e.reached.add(other) {
				e.solved = append(e.solved, other)
			}
		}
	}
	e.component, e.unpairedLinks = e.solved[first:], len(e.involved)
}

// solveComponent solves the current component. A given model balances if any forces within the friction cones do.
// A hypothesised one, and the motion of any that falls, have friction only where something presses.
func (e *Engine) solveComponent(into *state, goal target) error {
	friction, given := e.scene.Model.Friction, !e.scene.Hypothesised
	if given || friction == 0 {
		e.roughen(func(*link) bool { return friction > 0 })
		if err := e.solveEngaging(e.solverFor(goal), into); err != nil || e.solution.Balanced || friction == 0 || goal != acceleration {
			return err
		}
	}
	sliding := given && goal == acceleration && len(e.component) <= maxSlidingBodies
	if sliding {
		// Which faces press, and how hard they drag, depends on how the load is split, so the split must be unique.
		defer func(spread bool) { e.embedded.Spread = spread }(e.embedded.Spread)
		e.embedded.Spread = true
	}
	smoothed := e.roughen(func(l *link) bool {
		return l.isLevel(friction) || given && e.still(into, l.a) && e.still(into, l.b)
	})
	if given && !smoothed && !sliding {
		return nil // the program is the one that was just solved
	}
	for {
		if err := e.solvePairs(&e.embedded, into); err != nil {
			return err
		}
		if e.solution.Balanced || !e.roughenPressed(into) {
			break
		}
	}
	switch {
	case goal == certificate && e.Solver != nil:
		return e.solvePairs(e.Solver, into)
	case sliding && !e.solution.Balanced:
		return e.refineSliding(into)
	}
	return nil
}

func (e *Engine) solverFor(goal target) lp.Solver {
	if goal == certificate && e.Solver != nil {
		return e.Solver
	}
	return &e.embedded
}

// speed returns the root mean square speed of a body's points.
func (e *Engine) speed(st *state, b int) float64 {
	m, body := st.motion[b], &e.bodies[b]
	return math.Sqrt(m.velocity.Dot(m.velocity) + m.spin*m.spin*body.inertia/body.mass)
}

// fastest returns the greatest speed of a body of the current component.
func (e *Engine) fastest(st *state) (speed float64) {
	for _, b := range e.component {
		speed = max(speed, e.speed(st, b))
	}
	return speed
}

func (e *Engine) still(st *state, b int) bool { return !e.free(b) || e.speed(st, b) <= stillSpeed }

// eachComponent makes each component of what is present the current one, in turn.
func (e *Engine) eachComponent(visit func()) {
	e.reached.reset(len(e.bodies))
	e.solved = e.solved[:0]
	for b := range e.bodies {
		if e.free(b) && e.present(b) && !e.reached.has(b) {
			e.selectComponent(b)
			visit()
		}
	}
}

// selectAll makes one current component of all that is present and can move.
// Each contact has the friction that it has in the verdict.
func (e *Engine) selectAll() error {
	for k := range e.links {
		e.rough[k] = e.scene.Model.Friction > 0 && e.links[k].isContact()
	}
	if e.scene.Hypothesised || len(e.cornerPairs) > 0 {
		e.seedAll()
		if _, err := e.solveSeeds(&e.trial, certificate); err != nil {
			return err
		}
	}
	var involved, pairs []int
	e.eachComponent(func() { involved, pairs = append(involved, e.involved...), append(pairs, e.pairs...) })
	slices.Sort(involved)
	slices.Sort(e.solved)
	e.component, e.involved, e.pairs, e.unpairedLinks = e.solved, involved, pairs, len(involved)
	for slot, b := range e.component {
		e.slot[b] = slot
	}
	return nil
}
