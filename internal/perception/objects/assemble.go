package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

const (
	// joiningRounds is how often pieces that need a joint may take one: a rung joins one rail, then the other, then the top.
	joiningRounds = 3
	// busiestSplit is the most ends at a corner that may still be two things touching there.
	busiestSplit = 8
	// flushSlope is the largest slope, about 11 degrees, between two segments that lie along each other.
	flushSlope = 0.2
)

// assembly builds objects from the segments that the movie does not name.
type assembly struct {
	*follower
	groups   disjoint.Sets
	outlines [][]int
	// closed marks the segments of closed outlines and of the model's rigid bodies: shapes complete in themselves.
	closed []bool
	// joined marks the ends that have been joined to something.
	joined []bool
	// picture has every segment where it is when the picture is first at its fullest.
	picture []movie.Segment
}

// assemble partitions the segments into objects.
func (f *follower) assemble() disjoint.Sets {
	n := len(f.segments)
	a := &assembly{follower: f, groups: disjoint.New(n), closed: make([]bool, n), joined: make([]bool, 2*n), picture: make([]movie.Segment, n)}
	for i, s := range f.segments {
		a.picture[i] = s.first
	}
	a.joinGiven()
	free := make([]bool, n)
	for i := range free {
		free[i] = a.open(i)
	}
	a.outlines = f.findOutlines(free)
	for _, outline := range a.outlines {
		for _, end := range outline {
			a.closed[end/2] = true
			a.groups.Join(outline[0]/2, end/2)
		}
	}
	surfaces := a.surfaces()
	for _, ends := range f.corners.ends {
		if len(ends) > 1 {
			above, below := a.splitAtSurface(ends, surfaces)
			a.joinCorner(above)
			a.joinCorner(below)
		}
	}
	a.closeMeshes()
	a.joinPivots()
	for range joiningRounds {
		if !a.joinNeedy(a.pieces()) {
			break
		}
	}
	a.joinHeads(a.pieces())
	a.joinInsides(a.pieces())
	return a.groups
}

func (a *assembly) open(segment int) bool {
	return !a.closed[segment] && a.segments[segment].owner < 0
}

// joinGiven applies what the movie says: its named objects, and its model's bodies and joints.
// A joint between two whole bodies attaches one object to another, and does not make them one.
func (a *assembly) joinGiven() {
	for _, o := range a.movie.Objects {
		for _, s := range o.Segments {
			a.groups.Join(o.Segments[0], s)
		}
	}
	if a.movie.Model == nil {
		return
	}
	for _, group := range a.movie.Model.Rigid {
		group = slices.DeleteFunc(slices.Clone(group), func(s int) bool { return a.segments[s].owner >= 0 })
		for _, s := range group {
			a.closed[s] = len(group) > 1
			a.groups.Join(group[0], s)
		}
	}
	for _, j := range a.movie.Model.Joints {
		if a.open(j.A) && a.open(j.B) && !j.Turns && !j.SlidesA && !j.SlidesB {
			a.groups.Join(j.A, j.B)
		}
	}
}

// surfaces gives for each corner a level segment on whose middle it lies without turning, or -1.
func (a *assembly) surfaces() []int {
	surfaces := slices.Repeat([]int{-1}, len(a.joined))
	for _, l := range a.links {
		if !l.corner() && !l.crossing() && !l.turns && !steep(a.picture[l.b]) {
			surfaces[a.corners.of[l.endA()]] = l.b
		}
	}
	return surfaces
}

// splitAtSurface parts what stands on a surface from what bears it at the same spot: a cup from the table's leg.
func (a *assembly) splitAtSurface(ends, surfaces []int) (above, below []int) {
	surface := surfaces[a.corners.of[ends[0]]]
	if surface < 0 {
		return ends, nil
	}
	along := direction(a.picture[surface])
	for _, end := range ends {
		if along.Cross(a.ray(end))*along.X < 0 && !a.flush(end/2, surface) {
			below = append(below, end)
		} else {
			above = append(above, end)
		}
	}
	return above, below
}

// joinCorner joins the open segments that end at one corner, unless they are two things that touch there.
func (a *assembly) joinCorner(ends []int) {
	if len(ends) < 2 {
		return
	}
	ends = slices.DeleteFunc(slices.Clone(ends), func(end int) bool { return !a.open(end / 2) })
	one, other := a.splitAtFace(a.withoutBystanders(ends))
	for _, side := range [][]int{one, other} {
		if len(side) < 2 || a.onlyStandTogether(side) {
			continue
		}
		for _, end := range side {
			a.joined[end] = true
			a.groups.Join(side[0]/2, end/2)
		}
	}
}

// withoutBystanders removes from a corner what merely stands at a figure's heel or toe, such as a table's leg.
func (a *assembly) withoutBystanders(ends []int) []int {
	flat := func(end int) bool { return a.onFloor(endOf(a.picture, end)) && a.onFloor(endOf(a.picture, end^1)) }
	// A shin rises to a knee, from which the leg goes on upward.
	shin := func(end int) bool {
		return !flat(end) && slices.ContainsFunc(a.corners.mates(end^1), func(next int) bool {
			return a.open(next/2) && steep(a.picture[next/2]) && a.ray(next).Y > 0
		})
	}
	if len(ends) > busiestSplit {
		return ends
	}
	foot := slices.IndexFunc(ends, flat)
	if foot < 0 || !slices.ContainsFunc(ends, shin) && !slices.ContainsFunc(a.corners.mates(ends[foot]^1), shin) {
		return ends
	}
	return slices.DeleteFunc(ends, func(end int) bool {
		return !flat(end) && !shin(end) && !slices.ContainsFunc(a.corners.links[end], func(k int) bool { return a.links[k].travels })
	})
}

// onlyStandTogether reports whether the ends merely stand on one spot of the floor, with none lying along it.
func (a *assembly) onlyStandTogether(ends []int) bool {
	return !slices.ContainsFunc(ends, func(end int) bool {
		return !a.onFloor(endOf(a.picture, end)) || a.onFloor(endOf(a.picture, end^1)) ||
			slices.ContainsFunc(a.corners.links[end], func(k int) bool { return a.links[k].travels })
	})
}

// splitAtFace divides the ends of a corner between two things, if two of its segments lie along each other.
// The shorter takes the ends on the side to which its own far end continues.
func (a *assembly) splitAtFace(ends []int) (one, other []int) {
	short, long, ok := a.faceAt(ends)
	if !ok {
		return ends, nil
	}
	normal := a.ray(short).Perp().Unit()
	side := 0.0
	if a.corners.of[short^1] == a.corners.of[long^1] {
		// Twins. Either choice will do, so long as both of their corners make the same.
		side = direction(a.picture[short/2]).Perp().Dot(normal)
	} else {
		for _, end := range a.corners.mates(short ^ 1) {
			if end != short^1 && a.open(end/2) {
				side += a.ray(end).Dot(normal)
			}
		}
	}
	for _, end := range ends {
		if end == short || end != long && side*a.ray(end).Dot(normal) > 0 {
			one = append(one, end)
		} else {
			other = append(other, end)
		}
	}
	return one, other
}

// faceAt finds two ends of a corner whose segments lie along each other. It finds none at a figure's joint,
// where something turns, or where upright segments travel together although neither can carry the other.
func (a *assembly) faceAt(ends []int) (short, long int, ok bool) {
	if len(ends) > busiestSplit {
		return 0, 0, false
	}
	for k, i := range ends {
		for _, j := range ends[k+1:] {
			if l := a.linkBetween(i, j); l != nil && (l.turns || l.travels && steep(a.picture[i/2])) {
				return 0, 0, false
			}
			if !ok && a.flush(i/2, j/2) {
				short, long, ok = i, j, true
			}
		}
	}
	if ok && a.segments[short/2].length > a.segments[long/2].length {
		short, long = long, short
	}
	return short, long, ok
}

// closeMeshes marks as closed the pieces without a free end, such as a wheel with a spoke at every corner,
// from which no outline could be peeled.
func (a *assembly) closeMeshes() {
	for _, segments := range a.groups.Members() {
		if !slices.ContainsFunc(segments, func(s int) bool { return !a.joined[2*s] || !a.joined[2*s+1] }) {
			for _, s := range segments {
				a.closed[s] = true
			}
		}
	}
}

// joinPivots joins an outline to what turns about one of its corners as the two move along.
// A free end there may be a finger that holds it, and is left to joinNeedy.
func (a *assembly) joinPivots() {
	fixed := func(end int) bool { return a.closed[end/2] || a.joined[end] }
	for _, l := range a.links {
		if l.corner() && l.turns && l.travels && fixed(l.endA()) && fixed(l.endB()) {
			a.groups.Join(l.a, l.b)
		}
	}
}

// ray returns the vector from an end to the opposite end of its segment.
func (a *assembly) ray(end int) movie.Point {
	return endOf(a.picture, end^1).Sub(endOf(a.picture, end))
}

func (a *assembly) onFloor(p movie.Point) bool {
	return !a.movie.Ground.Absent && p.Y <= a.movie.Ground.Level+max(a.noise.stray(), a.movie.Tolerance)
}

// flush reports whether two segments that meet lie along each other for some way. It is symmetric.
func (f *follower) flush(i, j int) bool {
	if f.segments[i].length > f.segments[j].length {
		i, j = j, i
	}
	short, long := f.segments[i].first, f.segments[j].first
	along := direction(long).Unit()
	p, q := turnBack(short.A.Sub(long.A), along), turnBack(short.B.Sub(long.A), along)
	overlap := min(max(p.X, q.X), long.Len()) - max(min(p.X, q.X), 0)
	reach := f.reach(i)
	return overlap > min(reach, short.Len()/2) && math.Abs(p.Y-q.Y) <= min(reach, flushSlope*math.Abs(p.X-q.X))
}

// steep reports whether a segment is nearer to upright than to level, so that nothing can rest on it.
func steep(s movie.Segment) bool {
	d := direction(s)
	return math.Abs(d.Y) > math.Abs(d.X)
}
