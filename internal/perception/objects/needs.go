package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// lightestHost is the least mass, as a share of its own, of something that a bending limb can be a part of.
	// What is lighter is being held.
	lightestHost = 0.4
	// figureSegments is the number of segments from which an open piece is taken for a figure, or a pair of
	// arms, even if it never moves. Legs, cups and handles have fewer.
	figureSegments = 5
	// headCone is the cosine of the largest angle, 60 degrees, between a head's direction from its neck and the vertical.
	headCone = 0.5
)

// piece is a group of segments on the way to being an object.
type piece struct {
	segments []int
	centre   movie.Point
	mass     float64
	// closed is set if it has an outline, bends if one of its own joints turns, and braced if one is on a middle.
	closed, bends, braced bool
	// left and right bound the places at which it is borne from below.
	left, right float64
	// onFloor is set if it touches the floor, rests if it lies on a surface, and lies if it does so with a whole face.
	onFloor, rests, lies bool
	// touches are its links to other pieces, each with its own segment as a.
	touches []link
}

// pieces describes the present groups. Each is found at its least segment, and the other entries are nil.
func (a *assembly) pieces() []*piece {
	pieces := make([]*piece, len(a.segments))
	var shape []movie.Segment
	for root, segments := range a.groups.Members() {
		if len(segments) == 0 || a.segments[root].owner >= 0 {
			continue
		}
		p := &piece{segments: segments, left: math.Inf(1), right: math.Inf(-1)}
		shape = shape[:0]
		for _, s := range segments {
			shape, p.closed = append(shape, a.picture[s]), p.closed || a.closed[s]
			for _, point := range [2]movie.Point{a.picture[s].A, a.picture[s].B} {
				if a.onFloor(point) {
					p.onFloor = true
					p.bear(point)
				}
			}
		}
		p.centre, p.mass = massCentre(shape)
		pieces[root] = p
	}
	for _, l := range a.links {
		switch p, q := pieces[a.groups.Find(l.a)], pieces[a.groups.Find(l.b)]; {
		case p == nil:
		case p == q:
			p.bends, p.braced = p.bends || l.turns, p.braced || !l.corner()
		default:
			a.touch(p, l)
			a.touch(q, l.reversed())
		}
	}
	return pieces
}

// figure reports whether the piece may hold or touch things with its ends.
func (p *piece) figure() bool { return p.bends || len(p.segments) >= figureSegments }

func (p *piece) bear(at movie.Point) { p.left, p.right = min(p.left, at.X), max(p.right, at.X) }

// touch records a link of a piece, and whether the piece is borne there.
func (a *assembly) touch(p *piece, l link) {
	p.touches = append(p.touches, l)
	at, other, margin := a.picture[l.a].At(l.s), a.picture[l.b], a.noise.stray()
	if l.crossing() && !isEnd(l.t) || at.Y > p.centre.Y+margin {
		return
	}
	switch {
	case !steep(other) && a.flush(l.a, l.b):
		p.lies, p.rests = true, true
	case a.picture[l.a].At(0.5).Y < at.Y-margin: // it touches from below
	case !steep(other) && !isEnd(l.t):
		p.rests = true
		p.bear(at)
	case isEnd(l.t) && endOf(a.picture, l.endB()^1).Y < at.Y:
		p.bear(at)
	}
}

// stands reports whether a piece would stay where it is with no joint to anything else.
func (a *assembly) stands(p *piece) bool {
	margin := a.noise.stray()
	return p.lies || p.left+margin < p.centre.X && p.centre.X < p.right-margin
}

// joinNeedy gives one joint to each open piece that cannot stand by itself: a leg, an arm, a handle.
// It reports whether it made any.
func (a *assembly) joinNeedy(pieces []*piece) bool {
	var chosen []link
	for _, p := range pieces {
		if p == nil || p.closed {
			continue
		}
		if links := a.spans(p, pieces); links != nil {
			chosen = append(chosen, links...)
			continue
		}
		var best []float64
		var choice link
		for _, l := range p.touches {
			if a.stands(p) && !(p.bends && l.turns && l.corner()) { // a leg with a foot still belongs at a hip
				continue
			}
			if rank := a.rankJoint(p, pieces[a.groups.Find(l.b)], l); slices.Compare(rank, best) > 0 {
				best, choice = rank, l
			}
		}
		if best != nil {
			chosen = append(chosen, choice)
		}
	}
	for _, l := range chosen {
		a.groups.Join(l.a, l.b)
		if isEnd(l.s) {
			a.joined[l.endA()] = true
		}
	}
	return len(chosen) > 0
}

// spans returns the links of an open piece that continues an outline from corner to corner, as a roof or
// the rest of a spoked wheel does. Such a piece has no free end.
func (a *assembly) spans(p *piece, pieces []*piece) []link {
	if p.bends {
		return nil
	}
	var links []link
	for _, s := range p.segments {
		for end := 2 * s; end <= 2*s+1; end++ {
			if a.joined[end] {
				continue
			}
			i := slices.IndexFunc(a.corners.links[end], func(k int) bool {
				return a.closed[a.links[k].a+a.links[k].b-s] && pieces[a.groups.Find(a.links[k].a+a.links[k].b-s)] != p
			})
			if i < 0 {
				return nil
			}
			l := a.links[a.corners.links[end][i]]
			if l.a != s {
				l = l.reversed()
			}
			links = append(links, l)
		}
	}
	if len(p.segments) == 1 && len(links) == 2 {
		one, other := a.groups.Find(links[0].b), a.groups.Find(links[1].b)
		if one != other && !slices.ContainsFunc(pieces[one].touches, func(l link) bool { return a.groups.Find(l.b) == other }) {
			return nil // a lone stick between two outlines that do not meet, such as a finger, belongs to one at most
		}
	}
	return links
}

// rankJoint says how well a link would do as the joint by which piece p belongs to host.
// Ranks compare in dictionary order, and nil means not at all.
func (a *assembly) rankJoint(p, host *piece, l link) []float64 {
	at, lone := a.picture[l.a].At(l.s), len(p.segments) == 1
	switch {
	case !isEnd(l.s):
		if !isEnd(l.t) && !host.closed && (l.travels || lone && len(host.segments) == 1) {
			return []float64{0} // a cross, or scissors
		}
		return nil
	case a.merelyTouches(p, host, l):
		return nil
	case a.onFloor(at) && !l.travels && l.corner():
		if lone && !host.figure() && !host.closed {
			return []float64{2, 0, 0, 0, 0.5} // a stroke of a V, unless it is the leg of something above
		}
		return nil
	case a.closed[l.b]:
		return []float64{1, score(l.corner()), -host.mass} // a hand is smaller than what it holds
	}
	// Where faces lie on each other, a leg belongs to the longer one above it and a stem to the shorter one below.
	fromBelow, fit := a.ray(l.endA()).Y < 0, a.segments[l.b].length
	if !fromBelow {
		fit = -fit
	}
	trunk := p.figure() && steep(a.picture[l.b])
	return []float64{2, score(l.turns || l.travels), score(trunk), score(p.bends) * host.mass, score(fromBelow), fit}
}

// merelyTouches reports whether an end of piece p lies, leans or stands on host, or holds it.
func (a *assembly) merelyTouches(p, host *piece, l link) bool {
	own, other := a.picture[l.a], a.picture[l.b]
	above, still := own.At(l.s).Y > p.centre.Y, !l.turns && !l.travels
	switch {
	case !steep(own) && a.flush(l.a, l.b):
		return true
	case a.mounted(p, host, l):
		return false
	case a.joined[l.endA()] && (a.closed[l.b] || !l.turns && (p.onFloor || p.rests && !above)):
		return true // a corner is a joint only where, like a shoulder, it hangs or turns
	case p.figure() && (host.mass < lightestHost*p.mass || a.closed[l.b] && !l.corner() && (host.mass < p.mass || !l.turns)):
		return true // it holds
	case !still:
		return false
	case p.figure() && p.onFloor && !a.closed[l.b]:
		return true // it rests a hand
	case steep(other):
		return !l.corner() && !p.braced && (p.onFloor || p.rests && !a.joined[l.endA()]) // it leans
	}
	return !above && len(p.segments) > 1 && p.right-p.left > 2*a.noise.stray() // it stands here and elsewhere
}

// mounted reports whether a jointed arm has host for its base: it has no footing of its own, and it is
// planted on the host or swivels on one that travels over the floor.
func (a *assembly) mounted(p, host *piece, l link) bool {
	at := a.picture[l.a].At(l.s)
	switch {
	case !p.bends || host.bends:
		return false
	case p.onFloor:
		return a.onFloor(at) && !l.corner() && len(host.segments) == 1 && p.right-p.left <= 2*a.noise.stray()
	case l.travels:
		return l.turns && host.onFloor
	}
	return l.turns || at.Y < p.centre.Y && host.onFloor
}

func score(good bool) float64 {
	if good {
		return 1
	}
	return 0
}

// joinHeads gives each piece the highest thing that is balanced on one of its ends and on nothing else.
func (a *assembly) joinHeads(pieces []*piece) {
	branching := a.branching()
	heads := make([]*piece, len(pieces))
	for _, p := range pieces {
		if p == nil || p.onFloor || a.stands(p) {
			continue
		}
		for _, l := range p.touches {
			root := a.groups.Find(l.b)
			trunk := pieces[root]
			up := p.centre.Sub(a.picture[l.a].At(l.s)).Unit().Y > headCone
			neck := !a.closed[l.b] && (isEnd(l.t) || l.crossing() && l.travels && p.closed)
			switch {
			case p.closed && !a.closed[l.a] && isEnd(l.s) && up && trunk.bends && p.mass < trunk.mass/2:
				a.groups.Join(l.a, l.b) // the head has brought its own neck
			case !neck, p.rests, trunk.figure() && !branching[l.b], trunk.closed && p.mass > trunk.mass/2:
			case !p.closed && isEnd(l.t) && !isEnd(l.s) && (trunk.bends || p.figure() && branching[l.b]):
				a.groups.Join(l.a, l.b) // shoulders across the top of a spine
			case up && (heads[root] == nil || p.centre.Y > heads[root].centre.Y):
				heads[root] = p
			}
		}
	}
	for root, head := range heads {
		if head != nil {
			a.groups.Join(root, head.segments[0])
		}
	}
}

// branching marks the segments at which their piece forks: a trunk or a neck, and not a hand at the end of an arm.
func (a *assembly) branching() []bool {
	marks := make([]bool, len(a.segments))
	degree := make([]int, 2*len(a.segments))
	for _, l := range a.links {
		switch {
		case a.groups.Find(l.a) != a.groups.Find(l.b):
		case l.corner():
			degree[l.endA()]++
			degree[l.endB()]++
		default:
			marks[l.a], marks[l.b] = true, true
		}
	}
	for end, n := range degree {
		marks[end/2] = marks[end/2] || n > 1
	}
	return marks
}
