package ontology

import (
	"math"
	"slices"
)

// passDown balances a body at rest on the two points beneath it that are nearest to the line of its load, one on
// either side, and reports whether it could. Both push along that line, so no friction is used that is not needed.
func (s *propagator) passDown(b int) bool {
	if s.motionOf(b) != (twist{}) {
		return false
	}
	body := &s.bodies[b]
	var buffer [8]int
	beneath, applied := buffer[:0], s.weightOf(b)
	for _, k := range s.linksByBody.of(b) {
		switch l := &s.links[k]; {
		case !s.takesPart(k):
		case l.isContact() && s.canTakeLoad(k, b):
			beneath = append(beneath, k)
		default:
			s.addLoad(&applied, k, b)
		}
	}
	// A point's arm is the torque that is left over if it alone bears the load.
	push := applied.force.Scale(-1)
	feet, arms := [2]int{none, none}, [2]float64{math.Inf(-1), math.Inf(1)}
	for _, k := range beneath {
		l := &s.links[k]
		if l.face != unpaired || !s.canExert(k, push.Scale(signed(b == l.a, 1))) {
			continue
		}
		switch arm := l.at.Sub(body.centre).Cross(push) + applied.torque; {
		case arm <= 0 && arm > arms[0]:
			feet[0], arms[0] = k, arm
		case arm > 0 && arm < arms[1]:
			feet[1], arms[1] = k, arm
		}
	}
	if feet[0] == none || feet[1] == none {
		return false
	}
	shares := [2]float64{arms[1] / (arms[1] - arms[0]), -arms[0] / (arms[1] - arms[0])}
	for _, k := range beneath {
		var carried load
		if foot := slices.Index(feet[:], k); foot >= 0 {
			l := &s.links[k]
			carried = s.loadFor(k, push.Scale(signed(b == l.a, shares[foot])))
		}
		s.setLoad(k, carried)
	}
	return true
}
