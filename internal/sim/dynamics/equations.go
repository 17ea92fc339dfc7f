package dynamics

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

// Reaction is what a constraint does at an instant.
type Reaction struct {
	ID ID
	// Amounts has the generator's unknowns: for a nail, a path or a joint, the force on its first point.
	Amounts []float64
	// Residual is by how much each component of D″ misses what the constraint asks, in m/s².
	Residual []float64
}

// maxResidual is the residual, in m/s², above which a constraint is in conflict with others.
const maxResidual = 1e-6

// Unmet reports whether the model is over-constrained here, so that the motion is only a compromise.
func (r Reaction) Unmet() bool { return floats.Norm(r.Residual, math.Inf(1)) > maxResidual }

// loads are all the motives in a scene.
type loads struct {
	net map[*Instance]Motive
	// power is the rate of each entry of [Scene.Work].
	power map[ID]float64
	// reactions has an entry for each constraint, and then for each resting contact.
	reactions []Reaction
}

func (l *loads) apply(id ID, b *Instance, m Motive) {
	if b.Motion == Dynamic {
		l.net[b] = l.net[b].plus(m)
		l.power[id] += m.dot(b.Velocity, b.Spin)
	}
}

// Reactions returns what each constraint does, in the order of the model.
func (s *Scene) Reactions() []Reaction { return s.loads().reactions[:len(s.Constraints)] }

// loads applies the explicit forces, and then solves for those of the constraints and resting contacts.
func (s *Scene) loads() *loads {
	l := &loads{net: make(map[*Instance]Motive, len(s.Bodies)), power: map[ID]float64{}}
	for _, f := range s.Forces {
		f.Act(s, func(b *Instance, m Motive) { l.apply(f.ID, b, m) })
	}
	constraints := slices.Clip(s.Constraints)
	for _, p := range s.resting {
		constraints = append(constraints, p.constraint())
	}
	var problem system
	ends := make([][2]int, len(constraints)+1)
	for i, c := range constraints {
		for _, r := range c.rows(s) {
			k := r.coasting + 2*r.rate/c.Tau + r.deviation/(c.Tau*c.Tau)
			for _, t := range r.terms {
				k += t.dot(t.body.response(l.net[t.body]))
			}
			problem.rows, problem.k = append(problem.rows, r.terms), append(problem.k, k)
		}
		problem.columns = append(problem.columns, c.Generator.columns(s)...)
		ends[i+1] = [2]int{len(problem.rows), len(problem.columns)}
	}
	x, residual := problem.solve()
	for i, c := range constraints {
		from, to := ends[i], ends[i+1]
		l.reactions = append(l.reactions, Reaction{c.ID, x[from[1]:to[1]], residual[from[0]:to[0]]})
		for j := from[1]; j < to[1]; j++ {
			for _, t := range problem.columns[j] {
				l.apply(c.ID, t.body, t.scaled(x[j]))
			}
		}
	}
	return l
}

// bodySize is the length of a dynamic body's state: x, R as a quaternion, p, L, and the work done on it.
const bodySize = 3 + 4 + 3 + 3 + 1

func appendBody(y []float64, x Vector, q quat.Number, p, l Vector, work float64) []float64 {
	return append(y, x.X, x.Y, x.Z, q.Real, q.Imag, q.Jmag, q.Kmag, p.X, p.Y, p.Z, l.X, l.Y, l.Z, work)
}

// accounts returns the IDs under which work is booked, in the order that they have in a state.
func (s *Scene) accounts() []ID { return slices.Sorted(maps.Keys(s.Work)) }

// state returns all that changes continuously: the dynamic bodies, then the work accounts.
func (s *Scene) state() (y []float64) {
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Motion == Dynamic {
			y = appendBody(y, Vector(b.Origin), b.unit(), r3.Scale(b.Mass, b.Velocity), b.AngularMomentum(), b.Work)
		}
	}
	for _, id := range s.accounts() {
		y = append(y, s.Work[id])
	}
	return y
}

// setState is the inverse of state. It also moves the kinematic bodies to the time.
func (s *Scene) setState(t float64, y []float64) {
	s.Time = t
	for i := range s.Bodies {
		switch b := &s.Bodies[i]; b.Motion {
		case Kinematic:
			b.place(b.trajectory(t))
		case Dynamic:
			b.Frame = Frame{Location{X: y[0], Y: y[1], Z: y[2]}, r3.Rotation{Real: y[3], Imag: y[4], Jmag: y[5], Kmag: y[6]}}
			b.Turn = r3.Rotation(b.unit())
			b.Velocity, b.Spin = b.response(Motive{Vector{X: y[7], Y: y[8], Z: y[9]}, Vector{X: y[10], Y: y[11], Z: y[12]}})
			b.Work, y = y[13], y[bodySize:]
		}
	}
	for i, id := range s.accounts() {
		s.Work[id] = y[i]
	}
}

// rates appends the derivative of the state: x′ = v, R′ = [ω]R, p′ = ΣF, L′ = ΣT and W′ = F·v + T·ω.
func (s *Scene) rates(dy []float64) []float64 {
	l := s.loads()
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Motion == Dynamic {
			net, spin := l.net[b], quat.Number{Imag: b.Spin.X / 2, Jmag: b.Spin.Y / 2, Kmag: b.Spin.Z / 2}
			if b.Inertia == nil {
				net.Torque = Vector{}
			}
			dy = appendBody(dy, b.Velocity, quat.Mul(spin, b.unit()), net.Force, net.Torque, net.dot(b.Velocity, b.Spin))
		}
	}
	for _, id := range s.accounts() {
		dy = append(dy, l.power[id])
	}
	return dy
}
