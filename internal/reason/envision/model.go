// Package envision finds every way in which a mechanism can move, from the order of its landmarks alone.
//
// It follows Stahovich, Davis and Shrobe, "Qualitative Rigid Body Mechanics" (1997). Each body has one
// degree of freedom, there is no inertia or friction, and collisions are inelastic.
//
// A place on an axis is a cell number: landmark i is cell 2i+1, and the even cells are the open
// intervals around the landmarks, the outermost of which reach to infinity.
package envision

import "cmp"

// sign is a direction along an axis.
type sign int8

func signOf(n int) sign { return sign(cmp.Compare(n, 0)) }

func (s sign) String() string { return bySign(s, "-", "0", "+") }

// bySign returns the one of three values that goes with a sign.
func bySign[T any](s sign, negative, zero, positive T) T {
	return [...]T{negative, zero, positive}[s+1]
}

// cell is a place in a plane.
type cell [2]int

func isLandmark(place int) bool { return place%2 == 1 }

// span is the cells of one axis from low to high, both included.
type span struct{ low, high int }

func (s span) meet(t span) (span, bool) {
	both := span{max(s.low, t.low), min(s.high, t.high)}
	return both, both.low <= both.high
}

func (s span) contains(place int) bool { return s.low <= place && place <= s.high }

// Device is a checked device file.
type Device struct {
	name string
	// bodies ends with the fixed frame, which has no landmarks and never moves.
	bodies    []body
	curves    []curve
	drives    []drive
	planes    []plane
	scenarios []scenario
}

// frame returns the index of the fixed frame, which is also the number of moving bodies.
func (d *Device) frame() int { return len(d.bodies) - 1 }

type body struct {
	name      string
	landmarks []string
}

// outermost returns the unbounded cell in a direction.
func (b body) outermost(direction sign) int {
	if direction > 0 {
		return 2 * len(b.landmarks)
	}
	return 0
}

type driveKind uint8

const (
	spring driveKind = iota
	actuator
	externalForce
)

// drive is something that moves a body while it is switched on.
type drive struct {
	name string
	kind driveKind
	body int
	// boundary is a spring's neutral position or an actuator's limit, or else noBoundary.
	boundary int
	// direction applies where there is no boundary.
	direction sign
}

const noBoundary = -1

// push returns the way the drive urges its body. A position never straddles an active boundary.
func (d drive) push(position span) sign {
	if d.boundary == noBoundary {
		return d.direction
	}
	return signOf(d.boundary - position.low)
}

// plane is a pair of bodies that can touch, or a body that touches no other, paired with the frame.
type plane struct {
	bodies [2]int
	// curves includes the fixed stops of both bodies.
	curves []int
}

// local converts a cell of the plane to the axes of one of its curves.
func (p *plane) local(c *curve, at cell) cell {
	if c.bodies[0] == p.bodies[0] {
		return at
	}
	return cell{at[1], 0}
}

type scenario struct {
	name  string
	start state
	// stages lists the drives that are on: at first, and then each time the device has come to rest.
	stages [][]int
}

// state is all that decides what can happen next.
type state struct {
	stage     int
	positions []span
	// sides has an entry per curve: how it is touched, or else the sides of it on which the device
	// can be in those cells where the landmarks leave that open.
	sides []side
}
