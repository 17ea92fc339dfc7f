package dynamics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// ContactID is the account of the work that resting contact does.
const ContactID ID = "contact"

const (
	// contactTau is the time constant, in seconds, with which a resting contact cancels drift.
	contactTau = 0.05
	// penetrationSlop is how far, in metres, a sphere goes into another before they collide. It keeps rounding from
	// closing a contact that has only just opened.
	penetrationSlop = 1e-9
	// touching is the gap, in metres, within which a contact shares in an impact elsewhere.
	touching = 1e-7
	// restingSpeed is the parting speed, in m/s, that rounding may leave on a contact that is to stay closed.
	restingSpeed = 1e-9
)

// Plane is a fixed surface. Bodies stay on the side to which its normal points.
type Plane struct {
	ID      ID
	Through Location
	Normal  Vector
}

// pair is a sphere of body a, and either a sphere of body b or, if b is "", a plane.
type pair struct {
	a, b           ID
	sphere, facing int
}

func (p pair) has(id ID) bool { return p.a == id || p.b == id }

// pairs returns all that could collide or rest on each other.
func (s *Scene) pairs() (pairs []pair) {
	for i := range s.Bodies {
		a := &s.Bodies[i]
		if a.Motion == Asleep {
			continue
		}
		for sphere := range a.Spheres {
			for plane := range s.Planes {
				if a.Motion == Dynamic {
					pairs = append(pairs, pair{a.ID, "", sphere, plane})
				}
			}
			for j := range s.Bodies {
				b := &s.Bodies[j]
				pairedEarlier := j <= i && b.Motion != Asleep
				bothKinematic := a.Motion == Kinematic && b.Motion == Kinematic
				if !s.Collide || pairedEarlier || bothKinematic {
					continue
				}
				for facing := range b.Spheres {
					pairs = append(pairs, pair{a.ID, b.ID, sphere, facing})
				}
			}
		}
	}
	return pairs
}

// row returns the gap of a pair as a deviation.
func (p pair) row(s *Scene) row {
	own := s.must(p.a).Spheres[p.sphere]
	a := s.worldPoint(Point{p.a, own.At})
	if p.b == "" {
		plane := s.Planes[p.facing]
		r := s.along(a, s.worldPoint(Point{At: plane.Through}), direction(plane.Normal))
		r.deviation -= own.Radius
		return r
	}
	other := s.must(p.b).Spheres[p.facing]
	b := s.worldPoint(Point{p.b, other.At})
	r := s.along(a, b, direction(a.place.Minus(b.place)))
	if r.deviation > 0 { // the normal turns as the spheres slide round each other
		r.coasting += (r3.Norm2(r3.Sub(a.velocity, b.velocity)) - r.rate*r.rate) / r.deviation
	}
	r.deviation -= own.Radius + other.Radius
	return r
}

// constraint holds a pair at rest against each other, by a force along their normal.
func (p pair) constraint() Constraint {
	return Constraint{ContactID, contactTau,
		Generator{func(s *Scene) [][]term { return [][]term{p.row(s).terms} }},
		func(s *Scene) []row { return []row{p.row(s)} }}
}

func (s *Scene) partner(p pair) ID {
	if p.b == "" {
		return s.Planes[p.facing].ID
	}
	return p.b
}

// collide resolves the impacts of some pairs, together with all that is joined to or touches their bodies.
// A pair that is left with no parting speed becomes a resting contact.
func (s *Scene) collide(struck []pair) {
	for _, p := range struck {
		if p.row(s).rate < 0 {
			s.Note("impact", p.a, s.partner(p))
		}
		s.wake(p.a)
		s.wake(p.b)
	}
	closed := slices.DeleteFunc(s.pairs(), func(p pair) bool { return p.row(s).deviation > touching })
	targets := map[pair]float64{}
	for _, p := range closed {
		targets[p] = s.Restitution.Rebound(min(p.row(s).rate, 0))
	}
	pushing := slices.Clone(closed)
	for {
		problem := s.impactSystem(pushing, targets)
		impulses, _ := problem.solve()
		if worst := mostNegative(impulses[:len(pushing)]); worst >= 0 {
			pushing = slices.Delete(pushing, worst, worst+1)
			continue
		}
		for j, column := range problem.columns {
			for _, t := range column {
				linear, angular := t.body.response(t.scaled(impulses[j]))
				t.body.Velocity, t.body.Spin = r3.Add(t.body.Velocity, linear), r3.Add(t.body.Spin, angular)
			}
		}
		break
	}
	s.resting = slices.DeleteFunc(closed, func(p pair) bool {
		pressed := targets[p] <= 0 && slices.Contains(pushing, p)
		return math.Abs(p.row(s).rate) > restingSpeed || !pressed && !slices.Contains(s.resting, p)
	})
}

// impactSystem asks for impulses that give some pairs their parting speeds and leave every constraint's rate as it is.
func (s *Scene) impactSystem(pairs []pair, targets map[pair]float64) (problem system) {
	for _, p := range pairs {
		r := p.row(s)
		problem.rows, problem.columns, problem.k = append(problem.rows, r.terms), append(problem.columns, r.terms), append(problem.k, r.rate-targets[p])
	}
	for _, c := range s.Constraints {
		for _, r := range c.rows(s) {
			problem.rows, problem.k = append(problem.rows, r.terms), append(problem.k, 0)
		}
		problem.columns = append(problem.columns, c.Generator.columns(s)...)
	}
	return problem
}

// mostNegative returns the index of the least value if that is below zero, and otherwise -1.
func mostNegative(values []float64) int {
	if len(values) == 0 || !(slices.Min(values) < 0) {
		return -1
	}
	return slices.Index(values, slices.Min(values))
}

// wake makes a sleeping body dynamic, and in turn the sleepers that touch it.
func (s *Scene) wake(id ID) {
	if b := s.Body(id); b == nil || b.Motion != Asleep {
		return
	}
	s.Free(id)
	s.Note("wake", id)
	for _, p := range s.pairs() {
		if p.a == id && p.b != "" && p.row(s).deviation < touching {
			s.wake(p.b)
		}
	}
}

func (s *Scene) restingForces(l *loads) []float64 {
	forces := make([]float64, len(s.resting))
	for i, r := range l.reactions[len(s.Constraints):] {
		forces[i] = r.Amounts[0]
	}
	return forces
}

// releaseContacts ends the resting contacts that no longer exist or would have to pull.
func (s *Scene) releaseContacts() {
	possible := s.pairs()
	s.resting = slices.DeleteFunc(s.resting, func(p pair) bool {
		if !slices.Contains(possible, p) {
			return true
		}
		r := p.row(s)
		return r.deviation > touching || math.Abs(r.rate) > touching/contactTau
	})
	for len(s.resting) > 0 {
		worst := mostNegative(s.restingForces(s.loads()))
		if worst < 0 {
			return
		}
		s.part(s.resting[worst])
	}
}

func (s *Scene) part(p pair) {
	if i := slices.Index(s.resting, p); i >= 0 {
		s.Note("part", p.a, s.partner(p))
		s.resting = slices.Delete(s.resting, i, i+1)
	}
}

// maySleep reports whether a body may fall asleep: it is dynamic, and rests on still things and on nothing else.
func (s *Scene) maySleep(b *Instance) bool {
	if s.SleepSpeed == 0 || b.Motion != Dynamic {
		return false
	}
	for _, c := range s.Constraints {
		for _, r := range c.rows(s) {
			if slices.ContainsFunc(r.terms, func(t term) bool { return t.body == b }) {
				return false
			}
		}
	}
	rests := func(p pair) bool { return p.has(b.ID) }
	onMoving := func(p pair) bool { return rests(p) && p.b != "" && s.must(p.b).Motion != Asleep }
	return slices.ContainsFunc(s.resting, rests) && !slices.ContainsFunc(s.resting, onMoving)
}

// excessSpeed returns by how much a body's speeds, or what its net motive adds to them in a second, exceed the speed of sleep.
func (s *Scene) excessSpeed(b *Instance, l *loads) float64 {
	linear, angular := b.response(l.net[b])
	return max(r3.Norm(b.Velocity), r3.Norm(b.Spin), r3.Norm(linear), r3.Norm(angular)) - s.SleepSpeed
}

func (s *Scene) putToSleep(id ID) {
	s.Note("sleep", id)
	s.Sleep(id)
	s.resting = slices.DeleteFunc(s.resting, func(p pair) bool { return p.has(id) })
}
