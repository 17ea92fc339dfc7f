package envision

import (
	"fmt"
	"slices"
)

// unknown is the motion of a body that propagation has not reached.
const unknown sign = 2

// solution is a motion of every body that fits the forces.
type solution struct {
	network *network
	motion  []sign
	rows    []int
}

// solver is the second propagation: motion spreads from the actuators through the contacts, and where
// it stalls a guess is made, which is taken back if some body then fits no row of the table.
type solver struct {
	*network
	budget *budget
	motion []sign
	// trail lists the bodies whose motion is known, in the order in which they became so.
	trail []int
	// mayLoad bounds the loaded forces from above, for checking a body before all motions are known.
	mayLoad []bool
	found   []solution
}

// solve returns every motion that fits the forces, or else the reason why the actuators cannot do as they are told.
func (n *network) solve(b *budget) ([]solution, *Conflict) {
	s := &solver{network: n, budget: b, motion: slices.Repeat([]sign{unknown}, len(n.device.bodies)), mayLoad: n.loads(nil)}
	s.motion[n.device.frame()] = 0
	if conflict := s.obeyActuators(); conflict != nil {
		return nil, conflict
	}
	s.search()
	return s.found, nil
}

func (s *solver) obeyActuators() *Conflict {
	cause := make([]string, len(s.motion))
	for _, a := range s.actuators {
		name := s.device.bodies[a.body].name
		if known := s.motion[a.body]; known != unknown && known != a.motion {
			return opposition(known, a.motion, fmt.Sprintf("%s and %s ask different motions of %s", cause[a.body], a.name, name))
		}
		s.motion[a.body], cause[a.body] = a.motion, a.name
	}
	for _, a := range s.actuators {
		before := len(s.trail)
		stuck, ok := s.impose(a.body, a.motion)
		for _, body := range s.trail[before:] {
			if cause[body] == "" {
				cause[body] = a.name
			}
		}
		if ok {
			continue
		}
		f := s.forces[stuck]
		where := fmt.Sprintf("%s drives %s against %s", a.name, s.device.bodies[f.from].name, s.device.curves[f.curve].name)
		if f.direction == 0 {
			return opposition(s.motion[f.from], 0, where+", which cannot give way")
		}
		return opposition(f.direction, s.motion[f.to],
			fmt.Sprintf("%s, where %s keeps %s from giving way", where, cause[f.to], s.device.bodies[f.to].name))
	}
	return nil
}

// opposition names the row of the table for a body of which two different motions are asked.
func opposition(one, other sign, reason string) *Conflict {
	return &Conflict{Row: bySign(one+other, rowBlockedNegative, rowHeadOn, rowBlockedPositive), Reason: reason}
}

// impose sets a body's motion, and that of all it advances into. It fails with the force whose receiver cannot give way.
func (s *solver) impose(body int, motion sign) (stuck int, ok bool) {
	s.motion[body] = motion
	s.trail = append(s.trail, body)
	for _, reaction := range s.acting[body] {
		i := reactionTo(reaction)
		switch f := s.forces[i]; {
		case s.advance(i, s.motion) <= 0:
		case f.direction == 0:
			return i, false
		case s.motion[f.to] == unknown:
			if stuck, ok := s.impose(f.to, f.direction); !ok {
				return stuck, false
			}
		case s.motion[f.to] != f.direction:
			return i, false
		}
	}
	return 0, true
}

func (s *solver) search() {
	if !s.budget.spend(len(s.motion)) {
		return
	}
	body := s.stalledAt()
	if body < 0 {
		if rows := s.rows(s.motion); rows != nil && s.budget.spend(costOfRecord*len(rows)) {
			s.found = append(s.found, solution{s.network, slices.Clone(s.motion), rows})
		}
		return
	}
	before := len(s.trail)
	for _, guess := range s.guesses(body) {
		if _, ok := s.impose(body, guess); ok && s.plausible(s.trail[before:]) {
			s.search()
		}
		for _, undone := range s.trail[before:] {
			s.motion[undone] = unknown
		}
		s.trail = s.trail[:before]
	}
}

// stalledAt picks the body to guess at: one that touches a known body if there is any. It returns -1 when all are known.
func (s *solver) stalledAt() int {
	for _, body := range s.trail {
		for _, i := range s.acting[body] {
			if from := s.forces[i].from; s.motion[from] == unknown {
				return from
			}
		}
	}
	return slices.Index(s.motion, unknown)
}

// guesses orders the three motions. If the forces that are not known to retreat agree, their direction comes first.
func (s *solver) guesses(body int) [3]sign {
	positive, negative := s.applied[body]&fp != 0, s.applied[body]&fn != 0
	for _, i := range s.acting[body] {
		if f := s.forces[i]; s.motion[f.from] == unknown || s.advance(i, s.motion) >= 0 {
			positive, negative = positive || f.direction > 0, negative || f.direction < 0
		}
	}
	if negative && !positive {
		return [3]sign{-1, 0, +1}
	}
	return [3]sign{+1, 0, -1}
}

// plausible checks newly known bodies, and those they touch, against the table.
func (s *solver) plausible(bodies []int) bool {
	for _, body := range bodies {
		if !s.mayFit(body) {
			return false
		}
		for _, i := range s.acting[body] {
			if from := s.forces[i].from; from != s.device.frame() && !s.mayFit(from) {
				return false
			}
		}
	}
	return true
}

// mayFit is false only for a body that fits no row however the unknown bodies move.
func (s *solver) mayFit(body int) bool {
	open := func(i int) bool { return s.motion[s.forces[i].from] == unknown }
	if s.motion[body] == unknown || slices.ContainsFunc(s.acting[body], open) {
		return true
	}
	firm, all := s.kindsOn(body, s.motion, s.mayLoad)
	return lookUp(s.motion[body], firm, all) != 0
}
