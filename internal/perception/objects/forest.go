package objects

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
)

// mostRounds bounds the growth of the forest. A round joins a good share of the pieces that are left,
// and a figure with outlined limbs, hands and a hat takes about a dozen.
const mostRounds = 64

// joint is a candidate: a part, the host that it would belong to, and the bones at which they meet.
type joint struct {
	part, host *piece
	own, other *bone
	// at is where they meet, and turns is set if they move against each other there.
	at    movie.Point
	turns bool
	role  role
	// preference, from 0 to below 1, orders the joints of one role.
	preference float64
}

func (j joint) score() float64 { return float64(j.role) + j.preference }

// growForest joins pieces by their best joints until none of at least some role is left, and returns the pieces that remain.
//
// Each round makes the joints of the highest role that any piece has. A joint changes what its two pieces are,
// so their other candidates wait to be scored again: only a whole figure shows what is its head and what it holds.
func (a *assembly) growForest(least role) []*piece {
	pieces := a.pieces()
	for round := 0; round < mostRounds && !a.cancelled(); round++ {
		joints := a.bestJoints(pieces)
		if len(joints) == 0 || joints[0].role < least {
			break
		}
		taken, grown := map[*piece]bool{}, map[*piece]bool{}
		for _, j := range joints {
			if j.role != joints[0].role {
				break
			}
			secondHead := j.role == head && grown[j.host]
			if taken[j.part] || grown[j.part] || taken[j.host] || secondHead {
				continue
			}
			taken[j.part], grown[j.host] = true, true
			a.join(j)
		}
		pieces = a.pieces()
	}
	return pieces
}

// bestJoints returns the best joint of each piece that has any, the highest scores first.
func (a *assembly) bestJoints(pieces []*piece) []joint {
	var joints []joint
	for _, p := range pieces {
		if p == nil {
			continue
		}
		var best joint
		consider := func(j joint) {
			if j.role != apart && j.score() > best.score() {
				best = j
			}
		}
		for _, l := range p.links {
			j := joint{part: p, host: pieces[a.groups.Find(l.b)], own: a.boneOf[l.a], other: a.boneOf[l.b], at: a.picture[l.a].At(l.s), turns: l.turns}
			j.role, j.preference = a.scoreLink(j, l)
			consider(j)
		}
		for _, d := range p.bonds {
			j := joint{part: p, host: pieces[a.groups.Find(d.b.segment)], own: d.a, other: d.b, at: d.at, turns: d.turns || d.loose}
			j.role, j.preference = a.scoreBond(j, d)
			consider(j)
		}
		if best.role != apart {
			joints = append(joints, best)
		}
	}
	slices.SortStableFunc(joints, func(j, k joint) int { return cmp.Compare(k.score(), j.score()) })
	return joints
}

// join makes a joint, and notes what it makes of the bones.
func (a *assembly) join(j joint) {
	a.groups.Join(j.own.segment, j.other.segment)
	a.ties = append(a.ties, tie{j.own.segment, j.other.segment, j.turns})
	if j.role != hand {
		j.own.neighbours++
		j.other.neighbours++
	}
	if j.role == limb || j.role == trunk {
		j.own.jointed, j.other.jointed = true, true
	}
	if s := a.picture[j.own.segment]; j.role == trunk && !j.own.closed { // a shoulder is no fingertip
		a.joined[2*j.own.segment+int(oneIf(distanceSquared(j.at, s.B) < distanceSquared(j.at, s.A)))] = true
	}
	j.other.trunk = j.other.trunk || j.role == trunk
	// A trunk sits on its legs as a head does on a trunk, but is larger, and leaves room for a head.
	isHead := j.role == head && j.part.height() < largestHead*j.host.height()
	for _, s := range j.part.segments {
		if b := a.boneOf[s]; b != nil && (isHead || j.role == hand) {
			b.head, b.hand = isHead, !isHead
		}
	}
}

// role is what a part would be to its host. It is also the joint's score: a later role beats an earlier one.
type role int

const (
	apart role = iota

	companion // it goes wherever its host goes, and is neither carried nor held
	worn      // a hat or a dress
	head      // it is on top of a figure
	crossed   // strokes that cross
	planted   // a stroke that cannot stand, on what is under it
	mounted   // a stroke that cannot stand, on an outline beside or above it
	foot      // a shoe or a wheel
	trunk     // a limb, on a stout outline
	hand      // a mitten, a gripper or a suction cup
	limb      // slender bones, one of which ends in the other
	bracket   // a slab that juts from a wall: a peg, a shelf or a ceiling
	fastened  // a stroke that cannot stand, on a stroke beside or above it
	pendant   // an outline on a cord
	sole      // a stroke on the floor, and one that rises from its end
	frame     // a slab that is a leg or a side of a board
	swivel    // corners that travel together and turn
)

// prefer turns reasons, the weightiest first and each from 0 to 1, into a preference.
func prefer(reasons ...float64) float64 {
	sum, weight := 0.0, 0.5
	for _, reason := range reasons {
		sum, weight = sum+weight*reason, weight/2
	}
	return sum
}

func oneIf(good bool) float64 {
	if good {
		return 1
	}
	return 0
}

// share returns a's share of the sum of two measures, which makes a reason of a comparison.
func share(a, b float64) float64 {
	if a == 0 {
		return 0
	}
	return a / (a + b)
}
