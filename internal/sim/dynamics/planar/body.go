// Package planar moves rigid outlines in a vertical plane, with impacts, resting contact and friction.
//
// What is drawn is what collides: a body is a set of line segments, open or closed, with its mass spread evenly along them.
// Units are SI, y points up, and angles run counterclockwise.
//
// Coulomb friction among many contacts has no smooth equation of motion, so contact forces are found step by step
// as impulses. Free flight is exact, and a step is cut short at each impact.
package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Skin is the distance at which two outlines rest on each other. Lines have no inside, so it is this gap
// that tells which side a body is on. It is far below what a drawing shows.
const Skin = 2e-4

// Shape is an outline about its centre of mass.
type Shape struct {
	edges   []movie.Segment
	corners []movie.Point
	mass    float64
	inertia float64
	radius  float64
}

// NewShape returns the shape of an outline that weighs one kilogram a metre, and the place of its centre of mass. A single segment of no length is a point.
func NewShape(outline []movie.Segment) (*Shape, movie.Point) {
	s := new(Shape)
	centre := outline[0].A
	for _, edge := range outline {
		if length := edge.Len(); length > 0 {
			s.mass += length
			centre = centre.Add(edge.At(0.5).Sub(centre).Scale(length / s.mass))
		}
	}
	for _, edge := range outline {
		edge = movie.Segment{A: edge.A.Sub(centre), B: edge.B.Sub(centre)}
		length, middle := edge.Len(), edge.At(0.5)
		s.edges = append(s.edges, edge)
		s.inertia += length * (length*length/12 + middle.Dot(middle))
		for _, corner := range []movie.Point{edge.A, edge.B} {
			if !slices.Contains(s.corners, corner) {
				s.corners = append(s.corners, corner)
				s.radius = max(s.radius, corner.Len())
			}
		}
	}
	return s, centre
}

// Weighing returns the same shape with another mass, in kilograms.
func (s *Shape) Weighing(mass float64) *Shape {
	other := *s
	other.mass, other.inertia = mass, s.inertia*mass/s.mass
	return &other
}

// Pose is the place of a centre of mass and the turn about it.
type Pose struct {
	Centre movie.Point
	Angle  float64
}

// Outline returns the shape's segments at a pose.
func (s *Shape) Outline(at Pose) []movie.Segment { return s.appendEdges(nil, at) }

func (s *Shape) appendEdges(to []movie.Segment, at Pose) []movie.Segment {
	place := at.placer()
	for _, edge := range s.edges {
		to = append(to, movie.Segment{A: place(edge.A), B: place(edge.B)})
	}
	return to
}

func (p Pose) placer() func(movie.Point) movie.Point {
	sin, cos := math.Sincos(p.Angle)
	return func(q movie.Point) movie.Point {
		return movie.Point{X: p.Centre.X + cos*q.X - sin*q.Y, Y: p.Centre.Y + sin*q.X + cos*q.Y}
	}
}

// Motion says what moves a body.
type Motion uint8

// The kinds of motion.
const (
	// Kinematic bodies keep the velocity that they are given, whatever they meet. With none, they are fixed.
	Kinematic Motion = iota
	// Dynamic bodies obey gravity and contact.
	Dynamic
	// Asleep bodies are dynamic ones at rest. They cost nothing until something that moves comes near.
	Asleep
	// Absent bodies meet nothing.
	Absent
)

// Body is a rigid outline and its state.
type Body struct {
	Shape *Shape
	// Friction is a Coulomb coefficient. A contact has the geometric mean of its two bodies'.
	Friction float64
	// Elasticity is a coefficient of restitution. An impact has the greater of its two bodies'.
	Elasticity float64
	// Only, unless it is 0, is the index of the one body that this one meets.
	Only   int
	Motion Motion
	Pose
	Velocity movie.Point
	Spin     float64

	stillFor float64 // seconds for which it has been almost still
	loaded   bool    // a contact force acted in the last step
}

// floorReach is how far the floor extends to either side, in metres.
const floorReach = 1e5

// Floor returns a fixed body on which outlines rest at y = 0.
func Floor(friction float64) Body {
	shape, centre := NewShape([]movie.Segment{{A: movie.Point{X: -floorReach, Y: -Skin}, B: movie.Point{X: floorReach, Y: -Skin}}})
	return Body{Shape: shape, Friction: friction, Pose: Pose{Centre: centre}}
}

// Outline returns the body's segments where it now is.
func (b *Body) Outline() []movie.Segment { return b.Shape.Outline(b.Pose) }

// Speed bounds the speed of every point of the body.
func (b *Body) Speed() float64 { return b.Velocity.Len() + math.Abs(b.Spin)*b.Shape.radius }

func (b *Body) free() bool { return b.Motion == Dynamic || b.Motion == Asleep }

func (b *Body) active() bool { return b.Motion == Dynamic || b.Motion == Kinematic && b.Speed() > 0 }

func (b *Body) velocityAt(arm movie.Point) movie.Point {
	return b.Velocity.Add(arm.Perp().Scale(b.Spin))
}

func (b *Body) applyImpulse(arm, impulse movie.Point) {
	if b.Motion == Dynamic {
		b.Velocity = b.Velocity.Add(impulse.Scale(1 / b.Shape.mass))
		b.Spin += arm.Cross(impulse) / b.Shape.inertia
	}
}

func (b *Body) energy() (kinetic, potential float64) {
	if !b.free() {
		return 0, 0
	}
	return (b.Shape.mass*b.Velocity.Dot(b.Velocity) + b.Shape.inertia*b.Spin*b.Spin) / 2, b.Shape.mass * Gravity * b.Centre.Y
}
