package dynamics

import (
	"errors"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

// Body is a rigid body as a thing, apart from where it is and how it moves.
type Body struct {
	ID   ID
	Mass float64
	// Centre is the centre of mass, in the body's frame.
	Centre Location
	// Inertia is about Centre, in the body's frame. Nil makes a point mass, which has no spin and takes no torque.
	Inertia *r3.Mat
	// Spheres are the parts with which it collides.
	Spheres []Sphere
}

// Sphere is fixed in a body. With no radius it is a point.
type Sphere struct {
	At     Location
	Radius float64
}

// Cylinder returns a solid cylinder that has its base at the origin and its axis along z.
func Cylinder(id ID, mass, radius, length float64) Body {
	across, along := mass*(3*radius*radius+length*length)/12, mass*radius*radius/2
	return Body{ID: id, Mass: mass, Centre: Location{Z: length / 2}, Inertia: r3.NewMat([]float64{across, 0, 0, 0, across, 0, 0, 0, along})}
}

// Motion says what moves a body.
type Motion uint8

// The kinds of motion.
const (
	// Dynamic bodies obey the forces on them.
	Dynamic Motion = iota
	// Kinematic bodies follow a [Trajectory], whatever acts on them.
	Kinematic
	// Asleep bodies stay where they are until something strikes them.
	Asleep
)

// Instance is a body in a scene. Its MovingFrame has its origin at the centre of mass.
type Instance struct {
	Body
	MovingFrame
	Motion Motion
	// Work is what all forces have done on it so far.
	Work float64

	trajectory     Trajectory // of the body's own frame, while it is kinematic
	inverseInertia *r3.Mat    // the inverse of Inertia
}

func newInstance(body Body, at MovingFrame) (Instance, error) {
	b := Instance{Body: body}
	b.place(at)
	if !(body.Mass > 0) {
		return b, errors.New("its mass must be above zero")
	}
	if body.Inertia == nil {
		b.Spin = Vector{}
		return b, nil
	}
	const asymmetry = 1e-12 // what rounding may leave in a tensor that was turned
	var factors mat.Cholesky
	var inverse mat.SymDense
	if !mat.EqualApprox(body.Inertia, body.Inertia.T(), asymmetry) ||
		!factors.Factorize(mat.NewSymDense(3, mat.DenseCopyOf(body.Inertia).RawMatrix().Data)) || factors.InverseTo(&inverse) != nil {
		return b, errors.New("its inertia must be symmetric and positive definite")
	}
	b.inverseInertia = r3.NewMat(nil)
	b.inverseInertia.CloneFrom(&inverse)
	return b, nil
}

// place puts the body's own frame somewhere.
func (b *Instance) place(at MovingFrame) {
	b.MovingFrame = at.Carry(MovingFrame{Frame: Frame{Origin: b.Centre}})
}

// arm returns the vector from the centre of mass to a point that is given in the body's own frame.
func (b *Instance) arm(p Location) Vector { return b.Vector(p.Minus(b.Centre)) }

// Locate returns where a point of the body is.
func (b *Instance) Locate(p Location) Location { return b.Origin.Plus(b.arm(p)) }

// applyTensor applies a tensor of the body's frame to a vector of the outer one. A nil tensor is zero.
func (b *Instance) applyTensor(tensor *r3.Mat, v Vector) Vector {
	if tensor == nil {
		return Vector{}
	}
	turn := b.unit()
	return r3.Rotation(turn).Rotate(tensor.MulVec(r3.Rotation(quat.Conj(turn)).Rotate(v)))
}

// AngularMomentum is about the centre of mass.
func (b *Instance) AngularMomentum() Vector { return b.applyTensor(b.Inertia, b.Spin) }

// KineticEnergy is ½mv·v + ½ω·Iω.
func (b *Instance) KineticEnergy() float64 {
	return (b.Mass*r3.Norm2(b.Velocity) + r3.Dot(b.Spin, b.AngularMomentum())) / 2
}

// Motive is a force at the centre of mass and a torque, or the impulses of such.
type Motive struct{ Force, Torque Vector }

func forceAt(arm, force Vector) Motive { return Motive{force, r3.Cross(arm, force)} }

func (m Motive) plus(n Motive) Motive {
	return Motive{r3.Add(m.Force, n.Force), r3.Add(m.Torque, n.Torque)}
}

func (m Motive) scaled(k float64) Motive { return Motive{r3.Scale(k, m.Force), r3.Scale(k, m.Torque)} }

func (m Motive) dot(linear, angular Vector) float64 {
	return r3.Dot(m.Force, linear) + r3.Dot(m.Torque, angular)
}

// response returns the accelerations that a motive causes. Only a dynamic body has any.
func (b *Instance) response(m Motive) (linear, angular Vector) {
	if b.Motion != Dynamic {
		return Vector{}, Vector{}
	}
	return r3.Scale(1/b.Mass, m.Force), b.applyTensor(b.inverseInertia, m.Torque)
}

// differenceStep is the time, in seconds, over which a trajectory's velocities are differenced to give its accelerations.
const differenceStep = 1e-5

// coasting returns the acceleration of the point at an arm when no force acts.
func (b *Instance) coasting(t float64, arm Vector) Vector {
	linear, angular := Vector{}, b.applyTensor(b.inverseInertia, r3.Cross(b.AngularMomentum(), b.Spin))
	if b.Motion == Kinematic {
		before, after := *b, *b
		before.place(b.trajectory(t - differenceStep))
		after.place(b.trajectory(t + differenceStep))
		linear, angular = r3.Scale(0.5/differenceStep, r3.Sub(after.Velocity, before.Velocity)), r3.Scale(0.5/differenceStep, r3.Sub(after.Spin, before.Spin))
	}
	return r3.Add(linear, r3.Add(r3.Cross(angular, arm), r3.Cross(b.Spin, r3.Cross(b.Spin, arm))))
}
