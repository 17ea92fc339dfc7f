package envision

// side is a set of ways to lie relative to a curve.
type side uint8

const (
	front side = 1 << iota // in the free space that the curve faces
	on
	behind
	past  // beyond the curve's extent, where it has no sides
	atEnd // goes with on

	// undecided is where the order of the landmarks does not say on which side a diagonal curve passes.
	undecided = front | on | behind
)

// curve is the configurations in which two faces touch. A fixed stop has one point and the frame as its second body.
type curve struct {
	name   string
	bodies [2]int
	points []cell
	// normal is the direction of the contact force on each body.
	normal [2]sign
}

func (c *curve) isStop() bool     { return len(c.points) == 1 }
func (c *curve) isDiagonal() bool { return c.normal[0] != 0 && c.normal[1] != 0 }
func (c *curve) last() cell       { return c.points[len(c.points)-1] }

// facing tells where a step from a point of the curve leads, supposing that the curve goes on that far.
func (c *curve) facing(step [2]sign) side {
	a, b := step[0]*c.normal[0], step[1]*c.normal[1]
	switch {
	case a == 0 && b == 0:
		return on
	case a >= 0 && b >= 0:
		return front
	case a <= 0 && b <= 0:
		return behind
	}
	return undecided
}

// step picks the curve's two bodies from a motion of all.
func (c *curve) step(motion []sign) [2]sign {
	return [2]sign{motion[c.bodies[0]], motion[c.bodies[1]]}
}

// keepsContact reports whether faces that touch go on touching. A body that advances keeps up with one that gives way.
func (c *curve) keepsContact(motion []sign) bool { return c.facing(c.step(motion))&on != 0 }

func toward(from, to cell) [2]sign {
	return [2]sign{signOf(to[0] - from[0]), signOf(to[1] - from[1])}
}

// sideOf returns what the landmarks say about a cell: one side, or undecided.
func (c *curve) sideOf(at cell) side {
	first, last := c.points[0], c.last()
	if c.isStop() {
		return c.facing(toward(first, at))
	}
	if at == first || at == last {
		return on | atEnd
	}
	for axis := range at {
		extent := span{min(first[axis], last[axis]), max(first[axis], last[axis])}
		if extent.low < extent.high && !extent.contains(at[axis]) {
			return past
		}
	}
	for _, point := range c.points {
		if s := c.facing(toward(point, at)); s != undecided {
			return s
		}
	}
	return undecided
}

// leaving returns the side of other on which c lies, as it leaves one of its ends that other passes through.
// It returns 0 for a curve of another plane.
func (c *curve) leaving(end cell, other *curve) side {
	inward := toward(c.points[0], c.last())
	if end != c.points[0] {
		inward = toward(c.last(), c.points[0])
	}
	switch {
	case other.bodies == c.bodies, other.isStop() && other.bodies[0] == c.bodies[0]:
		return other.facing(inward)
	case other.isStop() && other.bodies[0] == c.bodies[1]:
		return other.facing([2]sign{inward[1], 0})
	}
	return 0
}
