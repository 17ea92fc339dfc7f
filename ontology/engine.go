package ontology

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// pressedShare is the least force, as a share of the lighter body's weight, that counts as load and not as rounding.
const pressedShare = 1e-5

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
	embedded    lp.Embedded
	program     lp.Program
	solution    lp.Solution
	stack       stacker
	firmPiles   []pile // per body: its component if that is firm, or else zero
	wholeSolves int    // how many programs of large components have been solved, which tests keep an eye on
	base, trial state
	absent      []bool // per object: taken away
	noFloor     bool
	gravity     movie.Point // of length 1: straight down, unless the scene is tilted
	liftedOff   int         // the object that alone has lost the floor, or none

	reached         marks   // the bodies that the last call of settle solved
	solved          []int   // the same, a component after another
	group, involved []int   // the bodies and links of the component in hand
	slot            []int   // per body: its place in group
	rough           []bool  // per link: it has friction
	slides          []slide // per link
	seeds           []int
	objects         marks
	distance        []int
	supports        []Supporter

	// pairs lists the corner pairs of the component in hand. The links that they are held to follow the first firmLinks of involved.
	pairs     []int
	firmLinks int
	held      marks
	engaged   []bool // per corner pair: it may have friction under a given model
	searched  []bool // per link: it took part in a search of the whole scene, and so may bear load in some case
	// cases is nil unless they are wanted. The first settledCases are of earlier components.
	cases        []Case
	settledCases int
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

// aim says what settle is to find.
type aim uint8

const (
	certificate  aim = iota // the proof of the verdict
	verdict                 // the same, always from the embedded solver
	acceleration            // the motion nearest to the true one, which differs under friction
)

// prepare reads a scene, and makes all of its bodies the seeds of the next solve.
func (e *Engine) prepare(s *Scene) error {
	if err := e.load(s); err != nil {
		return err
	}
	if err := e.findLinks(); err != nil {
		return err
	}
	e.embedded.Spread, e.stack.order = false, e.stack.order[:0]
	for _, st := range []*state{&e.base, &e.trial} {
		st.motion, st.loads = cleared(st.motion, len(e.bodies)), cleared(st.loads, len(e.links))
	}
	e.absent, e.noFloor, e.liftedOff = cleared(e.absent, len(s.Objects)), false, none
	e.slot, e.rough = resized(e.slot, len(e.bodies)), resized(e.rough, len(e.links))
	e.slides = cleared(e.slides, len(e.links))
	e.engaged, e.searched = cleared(e.engaged, len(e.links)), cleared(e.searched, len(e.links))
	e.cases, e.settledCases, e.gravity = nil, 0, movie.Point{Y: -1}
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

// holds reports whether a link is in force: both its bodies are there, and it is not under an object that has lost the floor.
func (e *Engine) holds(l *link) bool {
	lifted := l.b == Floor && e.liftedOff != none && e.objectOf(l.a) == e.liftedOff
	return e.present(l.a) && e.present(l.b) && !lifted
}

// settle solves the components that hold the seeds, and reports whether they all balance.
func (e *Engine) settle(into *state, goal aim) (bool, error) {
	e.reached.reset(len(e.bodies))
	e.solved = e.solved[:0]
	stable := true
	for _, b := range e.seeds {
		if e.free(b) && e.present(b) && !e.reached.has(b) {
			e.gather(b)
			if err := e.solveGroup(into, goal); err != nil {
				return false, fmt.Errorf("stability of what touches segment %d: %w", e.members.of(b)[0], err)
			}
			e.settledCases = len(e.cases)
			stable = stable && e.solution.Balanced
		}
	}
	return stable, nil
}

// gather takes in hand the component of a body: all that it can move, directly or not. Fixed bodies pass nothing on.
func (e *Engine) gather(seed int) {
	first := len(e.solved)
	e.reached.add(seed)
	e.solved, e.involved, e.pairs = append(e.solved, seed), e.involved[:0], e.pairs[:0]
	for next := first; next < len(e.solved); next++ {
		b := e.solved[next]
		e.slot[b] = next - first
		for _, k := range e.ties.of(b) {
			l := &e.links[k]
			if !e.holds(l) {
				continue
			}
			other := l.other(b)
			switch {
			case l.a != b && e.free(other): // its turn comes with the other body
			case l.face == firm:
				e.involved = append(e.involved, k)
			case l.face == firstFace:
				e.pairs = append(e.pairs, k)
			}
			if e.free(other) && e.reached.add(other) {
				e.solved = append(e.solved, other)
			}
		}
	}
	e.group, e.firmLinks = e.solved[first:], len(e.involved)
}

// roughen sets which contacts of the component in hand have friction, and reports whether some have none.
func (e *Engine) roughen(has func(l *link) bool) (smooth bool) {
	for _, k := range e.involved[:e.firmLinks] {
		l := &e.links[k]
		e.rough[k] = l.isContact() && has(l)
		smooth = smooth || l.isContact() && !e.rough[k]
	}
	for _, k := range e.pairs {
		e.rough[k], e.rough[k+1] = has(&e.links[k]), has(&e.links[k+1])
		smooth = smooth || !e.rough[k] || !e.rough[k+1]
	}
	return smooth
}

// solveGroup solves the component in hand. A given model balances if any forces within the friction cones do.
// A hypothesised one, and the motion of any that falls, have friction only where something presses.
func (e *Engine) solveGroup(into *state, goal aim) error {
	friction, given := e.scene.Model.Friction, !e.scene.Hypothesised
	if given || friction == 0 {
		e.roughen(func(*link) bool { return friction > 0 })
		if err := e.solveEngaging(e.solverFor(goal), into); err != nil || e.solution.Balanced || friction == 0 || goal != acceleration {
			return err
		}
	}
	sliding := given && goal == acceleration && len(e.group) <= maxSlidingBodies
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

func (e *Engine) solverFor(goal aim) lp.Solver {
	if goal == certificate && e.Solver != nil {
		return e.Solver
	}
	return &e.embedded
}

// roughenPressed gives friction to each smooth face that bears load, and reports whether there was one.
func (e *Engine) roughenPressed(st *state) bool {
	found := false
	for _, k := range e.involved {
		if e.links[k].isContact() && !e.rough[k] && e.facePressed(st, k) {
			e.rough[k], found = true, true
		}
	}
	return found
}

// facePressed reports whether a contact bears load, or the other end of its face does.
func (e *Engine) facePressed(st *state, k int) bool {
	endBefore, endAfter := e.links[k].continues, k+1 < len(e.links) && e.links[k+1].continues
	return e.pressed(st, k) || endBefore && e.pressed(st, k-1) || endAfter && e.pressed(st, k+1)
}

func (e *Engine) pressed(st *state, k int) bool {
	l, lighter := &e.links[k], math.Inf(1)
	for _, b := range [2]int{l.a, l.b} {
		if e.free(b) {
			lighter = min(lighter, e.bodies[b].mass)
		}
	}
	return math.Abs(st.loads[k].along) > pressedShare*lighter
}

// speed returns the root mean square speed of a body's points.
func (e *Engine) speed(st *state, b int) float64 {
	m, body := st.motion[b], &e.bodies[b]
	return math.Sqrt(m.velocity.Dot(m.velocity) + m.spin*m.spin*body.inertia/body.mass)
}

// fastest returns the greatest speed of a body of the component in hand.
func (e *Engine) fastest(st *state) (speed float64) {
	for _, b := range e.group {
		speed = max(speed, e.speed(st, b))
	}
	return speed
}

func (e *Engine) still(st *state, b int) bool { return !e.free(b) || e.speed(st, b) <= stillSpeed }

// eachGroup takes each component of what is present in hand, in turn.
func (e *Engine) eachGroup(visit func()) {
	e.reached.reset(len(e.bodies))
	e.solved = e.solved[:0]
	for b := range e.bodies {
		if e.free(b) && e.present(b) && !e.reached.has(b) {
			e.gather(b)
			visit()
		}
	}
}

// gatherAll takes in hand all that is present and can move, as if it were one component.
// Each contact has the friction that it has in the verdict.
func (e *Engine) gatherAll() error {
	for k := range e.links {
		e.rough[k] = e.scene.Model.Friction > 0 && e.links[k].isContact()
	}
	if e.scene.Hypothesised || len(e.cornerPairs) > 0 {
		e.seedAll()
		if _, err := e.settle(&e.trial, certificate); err != nil {
			return err
		}
	}
	var involved, pairs []int
	e.eachGroup(func() { involved, pairs = append(involved, e.involved...), append(pairs, e.pairs...) })
	slices.Sort(involved)
	slices.Sort(e.solved)
	e.group, e.involved, e.pairs, e.firmLinks = e.solved, involved, pairs, len(involved)
	for slot, b := range e.group {
		e.slot[b] = slot
	}
	return nil
}
