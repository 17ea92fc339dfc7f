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
	// largestHead is the height of a head with its hat, as a share of the height of the rest.
	largestHead = 0.5
	// largestHand is the size of a hand as a share of its forearm's. One that has a twin on another arm may be twice that.
	largestHand = 0.42
	// largestFoot is the height of a shoe or a wheel, as a share of the height of what it bears above the floor.
	largestFoot = 0.6
	// largestHat is the size of what is worn on a head, in sizes of the head.
	largestHat = 2
)

// scoreBond says in what role a bond would join its part to its host.
func (a *assembly) scoreBond(j joint, d bond) (role, float64) {
	heavier, near := share(j.host.mass, j.part.mass), 1-share(d.gap, j.own.size)
	switch {
	case a.isLimb(j, d):
		return limb, prefer(oneIf(j.other.setIn(j.own)), oneIf(j.other.unsupported), heavier)
	case a.isHand(j, d):
		return hand, prefer(oneIf(d.travels), near, heavier)
	case a.isSetInTrunk(j, d):
		return a.scoreTrunk(j)
	case a.isFoot(j, d):
		return foot, prefer(oneIf(d.travels), oneIf(j.other.unsupported), near)
	case a.isHead(j, d):
		return head, prefer(j.part.centre.Sub(j.host.centre).Unit().Y, near, 1-heavier)
	case a.isWorn(j, d):
		return worn, prefer(near)
	case a.isCompanion(j, d):
		return companion, prefer(near, heavier)
	}
	return apart, 0
}

// isLimb reports whether a slender outline ends in another of like size, as a shin does in a thigh, or round a stroke.
func (a *assembly) isLimb(j joint, d bond) bool {
	own, other := j.own, j.other
	slender := own.closed && own.slender(limbAspect) && other.slender(limbAspect)
	alike := min(own.size, other.size) >= lightestHost*max(own.size, other.size)
	if !slender || !alike || d.loose || own.framed() || other.framed() {
		return false
	}
	// Things that stand by themselves may overlap in the picture, one behind the other.
	unexplained := d.travels || own.unsupported && (other.unsupported || j.host.figure())
	if !other.closed {
		return unexplained && d.overlaps && own.endsRound(other)
	}
	endToEnd := other.setIn(own) && (own.unsupported || other.unsupported)
	return own.setIn(other) && (unexplained || endToEnd)
}

// isSetInTrunk reports whether a limb ends inside an outline that is unsupported, travels with it, or is its base.
func (a *assembly) isSetInTrunk(j joint, d bond) bool {
	p, own, other := j.part, j.own, j.other
	limb := own.slender(slabAspect) && !own.framed()
	if !own.closed {
		limb = p.open() && !p.lone() && !p.whole()
	}
	fits := other.size >= lightestHost*own.size && other.size <= largestTrunk*own.size
	if !limb || !fits || d.loose || !d.overlaps || !own.setIn(other) {
		return false
	}
	base := d.turns && !p.onFloor
	return other.unsupported || d.travels || base || j.host.figure() && !p.borne()
}

// scoreTrunk scores a limb's joint with a stout outline. A limb has one trunk, which is above it
// if it is a leg, and it holds any other outline that it touches. Of two, the trunk is the one that more things meet.
func (a *assembly) scoreTrunk(j joint) (role, float64) {
	p, host := j.part, j.host
	if p.onFloor {
		if above := host.centre.Y > p.box.Max.Y && !host.onFloor; !above {
			return apart, 0
		}
	} else if holds := p.bodied && !host.bodied || host.mass < lightestHost*p.mass; holds && !host.onFloor {
		return apart, 0
	}
	return trunk, prefer(oneIf(host.onFloor), oneIf(p.onFloor), share(float64(len(host.bonds)), figureStrokes))
}

// isHead reports whether a part sits or floats on top of a figure that has no head yet.
func (a *assembly) isHead(j joint, d bond) bool {
	p, body := j.part, j.host
	onTop := p.centre.Sub(body.centre).Unit().Y > headCone && p.box.Min.Y > body.centre.Y
	if !onTop || body.headed || p.borneByAnother(body) || j.other.hand {
		return false
	}
	if body.bends || body.jointed {
		return !p.open() || !p.borne()
	}
	// A thing that keeps its shape bears other things on its faces, and a head only on a tip.
	onTip := !j.other.closed && j.other.endsAt(d.at, a.noise.stray()+touchShare*j.own.size)
	return onTip && !p.borne() && (body.figure() || d.touches && !p.open())
}

// isHand reports whether a small part stays at the free end of a limb, or is a finger of a hand there.
// A block, a ball or a cup is being held, unless another limb has one like it, or it turns with an arm that has no body yet.
func (a *assembly) isHand(j joint, d bond) bool {
	p, host := j.part, j.host
	if j.other.hand {
		finger := (p.open() || j.own.slender(limbAspect)) && p.size() < j.other.size
		return finger && (d.travels || !p.lies)
	}
	bareArm := host.open() && !host.lone() && !host.borne()
	if !host.figure() && !bareArm || !a.atWrist(d.reversed()) {
		return false
	}
	small := p.size() <= largestHand*j.other.size
	onlyTouched := !d.travels && !d.overlaps && p.borneByAnother(host)
	switch {
	case p.size() <= 2*largestHand*j.other.size && a.hasTwin(j):
		return true
	case !small, onlyTouched, j.other.neighbours > 1:
		return false
	case p.open():
		return p.forks || p.lone() || a.crosspiece(j, d.at)
	}
	blockOrBall := p.strokes == 0 && !j.own.slender(limbAspect) && j.own.plain(a.noise.stray())
	return !blockOrBall || d.travels && !d.turns && !host.onFloor
}

// atWrist reports whether a bond's second bone stays at the free end of its first, which is the last of a limb.
func (a *assembly) atWrist(d bond) bool {
	forearm := d.a
	stays := !d.loose && (d.touches || d.travels)
	if !stays || !forearm.slender(limbAspect) || !forearm.endsAt(d.at, forearm.width+d.b.size/2) {
		return false
	}
	// An arm of one stroke meets many others at its shoulder. So does a neck, which points up.
	neck := forearm.upright() && d.at.Y > forearm.centre.Y
	tip := !forearm.closed && !(a.joined[2*forearm.segment] && a.joined[2*forearm.segment+1])
	return forearm.neighbours <= 1 || tip && !neck
}

// hasTwin reports whether an outline like the part's stays at another of the host's wrists.
func (a *assembly) hasTwin(j joint) bool {
	return slices.ContainsFunc(j.host.bonds[:min(len(j.host.bonds), mostTried)], func(d bond) bool {
		return d.touches && d.a != j.other && d.b != j.own && d.b.resembles(j.own) && a.atWrist(d)
	})
}

// isFoot reports whether a low part on the floor bears its host, and either goes along with it or has a leg set in it.
func (a *assembly) isFoot(j joint, d bond) bool {
	p, body, leg := j.part, j.host, j.other
	low := p.onFloor && p.height() <= largestFoot*(body.box.Max.Y-p.box.Min.Y)
	shod := leg.closed && leg.setIn(j.own)
	switch {
	case !low, !d.touches, d.loose, p.mass > body.mass:
		return false
	case body.onFloor && !shod:
		return false // it has feet already, and this is a thing that it reaches for or pushes
	case d.travels:
		return body.figure() || !body.lies // a box that lies on another is stacked
	}
	return body.figure() && p.size() < leg.size && (shod || !leg.closed)
}

// isWorn reports whether a part that nothing else bears is on a figure's head, or round its middle.
func (a *assembly) isWorn(j joint, d bond) bool {
	if !j.host.figure() || j.part.borneByAnother(j.host) {
		return false
	}
	if j.other.head {
		return (d.touches || d.travels) && j.part.size() <= largestHat*j.other.size
	}
	return j.part.size() < j.host.size() && j.own.contains(j.host.centre)
}

// isCompanion reports whether a part goes wherever its host goes, with nothing to show that it is a thing of its own.
func (a *assembly) isCompanion(j joint, d bond) bool {
	p, body := j.part, j.host
	if clearlyLess(body.mass, p.mass) || d.loose {
		return false
	}
	if !d.travels {
		return body.headed && d.overlaps && !p.borne() && !a.held(j) // nothing else keeps it up
	}
	if limb := p.bends && !p.onFloor; limb {
		return d.touches
	}
	rides := p.rests && (!d.overlaps || body.figure() || j.other.contains(p.centre))
	bears := slices.Contains(body.bearers, p) && !d.overlaps
	pushed := p.onFloor && body.figure()
	points := p.strokes > 0 && !p.open() && !(j.own.closed && d.overlaps) // it is a hand with a finger
	if rides || bears || pushed || points || a.held(j) {
		return false
	}
	if !d.touches {
		return !slices.ContainsFunc(p.bonds, func(d bond) bool { return d.touches })
	}
	// Two closed shapes that only touch are as likely a hand and what it holds.
	return d.overlaps || p.open() || body.figure()
}

// held reports whether a part is at one of its host's hands, or at the free end of a limb.
func (a *assembly) held(j joint) bool {
	if sketch := j.host.open() && !j.host.figure(); sketch {
		return false
	}
	margin := a.noise.stray() + loosestPlay*j.own.size
	meets := func(p movie.Point) bool {
		within := j.part.box.Near(movie.Box{Min: p, Max: p}, margin)
		return within && !a.crosspiece(j, p)
	}
	return slices.ContainsFunc(j.host.segments[:min(len(j.host.segments), mostTried)], func(s int) bool {
		b := a.boneOf[s]
		if b == nil {
			return false
		}
		if b.closed {
			forearm := b.neighbours == 1 && b.slender(limbAspect)
			return (b.hand || forearm) && (meets(a.picture[s].A) || meets(a.picture[s].B))
		}
		return !a.joined[2*s] && meets(a.picture[s].A) || !a.joined[2*s+1] && meets(a.picture[s].B)
	})
}

// crosspiece reports whether a part is open and symmetric about a tip at the middle of one of its strokes,
// as a fork or a pair of shoulders is. A cup that is held by its side is not.
func (a *assembly) crosspiece(j joint, tip movie.Point) bool {
	symmetric := math.Abs(j.part.centre.Sub(j.own.centre).Dot(j.own.axis)) <= mostOffCentre/2*j.own.length
	return j.part.open() && symmetric && j.own.centre.Sub(tip).Len() <= a.noise.stray()+j.other.width/2
}
