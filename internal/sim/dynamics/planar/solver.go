package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// settled is the change of speed, in m/s, below which another sweep of the solver would change nothing that shows.
	settled = 1e-7
	// maxSweeps ends a solve that cannot settle, as when a hand squeezes a body against a wall.
	maxSweeps = 400
)

// twist is a velocity and a spin.
type twist struct{ x, y, spin float64 }

func (t *twist) dot(u *twist) float64 { return t.x*u.x + t.y*u.y + t.spin*u.spin }

func (t *twist) add(k float64, u *twist) { t.x, t.y, t.spin = t.x+k*u.x, t.y+k*u.y, t.spin+k*u.spin }

// row is the normal or the tangent of a contact.
type row struct {
	a, b *twist
	// The parting speed is leverA·a + leverB·b, and a unit impulse adds yieldA to a and yieldB to b.
	leverA, leverB, yieldA, yieldB twist
	// mass is the impulse that changes the parting speed by one.
	mass float64
	// change is what the last sweep added to the impulse, and heading the direction in which the sweeps have been going.
	impulse, change, heading float64
}

// setRow makes r the row of a contact along a direction, and about the axis of spin for a couple of 1.
func (w *World) setRow(r *row, c *contact, direction movie.Point, couple float64) {
	opposite := direction.Scale(-1)
	*r = row{
		a: &w.twists[c.a], leverA: twist{direction.X, direction.Y, c.armA.Cross(direction) + couple},
		b: &w.twists[c.b], leverB: twist{opposite.X, opposite.Y, c.armB.Cross(opposite) - couple},
	}
	r.yieldA, r.yieldB = w.Bodies[c.a].yield(r.leverA), w.Bodies[c.b].yield(r.leverB)
	if yield := r.leverA.dot(&r.yieldA) + r.leverB.dot(&r.yieldB); yield > 0 {
		r.mass = 1 / yield
	}
}

func (b *Body) yield(lever twist) twist {
	if b.Motion != Dynamic {
		return twist{}
	}
	return twist{lever.x / b.Shape.mass, lever.y / b.Shape.mass, lever.spin / b.Shape.inertia}
}

func (r *row) add(impulse float64) {
	r.impulse += impulse
	r.a.add(impulse, &r.yieldA)
	r.b.add(impulse, &r.yieldB)
}

// relax sets the impulse, within its bounds, that comes nearest to giving a speed. It returns the change of speed.
func (r *row) relax(speed, low, high float64) float64 {
	wanted := r.impulse + (speed-r.leverA.dot(r.a)-r.leverB.dot(r.b))*r.mass
	if wanted < low {
		wanted = low
	} else if wanted > high {
		wanted = high
	}
	if r.change = wanted - r.impulse; r.change == 0 || r.mass == 0 {
		return 0
	}
	r.add(r.change)
	return r.change / r.mass
}

// solve finds impulses that push but never pull, stay inside each friction cone, and leave every contact parting at
// its least speed or faster. It starts from the impulses that the contacts hold.
//
// The method is projected Gauss-Seidel, with a conjugate-gradient step between sweeps. Without that step, the weight
// of a stack would take as many sweeps to reach the floor as the square of its height.
func (w *World) solve(contacts []*contact) { w.solveTo(contacts, settled, maxSweeps) }

// solveTo is solve with its own ends: a change of speed, and a number of sweeps.
func (w *World) solveTo(contacts []*contact, enough float64, sweeps int) {
	if len(contacts) == 0 {
		return
	}
	w.twists, w.rows = w.twists[:0], slices.Grow(w.rows[:0], 2*len(contacts))[:2*len(contacts)]
	for i := range w.Bodies {
		w.twists = append(w.twists, twist{w.Bodies[i].Velocity.X, w.Bodies[i].Velocity.Y, w.Bodies[i].Spin})
	}
	for i, c := range contacts {
		couple := 0.0
		if c.bond == locks {
			couple = 1
		}
		w.setRow(&w.rows[2*i], c, c.normal, couple)
		w.setRow(&w.rows[2*i+1], c, c.normal.Perp(), 0)
		w.rows[2*i].add(c.push)
		w.rows[2*i+1].add(c.drag)
	}
	for sweep, last := 1, 0.0; ; sweep++ {
		squares := 0.0
		for i, c := range contacts {
			normal, tangent := &w.rows[2*i], &w.rows[2*i+1]
			if c.bond != pushes {
				pulled := normal.relax(c.least, -math.MaxFloat64, math.MaxFloat64)
				squares += pulled * pulled
				continue
			}
			pushed := normal.relax(c.least, 0, math.MaxFloat64)
			dragged := tangent.relax(0, -c.friction*normal.impulse, c.friction*normal.impulse)
			squares += pushed*pushed + dragged*dragged
		}
		if squares < enough*enough || sweep == sweeps {
			break
		}
		w.extrapolate(squares / last)
		last = squares
	}
	for i, c := range contacts {
		c.push, c.drag = w.rows[2*i].impulse, w.rows[2*i+1].impulse
	}
	for i, t := range w.twists {
		w.Bodies[i].Velocity, w.Bodies[i].Spin = movie.Point{X: t.x, Y: t.y}, t.spin
	}
}

// extrapolate goes on in the direction of the earlier sweeps, by a share that says how slowly they converge.
func (w *World) extrapolate(share float64) {
	for i := range w.rows {
		if r := &w.rows[i]; share > 1 {
			r.heading = 0
		} else {
			r.add(share * r.heading)
			r.heading = share*r.heading + r.change
		}
	}
}
