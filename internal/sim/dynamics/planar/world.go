package planar

import (
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics"
	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/movie"
)

// Gravity is the acceleration of free fall, in m/s².
const Gravity = 9.8

const (
	// maxStep is the longest step, in seconds. From rest, a body falls less than half a Skin in it.
	maxStep = 1.0 / 240
	// maxCuts bounds how often one step is cut short. Past it, contacts close without rebound.
	maxCuts = 200
	// impactGap is the gap, in metres, at which an impact takes place.
	impactGap = 1e-7
	// sharedImpactGap is the gap, in metres, within which a contact shares in an impact elsewhere.
	sharedImpactGap = Skin / 10
	// minImpactSpeed is the closing speed, in m/s, below which a meeting is no impact: a fall of one Skin gives more.
	minImpactSpeed = 0.05
	// recoveryTime is the time constant, in seconds, with which an overlap of two Skins is undone.
	recoveryTime = 0.05
	// A body whose every point has been slower than stillSpeed (m/s) for stillTime (s) is at rest.
	stillSpeed, stillTime = 1e-3, 0.15
)

// EventKind is a sort of discontinuity.
type EventKind string

// The kinds of event.
const (
	Impact EventKind = "impact"
	Slept  EventKind = "sleep"
	Woke   EventKind = "wake"
)

// Event is something that happened to a body.
type Event struct {
	Time float64
	Kind EventKind
	// Body and Other met in an impact. In other events they are equal.
	Body, Other int
	// Centre and Velocity are Body's, just before.
	Centre, Velocity movie.Point
}

// World is a set of bodies at one time. Fill in Bodies, and from then on change a Motion only through [World.Switch].
type World struct {
	Bodies []Body
	// Loss is κ of the restitution law, in m/s.
	Loss float64
	Time float64
	// Events grows as time passes. The caller may empty it.
	Events []Event

	work, jumps float64
	placed      []placed
	contacts    []contact
	active      []*contact
	twists      []twist
	rows        []row
	forces      map[feature][2]float64 // the normal and tangent forces of the last step, from which the next starts
}

// Clone returns a world that will move exactly as w does, and shares nothing that changes.
func (w *World) Clone() *World {
	return &World{Bodies: slices.Clone(w.Bodies), Loss: w.Loss, Time: w.Time, work: w.work, jumps: w.jumps, forces: maps.Clone(w.forces)}
}

// Switch gives a body another kind of motion and velocity, and books the energy that this brings or takes.
func (w *World) Switch(body int, motion Motion, velocity movie.Point, spin float64) {
	b := &w.Bodies[body]
	kinetic, potential := b.energy()
	w.jumps -= kinetic + potential
	b.Motion, b.Velocity, b.Spin, b.stillFor, b.loaded = motion, velocity, spin, 0, false
	kinetic, potential = b.energy()
	w.jumps += kinetic + potential
}

// Balance returns the energy account of the dynamic and sleeping bodies, given their energy at the start.
func (w *World) Balance(initial float64) journal.Balance {
	balance := journal.Balance{Time: journal.Seconds(w.Time), Initial: initial, Work: w.work, Jumps: w.jumps}
	for i := range w.Bodies {
		kinetic, potential := w.Bodies[i].energy()
		balance.Kinetic += kinetic
		balance.Potential += potential
	}
	return balance.Closed()
}

// Flying reports whether nothing but gravity acted on a body in the last step.
func (w *World) Flying(body int) bool {
	return w.Bodies[body].Motion == Dynamic && !w.Bodies[body].loaded
}

// Advance moves the world on by some seconds.
func (w *World) Advance(seconds float64) {
	const roundoff = 1e-9 // of a step, so that a whole number of them does not become one more
	steps := math.Ceil(seconds/maxStep - roundoff)
	for range int(steps) {
		left := seconds / steps
		for cuts := 0; left > 0; cuts++ {
			dt := left
			if w.findContacts(dt); w.correctPositions() {
				w.findContacts(dt)
			}
			if cuts < maxCuts {
				if w.collide() {
					w.findContacts(dt)
				}
				dt = w.untilImpact(dt)
			}
			w.step(dt, cuts < maxCuts)
			left -= dt
		}
		w.sleepStillBodies(seconds / steps)
	}
}

func (w *World) record(kind EventKind, body, other int) {
	b := &w.Bodies[body]
	w.Events = append(w.Events, Event{w.Time, kind, body, other, b.Centre, b.Velocity})
}

// correctPositions moves apart the bodies whose arcs have taken them into a Skin, and reports whether there were any. It changes no velocity.
func (w *World) correctPositions() bool {
	if !slices.ContainsFunc(w.contacts, func(c contact) bool { return c.gap < -sharedImpactGap }) {
		return false
	}
	shifts := World{Bodies: slices.Clone(w.Bodies)} // its velocities are displacements
	for i := range shifts.Bodies {
		shifts.Bodies[i].Velocity, shifts.Bodies[i].Spin = movie.Point{}, 0
	}
	for i := range w.contacts {
		c := &w.contacts[i]
		c.minSpeed, c.friction = -c.gap, 0
		shifts.active = append(shifts.active, c)
	}
	shifts.solve(shifts.active)
	for i, shift := range shifts.Bodies {
		share := Skin / max(shift.Speed(), Skin) // bodies that are jammed have no room to be given
		b := &w.Bodies[i]
		b.Centre, b.Angle = b.Centre.Add(shift.Velocity.Scale(share)), b.Angle+shift.Spin*share
	}
	return true
}

// collide resolves all the impacts of this instant as one joint system, and reports whether there were any.
func (w *World) collide() bool {
	w.active = w.active[:0]
	first, driven := len(w.Events), false
	for i := range w.contacts {
		c := &w.contacts[i]
		if c.gap > sharedImpactGap {
			continue
		}
		a, b, parting := &w.Bodies[c.a], &w.Bodies[c.b], w.separationSpeed(c)
		c.minSpeed = dynamics.Restitution{Elasticity: max(a.Elasticity, b.Elasticity), Loss: w.Loss}.Rebound(min(parting, 0))
		driven = driven || a.Motion == Kinematic && a.active() || b.Motion == Kinematic && b.active()
		w.active = append(w.active, c)
		if c.gap <= impactGap && parting < -minImpactSpeed {
			w.recordImpact(c, first)
		}
	}
	if len(w.Events) == first {
		return false
	}
	before := w.Balance(0).Kinetic
	w.solve(w.active)
	// With friction, the restitution law can create energy. Such an impact is made softer until it does not.
	for tries := 0; !driven && tries < softenings && w.Balance(0).Kinetic > before*(1+convergedSpeed); tries++ {
		for _, c := range w.active {
			w.apply(c, c.impulse().Scale(-1))
			c.minSpeed, c.normalImpulse, c.tangentImpulse = c.minSpeed*softening, 0, 0
		}
		w.solve(w.active)
	}
	w.jumps += w.Balance(0).Kinetic - before
	return true
}

// An impact that would create energy has its rebound scaled by softening, at most softenings times.
const softening, softenings = 0.8, 30

// recordImpact notes an impact once for each pair of bodies, with the faster dynamic one first.
func (w *World) recordImpact(c *contact, first int) {
	i, j := c.a, c.b
	if a, b := &w.Bodies[i], &w.Bodies[j]; !a.free() || b.free() && b.Speed() > a.Speed() {
		i, j = j, i
	}
	if !slices.ContainsFunc(w.Events[first:], func(e Event) bool { return e.Body == i && e.Other == j || e.Body == j && e.Other == i }) {
		w.record(Impact, i, j)
	}
}

// approaching reports whether an open contact is on its way to an impact.
func (w *World) approaching(c *contact) bool {
	return c.gap > impactGap && w.separationSpeed(c) < -minImpactSpeed
}

// untilImpact shortens a step to end at the next impact. The estimate is exact for a body that does not spin.
// For one that does, the step is also kept so short that no corner's arc strays far into a Skin.
func (w *World) untilImpact(dt float64) float64 {
	for i := range w.contacts {
		c := &w.contacts[i]
		pull := 0.0
		for side, body := range [2]int{c.a, c.b} {
			b, sign := &w.Bodies[body], [2]float64{1, -1}[side]
			if w.Flying(body) {
				pull += sign * Gravity * c.normal.Y
			}
			if swing := math.Abs(b.Spin) * (math.Abs(b.Spin)*b.Shape.radius + 2*w.relativeVelocity(c).Len()); swing > 0 {
				dt = min(dt, math.Sqrt(Skin/4/swing))
			}
		}
		speed := -w.separationSpeed(c)
		if square := speed*speed + 2*pull*c.gap; w.approaching(c) && square > 0 {
			dt = min(dt, 2*c.gap/(speed+math.Sqrt(square)))
		}
	}
	return dt
}

// step applies gravity and the contact forces for dt, and moves the bodies. With impacts set, a contact that is
// on its way to one may arrive at full speed, and acts only if other forces would drive it through.
func (w *World) step(dt float64, impacts bool) {
	w.active = w.active[:0]
	for i := range w.contacts {
		c := &w.contacts[i]
		switch {
		case impacts && w.approaching(c):
			c.minSpeed = -(c.gap+Skin/8)/dt - Gravity*dt/2
		case c.gap < 0:
			c.minSpeed = -c.gap / recoveryTime
		default:
			c.minSpeed = -c.gap / dt
		}
		force := w.forces[c.feature]
		c.normalImpulse, c.tangentImpulse = force[0]*dt, force[1]*dt
		w.active = append(w.active, c)
	}
	w.accelerate(dt)
	for i := range w.Bodies {
		b := &w.Bodies[i]
		b.Centre, b.Angle = b.Centre.Add(b.Velocity.Scale(dt)), b.Angle+b.Spin*dt
		if w.Flying(i) {
			b.Centre.Y += Gravity * dt * dt / 2 // the parabola, since Velocity is already that of the step's end
		}
	}
	w.Time += dt
}

// accelerate changes the velocities, and books the work of the contact forces: what gravity does not account for.
func (w *World) accelerate(dt float64) {
	w.work -= w.kineticAndGravityWork(dt)
	for i := range w.Bodies {
		if b := &w.Bodies[i]; b.Motion == Dynamic {
			b.Velocity.Y -= Gravity * dt
			b.loaded = false
		}
	}
	w.solve(w.active)
	w.work += w.kineticAndGravityWork(-dt)
	for _, c := range w.active {
		if c.normalImpulse > 0 {
			w.Bodies[c.a].loaded, w.Bodies[c.b].loaded = true, true
		}
	}
	const sliver = maxStep / 100 // in so short a step, impulses correct speeds and say nothing of forces
	if dt > sliver {
		w.keepForces(dt)
	}
}

func (w *World) keepForces(dt float64) {
	if w.forces == nil {
		w.forces = map[feature][2]float64{}
	}
	clear(w.forces)
	for _, c := range w.active {
		w.forces[c.feature] = [2]float64{c.normalImpulse / dt, c.tangentImpulse / dt}
	}
}

// kineticAndGravityWork returns the kinetic energy plus gravity's work in half of dt at the present velocities.
func (w *World) kineticAndGravityWork(dt float64) (sum float64) {
	for i := range w.Bodies {
		if b := &w.Bodies[i]; b.Motion == Dynamic {
			kinetic, _ := b.energy()
			sum += kinetic - b.Shape.mass*Gravity*b.Velocity.Y*dt/2
		}
	}
	return sum
}

// sleepStillBodies puts to sleep the bodies that have come to rest and are near nothing that still moves.
func (w *World) sleepStillBodies(dt float64) {
	restless := make([]bool, len(w.Bodies))
	for i := range w.Bodies {
		b := &w.Bodies[i]
		if b.stillFor += dt; b.Speed() > stillSpeed {
			b.stillFor = 0
		}
		restless[i] = b.active() && (b.Motion == Kinematic || b.stillFor < stillTime)
	}
	for spread := true; spread; {
		spread = false
		for i := range w.contacts {
			c := &w.contacts[i]
			if restless[c.a] != restless[c.b] && w.Bodies[c.a].active() && w.Bodies[c.b].active() {
				restless[c.a], restless[c.b], spread = true, true, true
			}
		}
	}
	for i := range w.Bodies {
		if w.Bodies[i].Motion == Dynamic && !restless[i] {
			w.record(Slept, i, i)
			w.Switch(i, Asleep, movie.Point{}, 0)
		}
	}
}
