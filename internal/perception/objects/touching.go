package objects

import (
	"math"
	"slices"
)

// This file scores the joints at which lines touch.

const (
	// lightestHost is the least mass, as a share of its own, of something that a limb can be a part of.
	// What is lighter is being held.
	lightestHost = 0.4
	// slabAspect is how many times as long as thick a board or a wall is, at the least.
	slabAspect = 3
	// legAspect is the same for a leg or a crate's side. A pillar that is meant to stand by itself is stouter.
	legAspect = 6
	// squareCosine is the cosine of the least angle, 70 degrees, between a leg and its board.
	squareCosine = 0.34
)

// scoreLink says in what role a link would join its part to its host.
func (a *assembly) scoreLink(j joint, l link) (role, float64) {
	switch {
	case a.isSwivel(l):
		return swivel, 0
	case slices.Contains(j.other.uprights, j.own) && len(j.other.uprights) > 1:
		return frame, 0
	case a.isPendant(j, l):
		return pendant, 0
	case a.isBracket(j, l):
		return bracket, 0
	case !j.part.open():
		return apart, 0
	case isEnd(l.s):
		return a.scoreStroke(j, l)
	case !isEnd(l.t) && j.part.lone() && j.host.lone():
		return crossed, 0
	}
	return apart, 0
}

// scoreStroke scores a link at an end of an open piece, which takes a joint if it cannot stand by itself.
func (a *assembly) scoreStroke(j joint, l link) (role, float64) {
	p, moves := j.part, l.turns || l.travels
	switch {
	case a.flush(l.a, l.b) && !steep(a.picture[l.a]):
		return apart, 0 // it only lies on it
	case l.corner() && a.planted(l.endA()):
		return a.scoreOnFloor(j, l)
	case a.stands(p), a.leans(p), a.hangs(p, l), a.holds(j):
		return apart, 0
	}
	// Where faces lie on each other, a leg belongs to the longer one above it, and a stem to the shorter one below.
	fromAbove, fit := a.ray(l.endA()).Y > 0, share(j.other.size, j.own.size)
	if fromAbove {
		fit = 1 - fit
	}
	atCorner := l.corner() && a.closed[l.b] // a finger belongs to the hand at whose corner it is
	preference := prefer(oneIf(moves), oneIf(atCorner), fit)
	switch {
	case fromAbove && !steep(a.picture[l.b]) && !moves:
		return planted, preference
	case !a.closed[l.b]:
		return fastened, preference
	case !p.lone() && p.size() > j.other.size/2 && !j.other.slender(slabAspect):
		return a.scoreTrunk(j)
	}
	return mounted, preference
}

// scoreOnFloor scores a corner on the floor. A bare stroke that lies there is the sole of the more elaborate of its
// neighbours, and a side belongs to the bottom that it rises from. Otherwise things only stand on one spot.
func (a *assembly) scoreOnFloor(j joint, l link) (role, float64) {
	flat := func(end int) bool { return a.onFloor(endOf(a.picture, end^1)) }
	preference := share(float64(j.host.strokes), figureStrokes)
	switch {
	case a.closed[l.b]:
		return apart, 0
	case flat(l.endA()) && j.part.lone():
		return sole, preference
	case j.host.figure() || a.stands(j.part):
		return apart, 0
	case flat(l.endB()):
		return sole, preference
	case j.part.lone():
		return planted, 0 // a stroke of a V, unless it is the leg of something above
	}
	return apart, 0
}

// leans reports whether a piece stands on something and has a tip against a wall.
func (a *assembly) leans(p *piece) bool {
	againstWall := func(l link) bool {
		tip := isEnd(l.s) && !a.joined[l.endA()] && (steep(a.picture[l.a]) || p.lone())
		return tip && !isEnd(l.t) && steep(a.picture[l.b])
	}
	return (p.onFloor || p.rests) && slices.ContainsFunc(p.links[:min(len(p.links), mostNeighbours)], againstWall)
}

// hangs reports whether a link is a bend of a piece that is hooked over something, as a mug's handle is.
func (a *assembly) hangs(p *piece, l link) bool {
	hooked := a.joined[l.endA()] && !steep(a.picture[l.b]) && a.picture[l.a].At(l.s).Y > p.centre.Y
	return hooked && !p.onFloor && !p.bends
}

// holds reports whether a part is a figure, and its host only a thing that it touches.
func (a *assembly) holds(j joint) bool {
	light := !j.host.onFloor && j.host.mass < lightestHost*j.part.mass
	return j.part.whole() || j.part.figure() && light
}

// isSwivel reports whether two corners travel together and turn. A free end is none: it may be a finger that holds.
func (a *assembly) isSwivel(l link) bool {
	corner := func(end int) bool { return a.closed[end/2] || a.joined[end] }
	return l.corner() && l.turns && l.travels && corner(l.endA()) && corner(l.endB())
}

// isPendant reports whether an outline that nothing bears hangs from the end of a cord: plumb, or swinging about the other end.
func (a *assembly) isPendant(j joint, l link) bool {
	if j.part.borne() || j.part.open() || !j.host.lone() || !isEnd(l.t) {
		return false
	}
	top := endOf(a.picture, l.endB()^1)
	drop := j.part.centre.Sub(top)
	if !l.travels {
		return math.Abs(drop.X) < -flushSlope*drop.Y
	}
	return math.Abs(drop.X) < -drop.Y && !slices.ContainsFunc(spread(a.segments[l.b].seen, nil), func(t int) bool {
		return endOf(a.movie.Frames[t], l.endB()^1).Sub(top).Len() > 2*a.noise.stray()
	})
}

// isBracket reports whether a level slab is held by a wall at its end: it juts from the wall with nothing
// under it, or it lies corner to corner on the wall's top and would tip off.
func (a *assembly) isBracket(j joint, l link) bool {
	level := j.own.closed && j.own.slender(slabAspect) && !j.own.upright()
	wall := j.other.slender(slabAspect) && j.other.upright() && j.other.length > j.own.length/2 && !j.other.unsupported
	if !level || !wall || a.movie.Model != nil || j.host.figure() && j.host.bends {
		return false
	}
	if j.own.unsupported {
		return j.own.endsAt(j.at, j.own.width+a.noise.stray())
	}
	return l.corner() && j.other.closed && j.other.centre.Y < j.own.centre.Y && !j.part.balanced
}

// findUprights gives each board the slender slabs that are square to it and end at it: legs under it, or sides at its ends.
// A given model has said which slabs are one body.
func (a *assembly) findUprights() {
	if a.movie.Model != nil {
		return
	}
	for _, l := range a.links {
		for _, l := range [2]link{l, l.reversed()} {
			leg, board := a.boneOf[l.a], a.boneOf[l.b]
			if leg != board && len(board.uprights) < mostNeighbours && a.isUpright(leg, board, l) && !slices.Contains(board.uprights, leg) {
				board.uprights, leg.board = append(board.uprights, leg), board
			}
		}
	}
}

func (a *assembly) isUpright(leg, board *bone, l link) bool {
	slabs := leg.closed && leg.slender(legAspect) && board.slender(slabAspect)
	square := !l.turns && math.Abs(leg.axis.Dot(board.axis)) <= squareCosine
	if !slabs || !square || !leg.endsAt(a.picture[l.a].At(l.s), board.width+a.noise.stray()) {
		return false
	}
	if under := leg.upright() && leg.centre.Y < board.centre.Y; under {
		return l.travels || a.movie.Ground.Absent || a.onFloor(leg.box.Min)
	}
	return l.corner() && (leg.upright() || l.travels)
}
