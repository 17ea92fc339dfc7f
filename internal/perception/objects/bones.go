package objects

import (
	"math"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// mostCorners is how many of an outline's corners, taken evenly, stand for it when two bones are compared.
const mostCorners = 48

// bone is the unit whose motion is compared: a closed outline, or one segment that is in none.
// Its measures are those of the assembly's picture.
type bone struct {
	// segment is one of its segments, by which its piece is found.
	segment int
	// corners run round an outline, or are the two ends of a segment.
	corners []movie.Point
	closed  bool
	// from and to are two ends that lie far apart, by which its motion is followed.
	from, to int
	changes  bool

	box    movie.Box
	centre movie.Point
	// axis is the unit vector along which it is longest. Its length and width are measured along and across that,
	// and its middle is halfway along both.
	axis, middle  movie.Point
	length, width float64
	// size is the diameter of the circle about its centre that holds it.
	size float64
	// perimeter sums the usual lengths of an outline's sides.
	perimeter float64

	// unsupported is set if nothing bears its piece before any joint is made.
	unsupported bool
	// uprights are the slabs that stand square to it as its legs or sides, and board is what it is an upright of.
	uprights []*bone
	board    *bone
	// head, hand and trunk say what it has become in a figure, and jointed that it is at a joint of a limb.
	head, hand, trunk bool
	jointed           bool
	// neighbours counts all the bones that it has been joined to, other than as a hand.
	neighbours int
}

// findBones makes a bone of each outline, and of each other segment that is seen and not named.
func (a *assembly) findBones() {
	inOutline := make([]bool, len(a.segments))
	count := len(a.segments) + len(a.outlines)
	for _, outline := range a.outlines {
		count -= len(outline)
	}
	a.bones, a.boneOf = make([]bone, 0, count), make([]*bone, len(a.segments))
	add := func(ends []int, closed bool) {
		a.bones = append(a.bones, a.newBone(ends, closed))
		for _, end := range ends {
			a.boneOf[end/2], inOutline[end/2] = &a.bones[len(a.bones)-1], closed
		}
	}
	for _, outline := range a.outlines {
		add(outline, true)
	}
	for s := range a.segments {
		if !inOutline[s] && a.segments[s].owner < 0 && a.picture[s].Seen() {
			add([]int{2 * s, 2*s + 1}, false)
		}
	}
}

// newBone measures the shape that has a corner at each of some ends.
func (a *assembly) newBone(ends []int, closed bool) bone {
	b := bone{segment: ends[0] / 2, closed: closed, box: movie.Bounds(nil), corners: make([]movie.Point, 0, min(len(ends), mostCorners))}
	mass := 0.0
	for k, end := range ends {
		p, s := endOf(a.picture, end), a.picture[end/2]
		if k%(1+(len(ends)-1)/mostCorners) == 0 {
			b.corners = append(b.corners, p)
		}
		b.perimeter += a.segments[end/2].length
		if a.joined[end] {
			b.neighbours += len(a.corners.mates(end)) - 1
		}
		b.box, b.changes = b.box.Union(movie.Box{Min: p, Max: p}), b.changes || a.segments[end/2].changes
		b.centre, mass = b.centre.Add(s.At(0.5).Sub(b.corners[0]).Scale(s.Len())), mass+s.Len()
	}
	if mass > 0 {
		b.centre = b.centre.Scale(1 / mass)
	}
	b.centre = b.centre.Add(b.corners[0])
	farthest := func(from movie.Point) int {
		best := ends[0]
		for _, end := range ends {
			if distanceSquared(endOf(a.picture, end), from) > distanceSquared(endOf(a.picture, best), from) {
				best = end
			}
		}
		return best
	}
	b.from = farthest(b.centre)
	b.to, b.size = farthest(endOf(a.picture, b.from)), 2*endOf(a.picture, b.from).Sub(b.centre).Len()
	b.measureAxis()
	return b
}

// measureAxis finds the principal axis of the corners, and their extent along and across it.
func (b *bone) measureAxis() {
	var doubled movie.Point // the sum of the offsets' squares as complex numbers, whose angle is twice the axis's
	for _, p := range b.corners {
		offset := p.Sub(b.centre)
		doubled = doubled.Add(turn(offset, offset))
	}
	b.axis = movie.Point{X: 1}.Rotate(math.Atan2(doubled.Y, doubled.X) / 2)
	extent := movie.Bounds(nil)
	for _, p := range b.corners {
		q := turnBack(p.Sub(b.centre), b.axis)
		extent = extent.Union(movie.Box{Min: q, Max: q})
	}
	b.length, b.width = extent.Max.X-extent.Min.X, extent.Max.Y-extent.Min.Y
	b.middle = b.centre.Add(turn(geom.Centre(extent), b.axis))
}

// slender reports whether the bone is at least some times as long as it is wide. A stroke always is.
func (b *bone) slender(times float64) bool { return !clearlyLess(b.length, times*b.width) }

func (b *bone) upright() bool { return steep(movie.Segment{B: b.axis}) }

// sides returns how many sides the bone has, and side the k-th of them.
func (b *bone) sides() int {
	if b.closed {
		return len(b.corners)
	}
	return 1
}

func (b *bone) side(k int) movie.Segment {
	return movie.Segment{A: b.corners[k], B: b.corners[(k+1)%len(b.corners)]}
}

// nearest returns the point of the bone's lines that is nearest to p, and the side that it lies on.
func (b *bone) nearest(p movie.Point) (at movie.Point, side movie.Segment) {
	least := math.Inf(1)
	for k := range b.sides() {
		if q := b.side(k).Closest(p); distanceSquared(p, q) < least {
			at, side, least = q, b.side(k), distanceSquared(p, q)
		}
	}
	return at, side
}

// contains reports whether p lies inside the bone's outline.
func (b *bone) contains(p movie.Point) bool {
	inside := false
	for k := 0; b.closed && k < len(b.corners); k++ {
		inside = inside != geom.RayCrosses(p, b.side(k))
	}
	return inside
}

// depth returns how far p lies inside the bone's outline. Outside it is minus the distance.
func (b *bone) depth(p movie.Point) float64 {
	at, _ := b.nearest(p)
	if b.contains(p) {
		return at.Sub(p).Len()
	}
	return -at.Sub(p).Len()
}

// setIn reports whether one of the bone's ends lies inside another's outline.
func (b *bone) setIn(other *bone) bool {
	for _, inset := range [2]float64{b.width / 8, b.width / 2} { // just within its tip, and the centre of a rounded end
		half := b.axis.Scale(b.length/2 - inset)
		if other.contains(b.middle.Sub(half)) || other.contains(b.middle.Add(half)) {
			return true
		}
	}
	return false
}

// endsRound reports whether a stroke passes through one of the bone's two ends.
func (b *bone) endsRound(stroke *bone) bool {
	half := b.axis.Scale((b.length - b.width) / 2)
	return max(stroke.depth(b.middle.Sub(half)), stroke.depth(b.middle.Add(half))) >= -b.width/2
}

// framed reports whether the bone is a board with two legs or sides, or one of those.
func (b *bone) framed() bool {
	return len(b.uprights) > 1 || b.board != nil && len(b.board.uprights) > 1
}

// endsAt reports whether p is within margin of one of the bone's two ends, measured along its axis.
func (b *bone) endsAt(p movie.Point, margin float64) bool {
	return math.Abs(p.Sub(b.middle).Dot(b.axis)) >= b.length/2-margin
}

// plain reports whether the bone is a block or a ball: an outline of four or more corners that all lie on one circle.
func (b *bone) plain(margin float64) bool {
	for _, p := range b.corners {
		if p.Sub(b.centre).Len() < b.size/2-margin {
			return false
		}
	}
	return len(b.corners) >= 4
}

// resembles reports whether two outlines have as many corners, and about the same perimeter.
func (b *bone) resembles(c *bone) bool {
	const unlike = 0.1 // share of the perimeter
	return b.closed && c.closed && len(b.corners) == len(c.corners) && math.Abs(b.perimeter-c.perimeter) <= unlike*b.perimeter
}
