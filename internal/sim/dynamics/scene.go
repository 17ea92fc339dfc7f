package dynamics

import (
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/sim/journal"
)

// Model is all that acts on the bodies.
type Model struct {
	Forces      []NamedForce
	Constraints []Constraint
	// Planes are fixed, and block every body's spheres.
	Planes []Plane
	// Collide makes the spheres of different bodies block each other.
	Collide     bool
	Restitution Restitution
	// SleepSpeed, if above zero, is the speed in m/s at which a body that rests on still things alone falls asleep.
	SleepSpeed float64
	Machine    Machine
}

// Scene is a model and its bodies at one instant. Collections keep the order in which they were filled.
// A scene that a [Solution] returns is the caller's own.
type Scene struct {
	Model
	Time   float64
	Bodies []Instance
	// Work is what each force and constraint has done so far, and under [ContactID] what resting contact has.
	Work map[ID]float64
	// KineticJumps and PotentialJumps are the changes that events have made.
	KineticJumps, PotentialJumps float64

	resting []pair
	notes   []journal.Event
	fault   error
}

func (s *Scene) clone() *Scene {
	c := *s
	c.Bodies, c.Work, c.resting, c.notes = slices.Clone(s.Bodies), maps.Clone(s.Work), slices.Clone(s.resting), nil
	c.Forces, c.Constraints, c.Planes = slices.Clone(s.Forces), slices.Clone(s.Constraints), slices.Clone(s.Planes)
	c.Machine = s.Machine.clone()
	for i := range c.Bodies {
		c.Bodies[i].Spheres = slices.Clone(c.Bodies[i].Spheres)
	}
	return &c
}

// fail keeps the first mistake made in building or editing a scene. The solution reports it.
func (s *Scene) fail(format string, args ...any) {
	if s.fault == nil {
		s.fault = fmt.Errorf(format, args...)
	}
}

func (s *Scene) index(id ID) int {
	for i := range s.Bodies {
		if s.Bodies[i].ID == id {
			return i
		}
	}
	return -1
}

// Body returns the body with an ID, or nil.
func (s *Scene) Body(id ID) *Instance {
	if i := s.index(id); i >= 0 {
		return &s.Bodies[i]
	}
	return nil
}

// must is Body for an ID that the model relies on. For one that is missing it notes the fault, and returns a stand-in.
func (s *Scene) must(id ID) *Instance {
	if b := s.Body(id); b != nil {
		return b
	}
	s.fail("there is no body %q", id)
	return &Instance{Body: Body{ID: id, Mass: 1}, Motion: Asleep}
}

// Add puts a dynamic body into the scene, with its own frame at a place.
func (s *Scene) Add(body Body, at MovingFrame) {
	b, err := newInstance(body, at)
	switch {
	case err != nil:
		s.fail("body %q: %w", body.ID, err)
	case body.ID == "" || s.Body(body.ID) != nil:
		s.fail("body %q: its ID must be new and not empty", body.ID)
	default:
		s.Bodies = append(s.Bodies, b)
	}
}

// Remove takes a body out of the scene.
func (s *Scene) Remove(id ID) {
	s.must(id)
	s.Bodies = slices.DeleteFunc(s.Bodies, func(b Instance) bool { return b.ID == id })
	s.resting = slices.DeleteFunc(s.resting, func(p pair) bool { return p.has(id) })
}

// Drive makes a body kinematic. With a nil trajectory, it keeps the velocities that it has.
func (s *Scene) Drive(id ID, trajectory Trajectory) {
	b := s.must(id)
	if trajectory == nil {
		centre, own := b.Steady(s.Time), MovingFrame{Frame: Frame{Origin: Location(Location{}.Minus(b.Centre))}}
		trajectory = func(t float64) MovingFrame { return centre(t).Carry(own) }
	}
	b.Motion, b.trajectory = Kinematic, trajectory
	b.place(trajectory(s.Time))
}

// Free makes a body dynamic. It keeps its frame and velocities.
func (s *Scene) Free(id ID) { s.must(id).Motion = Dynamic }

// Sleep stops a body where it is, until something strikes it.
func (s *Scene) Sleep(id ID) {
	b := s.must(id)
	b.Motion, b.Velocity, b.Spin = Asleep, Vector{}, Vector{}
}

// Note logs an event that happens now to a body, and perhaps to others.
func (s *Scene) Note(kind string, id ID, others ...ID) {
	b := s.must(id)
	e := journal.Event{
		Time: journal.Seconds(s.Time), Kind: kind, Bodies: []string{string(id)},
		Position: Coordinates(b.Origin), Velocity: Coordinates(b.Velocity),
	}
	for _, other := range others {
		e.Bodies = append(e.Bodies, string(other))
	}
	s.notes = append(s.notes, e)
}

// Coordinates returns x, y and z.
func Coordinates[T Location | Vector](p T) []float64 {
	v := Vector(p)
	return []float64{v.X, v.Y, v.Z}
}

// Energy returns the kinetic energy of the dynamic bodies, and the potential in gravity of all but the kinematic.
func (s *Scene) Energy() (kinetic, potential float64) {
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Motion == Dynamic {
			kinetic += b.KineticEnergy()
		}
	}
	for _, f := range s.Forces {
		if g, ok := f.Force.(Gravity); ok {
			potential += g.Potential(s)
		}
	}
	return kinetic, potential
}

// Balance returns the energy account since an earlier scene of the same solution.
func (s *Scene) Balance(start *Scene) journal.Balance {
	b := journal.Balance{Time: journal.Seconds(s.Time), Jumps: s.KineticJumps + s.PotentialJumps - start.KineticJumps - start.PotentialJumps}
	b.Kinetic, b.Potential = s.Energy()
	kinetic, potential := start.Energy()
	b.Initial = kinetic + potential
	for _, id := range slices.Sorted(maps.Keys(s.Work)) {
		isGravity := func(f NamedForce) bool { _, ok := f.Force.(Gravity); return ok && f.ID == id }
		if !slices.ContainsFunc(s.Forces, isGravity) {
			b.Work += s.Work[id] - start.Work[id]
		}
	}
	return b.Closed()
}
