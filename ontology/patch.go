package ontology

import (
	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

const (
	// patchShare is the share of a component's bodies beyond which one patch costs about as much as solving it whole.
	patchShare = 0.4
	// effortShare bounds the bodies in all the patches of one revision, as a multiple of the component's.
	effortShare = 2
	// plumbBodies is the size up to which a patch is tried with upright forces alone.
	plumbBodies = 30
)

// patch is a few bodies that are solved together, while all that presses on them from outside goes on pressing as it does.
// It starts as one body, and takes in the far end of each link on its border that does not agree with its motion.
type patch struct {
	*stacker
	largest, effort int // the most members, and how many more bodies may be solved

	members []int
	inside  marks
	seat    []int // per body: its place in members

	open     []int // the links whose loads may change
	rows     []patchRow
	program  lp.Program
	solution lp.Solution
	solver   lp.Embedded
}

// patchRow is a direction in which a link may push its body a.
type patchRow struct {
	link      int
	direction movie.Point
}

// forces says what the contacts of a patch may exert.
type forces uint8

const (
	// plumb forces are upright wherever friction allows. They put no thrust on what is beneath, so most of that can pass them down.
	plumb forces = iota
	// anyInCone is what the axioms allow.
	anyInCone
)

func (p *patch) begin(s *stacker, componentSize int) {
	p.stacker, p.seat = s, resized(p.seat, len(s.bodies))
	p.largest, p.effort = int(patchShare*float64(componentSize)), effortShare*componentSize
	if s.gravity.X != 0 { // what a tilt brings down is seldom a small part of a pile
		p.largest = min(p.largest, plumbBodies)
	}
}

// solve settles a body with its neighbours, and reports whether that could be done at a reasonable cost.
func (p *patch) solve(b int) bool {
	return p.scene.Model.Friction > 0 && p.balance(b) || p.grow(b, anyInCone, p.largest)
}

// balance reports whether a few bodies around one can be put at rest by plumb forces. If not, it changes nothing.
func (p *patch) balance(b int) bool { return p.grow(b, plumb, min(p.largest, plumbBodies)) }

// grow seeks a patch around a body, of at most so many members, that agrees with its border. If there is one, it keeps its solution.
func (p *patch) grow(b int, allowed forces, most int) bool {
	p.inside.reset(len(p.bodies))
	p.members = p.members[:0]
	p.take(b)
	for len(p.members) <= most && p.effort >= len(p.members) {
		p.effort -= len(p.members)
		p.pose(allowed)
		if lp.Decide(&p.solver, &p.program, &p.solution) != nil {
			return false
		}
		if !p.widen() {
			return (allowed == anyInCone || p.solution.Balanced) && p.keep()
		}
	}
	return false
}

func (p *patch) take(b int) {
	if p.inside.add(b) {
		p.seat[b], p.members = len(p.members), append(p.members, b)
	}
}

func (p *patch) has(b int) bool { return b != Floor && p.inside.has(b) }

// pose writes the program of the members. The links among them are open, and so are those to what yields.
func (p *patch) pose(allowed forces) {
	p.program.Reset(3 * len(p.members))
	p.open, p.rows = p.open[:0], p.rows[:0]
	for seat, b := range p.members {
		borne := p.weightOf(b)
		for _, k := range p.ties.of(b) {
			switch other := p.links[k].other(b); {
			case !p.takesPart(k), p.has(other) && p.seat[other] < seat:
			case p.has(other) || p.yields(k, b):
				p.addRows(k, allowed)
			default:
				p.addLoad(&borne, k, b)
			}
		}
		linear, angular := p.bodies[b].linear, p.bodies[b].angular
		copy(p.program.Cost[3*seat:], []float64{-borne.force.X * linear, -borne.force.Y * linear, -borne.torque * angular})
	}
}

// addRows opens a link. A contact is to push in its preferred direction if it can, and otherwise only if it must.
func (p *patch) addRows(k int, allowed forces) {
	l := &p.links[k]
	p.open = append(p.open, k)
	if !l.isContact() {
		p.addRow(k, l.along)
		return
	}
	if direction := p.preferred(k); p.canExert(k, direction) {
		if p.addRow(k, direction); allowed == plumb || !p.grips(k) {
			return
		}
	}
	directions, count := cone(l.along, p.frictionAt(k))
	if allowed == plumb {
		directions, count = cone(l.along, 0)
	}
	for _, direction := range directions[:count] {
		p.addRow(k, direction)
		p.program.Reserve()
	}
}

// preferred returns the upright direction of a contact. For a corner pair it is the one between the
// normals of the two faces, since a force that suits both settles both cases.
func (p *patch) preferred(k int) movie.Point {
	l := &p.links[k]
	if l.face != firm {
		return l.along.Add(p.links[p.otherFace(k)].along)
	}
	return facing(p.gravity, l.along)
}

func (p *patch) addRow(k int, direction movie.Point) {
	var buffer [6]lp.Term
	l, terms := &p.links[k], buffer[:0]
	for _, b := range [2]int{l.a, l.b} {
		if p.has(b) {
			terms = p.appendTerms(terms, l, direction, b, 3*p.seat[b])
		}
	}
	p.program.Add(l.isEquality(), terms...)
	p.rows = append(p.rows, patchRow{k, direction})
}

// proposed returns the motion of a member in the last solution.
func (p *patch) proposed(seat int) twist {
	b := p.members[seat]
	if m := p.bodies[b].twistOf(p.solution.Direction[3*seat:]); !p.negligible(b, m) {
		return m
	}
	return twist{}
}

// widen takes in the far end of each link on the border that the last solution upsets, and reports whether there was one.
// It goes on outward from those until the patch is larger by half, so that a long collapse takes few rounds.
func (p *patch) widen() bool {
	size := len(p.members)
	for seat := 0; seat < size || seat < len(p.members) && 2*len(p.members) < 3*size; seat++ {
		b := p.members[seat]
		for _, k := range p.ties.of(b) {
			other := p.links[k].other(b)
			if !p.takesPart(k) || p.has(other) || p.yields(k, b) {
				continue
			}
			if seat >= size || !p.allows(k, b, p.proposed(seat), p.motionOf(other)) {
				p.take(other)
			}
		}
	}
	return len(p.members) > size
}

// keep makes the last solution that of the stacker, and reports whether its forces give its motion.
func (p *patch) keep() bool {
	rows, y := p.rows, p.solution.Multipliers
	for _, k := range p.open {
		var sum load
		for ; len(rows) > 0 && rows[0].link == k; rows, y = rows[1:], y[1:] {
			unit := load{along: 1}
			if p.links[k].isContact() {
				unit = p.loadFor(k, rows[0].direction)
			}
			sum = load{sum.along + y[0]*unit.along, sum.across + y[0]*unit.across}
		}
		p.setLoad(k, sum)
	}
	for seat, b := range p.members {
		p.setMotion(b, p.proposed(seat))
	}
	for _, b := range p.members {
		if !p.explained(b) {
			return false
		}
	}
	return true
}
