package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// flushSlope is the largest slope, about 11 degrees, between two segments that lie along each other.
const flushSlope = 0.2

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
	bones   []bone
	// boneOf gives each segment's bone. It is nil for a segment that is named or never seen.
	boneOf []*bone
	bonds  []bond
	ties   []tie
}

// assemble partitions the segments into objects. Closed outlines and chains of strokes are the first pieces.
// The places at which pieces stay together are candidate joints, and the best forest of those makes the objects.
func (f *follower) assemble() (disjoint.Sets, []tie) {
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
	a.joinStrokes()
	a.findBones()
	a.markUnsupported(a.pieces())
	pieces := a.pieces()
	a.markUnsupported(pieces) // and what only those bear
	rungs := a.joinSpans(pieces)
	a.findUprights()
	// The best roles need lines that touch. Taking those first leaves fewer pieces whose motions must be compared.
	a.findBonds(a.growForest(bracket))
	a.joinInsides(a.growForest(companion))
	for _, l := range rungs {
		a.groups.Join(l.a, l.b)
	}
	return a.groups, a.ties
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
		if weld := !j.Turns && !j.SlidesA && !j.SlidesB; weld && a.open(j.A) && a.open(j.B) {
			a.groups.Join(j.A, j.B)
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
