package ontology

import (
	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

const (
	// patchShare is the share of a component's bodies beyond which one patch costs about as much as solving it whole.
	patchShare = 0.4
	// budgetShare bounds the bodies in all the patches of one revision, as a multiple of the component's.
	budgetShare = 2
	// smallPatch is the size up to which a patch is tried with vertical forces alone.
	smallPatch = 30
)

// patch is a few bodies that are solved together, while all that presses on them from outside goes on pressing as it does.
// It starts as one body, and takes in the far end of each link on its border that does not agree with its motion.
type patch struct {
	*propagator
	largest, budget int // the most members, and how many more bodies may be solved

	members []int
	inside  marks
	place   []int // per body: its place in members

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
	// vertical forces lie along gravity wherever friction allows. They put no thrust on what is beneath, so most of that can pass them down.
	vertical forces = iota
	// anyInCone is what the axioms allow.
	anyInCone
)

func (p *patch) begin(s *propagator, componentSize int) {
	p.propagator, p.place = s, resized(p.place, len(s.bodies))
	p.largest, p.budget = int(patchShare*float64(componentSize)), budgetShare*componentSize
	if s.gravity.X != 0 { // what a tilt brings down is seldom a small part of a pile
		p.largest = min(p.largest, smallPatch)
	}
}

// solve finds the motion of a body and its neighbours, and reports whether that could be done at a reasonable cost.
func (p *patch) solve(b int) bool {
	return p.scene.Model.Friction > 0 && p.balance(b) || p.grow(b, anyInCone, p.largest)
}

// balance reports whether a few bodies around one can be put at rest by vertical forces. If not, it changes nothing.
func (p *patch) balance(b int) bool { return p.grow(b, vertical, min(p.largest, smallPatch)) }

// grow seeks a patch around a body, of at most so many members, that agrees with its border. If there is one, it keeps its solution.
func (p *patch) grow(b int, allowed forces, most int) bool {
	p.inside.reset(len(p.bodies))
	p.members = p.members[:0]
	p.take(b)
	for len(p.members) <= most && p.budget >= len(p.members) {
		p.budget -= len(p.members)
		p.buildProgram(allowed)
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
		p.place[b], p.members = len(p.members), append(p.members, b)
	}
}

func (p *patch) has(b int) bool { return b != Floor && p.inside.has(b) }

// buildProgram writes the program of the members. The links among them are open, and so are those to what can take more load.
func (p *patch) buildProgram(allowed forces) {
	p.program.Reset(bodyUnknowns * len(p.members))
	p.open, p.rows = p.open[:0], p.rows[:0]
	for place, b := range p.members {
		applied := p.weightOf(b)
		for _, k := range p.linksByBody.of(b) {
			switch other := p.links[k].other(b); {
			case !p.takesPart(k), p.has(other) && p.place[other] < place:
			case p.has(other) || p.canTakeLoad(k, b):
				p.addRows(k, allowed)
			default:
				p.addLoad(&applied, k, b)
			}
		}
		linear, angular := p.bodies[b].linear, p.bodies[b].angular
		copy(p.program.Cost[bodyUnknowns*place:], []float64{-applied.force.X * linear, -applied.force.Y * linear, -applied.torque * angular})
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
		if p.addRow(k, direction); allowed == vertical || !p.hasCone(k) {
			return
		}
	}
	directions, count := cone(l.along, p.frictionAt(k))
	if allowed == vertical {
		directions, count = cone(l.along, 0)
	}
	for _, direction := range directions[:count] {
		p.addRow(k, direction)
		p.program.Reserve()
	}
}

// preferred returns the vertical direction of a contact. For a corner pair it is the one between the
// normals of the two faces, since a force that suits both decides both cases.
func (p *patch) preferred(k int) movie.Point {
	l := &p.links[k]
	if l.face != unpaired {
		return l.along.Add(p.links[p.otherFace(k)].along)
	}
	return facing(p.gravity, l.along)
}

func (p *patch) addRow(k int, direction movie.Point) {
	var buffer [2 * bodyUnknowns]lp.Term
	l, terms := &p.links[k], buffer[:0]
	for _, b := range [2]int{l.a, l.b} {
		if p.has(b) {
			terms = p.appendTerms(terms, l, direction, b, bodyUnknowns*p.place[b])
		}
	}
	p.program.Add(l.isEquality(), terms...)
	p.rows = append(p.rows, patchRow{k, direction})
}

// proposed returns the motion of a member in the last solution.
func (p *patch) proposed(place int) twist {
	b := p.members[place]
	if m := p.bodies[b].twistOf(p.solution.Direction[bodyUnknowns*place:]); !p.negligible(b, m) {
		return m
	}
	return twist{}
}

// widen takes in the far end of each link on the border that the last solution violates, and reports whether there was one.
// It goes on outward from those until the patch is larger by half, so that a long collapse takes few rounds.
func (p *patch) widen() bool {
	size := len(p.members)
	for place := 0; place < size || place < len(p.members) && 2*len(p.members) < 3*size; place++ {
		b := p.members[place]
		for _, k := range p.linksByBody.of(b) {
			other := p.links[k].other(b)
			if !p.takesPart(k) || p.has(other) || p.canTakeLoad(k, b) {
				continue
			}
			if place >= size || !p.allows(k, b, p.proposed(place), p.motionOf(other)) {
				p.take(other)
			}
		}
	}
	return len(p.members) > size
}

// keep makes the last solution that of the propagator, and reports whether its forces give its motion.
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
	for place, b := range p.members {
		p.setMotion(b, p.proposed(place))
	}
	for _, b := range p.members {
		if !p.matchesLoads(b) {
			return false
		}
	}
	return true
}
