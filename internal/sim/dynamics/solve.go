package dynamics

import (
	"slices"

	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/ode"
)

// Solution is a scene as a function of time, worked out as far as it is asked for.
type Solution struct {
	motion    *ode.Solution[*regime]
	conflicts []Conflict
}

// Conflict reports a constraint that could not be met along with the others. The motion goes on by least squares.
type Conflict struct {
	// Time is when that was first seen.
	Time float64
	Reaction
}

// Solve poses the problem of following a scene from its time on. The scene is left as it is.
func Solve(start *Scene, options ode.Options) (*Solution, error) {
	solution, s := new(Solution), start.clone()
	if s.check(); s.fault != nil {
		return nil, s.fault
	}
	r := newRegime(s, &solution.conflicts)
	solution.motion = ode.Solve(r, s.Time, s.state(), options)
	return solution, r.scene.fault
}

// At returns the scene at a time, after any event at that time.
func (s *Solution) At(t float64) (*Scene, error) { return sceneOf(t, s.motion.At) }

// Before returns the scene at a time, before any event at that time.
func (s *Solution) Before(t float64) (*Scene, error) { return sceneOf(t, s.motion.Before) }

func sceneOf(t float64, ask func(float64) (*regime, []float64, error)) (*Scene, error) {
	r, y, err := ask(t)
	if err != nil {
		return nil, err
	}
	scene := r.scene.clone()
	scene.setState(t, y)
	return scene, scene.fault
}

// Events returns the events up to a time. If the solution fails earlier, it returns those until then, and the cause.
func (s *Solution) Events(until float64) ([]journal.Event, error) {
	events := []journal.Event{}
	segments, err := s.motion.Segments(until)
	for _, segment := range segments {
		events = append(events, segment.System.scene.notes...)
	}
	return events, err
}

// Conflicts returns the constraints that were over-constrained in the part of the solution worked out so far.
func (s *Solution) Conflicts() []Conflict { return slices.Clone(s.conflicts) }

// check finds what is wrong with a model, and opens the accounts of its forces.
func (s *Scene) check() {
	ids := []ID{ContactID}
	for _, f := range s.Forces {
		ids = append(ids, f.ID)
	}
	for _, c := range s.Constraints {
		if ids = append(ids, c.ID); !(c.Tau > 0) {
			s.fail("constraint %q: its time constant must be above zero", c.ID)
		}
	}
	if s.Work == nil {
		s.Work = map[ID]float64{}
	}
	for i, id := range ids {
		if _, open := s.Work[id]; !open {
			s.Work[id] = 0
		}
		if slices.Contains(ids[:i], id) {
			s.fail("two forces or constraints have the ID %q", id)
		}
	}
	if s.fault == nil {
		s.releaseContacts()
		s.loads() // which finds any missing body
	}
}

// regime presents a scene's equations, from one event to the next, as an [ode.System].
type regime struct {
	scene *Scene
	// The guards are the machine's events, the gaps of the open pairs, the forces of the resting ones, and the excess speeds of the bodies that may sleep.
	events    []Event
	open      []pair
	maySleep  []ID
	conflicts *[]Conflict
}

func newRegime(s *Scene, conflicts *[]Conflict) *regime {
	r := &regime{scene: s, events: s.Machine.watched(), conflicts: conflicts}
	for i := range s.Bodies {
		if b := &s.Bodies[i]; s.maySleep(b) {
			r.maySleep = append(r.maySleep, b.ID)
		}
	}
	r.open = slices.DeleteFunc(s.pairs(), func(p pair) bool { return slices.Contains(s.resting, p) })
	return r
}

func (r *regime) Derive(t float64, y, dy []float64) {
	r.scene.setState(t, y)
	r.scene.rates(dy[:0])
}

func (r *regime) Guards(t float64, y []float64) (guards []float64) {
	s := r.scene
	s.setState(t, y)
	for _, e := range r.events {
		guards = append(guards, e.Guard(s))
	}
	for _, p := range r.open {
		guards = append(guards, p.row(s).deviation+penetrationSlop)
	}
	if len(s.resting)+len(s.Constraints) == 0 {
		return guards
	}
	l := s.loads()
	guards = append(guards, s.restingForces(l)...)
	for _, id := range r.maySleep {
		guards = append(guards, s.excessSpeed(s.must(id), l))
	}
	for _, reaction := range l.reactions[:len(s.Constraints)] {
		if reaction.Unmet() && !slices.ContainsFunc(*r.conflicts, func(c Conflict) bool { return c.ID == reaction.ID }) {
			*r.conflicts = append(*r.conflicts, Conflict{t, reaction})
		}
	}
	return guards
}

// Transition deals with contact first, and then lets the machine act on the outcome.
func (r *regime) Transition(t float64, y []float64, fired []int) (*regime, []float64, error) {
	s := r.scene.clone()
	s.setState(t, y)
	kinetic, potential := s.Energy()
	events, fired := chosen(r.events, fired)
	struck, fired := chosen(r.open, fired)
	parted, fired := chosen(r.scene.resting, fired)
	stopped, _ := chosen(r.maySleep, fired)
	for _, p := range parted {
		s.part(p)
	}
	for _, id := range stopped {
		s.putToSleep(id)
	}
	if len(struck) > 0 {
		s.collide(struck)
	}
	var ids []ID
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	s.follow(ids)
	if s.check(); s.fault != nil {
		return nil, nil, s.fault
	}
	for i := range s.Bodies {
		if b := &s.Bodies[i]; s.maySleep(b) && s.excessSpeed(b, s.loads()) <= 0 {
			s.putToSleep(b.ID)
		}
	}
	kineticAfter, potentialAfter := s.Energy()
	s.KineticJumps += kineticAfter - kinetic
	s.PotentialJumps += potentialAfter - potential
	return newRegime(s, r.conflicts), s.state(), nil
}

// chosen returns the items whose indices are among the ascending fired, and the later indices counted from the items' end.
func chosen[T any](items []T, fired []int) (picked []T, rest []int) {
	for _, i := range fired {
		if i < len(items) {
			picked = append(picked, items[i])
		} else {
			rest = append(rest, i-len(items))
		}
	}
	return picked, rest
}
