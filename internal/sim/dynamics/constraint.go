package dynamics

import (
	"gonum.org/v1/gonum/spatial/r3"
)

// Constraint is met when its deviation D is zero. Its forces are chosen so that D″ + (2/τ)D′ + D/τ² = 0,
// which both assembles a model and cancels drift.
type Constraint struct {
	ID ID
	// Tau is τ, in seconds.
	Tau float64
	// Generator is the kind of force that enforces it. It may be replaced: a joint that pushes only one
	// of its bodies makes that one shadow the other.
	Generator Generator

	rows func(*Scene) []row
}

// term is a motive on one body.
type term struct {
	body *Instance
	Motive
}

// row is one component of a deviation. Its terms say how each body's accelerations enter D″.
type row struct {
	terms []term
	// deviation and rate are D and D′, and coasting is D″ when no force acts.
	deviation, rate, coasting float64
}

var axes = [3]Vector{{X: 1}, {Y: 1}, {Z: 1}}

// opposed returns a unit force on a, and its opposite on b.
func opposed(a, b worldPoint, direction Vector) []term {
	return []term{{a.body, forceAt(a.arm, direction)}, {b.body, forceAt(b.arm, direction).scaled(-1)}}
}

// along returns the row for how far a lies from b in a fixed direction.
func (s *Scene) along(a, b worldPoint, direction Vector) row {
	coasting := r3.Sub(a.body.coasting(s.Time, a.arm), b.body.coasting(s.Time, b.arm))
	return row{
		terms:     opposed(a, b, direction),
		deviation: r3.Dot(direction, a.place.Minus(b.place)),
		rate:      r3.Dot(direction, r3.Sub(a.velocity, b.velocity)),
		coasting:  r3.Dot(direction, coasting),
	}
}

// PointToPoint joins two points.
func PointToPoint(id ID, a, b Point, tau float64) Constraint {
	return Constraint{id, tau, OppositePair(a, b), func(s *Scene) []row {
		a, b := s.worldPoint(a), s.worldPoint(b)
		return []row{s.along(a, b, axes[0]), s.along(a, b, axes[1]), s.along(a, b, axes[2])}
	}}
}

// PointToNail holds a point at a place.
func PointToNail(id ID, p Point, nail Location, tau float64) Constraint {
	return PointToPoint(id, p, Point{At: nail}, tau)
}

// Path gives a place, with its velocity and acceleration, for each time.
type Path func(t float64) (place Location, velocity, acceleration Vector)

// PointToPath makes a point follow a path.
func PointToPath(id ID, p Point, path Path, tau float64) Constraint {
	return Constraint{id, tau, ForceAtPoint(p), func(s *Scene) (rows []row) {
		place, velocity, acceleration := path(s.Time)
		a, b := s.worldPoint(p), s.worldPoint(Point{At: place})
		b.velocity = velocity
		for _, axis := range axes {
			r := s.along(a, b, axis)
			r.coasting -= r3.Dot(axis, acceleration)
			rows = append(rows, r)
		}
		return rows
	}}
}

// Generator gives the motives that one unit of each of a constraint's unknowns applies.
type Generator struct{ columns func(*Scene) [][]term }

// OppositePair is any force at one point and its opposite at another: three unknowns.
func OppositePair(a, b Point) Generator {
	return Generator{func(s *Scene) [][]term {
		a, b := s.worldPoint(a), s.worldPoint(b)
		return [][]term{opposed(a, b, axes[0]), opposed(a, b, axes[1]), opposed(a, b, axes[2])}
	}}
}

// CollinearPair is an opposite pair along the line between its points: one unknown.
func CollinearPair(a, b Point) Generator {
	return Generator{func(s *Scene) [][]term {
		a, b := s.worldPoint(a), s.worldPoint(b)
		return [][]term{opposed(a, b, direction(a.place.Minus(b.place)))}
	}}
}

// direction is the unit vector of v, or zero.
func direction(v Vector) Vector {
	if v == (Vector{}) {
		return v
	}
	return r3.Unit(v)
}

// ForceAtPoint is any force at a point: three unknowns.
func ForceAtPoint(p Point) Generator { return OppositePair(p, Point{}) }

// PureForce is any force at a body's centre of mass: three unknowns.
func PureForce(body ID) Generator {
	return pure(body, Motive{Force: axes[0]}, Motive{Force: axes[1]}, Motive{Force: axes[2]})
}

// PureTorque is any torque on a body: three unknowns.
func PureTorque(body ID) Generator {
	return pure(body, Motive{Torque: axes[0]}, Motive{Torque: axes[1]}, Motive{Torque: axes[2]})
}

// ForceAndTorque is any force and any torque on a body: six unknowns.
func ForceAndTorque(body ID) Generator {
	return Generator{func(s *Scene) [][]term { return append(PureForce(body).columns(s), PureTorque(body).columns(s)...) }}
}

func pure(body ID, motives ...Motive) Generator {
	return Generator{func(s *Scene) (columns [][]term) {
		for _, m := range motives {
			columns = append(columns, []term{{s.must(body), m}})
		}
		return columns
	}}
}
