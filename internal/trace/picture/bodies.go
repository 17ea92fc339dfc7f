package picture

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// sighting is a blob, with the first frame that has it and its index there.
type sighting struct {
	*blob
	frame, index int
}

// findBodies returns the rigid things. A thing is rigid if one template fits it from when it comes until it goes.
// The largest blobs are tried first, so a whole is found before its fragments, and a heap fails when it comes apart.
func (st *study) findBodies(ctx context.Context) ([]body, error) {
	var bodies []body
	sightings, tried := st.sightings(), map[*blob]bool{}
	st.account(nil)
	for i := 0; i < len(sightings); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if tried[sightings[i].blob] || st.explained(sightings[i].frame, sightings[i].index) {
			continue
		}
		s := st.clearest(sightings[i:], tried)
		tried[s.blob] = true
		b, from, to, rigid := st.follow(s, onEdge)
		if !rigid && s.isStout() { // it may be drawn afresh, and a little differently, in each frame
			b, from, to, rigid = st.follow(s, min(2*onEdge+s.width()/30, 4*onEdge))
		}
		if rigid {
			st.claim(b)
			if i := slices.IndexFunc(bodies, func(old body) bool { return st.coincide(old, b) }); i >= 0 {
				bodies[i] = bodies[i].or(b)
			} else {
				bodies = append(bodies, b)
			}
		} else {
			margin := int(st.fps / 3) // a shape that has just failed will fail again
			for _, blobs := range st.frames[max(from-margin, 0):min(to+margin+1, len(st.frames))] {
				for _, other := range blobs {
					if st.alike(other.label, s.label) && similar(other.area, s.area, 0.8) && similar(other.perimeter, s.perimeter, 0.8) {
						tried[other] = true
					}
				}
			}
		}
		if s.blob != sightings[i].blob {
			i--
		}
	}
	for before := -1; before != len(bodies); {
		before = len(bodies)
		whole := slices.Clone(bodies)
		bodies = slices.DeleteFunc(bodies, func(b body) bool {
			return st.isPart(b) || slices.ContainsFunc(whole, b.isFragmentOf)
		})
		st.account(bodies)
	}
	return bodies, nil
}

// coincide reports whether two bodies are accounts of one thing, whose edge is too ragged for either to explain it always.
func (st *study) coincide(a, b body) bool {
	const nearlyAlways = 0.9
	if !st.alike(a.source.label, b.source.label) || !similar(a.source.area, b.source.area, 0.6) {
		return false
	}
	var both, together float64
	for t, p := range a.places {
		if q := b.places[t]; p != nil && q != nil {
			both, together = both+1, together+oneIf(p.at.Sub(q.at).Len() < b.source.width()/2)
		}
	}
	return together > nearlyAlways*both
}

// or returns the better of two bodies that coincide. Where it was lost, it goes along with the other.
func (b body) or(other body) body {
	met := func(b body) (sum float64) {
		for _, p := range b.places {
			if p != nil {
				sum += p.met
			}
		}
		return sum
	}
	if met(other) > met(b) {
		b, other = other, b
	}
	var turn float64
	for t, q := range other.places {
		switch p := b.places[t]; {
		case q == nil:
		case p != nil:
			turn = p.angle - q.angle
		default:
			own := *q
			own.angle += turn
			b.places[t] = &own
		}
	}
	return b
}

// mayBeBody reports whether a blob will do for a template.
func (st *study) mayBeBody(b *blob) bool {
	const leastWidth, leastSpecks = 1.5, 3
	if stroke := st.isStrokes(b) || st.isPenned(b) || st.isHairline(b) || b.penned; stroke {
		return false
	}
	return len(b.loops[0]) >= 3 && b.width() >= leastWidth && b.area >= float64(leastSpecks*st.speck)
}

// sightings lists the blobs that may be bodies, the largest first.
func (st *study) sightings() (sightings []sighting) {
	listed := map[*blob]bool{}
	for t, blobs := range st.frames {
		for i, b := range blobs {
			if !listed[b] && st.mayBeBody(b) {
				listed[b], sightings = true, append(sightings, sighting{b, t, i})
			}
		}
	}
	slices.SortStableFunc(sightings, func(a, b sighting) int { return cmp.Compare(b.area, a.area) })
	return sightings
}

// clearest returns, among the blobs that are much like the first, one that is least hidden and has a usual, simple shape.
func (st *study) clearest(sightings []sighting, tried map[*blob]bool) sighting {
	var like []sighting
	first, most := sightings[0], 0.0
	for _, s := range sightings {
		if !similar(s.area, first.area, 0.88) {
			break
		}
		if !tried[s.blob] && st.alike(s.label, first.label) && similar(s.perimeter, first.perimeter, 0.88) && !st.explained(s.frame, s.index) {
			like = append(like, s)
		}
	}
	whole := like[len(like)/5].area // the very largest may have something stuck to them
	like = slices.DeleteFunc(like, func(s sighting) bool { return s.area < 0.97*whole })
	for _, s := range like {
		most = max(most, s.clear)
	}
	like = slices.DeleteFunc(like, func(s sighting) bool { return s.clear < most-0.03 })
	corners := func(s sighting) int {
		if s.radius > 0 {
			return 0
		}
		return len(s.loops[0])
	}
	slices.SortStableFunc(like, func(a, b sighting) int { return corners(a) - corners(b) })
	usual := corners(like[len(like)/3])
	like = slices.DeleteFunc(like, func(s sighting) bool { return corners(s) != usual })
	return like[len(like)/2]
}

// follow tracks a blob's shape both ways, and returns the frames at which tracking ended.
func (st *study) follow(s sighting, slack float64) (b body, from, to int, rigid bool) {
	const leastFrames = 3 // a shape that is seen in fewer is a passing likeness
	b = body{templateOf(s.blob, slack), make([]*placement, len(st.frames))}
	b.places[s.frame] = &placement{pose: pose{at: s.centre}, label: s.label, met: 1, filled: 1}
	to, forward := (&tracker{study: st, body: b, step: 1, last: s.frame}).run()
	if !forward {
		return b, s.frame, to, false
	}
	from, backward := (&tracker{study: st, body: b, step: -1, last: s.frame}).run()
	seen := func(p *placement) bool { return p != nil }
	if !backward {
		return b, from, lastIndexFunc(b.places, seen), false
	}
	return b, s.frame, s.frame, countFunc(b.places, seen) >= min(leastFrames, len(st.frames))
}

func countFunc[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func lastIndexFunc[T any](items []T, test func(T) bool) int {
	for i, item := range slices.Backward(items) {
		if test(item) {
			return i
		}
	}
	return -1
}

// spots is the number of points, spread over a blob, by which it is judged how much of it the bodies cover.
const spots = 32

// account starts the record of what is covered afresh.
func (st *study) account(bodies []body) {
	st.covered = make([][]uint32, len(st.frames))
	for t, blobs := range st.frames {
		st.covered[t] = make([]uint32, len(blobs))
	}
	for _, b := range bodies {
		st.claim(b)
	}
}

// explained reports whether bodies cover most of a blob, which is given by its frame and index.
func (st *study) explained(t, i int) bool { return bits.OnesCount32(st.covered[t][i]) >= spots*0.8125 }

func (st *study) claim(b body) {
	st.eachCover(b, func(t, i int, cover uint32) { st.covered[t][i] |= cover })
}

// eachCover calls visit with the spots that a body covers of each blob in each frame.
func (st *study) eachCover(b body, visit func(t, i int, cover uint32)) {
	type key struct {
		*blob
		*placement
	}
	shape, known := b.source.pixels.Dilated(b.slack+1), map[key]uint32{}
	for t, p := range b.places {
		if p == nil {
			continue
		}
		for i, other := range st.frames[t] {
			if !st.alike(other.label, p.label) || !other.bounds.Overlaps(b.around(p.pose, 0)) {
				continue
			}
			cover, ok := known[key{other, p}]
			if !ok {
				back := pose{b.source.centre, -p.angle}.placing()
				for k, spot := range other.spots() {
					if at := pixelAt(back(probe{at: spot.Sub(p.at)}).at); shape.Has(at.X, at.Y) {
						cover |= 1 << k
					}
				}
				known[key{other, p}] = cover
			}
			visit(t, i, cover)
		}
	}
}

// spots returns pixels spread evenly over a blob.
func (b *blob) spots() (points [spots]movie.Point) {
	const golden = 0.618034 // shifts each spot along its share, so that they do not line up
	k, passed := 0, 0.0
	for _, run := range b.pixels {
		for n := float64(run.X1 - run.X0); k < spots; k++ {
			_, shift := math.Modf(0.5 + golden*float64(k))
			next := (float64(k)+shift)*b.area/spots - passed
			if next >= n {
				passed += n
				break
			}
			points[k] = movie.Point{X: float64(run.X0) + next, Y: float64(run.Y) + 0.5}
		}
	}
	return points
}

// isPart reports whether a body is only a part of something: a head, or a piece of a limb that something in front has cut off.
// Such a one is often within a blob whose rest is no body, and is never far from one.
func (st *study) isPart(b body) bool {
	const often, awhile = 0.2, 0.3 // a share of its frames, and seconds
	var seen, plain, within, alone float64
	for t, p := range b.places {
		if p == nil {
			continue
		}
		joined, near := false, false
		for i, other := range st.frames[t] {
			if st.alike(other.label, p.label) && !st.explained(t, i) && other.bounds.Overlaps(b.around(p.pose, 2*float64(st.widestStroke))) {
				joined, near = joined || st.hosts(other, b.template, p), true
			}
		}
		seen, plain = seen+1, plain+oneIf(p.met >= mostly)
		within, alone = within+oneIf(joined), alone+oneIf(!near && p.met >= mostly)
	}
	return plain < often*seen || within > max(2, often*seen) && alone < awhile*st.fps
}

// isFragmentOf reports whether a body is only ever a piece of a larger one: it lies within it, and shares much of its edge.
// Compression tints what a limb cuts off, so the colours need not agree.
func (b body) isFragmentOf(whole body) bool {
	const samples, shared, nearlyAlways = 20, 0.4, 0.9
	if b.source.area > whole.source.area/2 {
		return false
	}
	var seen, within float64
	for t := 0; t < len(b.places); t += 1 + len(b.places)/samples {
		p, q := b.places[t], whole.places[t]
		if p == nil {
			continue
		}
		if seen++; q == nil || !b.around(p.pose, 0).Overlaps(whole.around(q.pose, 0)) {
			continue
		}
		edges, place := whole.placed(q.pose), p.placing()
		var on, outside float64
		for _, probe := range b.probes {
			at := place(probe).at
			near := geom.DistanceTo(edges, at) < 2*onEdge
			on, outside = on+oneIf(near), outside+oneIf(!near && !geom.Encloses(edges, at))
		}
		within += oneIf(on >= shared*float64(len(b.probes)) && outside <= (1-nearlyAlways)*float64(len(b.probes)))
	}
	return within > nearlyAlways*seen
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// thing draws a body in every frame.
func (st *study) thing(b body) track.Thing {
	const (
		stillWithin = 1.5  // pixels, by which a fit wanders as things pass in front
		flicker     = 0.35 // pixels, by which compression moves a thing at rest
	)
	thing := track.Thing{Kind: track.Still, Colour: st.film.Colours[b.source.label], Frames: make([]movie.Frame, len(b.places))}
	first := pose{at: b.source.centre}
	if astray := countFunc(b.places, func(p *placement) bool { return p != nil && b.apart(p.pose, first) > stillWithin }); astray > len(b.places)/50 {
		thing.Kind = track.Rigid
	}
	edges := b.drawn()
	var frame movie.Frame
	var drawn pose
	for t, p := range b.places {
		if p == nil {
			continue
		}
		now := p.pose
		if thing.Kind == track.Still {
			now = first
		}
		if frame == nil || b.apart(now, drawn) > flicker {
			frame, drawn = now.place(edges), now
		}
		thing.Frames[t] = frame
	}
	return thing
}
