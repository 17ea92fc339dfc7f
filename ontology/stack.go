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

// stacker revises the forces and motions of the whole scene after a change, such as a removal, and visits only
// the bodies that feel it. Before the scene is first solved there are no forces, and every body has a turn.
//
// The turns go from the top down. A body that is out of balance passes its weight and its load to whatever is
// lower and at rest, which then has a turn too. If it cannot, it is solved in a [patch] with its neighbours.
//
// After each turn, every link that no waiting body holds meets the conditions of the least-squares problem: its force
// is in its cone, the motion does not break it, and it does no work. So once none waits, the motion is that of the whole.
type stacker struct {
	*Engine
	// grips says which links have friction.
	grips func(k int) bool
	slack float64 // restSlack, as a scaled force

	order   []int // the scene's bodies, highest centre first; empty until needed
	rank    []int // per body: its place in order
	turn    int   // the rank of the body in hand
	waiting queue // of ranks

	// revised holds the loads and the motions that are marked. All others are those of the whole scene.
	revised              state
	newLoads, newMotions marks
	heldFaces            marks // the links of corner pairs that take part
	patch                patch
}

// begin starts from the state of the whole scene, for a component whose heaviest body has a given mass.
func (s *stacker) begin(e *Engine, heaviest float64, grips func(k int) bool) {
	s.Engine, s.grips, s.slack = e, grips, restSlack*math.Sqrt(heaviest)
	if len(s.order) == 0 {
		s.sort()
	}
	s.revised.motion, s.revised.loads = resized(s.revised.motion, len(e.bodies)), resized(s.revised.loads, len(e.links))
	s.newMotions.reset(len(e.bodies))
	s.newLoads.reset(len(e.links))
	s.heldFaces.reset(len(e.links))
	s.waiting.reset(len(e.bodies))
	s.turn = none
}

func (s *stacker) sort() {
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

// takeTurns goes on until no body of a component of some size waits, and reports whether it got that far.
// Mend is given each body that cannot pass its load down.
func (s *stacker) takeTurns(size int, mend func(b int) bool) bool {
	s.patch.begin(s, size)
	for s.turn = s.waiting.next(); s.turn != none; s.turn = s.waiting.next() {
		if b := s.order[s.turn]; !s.settled(b) && !s.passDown(b) && !mend(b) {
			return false
		}
	}
	return true
}

func (s *stacker) loadOf(k int) load {
	if s.newLoads.has(k) {
		return s.revised.loads[k]
	}
	return s.base.loads[k]
}

// setLoad changes the load of a link, and wakes its bodies.
func (s *stacker) setLoad(k int, to load) {
	if to == s.loadOf(k) {
		return
	}
	s.newLoads.add(k)
	s.revised.loads[k] = to
	s.wake(s.links[k].a)
	s.wake(s.links[k].b)
}

// wake gives a turn to a body that can move, if it is lower than the one in hand.
func (s *stacker) wake(b int) {
	if s.free(b) && s.rank[b] > s.turn {
		s.waiting.add(s.rank[b])
	}
}

// motionOf returns how a body, which may be the Floor, moved when it was last solved.
func (s *stacker) motionOf(b int) twist {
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

func (s *stacker) setMotion(b int, to twist) {
	if s.negligible(b, to) {
		to = twist{}
	}
	s.newMotions.add(b)
	s.revised.motion[b] = to
}

// negligible reports whether a motion of body b is due to no more than the slack.
func (s *stacker) negligible(b int, m twist) bool {
	body := &s.bodies[b]
	return body.mass*m.velocity.Dot(m.velocity)+body.inertia*m.spin*m.spin <= s.slack*s.slack
}

// takesPart reports whether a link of a body that is present has a row.
func (s *stacker) takesPart(k int) bool {
	if l := &s.links[k]; l.face == firm {
		return s.holds(l)
	}
	return s.heldFaces.has(k)
}

// yields reports whether the far end of a link can be given more or less of the load of body b. It can if it is fixed.
// Otherwise it must be at rest with its turn yet to come, and not beside b: a shove to the side would run along the whole course.
func (s *stacker) yields(k, b int) bool {
	l := &s.links[k]
	other := l.other(b)
	if !s.free(other) {
		return true
	}
	beside := l.isContact() && either(b == l.a, l.along.Y) < besideSine
	return s.rank[other] > s.turn && !beside && s.motionOf(other) == twist{}
}

// addLoad adds to a force on body b, and to its torque about the centre, those of link k.
func (s *stacker) addLoad(sum *wrench, k, b int) {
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
func (s *stacker) acceleration(b int) twist {
	body := &s.bodies[b]
	sum := s.weightOf(b)
	for _, k := range s.ties.of(b) {
		if s.takesPart(k) {
			s.addLoad(&sum, k, b)
		}
	}
	return twist{sum.force.Scale(1 / body.mass), sum.torque / body.inertia}
}

// explained reports whether a body's loads give it the motion that it has.
func (s *stacker) explained(b int) bool {
	has, gets := s.motionOf(b), s.acceleration(b)
	return s.negligible(b, twist{gets.velocity.Sub(has.velocity).Scale(1.0 / patchError), (gets.spin - has.spin) / patchError})
}

// settled reports whether a body's motion is explained, and suits all of its links.
func (s *stacker) settled(b int) bool {
	upset := func(k int) bool { return s.takesPart(k) && !s.agrees(k) }
	return s.explained(b) && (s.motionOf(b) == twist{} || !slices.ContainsFunc(s.ties.of(b), upset))
}

// agrees reports whether the present motions of its bodies suit a link.
func (s *stacker) agrees(k int) bool {
	l := &s.links[k]
	return s.allows(k, l.a, s.motionOf(l.a), s.motionOf(l.b))
}

// allows reports whether a link is not broken, and its load does no work, if its body b has one motion and the far end another.
func (s *stacker) allows(k, b int, own, far twist) bool {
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

func (s *stacker) frictionAt(k int) float64 {
	if s.grips(k) {
		return s.scene.Model.Friction
	}
	return 0
}

// canExert reports whether a force on the body a of a contact lies in its cone.
func (s *stacker) canExert(k int, force movie.Point) bool {
	n := s.links[k].along
	return n.Dot(force) > 0 && math.Abs(n.Cross(force)) <= (s.frictionAt(k)+coneSlack)*n.Dot(force)
}

// loadFor returns the load of a link that exerts a force in its cone.
func (s *stacker) loadFor(k int, force movie.Point) load {
	n := s.links[k].along
	if !s.grips(k) {
		return load{along: n.Dot(force)}
	}
	return load{n.Dot(force), n.Cross(force)}
}
