package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// This file scores the joints at which bones keep together, whether or not their lines touch.

const (
	// limbAspect is how many times as long as wide an outlined limb is, at the least.
	limbAspect = 2
	// largestTrunk is the size of the largest thing that a limb can be set in, in lengths of the limb. A room is larger.
	largestTrunk = 4
	// headCone is the cosine of the largest angle, 45 degrees, between the vertical and the way from a body to its head.
	headCone = 0.7
	// largestHand is the size of a hand as a share of its forearm's. One that has a twin on another arm may be twice that.
	largestHand = 0.42
	// largestFoot is the height of a shoe or a wheel, as a share of the height of what it bears above the floor.
	largestFoot = 0.6
	// largestTrinket is the size of a part that may hang loosely on its host, as a share of the host's. A suitcase is larger.
	largestTrinket = 0.2
	// largestHat is the size of what is worn on a head, in sizes of the head.
	largestHat = 2
)

// scoreBond says in what role a bond would join its part to its host.
func (a *assembly) scoreBond(j joint, d bond) (role, float64) {
	heavier, near := share(j.host.mass, j.part.mass), 1-share(d.gap, j.own.size)
	switch {
	case a.isLimb(j, d):
		return limb, prefer(oneIf(d.turns || d.travels), oneIf(j.other.slender(limbAspect)), heavier)
	case a.isHead(j, d):
		return head, prefer(j.part.centre.Sub(j.host.centre).Unit().Y, near, 1-heavier)
	case a.isHand(j, d):
		return hand, prefer(oneIf(d.travels), near, heavier)
	case a.isFoot(j, d):
		return foot, prefer(oneIf(d.travels), oneIf(!j.other.borne), near)
	case a.isWorn(j, d):
		return worn, prefer(near)
	case a.isCompanion(j, d):
		return companion, prefer(near, heavier)
	}
	return apart, 0
}

// isLimb reports whether an end of a slender bone is set in an outline, as a thigh is in a trunk or a shin in a thigh.
func (a *assembly) isLimb(j joint, d bond) bool {
	fits := j.own.slender(limbAspect) && j.other.size >= lightestHost*j.own.size && j.other.size <= largestTrunk*j.own.size
	if !fits || d.loose || !d.touches || !d.overlaps && !j.own.closed || j.part.whole() && !j.own.closed {
		return false
	}
	// Things that stand by themselves may overlap in the picture, one behind the other.
	if free := !j.other.borne && (!j.own.borne || j.part.open() && !a.stands(j.part)); !free && !d.travels {
		if mounted := d.turns && !j.part.onFloor && !j.own.borne || d.turns && !j.other.borne; !mounted {
			return false
		}
	}
	if held := !j.other.slender(limbAspect) && j.other.joints == 0 && j.host.mass < lightestHost*j.part.mass; held {
		return false
	}
	return j.own.setIn(j.other)
}

// isHead reports whether a part sits or floats on top of a figure that has no head yet.
func (a *assembly) isHead(j joint, d bond) bool {
	p, body := j.part, j.host
	onTop := p.centre.Sub(body.centre).Unit().Y > headCone && p.centre.Y > d.at.Y && d.at.Y > body.centre.Y
	if !onTop || p.bends || p.jointed || body.headed || p.borneByAnother(body) || p.size() > body.size() || j.other.hand {
		return false
	}
	if body.bends || body.jointed {
		return !p.open() || !p.borne()
	}
	// A thing that keeps its shape bears other things on its faces, and a head only on a tip.
	onTip := !j.other.closed && j.other.upright() && j.other.endsAt(d.at, a.noise.stray()+touchShare*j.own.size)
	return onTip && !p.borne() && (body.figure() || d.touches && body.open() && !p.open())
}

// isHand reports whether a small part stays at the end of a limb. A block or a ball there is being held,
// unless it turns with the limb or another limb has one like it.
func (a *assembly) isHand(j joint, d bond) bool {
	margin := a.noise.stray()
	atEnd := j.other.slender(limbAspect) && j.other.endsAt(d.at, j.other.width+j.part.size()/2)
	if !j.host.figure() || !atEnd || j.other.hand || d.loose || !d.travels && (j.part.borne() || !d.touches) {
		return false
	}
	if twin := j.part.size() <= 2*largestHand*j.other.size && a.hasTwin(j); twin {
		return true
	}
	if cup := j.part.open() && !j.part.forks && !j.part.lone() && !a.crosspiece(j, d.at); cup {
		return false
	}
	plain := j.own.closed && j.part.strokes == 0 && j.own.plain(margin)
	return j.part.size() <= largestHand*j.other.size && (!plain || d.travels && !d.turns) && (j.host.bends || j.host.jointed || j.host.whole())
}

// hasTwin reports whether an outline like the part's stays at another of the host's bones.
func (a *assembly) hasTwin(j joint) bool {
	margin := a.noise.stray() + touchShare*j.own.size
	return slices.ContainsFunc(j.host.bonds[:min(len(j.host.bonds), mostTried)], func(d bond) bool {
		return d.touches && d.a != j.other && d.b != j.own && d.b.resembles(j.own, margin)
	}) || slices.ContainsFunc(j.host.segments[:min(len(j.host.segments), mostTried)], func(s int) bool {
		return a.boneOf[s] != nil && a.boneOf[s].hand && a.boneOf[s].resembles(j.own, margin)
	})
}

// isFoot reports whether a low part on the floor bears its host, and either goes along with it or has a leg set in it.
func (a *assembly) isFoot(j joint, d bond) bool {
	p, body := j.part, j.host
	low := p.onFloor && p.centre.Y < j.other.centre.Y && p.height() <= largestFoot*(body.box.Max.Y-p.box.Min.Y)
	if !low || !d.touches || d.loose || p.mass > body.mass {
		return false
	}
	if d.travels {
		stacked := body.lies && slices.Contains(body.bearers, p) && !body.figure()
		return !stacked && (!body.onFloor || d.at.Y < body.box.Min.Y+p.height() && !a.beside(j, d))
	}
	ankle := j.other.upright() && j.other.endsAt(d.at, j.other.width+p.height()) && p.size() < j.other.size
	return body.figure() && ankle && (d.overlaps || !j.other.closed && !a.onFloor(j.other.box.Min))
}

// beside reports whether two things only touch, each on the floor.
func (a *assembly) beside(j joint, d bond) bool {
	return !d.overlaps && a.onFloor(j.own.box.Min) && a.onFloor(j.other.box.Min)
}

// isWorn reports whether a part that nothing else bears is on a figure's head, or round its middle.
func (a *assembly) isWorn(j joint, d bond) bool {
	if !j.host.figure() || j.part.borneByAnother(j.host) {
		return false
	}
	if j.other.head {
		return (d.touches || d.travels) && j.part.size() <= largestHat*j.other.size && !a.held(j)
	}
	return d.overlaps && j.part.size() < j.host.size() && j.own.contains(j.host.centre)
}

// isCompanion reports whether a part goes wherever its host goes, with nothing to show that it is a thing of its own.
func (a *assembly) isCompanion(j joint, d bond) bool {
	p, body := j.part, j.host
	if !d.travels || p.mass > body.mass*(1+tieShare) {
		return false
	}
	if trinket := p.size() < largestTrinket*body.size() && !p.borne() && (p.open() || body.figure()); d.loose && !trinket {
		return false
	}
	if limbs := p.bends && !p.onFloor || body.bends && !body.onFloor && p.onFloor; limbs {
		return d.touches
	}
	carried := p.rests && !d.overlaps || slices.Contains(p.bearers, body) && j.other.contains(p.centre) || slices.Contains(body.bearers, p) && !d.overlaps
	if carried || a.held(j) || a.beside(j, d) {
		return false
	}
	if !d.touches {
		return !p.borne() && !slices.ContainsFunc(p.bonds, func(d bond) bool { return d.touches })
	}
	// Two closed shapes that only touch are as likely a hand and what it holds.
	return d.overlaps || p.open() || body.figure()
}

// held reports whether a part is at one of its host's hands, or at the free end of a limb.
func (a *assembly) held(j joint) bool {
	return slices.ContainsFunc(j.part.bonds[:min(len(j.part.bonds), mostTried)], func(d bond) bool {
		b := d.b
		if a.groups.Find(b.segment) != a.groups.Find(j.other.segment) || b.head || d.gap > math.Max(a.noise.stray(), largestHand*b.size/2) {
			return false
		}
		if b.closed {
			return b.hand || b.joints == 1 && b.slender(limbAspect)
		}
		for end := 2 * b.segment; end <= 2*b.segment+1; end++ {
			if atTip := !a.joined[end] && -d.a.depth(endOf(a.picture, end)) <= d.gap+a.noise.stray(); atTip && !a.crosspiece(j, endOf(a.picture, end)) {
				return true
			}
		}
		return b.hand
	})
}

// crosspiece reports whether a part is open and symmetric about a tip, as a gripper or a pair of shoulders is.
func (a *assembly) crosspiece(j joint, tip movie.Point) bool {
	margin := a.noise.stray()
	return j.part.open() && j.own.centre.Sub(tip).Len() <= margin && math.Abs(j.part.centre.Sub(tip).Dot(j.own.axis)) <= margin
}
