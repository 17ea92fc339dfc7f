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
	case !j.part.open() || a.closed[l.a]:
		return apart, 0
	case !isEnd(l.s):
		if !isEnd(l.t) && j.host.open() && !j.host.figure() && !j.part.figure() && (l.travels || j.part.lone() && j.host.lone()) {
			return crossing, 0
		}
		return apart, 0
	}
	return a.scoreStroke(j, l)
}

// scoreStroke scores a link at an end of an open piece, which takes a joint if it cannot stand by itself.
func (a *assembly) scoreStroke(j joint, l link) (role, float64) {
	own, other := a.picture[l.a], a.picture[l.b]
	at, moves := own.At(l.s), l.turns || l.travels
	onFloor := a.onFloor(at) && !l.travels
	switch {
	case !steep(own) && a.flush(l.a, l.b):
		return apart, 0
	case onFloor && l.corner():
		return a.scoreOnFloor(j, l)
	case a.stands(j.part) && !(j.part.bends && l.turns), a.leans(j.part), a.hangs(j.part, l), a.holds(j, l):
		return apart, 0
	}
	// Where faces lie on each other, a leg belongs to the longer one above it, and a stem to the shorter one below.
	// A finger belongs to the lighter of the outlines at its ends, and an arm to the heavier.
	fromBelow, larger := a.ray(l.endA()).Y < 0, share(other.Len(), own.Len())
	if a.closed[l.b] {
		fromBelow, larger = !j.part.lone(), share(j.host.mass, j.part.mass)
	}
	if !fromBelow {
		larger = 1 - larger
	}
	preference := prefer(oneIf(moves), oneIf(a.joined[l.endA()] || l.corner() && a.closed[l.b]), larger)
	standsOn := at.Y < j.part.centre.Y && a.ray(l.endA()).Y > 0 && (onFloor || !steep(other))
	switch firm := j.host.open() || j.host.onFloor || j.host.rests; {
	case standsOn && firm && !moves:
		return planted, preference
	case !a.closed[l.b]:
		return fastened, preference
	case !j.part.lone() && j.part.size() > j.other.size/2 && !j.other.slender(slabAspect):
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

// leans reports whether a piece stands on something and has its top against a wall.
func (a *assembly) leans(p *piece) bool {
	return (p.onFloor || p.rests) && !p.bends && slices.ContainsFunc(p.links[:min(len(p.links), mostNeighbours)], func(l link) bool {
		own := a.picture[l.a]
		againstWall := isEnd(l.s) && !isEnd(l.t) && steep(a.picture[l.b]) && !l.travels && (p.onFloor || !a.joined[l.endA()])
		return againstWall && own.At(l.s).Y > p.centre.Y && (steep(own) || p.lone())
	})
}

// hangs reports whether a link is a bend of a piece that is hooked over something, as a mug's handle is.
func (a *assembly) hangs(p *piece, l link) bool {
	hooked := a.joined[l.endA()] && !steep(a.picture[l.b]) && a.picture[l.a].At(l.s).Y > p.centre.Y
	return hooked && !p.onFloor && !p.bends && !l.travels
}

// holds reports whether a link is a figure's touch on another thing.
func (a *assembly) holds(j joint, l link) bool {
	if j.part.whole() {
		return !a.onFloor(a.picture[l.a].At(l.s))
	}
	return j.part.figure() && !j.host.onFloor && j.host.mass < lightestHost*j.part.mass
}

// isSwivel reports whether two corners travel together and turn. A free end is none: it may be a finger that holds.
func (a *assembly) isSwivel(l link) bool {
	corner := func(end int) bool { return a.closed[end/2] || a.joined[end] }
	return l.corner() && l.turns && l.travels && corner(l.endA()) && corner(l.endB())
}

// isPendant reports whether an outline that nothing bears hangs plumb from the end of a cord.
func (a *assembly) isPendant(j joint, l link) bool {
	if j.part.open() || j.part.borne() || !j.host.lone() || !isEnd(l.t) || l.travels {
		return false
	}
	drop := j.part.centre.Sub(endOf(a.picture, l.endB()^1))
	return math.Abs(drop.X) < -flushSlope*drop.Y
}

// isBracket reports whether a level slab is held by a wall at its end: it juts from the wall with nothing
// under it, or it lies corner to corner on the wall's top and would tip off.
func (a *assembly) isBracket(j joint, l link) bool {
	at, margin := a.picture[l.a].At(l.s), j.own.width+a.noise.stray()
	slabs := j.own.slender(slabAspect) && j.other.slender(slabAspect) && !j.own.upright() && j.other.upright()
	if !slabs || a.movie.Model != nil || l.turns || l.travels || j.host.figure() && j.host.bends || !j.own.endsAt(at, margin) {
		return false
	}
	if j.own.afloat {
		return j.own.closed && !j.other.afloat && j.other.length > j.own.length/2
	}
	onTop := at.Y > j.other.centre.Y && j.other.endsAt(at, margin)
	return j.other.closed && l.corner() && onTop && !j.part.balanced && !j.part.onFloor && j.host.onFloor
}

// findUprights gives each board the slender slabs that are square to it and end at it: legs under it, or sides at its ends.
func (a *assembly) findUprights() {
	for _, l := range a.links {
		for _, l := range [2]link{l, l.reversed()} {
			if leg, board := a.boneOf[l.a], a.boneOf[l.b]; a.movie.Model == nil && leg != board && a.isUpright(leg, board, l) && !slices.Contains(board.uprights, leg) {
				board.uprights, leg.board = append(board.uprights, leg), board
			}
		}
	}
}

func (a *assembly) isUpright(leg, board *bone, l link) bool {
	slabs := leg.closed && leg.slender(legAspect) && board.slender(slabAspect) && len(board.uprights) < mostNeighbours
	at, margin := a.picture[l.a].At(l.s), a.noise.stray()
	if !slabs || l.turns || math.Abs(leg.axis.Dot(board.axis)) > squareCosine || !leg.endsAt(at, board.width+margin) {
		return false
	}
	if under := leg.upright() && leg.centre.Y < board.centre.Y; under {
		return l.travels || a.movie.Ground.Absent || a.onFloor(leg.box.Min)
	}
	return board.closed && (leg.upright() || l.travels) && l.corner() && board.endsAt(at, margin)
}
