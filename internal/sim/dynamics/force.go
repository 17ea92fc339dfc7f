package dynamics

import (
	"gonum.org/v1/gonum/spatial/r3"
)

// Force is a law that gives motives explicitly, from the state of a scene.
type Force interface {
	// Act calls apply for each motive. It does not change the scene.
	Act(s *Scene, apply func(*Instance, Motive))
}

// NamedForce is a force with the ID under which its work is booked.
type NamedForce struct {
	ID ID
	Force
}

// Field is a force that is worked out for each body on its own.
type Field func(t float64, b *Instance) Motive

// Act applies the field to every dynamic body.
func (f Field) Act(s *Scene, apply func(*Instance, Motive)) {
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Motion == Dynamic {
			apply(b, f(s.Time, b))
		}
	}
}

// Gravity pulls every body along −z, at this many m/s².
type Gravity float64

// Act applies each body's weight at its centre of mass.
func (g Gravity) Act(s *Scene, apply func(*Instance, Motive)) {
	Field(func(_ float64, b *Instance) Motive { return Motive{Force: Vector{Z: -b.Mass * float64(g)}} }).Act(s, apply)
}

// Potential is measured from z = 0. Kinematic bodies have none.
func (g Gravity) Potential(s *Scene) (sum float64) {
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Motion != Kinematic {
			sum += b.Mass * float64(g) * b.Origin.Z
		}
	}
	return sum
}

// Damping resists every body's motion: F = −(μ₁ + ν₁|v|)v and T = −(μ₂ + ν₂|ω|)ω.
type Damping struct {
	// Linear is μ₁ and Quadratic is ν₁. SpinLinear and SpinQuadratic are μ₂ and ν₂.
	Linear, Quadratic, SpinLinear, SpinQuadratic float64
}

// Act applies the damping to every dynamic body.
func (d Damping) Act(s *Scene, apply func(*Instance, Motive)) {
	Field(func(_ float64, b *Instance) Motive {
		return Motive{r3.Scale(-d.Linear-d.Quadratic*r3.Norm(b.Velocity), b.Velocity), r3.Scale(-d.SpinLinear-d.SpinQuadratic*r3.Norm(b.Spin), b.Spin)}
	}).Act(s, apply)
}

// Point is a point of a body, given in the body's own frame. With no Body it is a fixed place in the outer frame.
type Point struct {
	Body ID
	At   Location
}

// worldPoint is a point as it now is.
type worldPoint struct {
	body     *Instance
	arm      Vector
	place    Location
	velocity Vector
}

func (s *Scene) worldPoint(p Point) worldPoint {
	if p.Body == "" {
		return worldPoint{body: &Instance{Motion: Asleep}, place: p.At}
	}
	b := s.must(p.Body)
	place := b.Locate(p.At)
	return worldPoint{b, b.arm(p.At), place, b.VelocityAt(place)}
}

// Spring joins two points. It pulls the first with (k(l − l₀) + μl′)u, where u points to the second.
// Where the points coincide, u is undefined and the spring does nothing.
type Spring struct {
	A, B Point
	// Stiffness is k, Length is l₀ and Damping is μ.
	Stiffness, Length, Damping float64
}

// Act applies the spring to its two ends.
func (p Spring) Act(s *Scene, apply func(*Instance, Motive)) {
	a, b := s.worldPoint(p.A), s.worldPoint(p.B)
	span := b.place.Minus(a.place)
	if length := r3.Norm(span); length > 0 {
		u := r3.Scale(1/length, span)
		pull := r3.Scale(p.Stiffness*(length-p.Length)+p.Damping*r3.Dot(u, r3.Sub(b.velocity, a.velocity)), u)
		apply(a.body, forceAt(a.arm, pull))
		apply(b.body, forceAt(b.arm, pull).scaled(-1))
	}
}

// Potential returns the energy that the spring stores.
func (p Spring) Potential(s *Scene) float64 {
	stretch := r3.Norm(s.worldPoint(p.B).place.Minus(s.worldPoint(p.A).place)) - p.Length
	return p.Stiffness * stretch * stretch / 2
}
