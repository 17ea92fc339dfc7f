package envision

import "slices"

// corners decides which touching curves bear on the motion. The middle of a curve always does, and so does
// an end that lies in a hollow. Any other end is a corner that may catch or slip by, so both are tried.
type corners struct {
	device *Device
	state  state
	drives []int
	budget *budget
	// engaged and optional are the curves that touch: those that are certainly engaged, and the corners.
	engaged, optional []int

	found    []continuation
	conflict *Conflict
}

// continuation is one way for the device to move on from a state.
type continuation struct {
	solution
	// sliding has an entry per curve: its faces touch, and go on touching.
	sliding []bool
}

func (c continuation) atRest() bool {
	return !slices.ContainsFunc(c.motion, func(m sign) bool { return m != 0 })
}

// continuations returns the ways in which the device can move on. If there are none, it may give the reason.
func (d *Device) continuations(s state, drives []int, b *budget) ([]continuation, *Conflict) {
	c := &corners{device: d, state: s, drives: drives, budget: b}
	var touching []int
	for i, how := range s.sides {
		if how&on != 0 {
			touching = append(touching, i)
		}
	}
	for _, i := range touching {
		if s.sides[i]&atEnd == 0 || c.liesOn(i, front, touching) {
			c.engaged = append(c.engaged, i)
		} else {
			c.optional = append(c.optional, i)
		}
	}
	c.choose(c.optional, nil)
	if len(c.found) > 0 {
		return c.found, nil
	}
	return nil, c.conflict
}

// end returns the place of the device in the plane of a curve that it touches at an end.
func (c *corners) end(i int) cell {
	bodies := c.device.curves[i].bodies
	return cell{c.state.positions[bodies[0]].low, c.state.positions[bodies[1]].low}
}

// liesOn reports whether curve i runs from its end to the given side of any of the others.
func (c *corners) liesOn(i int, where side, others []int) bool {
	return slices.ContainsFunc(others, func(other int) bool {
		return c.device.curves[i].leaving(c.end(i), &c.device.curves[other]) == where
	})
}

// choose tries each set of corners. Of two faces that meet in a point, at most one is engaged.
func (c *corners) choose(open, caught []int) {
	if !c.budget.spend(1 + len(c.device.bodies)) {
		return
	}
	if len(open) == 0 {
		c.try(caught)
		return
	}
	if !c.liesOn(open[0], behind, caught) {
		c.choose(open[1:], append(slices.Clip(caught), open[0]))
	}
	c.choose(open[1:], caught)
}

func (c *corners) try(caught []int) {
	engaged := slices.Concat(c.engaged, caught)
	slices.Sort(engaged)
	solutions, conflict := newNetwork(c.device, c.state.positions, c.drives, engaged).solve(c.budget)
	if c.conflict == nil {
		c.conflict = conflict
	}
	earlier := c.found
	for _, s := range solutions {
		if slices.ContainsFunc(c.optional, func(i int) bool { return !c.allows(i, caught, s.motion) }) {
			continue
		}
		next := continuation{s, make([]bool, len(c.device.curves))}
		for _, i := range engaged {
			next.sliding[i] = c.device.curves[i].keepsContact(s.motion)
		}
		same := func(old continuation) bool {
			return slices.Equal(old.motion, next.motion) && (next.atRest() || slices.Equal(old.sliding, next.sliding))
		}
		if c.budget.spend(len(earlier)) && !slices.ContainsFunc(earlier, same) {
			c.found = append(c.found, next)
		}
	}
}

// allows checks a motion against the choice made for corner i: a face that caught must still be there
// a moment later, and one that did not must not be passed through.
func (c *corners) allows(i int, caught []int, motion []sign) bool {
	face := &c.device.curves[i]
	step, from := face.step(motion), c.end(i)
	then := face.sideOf(cell{from[0] + int(step[0]), from[1] + int(step[1])})
	if slices.Contains(caught, i) {
		return then != past
	}
	if then&(past|front) != 0 {
		return true
	}
	// What lies behind one face of a point is free where the other face has been passed.
	return then != on && c.liesOn(i, behind, caught)
}
