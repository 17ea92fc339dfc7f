package ontology

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// pressedShare is the least force, as a share of the lighter body's weight, that counts as load and not as rounding.
const pressedShare = 1e-5

// hasCone reports whether a link has the two rows of a friction cone.
func (e *Engine) hasCone(k int) bool { return e.hasFriction(k) && e.slides[k].sense == 0 }

// alwaysHasCone reports whether a link has friction in the first solve of any component that holds it.
func (e *Engine) alwaysHasCone(k int) bool {
	l, friction := &e.links[k], e.scene.Model.Friction
	needsNoLoad := !e.scene.Hypothesised || l.isLevel(friction)
	return friction > 0 && l.isContact() && l.face == unpaired && needsNoLoad
}

// hasFriction reports whether a link has friction.
func (e *Engine) hasFriction(k int) bool {
	return e.rough[k] && (e.links[k].face == unpaired || e.scene.Hypothesised || e.engaged[e.pairOfLink(k)])
}

// edges returns the directions of a link's rows: its own, or the two edges of its friction cone.
func (e *Engine) edges(k int) (directions [2]movie.Point, count int) {
	if !e.hasCone(k) {
		return cone(e.links[k].along, 0)
	}
	return cone(e.links[k].along, e.scene.Model.Friction)
}

// cone returns the edges of the friction cone about a normal, or that alone if there is no friction.
func cone(n movie.Point, friction float64) (directions [2]movie.Point, count int) {
	if friction == 0 {
		return [2]movie.Point{n}, 1
	}
	grip := n.Perp().Scale(friction)
	return [2]movie.Point{n.Add(grip), n.Sub(grip)}, 2
}

// roughen sets which contacts of the current component have friction, and reports whether some have none.
func (e *Engine) roughen(has func(l *link) bool) (smooth bool) {
	for _, k := range e.involved[:e.unpairedLinks] {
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
