package imagine

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Outcome is how the motion under one force ended.
type Outcome string

// The outcomes.
const (
	Rests    Outcome = "rests"    // it is held on both sides of the force's line
	Balanced Outcome = "balanced" // it is held on the line itself
	Jammed   Outcome = "jammed"   // it would turn, but has no room
	Rocks    Outcome = "rocks"    // it moves to and fro, and gets no farther
	Arrives  Outcome = "arrives"  // it has gone as far as was asked
	Leaves   Outcome = "leaves"   // nothing is left in its way
	Moving   Outcome = "moving"   // the steps ran out
)

const (
	// unchanged is the least change, in cells or radians, that is more than rounding.
	unchanged = 1e-7
	// maxIdleSteps is how many steps a body may take without getting farther before it is said to rock.
	// A turn that lifts it a cell is made good within a few.
	maxIdleSteps = 64
	// maxSlipCells is the most cells that a body can drop between two turns that are told as one.
	maxSlipCells = 3
)

// episode is a run of steps of one kind.
type episode struct {
	steps int
	shift movie.Point
	angle float64
	// pivot and about say where a turn began, and on what. A translation is about nothing.
	pivot movie.Point
	about []int
}

// interpreter names what a body does under one force. It only watches: the agents know nothing of stability or turning.
type interpreter struct {
	direction   cell
	start, last snapshot
	episodes    []episode
	touched     []int
	steps       int
	// farthest is the most progress so far, and idle the steps since it was made.
	farthest float64
	idle     int
}

// progress is how far the centre has gone along the force, in cells.
func (in *interpreter) progress() float64 {
	return in.last.centre.Sub(in.start.centre).Dot(in.direction.point().Unit())
}

// watch takes in one step, and returns the outcome if the body has stopped.
func (in *interpreter) watch(now snapshot) (Outcome, bool) {
	step := episode{steps: 1, shift: now.centre.Sub(in.last.centre), angle: math.Remainder(now.heading-in.last.heading, 2*math.Pi), about: now.touched}
	in.last, in.touched = now, withOwners(in.touched, now.touched...)
	if math.Abs(step.angle) >= unchanged && len(now.fixed) > 0 {
		step.pivot = now.fixed[0]
	} else {
		step.angle = 0
	}
	if step.angle == 0 && step.shift.Len() < unchanged {
		in.last.touched, in.touched = withOwners(now.touched, now.crowding...), withOwners(in.touched, now.crowding...)
		return in.stillness(), true
	}
	in.steps++
	in.note(step)
	if in.idle++; in.progress() > in.farthest+unchanged {
		in.farthest, in.idle = in.progress(), 0
	}
	return Rocks, in.idle > maxIdleSteps
}

// stillness names a stop. A body that turns onto a face stops as soon as its contact reaches the force's line,
// which is rest and no feat of balance.
func (in *interpreter) stillness() Outcome {
	fixed := in.last.fixed
	central := len(fixed) == 1 && sideOf(fixed[0], in.last.centre, in.direction) == 0
	switch turned := slices.ContainsFunc(in.episodes, func(e episode) bool { return e.about != nil }); {
	case len(fixed) == 2 || central && turned:
		return Rests
	case central:
		return Balanced
	}
	return Jammed
}

// holding returns what keeps the body from going on. One that rocks may have been seen between two touches.
func (in *interpreter) holding(outcome Outcome) []int {
	for _, e := range slices.Backward(in.episodes) {
		if outcome == Rocks && e.about != nil {
			return e.about
		}
	}
	return in.last.touched
}

// note adds a step to the story. A turn takes in the short slips within it, and the rocking that ends it.
func (in *interpreter) note(step episode) {
	in.episodes = append(in.episodes, step)
	continues := func(earlier episode) bool {
		return (earlier.about == nil) == (step.about == nil) &&
			(step.about == nil || slices.ContainsFunc(step.about, func(owner int) bool { return slices.Contains(earlier.about, owner) }))
	}
	from := len(in.episodes) - 2
	if from > 0 && step.about != nil && in.episodes[from].about == nil && in.episodes[from].steps <= maxSlipCells {
		from--
	}
	if from < 0 || !continues(in.episodes[from]) {
		return
	}
	whole := &in.episodes[from]
	for _, part := range in.episodes[from+1:] {
		whole.steps, whole.shift, whole.angle = whole.steps+part.steps, whole.shift.Add(part.shift), whole.angle+part.angle
	}
	in.episodes = in.episodes[:from+1]
}

// push applies one force until the body stops or leaves, or has gone a distance in cells, unless that is 0.
// It shows each snapshot to keep, which ends the push by returning false.
func (b *body) push(g *grid, direction cell, distance float64, keep func(snapshot) bool) (*interpreter, Outcome) {
	b.force.direction = direction
	in := &interpreter{direction: direction, start: b.snapshot(), last: b.snapshot()}
	for {
		switch {
		case distance > 0 && in.progress() >= distance-onTheLine:
			return in, Arrives
		case distance == 0 && g.leftBehind(b.bounds(), direction):
			return in, Leaves
		}
		b.force.step()
		outcome, stopped := in.watch(b.snapshot())
		if goOn := keep(in.last); stopped {
			return in, outcome
		} else if !goOn {
			return in, Moving
		}
	}
}
