package ontology

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

const (
	// restSlack is the unbalanced force, as a share of the largest scaled weight, that counts as none. The solver leaves as much.
	restSlack = 1e-9
	// patchError is the most, in those slacks, by which a patch's forces may miss its motion. The sparse method comes within a few.
	patchError = 100
	// besideSine is the sine of the angle, 30°, above the level from which a contact pushes a body up and not just sideways.
	besideSine = 0.5
	// coneSlack is the angle, in radians, by which rounding may turn a force out of its friction cone.
	coneSlack = 1e-12
)

// propagator revises the forces and motions of the whole scene after a change, such as a removal, and visits only
// the bodies that feel it. Before the scene is first solved there are no forces, and every body is queued.
//
// The queue is served from the top down. A body that is out of balance passes its weight and its load to whatever is
// lower and at rest, which is then queued too. If it cannot, it is solved in a [patch] with its neighbours.
//
// After each visit, every link that no waiting body holds meets the conditions of the least-squares problem: its force
// is in its cone, the motion does not break it, and it does no work. So once none waits, the motion is that of the whole.
type propagator struct {
	*Engine
	// hasCone says which links have friction.
	hasCone func(k int) bool
	slack   float64 // restSlack, as a scaled force

	order   []int // the scene's bodies, highest centre first; empty until needed
	rank    []int // per body: its place in order
	current int   // the rank of the body being visited
	waiting queue // of ranks

	// revised holds the loads and the motions that are marked. All others are those of the whole scene.
	revised              state
	newLoads, newMotions marks
	chosenFaces          marks // the links of corner pairs that take part
	patch                patch
}

// begin starts from the state of the whole scene, for a component whose heaviest body has a given mass.
func (s *propagator) begin(e *Engine, heaviest float64, hasCone func(k int) bool) {
	s.Engine, s.hasCone, s.slack = e, hasCone, restSlack*math.Sqrt(heaviest)
	if len(s.order) == 0 {
		s.sort()
	}
	s.revised.motion, s.revised.loads = resized(s.revised.motion, len(e.bodies)), resized(s.revised.loads, len(e.links))
	s.newMotions.reset(len(e.bodies))
	s.newLoads.reset(len(e.links))
	s.chosenFaces.reset(len(e.links))
	s.waiting.reset(len(e.bodies))
	s.current = none
}

func (s *propagator) sort() {
	s.order, s.rank = resized(s.order, len(s.bodies)), resized(s.rank, len(s.bodies))
	for b := range s.order {
		s.order[b] = b
	}
	slices.SortFunc(s.order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.bodies[b].centre.Y, s.bodies[a].centre.Y), a-b)
	})
	for place, b := range s.order {
		s.rank[b] = place
	}
}

// propagate goes on until no body of a component of some size waits, and reports whether it got that far.
// Fallback is given each body that cannot pass its load down.
func (s *propagator) propagate(size int, fallback func(b int) bool) bool {
	s.patch.begin(s, size)
	for s.current = s.waiting.next(); s.current != none; s.current = s.waiting.next() {
		if b := s.order[s.current]; !s.consistent(b) && !s.passDown(b) && !fallback(b) {
			return false
		}
	}
	return true
}

func (s *propagator) loadOf(k int) load {
	if s.newLoads.has(k) {
		return s.revised.loads[k]
	}
	return s.base.loads[k]
}

// setLoad changes the load of a link, and queues its bodies.
func (s *propagator) setLoad(k int, to load) {
	if to == s.loadOf(k) {
		return
	}
	s.newLoads.add(k)
	s.revised.loads[k] = to
	s.enqueue(s.links[k].a)
	s.enqueue(s.links[k].b)
}

// enqueue queues a body that can move, if it is lower than the current one.
func (s *propagator) enqueue(b int) {
	if s.free(b) && s.rank[b] > s.current {
		s.waiting.add(s.rank[b])
	}
}

// motionOf returns how a body, which may be the Floor, moved when it was last solved.
func (s *propagator) motionOf(b int) twist {
	switch {
	case b == Floor:
		return twist{}
	case s.newMotions.has(b):
		return s.revised.motion[b]
	case s.negligible(b, s.base.motion[b]):
		return twist{}
	}
	return s.base.motion[b]
}

func (s *propagator) setMotion(b int, to twist) {
	if s.negligible(b, to) {
		to = twist{}
	}
	s.newMotions.add(b)
	s.revised.motion[b] = to
}

// negligible reports whether a motion of body b is due to no more than the slack.
func (s *propagator) negligible(b int, m twist) bool {
	body := &s.bodies[b]
	return body.mass*m.velocity.Dot(m.velocity)+body.inertia*m.spin*m.spin <= s.slack*s.slack
}

// takesPart reports whether a link of a body that is present has a row.
func (s *propagator) takesPart(k int) bool {
	if l := &s.links[k]; l.face == unpaired {
		return s.inForce(l)
	}
	return s.chosenFaces.has(k)
}

// canTakeLoad reports whether the far end of a link can be given more or less of the load of body b. It can if it is fixed.
// Otherwise it must be at rest and not yet visited, and not beside b: a push to the side would run along a whole row of bricks.
func (s *propagator) canTakeLoad(k, b int) bool {
	l := &s.links[k]
	other := l.other(b)
	if !s.free(other) {
		return true
	}
	beside := l.isContact() && signed(b == l.a, l.along.Y) < besideSine
	return s.rank[other] > s.current && !beside && s.motionOf(other) == twist{}
}

// addLoad adds to a force on body b, and to its torque about the centre, those of link k.
func (s *propagator) addLoad(sum *wrench, k, b int) {
	if carried := s.loadOf(k); carried != (load{}) {
		l := &s.links[k]
		force, torque := s.wrench(l, carried.vector(l), b)
		if l.axiom == fixedAngle {
			torque *= carried.along
		}
		sum.force, sum.torque = sum.force.Add(force), sum.torque+torque
	}
}

// wrench is a force on a body, with its torque about the centre.
type wrench struct {
	force  movie.Point
	torque float64
}

func (e *Engine) weightOf(b int) wrench { return wrench{force: e.gravity.Scale(e.bodies[b].mass)} }

// acceleration returns what its weight and its present loads do to a body.
func (s *propagator) acceleration(b int) twist {
	body := &s.bodies[b]
	sum := s.weightOf(b)
	for _, k := range s.linksByBody.of(b) {
		if s.takesPart(k) {
			s.addLoad(&sum, k, b)
		}
	}
	return twist{sum.force.Scale(1 / body.mass), sum.torque / body.inertia}
}

// matchesLoads reports whether a body's loads give it the motion that it has.
func (s *propagator) matchesLoads(b int) bool {
	has, gets := s.motionOf(b), s.acceleration(b)
	return s.negligible(b, twist{gets.velocity.Sub(has.velocity).Scale(1.0 / patchError), (gets.spin - has.spin) / patchError})
}

// consistent reports whether a body's motion is explained, and suits all of its links.
func (s *propagator) consistent(b int) bool {
	violated := func(k int) bool { return s.takesPart(k) && !s.agrees(k) }
	return s.matchesLoads(b) && (s.motionOf(b) == twist{} || !slices.ContainsFunc(s.linksByBody.of(b), violated))
}

// agrees reports whether the present motions of its bodies suit a link.
func (s *propagator) agrees(k int) bool {
	l := &s.links[k]
	return s.allows(k, l.a, s.motionOf(l.a), s.motionOf(l.b))
}

// allows reports whether a link is not broken, and its load does no work, if its body b has one motion and the far end another.
func (s *propagator) allows(k, b int, own, far twist) bool {
	if own == (twist{}) && far == (twist{}) {
		return true
	}
	l := &s.links[k]
	// rate returns the speed at which the link opens in a direction, and how much of that may be rounding.
	rate := func(direction movie.Point) (speed, slack float64) {
		for end, m := range [2]twist{own, far} {
			if body := [2]int{b, l.other(b)}[end]; s.free(body) {
				force, torque := s.wrench(l, direction, body)
				speed += force.Dot(m.velocity) + torque*m.spin
				slack += lp.RowSlack * (force.Len()*m.velocity.Len() + math.Abs(torque*m.spin))
			}
		}
		return speed, slack
	}
	directions, count := cone(l.along, s.frictionAt(k))
	for _, direction := range directions[:count] {
		if speed, slack := rate(direction); speed < -slack || l.isEquality() && speed > slack {
			return false
		}
	}
	work, slack := rate(s.loadOf(k).vector(l))
	return l.isEquality() || work <= slack
}

func (s *propagator) frictionAt(k int) float64 {
	if s.hasCone(k) {
		return s.scene.Model.Friction
	}
	return 0
}

// canExert reports whether a force on the body a of a contact lies in its cone.
func (s *propagator) canExert(k int, force movie.Point) bool {
	n := s.links[k].along
	return n.Dot(force) > 0 && math.Abs(n.Cross(force)) <= (s.frictionAt(k)+coneSlack)*n.Dot(force)
}

// loadFor returns the load of a link that exerts a force in its cone.
func (s *propagator) loadFor(k int, force movie.Point) load {
	n := s.links[k].along
	if !s.hasCone(k) {
		return load{along: n.Dot(force)}
	}
	return load{n.Dot(force), n.Cross(force)}
}
