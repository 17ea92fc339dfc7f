package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// convergedSpeed is the change of speed, in m/s, below which another sweep of the solver would change nothing that shows.
	convergedSpeed = 1e-7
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
	// The speed of separation is jacobianA·a + jacobianB·b, and a unit impulse adds responseA to a and responseB to b.
	jacobianA, jacobianB, responseA, responseB twist
	// effectiveMass is the impulse that changes that speed by one.
	effectiveMass float64
	// change is what the last sweep added to the impulse, and heading the direction in which the sweeps have been going.
	impulse, change, heading float64
}

// setRow makes r the row of a contact along a direction, and about the axis of spin for a couple of 1.
func (w *World) setRow(r *row, c *contact, direction movie.Point, couple float64) {
	opposite := direction.Scale(-1)
	*r = row{
		a: &w.twists[c.a], jacobianA: twist{direction.X, direction.Y, c.armA.Cross(direction) + couple},
		b: &w.twists[c.b], jacobianB: twist{opposite.X, opposite.Y, c.armB.Cross(opposite) - couple},
	}
	r.responseA, r.responseB = w.Bodies[c.a].response(r.jacobianA), w.Bodies[c.b].response(r.jacobianB)
	if inverse := r.jacobianA.dot(&r.responseA) + r.jacobianB.dot(&r.responseB); inverse > 0 {
		r.effectiveMass = 1 / inverse
	}
}

func (b *Body) response(jacobian twist) twist {
	if b.Motion != Dynamic {
		return twist{}
	}
	return twist{jacobian.x / b.Shape.mass, jacobian.y / b.Shape.mass, jacobian.spin / b.Shape.inertia}
}

func (r *row) add(impulse float64) {
	r.impulse += impulse
	r.a.add(impulse, &r.responseA)
	r.b.add(impulse, &r.responseB)
}

// relax sets the impulse, within its bounds, that comes nearest to giving a speed. It returns the change of speed.
func (r *row) relax(speed, low, high float64) float64 {
	wanted := r.impulse + (speed-r.jacobianA.dot(r.a)-r.jacobianB.dot(r.b))*r.effectiveMass
	if wanted < low {
		wanted = low
	} else if wanted > high {
		wanted = high
	}
	if r.change = wanted - r.impulse; r.change == 0 || r.effectiveMass == 0 {
		return 0
	}
	r.add(r.change)
	return r.change / r.effectiveMass
}

// solve finds impulses that push but never pull, stay inside each friction cone, and leave every contact separating at
// its least speed or faster. It starts from the impulses that the contacts hold.
//
// The method is projected Gauss-Seidel, with a conjugate-gradient step between sweeps. Without that step, the weight
// of a stack would take as many sweeps to reach the floor as the square of its height.
func (w *World) solve(contacts []*contact) { w.solveTo(contacts, convergedSpeed, maxSweeps) }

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
		if c.kind == angular {
			couple = 1
		}
		w.setRow(&w.rows[2*i], c, c.normal, couple)
		w.setRow(&w.rows[2*i+1], c, c.normal.Perp(), 0)
		w.rows[2*i].add(c.normalImpulse)
		w.rows[2*i+1].add(c.tangentImpulse)
	}
	for sweep, last := 1, 0.0; ; sweep++ {
		squares := 0.0
		for i, c := range contacts {
			normal, tangent := &w.rows[2*i], &w.rows[2*i+1]
			if c.kind != unilateral {
				pulled := normal.relax(c.minSpeed, -math.MaxFloat64, math.MaxFloat64)
				squares += pulled * pulled
				continue
			}
			pushed := normal.relax(c.minSpeed, 0, math.MaxFloat64)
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
		c.normalImpulse, c.tangentImpulse = w.rows[2*i].impulse, w.rows[2*i+1].impulse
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
