package envision

import "slices"

// combiner picks one outcome in each plane, and keeps the sets whose positions can hold together.
// It drops a set as soon as two planes disagree about a body, so most candidates are never built.
type combiner struct {
	device *Device
	stage  int
	budget *budget
	floods []*flood
	visit  func(state, []Event)

	positions []span
	picked    []*outcome
}

// eachNext visits the states in which a step can end, each with the events that end it.
func (d *Device) eachNext(stage int, floods []*flood, b *budget, visit func(state, []Event)) {
	c := &combiner{device: d, stage: stage, budget: b, floods: floods, visit: visit}
	for _, body := range d.bodies {
		c.positions = append(c.positions, span{0, body.outermost(+1)})
	}
	c.pick()
}

func (c *combiner) pick() {
	if len(c.picked) == len(c.floods) {
		c.emit()
		return
	}
	f := c.floods[len(c.picked)]
	x, y := f.plane.bodies[0], f.plane.bodies[1]
	wasX, wasY := c.positions[x], c.positions[y]
	for _, o := range f.outcomes {
		c.picked = append(c.picked, o)
		for _, r := range o.regions {
			xs, okX := wasX.meet(r[0])
			ys, okY := wasY.meet(r[1])
			if c.budget.spend(1) && okX && okY {
				c.positions[x], c.positions[y] = xs, ys
				c.pick()
			}
		}
		c.picked = c.picked[:len(c.picked)-1]
	}
	c.positions[x], c.positions[y] = wasX, wasY
}

func (c *combiner) emit() {
	var events []Event
	for _, o := range c.picked {
		for _, event := range o.events {
			if !slices.Contains(events, event) {
				events = append(events, event)
			}
		}
	}
	if !c.budget.spend(len(c.picked)) || events == nil {
		return
	}
	next := state{c.stage, slices.Clone(c.positions), make([]side, len(c.device.curves))}
	for i, o := range c.picked {
		c.budget.spend(len(o.pathPoints))
		for _, s := range o.pathPoints {
			c.device.noteSides(&next, c.floods[i].plane, s)
		}
	}
	c.visit(next, events)
}

// noteSides adds to a state what one of its path points knows and its positions do not say.
func (d *Device) noteSides(s *state, p *plane, place pathPoint) {
	if !s.positions[p.bodies[0]].contains(place.at[0]) || !s.positions[p.bodies[1]].contains(place.at[1]) {
		return
	}
	for k, i := range p.curves {
		c, how := &d.curves[i], side(place.sides[k])
		if how&on != 0 || c.sideOf(p.local(c, place.at)) == undecided {
			s.sides[i] |= how
		}
	}
}

// eachSwitched visits the states that a resting device is in once the drives of the next stage are on.
// There are several if a body may lie on either side of a new boundary.
func (d *Device) eachSwitched(rest state, drives []int, b *budget, visit func(state)) {
	positions := slices.Clone(rest.positions)
	var cut func(drives []int)
	cut = func(drives []int) {
		if len(drives) == 0 {
			if next, ok := d.narrowed(rest, positions, b); ok {
				visit(next)
			}
			return
		}
		body := d.drives[drives[0]].body
		whole := positions[body]
		for _, piece := range cutAll([]span{whole}, d.drives[drives[0]].boundary) {
			if positions[body] = piece; b.spend(1) {
				cut(drives[1:])
			}
		}
		positions[body] = whole
	}
	cut(drives)
}

// narrowed returns the next stage's state at part of a state's positions, unless its contacts rule that part out.
func (d *Device) narrowed(whole state, positions []span, b *budget) (state, bool) {
	next := state{whole.stage + 1, slices.Clone(positions), make([]side, len(d.curves))}
	for i := range d.planes {
		possible := false
		d.eachPathPoint(&d.planes[i], state{0, positions, whole.sides}, b, func(s pathPoint) {
			possible = true
			d.noteSides(&next, &d.planes[i], s)
		})
		if !possible {
			return state{}, false
		}
	}
	return next, true
}
