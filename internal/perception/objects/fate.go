package objects

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// widestFloat is the widest gap between a part and the rest of its object, as a share of the part's size.
	widestFloat = 0.75
	// touchShare is the gap, as a share of the smaller bone's size, within which two bones touch.
	// A disc drawn with twelve corners hovers by half of it when a face is down.
	touchShare = 0.035
	// loosestPlay is how far a loose part may shift, as a share of its size: a head that bobs, or a jaw that slides.
	loosestPlay = 0.5
	// leastTurn is the turn, in radians, below which two bones do not show where their pivot is, even without noise.
	leastTurn = 0.005
)

// fate says how the place at which two things meet behaves over the whole movie.
type fate struct {
	// turns is set if the angle between the two changes, and travels if the place moves.
	turns, travels bool
	// loose is set if they only keep near each other, while both go much further.
	loose bool
}

// bond is a pair of bones that keep a point in common throughout, whether or not their lines touch.
type bond struct {
	a, b *bone
	fate
	// at is where they meet in the picture, and gap how far apart their lines are.
	at  movie.Point
	gap float64
	// touches is set if the gap is too small to matter, and overlaps if one reaches well into the other.
	touches, overlaps bool
	// aRests is set if a corner at the bottom of a lies on a level face of b, and bRests for the reverse.
	aRests, bRests bool
}

// reversed returns the bond as seen from b.
func (d bond) reversed() bond {
	d.a, d.b, d.aRests, d.bRests = d.b, d.a, d.bRests, d.aRests
	return d
}

// findBonds compares each bone with its neighbours in other pieces, unless it only lies still, as most of a pile does.
// Under a given model the bodies and their joints are known, and there are no bonds.
func (a *assembly) findBonds(pieces []*piece) {
	if a.movie.Model != nil {
		return
	}
	items := make([]geom.BoxItem, len(a.bones))
	for k := range a.bones {
		items[k] = geom.BoxItem{Box: a.bones[k].box, Rank: a.bones[k].size, ID: k}
	}
	var tree geom.BoxTree
	tree.Build(items)
	met := map[[2]int]bool{}
	for k := range a.bones {
		b, tried, found := &a.bones[k], 0, 0
		if a.interrupted(k) {
			return
		}
		if p := pieces[a.groups.Find(b.segment)]; (p.onFloor || p.lies) && !p.figure() && !b.changes {
			continue
		}
		reach := widestFloat*min(b.size, pieces[a.groups.Find(b.segment)].size()) + a.noise.stray()
		tree.Near(b.box, reach, 0, func(i int) bool {
			if c := &a.bones[i]; a.groups.Find(b.segment) != a.groups.Find(c.segment) && !met[[2]int{i, k}] {
				if d, ok := a.bondBetween(b, c, reach); ok {
					a.bonds, met[[2]int{k, i}] = append(a.bonds, d), true
					found++
				}
			}
			tried++
			return tried < mostTried && found < mostNeighbours
		})
	}
}

// bondBetween returns the bond of two bones, if they are within reach of each other and stay so.
func (a *assembly) bondBetween(b, c *bone, reach float64) (bond, bool) {
	if b.size > c.size {
		b, c = c, b
	}
	d, moves := bond{a: b, b: c}, b.changes || c.changes
	if moves && a.oftenApart(b, c, reach) {
		return d, false
	}
	if d.measure(a.noise.stray()); d.gap > reach {
		return d, false
	}
	if !moves {
		return d, true
	}
	var ok bool
	d.fate, ok = a.commonFate(d)
	return d, ok
}

// oftenApart reports whether two bones are often too far apart to meet. It is a quick test, which spares most pairs the others.
func (a *assembly) oftenApart(b, c *bone, reach float64) bool {
	var buffer [looks]int
	// A bone lies within its size of any of its points, and a stroke within half of that of its middle.
	span := func(b *bone) float64 { return b.size * (1 + oneIf(b.closed)) / 2 }
	middle := func(b *bone, frame movie.Frame) movie.Point {
		return endOf(frame, b.from).Add(endOf(frame, b.to)).Scale(0.5)
	}
	apart, limit := 0, square(reach+span(b)+span(c))
	for _, t := range a.together(b.segment, c.segment, buffer[:0]) {
		if frame := a.movie.Frames[t]; distanceSquared(middle(b, frame), middle(c, frame)) > limit {
			apart++
		}
	}
	return apart > 1 // one may be a wild point
}

// measure finds how the two bones lie to each other in the picture, whose points may be off by margin.
func (d *bond) measure(margin float64) {
	touch := margin + touchShare*min(d.a.size, max(d.a.width, d.b.width))
	var deep []movie.Point
	d.gap = math.Inf(1)
	visit := func(own, other *bone) (rests bool) {
		for _, p := range own.corners {
			q, side := other.nearest(p)
			gap := q.Sub(p).Len()
			if gap < d.gap {
				d.gap, d.at = gap, p.Add(q).Scale(0.5)
			}
			if gap > touch && other.contains(p) {
				deep = append(deep, p)
			}
			lowCorner, onLevelFace := own.closed && p.Y < own.centre.Y, !steep(side) && q != side.A && q != side.B
			rests = rests || gap <= touch && lowCorner && onLevelFace
		}
		return rests
	}
	d.aRests, d.bRests = visit(d.a, d.b), visit(d.b, d.a)
	for i := range d.a.sides() {
		for k := range d.b.sides() {
			if p, ok := d.a.side(i).Intersection(d.b.side(k)); ok && geom.Cross(d.a.side(i), d.b.side(k), touch) {
				deep = append(deep, p)
			}
		}
	}
	if d.overlaps = len(deep) > 0; d.overlaps {
		d.gap, d.at = 0, movie.Point{}
		for _, p := range deep {
			d.at = d.at.Add(p.Scale(1 / float64(len(deep))))
		}
	}
	d.touches = d.gap <= touch
}

// anchor is a point that is carried along by a bone. With points as complex numbers, it is at from + z·(to − from).
type anchor struct {
	*bone
	z complex128
}

func asComplex(p movie.Point) complex128 { return complex(p.X, p.Y) }

func normSquared(z complex128) float64 { return square(real(z)) + square(imag(z)) }

// in returns where the anchor is in a frame, and the vector along its bone.
func (n anchor) in(frame []movie.Segment) (place, along complex128) {
	from := asComplex(endOf(frame, n.from))
	along = asComplex(endOf(frame, n.to)) - from
	return from + n.z*along, along
}

// leverage returns by how much the anchor magnifies the error of its bone's ends.
func (n anchor) leverage() float64 { return max(1, math.Sqrt(normSquared(n.z)+normSquared(1-n.z))) }

// commonFate follows through the movie the point that two bones come nearest to sharing.
// It fails if they part, or if that point is far from either. The bond's first bone is the smaller.
func (a *assembly) commonFate(d bond) (fate, bool) {
	b, c := d.a, d.b
	if b.size == 0 {
		return fate{}, false // a dot has no direction by which to carry a point
	}
	p, q := a.pivot(b, c, d.at)
	home, u := p.in(a.picture)
	base, v := q.in(a.picture)
	tight := max(a.noise.stray(), a.movie.Tolerance)*max(p.leverage(), q.leverage()) + touchShare*b.size
	play := max(tight, loosestPlay*b.size)
	if at := (movie.Point{X: real(home), Y: imag(home)}); !(min(b.depth(at), c.depth(at)) >= -d.gap-play) {
		return fate{}, false
	}
	usual, swing := v*cmplx.Conj(u), max(leastBend, math.Sqrt2*a.noise.stray()/b.size)
	var slipped, parted, bent, moved, gone lapses
	glitch := a.glitchFrames()
	for _, frame := range a.movie.Frames {
		here, u := p.in(frame)
		there, v := q.in(frame)
		slip, way := normSquared(here-there), min(normSquared(here-home), normSquared(there-base))
		if math.IsNaN(slip) {
			continue
		}
		if parted.note(slip > square(play)); parted.longest > glitch {
			return fate{}, false
		}
		angle := u * cmplx.Conj(v) * usual
		slipped.note(slip > square(tight))
		bent.note(real(angle) < 0 || square(imag(angle)) > square(swing)*normSquared(angle))
		moved.note(way > square(2*tight))
		gone.note(way > square(2*play))
	}
	found := fate{turns: bent.significant(glitch), travels: moved.significant(glitch), loose: slipped.significant(glitch)}
	return found, parted.frames > 0 && !parted.significant(glitch) && (!found.loose || gone.significant(glitch))
}

// pivot returns the anchors, one on each bone, that stay closest together over a sample of frames.
// Where the bones hardly turn against each other any point would do, and it keeps to the guess.
func (a *assembly) pivot(b, c *bone, guess movie.Point) (p, q anchor) {
	at := func(b *bone) anchor {
		from, along := anchor{bone: b}.in(a.picture)
		return anchor{b, (asComplex(guess) - from) / along}
	}
	p, q = at(b), at(c)
	// Each frame asks that offset + x·u + y·v = 0, where x and y move the two anchors.
	type equation struct{ offset, u, v complex128 }
	var buffer [samples]int
	equations := make([]equation, 0, len(buffer))
	perB, perC := complex(1/b.size, 0), complex(1/c.size, 0)
	for _, t := range a.together(b.segment, c.segment, buffer[:0]) {
		here, u := p.in(a.movie.Frames[t])
		there, v := q.in(a.movie.Frames[t])
		if !math.IsNaN(normSquared(here - there)) {
			equations = append(equations, equation{here - there, u * perB, -v * perC})
		}
	}
	// Least squares, and then again without the frames that fit far worse than most, which hold wild points.
	const wildSquares = 16
	var x, y complex128
	misfit := func(e equation) float64 { return normSquared(e.offset + x*e.u + y*e.v) }
	for pass := 0; pass < 2 && len(equations) > 0; pass++ {
		if pass > 0 {
			misfits := make([]float64, 0, len(buffer))
			for _, e := range equations {
				misfits = append(misfits, misfit(e))
			}
			limit := max(wildSquares*median.Of(misfits), square(a.noise.stray()))
			equations = slices.DeleteFunc(equations, func(e equation) bool { return misfit(e) > limit })
		}
		prior := complex((square(leastTurn)+square(a.noise.stray()/2/b.size))*float64(len(equations)), 0)
		uu, vv, uv, uo, vo := prior, prior, 0i, 0i, 0i
		for _, e := range equations {
			cu, cv := cmplx.Conj(e.u), cmplx.Conj(e.v)
			uu, vv, uv, uo, vo = uu+cu*e.u, vv+cv*e.v, uv+cu*e.v, uo+cu*e.offset, vo+cv*e.offset
		}
		determinant := uu*vv - uv*cmplx.Conj(uv)
		x, y = (uv*vo-vv*uo)/determinant, (cmplx.Conj(uv)*uo-uu*vo)/determinant
	}
	p.z, q.z = p.z+x*perB, q.z+y*perC
	return p, q
}
