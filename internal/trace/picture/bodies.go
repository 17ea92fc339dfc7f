package picture

import (
	"cmp"
	"context"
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
func (tr *tracer) findBodies(ctx context.Context) ([]body, error) {
	var bodies []body
	sightings, tried := tr.sightings(), map[*blob]bool{}
	tr.resetCoverage(nil)
	for i := 0; i < len(sightings); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if tried[sightings[i].blob] || tr.explained(sightings[i].frame, sightings[i].index) {
			continue
		}
		s := tr.clearest(sightings[i:], tried)
		tried[s.blob] = true
		b, from, to, rigid := tr.follow(s, edgeError)
		if !rigid && s.isCompact() { // it may be drawn afresh, and a little differently, in each frame
			looseSlack := min(2*edgeError+s.width()/30, 4*edgeError)
			b, from, to, rigid = tr.follow(s, looseSlack)
		}
		if rigid {
			tr.addCoverage(b)
			if i := slices.IndexFunc(bodies, func(old body) bool { return tr.coincide(old, b) }); i >= 0 {
				bodies[i] = bodies[i].merged(b)
			} else {
				bodies = append(bodies, b)
			}
		} else {
			tr.ruleOut(s.blob, from, to, tried)
		}
		if s.blob != sightings[i].blob {
			i-- // the largest has yet to be tried
		}
	}
	return tr.withoutParts(bodies), nil
}

// ruleOut marks as tried the blobs that are like one whose shape failed in some frames, since they would fail again.
func (tr *tracer) ruleOut(failed *blob, from, to int, tried map[*blob]bool) {
	margin := int(tr.fps / 3) // a third of a second
	for _, blobs := range tr.frames[max(from-margin, 0):min(to+margin+1, len(tr.frames))] {
		for _, b := range blobs {
			if tr.alike(b.label, failed.label) && similar(b.area, failed.area, sameSize) && similar(b.perimeter, failed.perimeter, sameSize) {
				tried[b] = true
			}
		}
	}
}

// withoutParts drops the bodies that are only parts of something, and then those that this shows to be.
func (tr *tracer) withoutParts(bodies []body) []body {
	for before := -1; before != len(bodies); {
		before = len(bodies)
		whole := slices.Clone(bodies)
		bodies = slices.DeleteFunc(bodies, func(b body) bool {
			return tr.isPart(b) || slices.ContainsFunc(whole, b.isFragmentOf)
		})
		tr.resetCoverage(bodies)
	}
	return bodies
}

// coincide reports whether two bodies are accounts of one thing, whose edge is too ragged for either to explain it always.
func (tr *tracer) coincide(a, b body) bool {
	const nearlyAlways, likeSize = 0.9, 0.6 // a share of the frames, and a ratio of areas
	if !tr.alike(a.source.label, b.source.label) || !similar(a.source.area, b.source.area, likeSize) {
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

// merged returns the better of two bodies that coincide. Where it was lost, it goes along with the other.
func (b body) merged(other body) body {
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
func (tr *tracer) mayBeBody(b *blob) bool {
	const leastWidth, leastSpecks = 1.5, 3 // pixels, and its area in specks
	if stroke := tr.isStrokes(b) || tr.hasPenWidth(b) || tr.isHairline(b) || b.joinsOutline; stroke {
		return false
	}
	return len(b.loops[0]) >= 3 && b.width() >= leastWidth && b.area >= float64(leastSpecks*tr.speck)
}

// sightings lists the blobs that may be bodies, the largest first.
func (tr *tracer) sightings() (sightings []sighting) {
	listed := map[*blob]bool{}
	for t, blobs := range tr.frames {
		for i, b := range blobs {
			if !listed[b] && tr.mayBeBody(b) {
				listed[b], sightings = true, append(sightings, sighting{b, t, i})
			}
		}
	}
	slices.SortStableFunc(sightings, func(a, b sighting) int { return cmp.Compare(b.area, a.area) })
	return sightings
}

// clearest returns, among the blobs that are much like the first, one that is least hidden and has a usual, simple shape.
func (tr *tracer) clearest(sightings []sighting, tried map[*blob]bool) sighting {
	const (
		muchAlike                  = 0.88       // a ratio of areas, and of perimeters
		nearlyWhole, nearlyAsClear = 0.97, 0.03 // a ratio of areas, and a difference in the share of the edge
	)
	var like []sighting
	first, most := sightings[0], 0.0
	for _, s := range sightings {
		if !similar(s.area, first.area, muchAlike) {
			break
		}
		if !tried[s.blob] && tr.alike(s.label, first.label) && similar(s.perimeter, first.perimeter, muchAlike) && !tr.explained(s.frame, s.index) {
			like = append(like, s)
		}
	}
	whole := like[len(like)/5].area // the very largest may have something stuck to them
	like = slices.DeleteFunc(like, func(s sighting) bool { return s.area < nearlyWhole*whole })
	for _, s := range like {
		most = max(most, s.unoccluded)
	}
	like = slices.DeleteFunc(like, func(s sighting) bool { return s.unoccluded < most-nearlyAsClear })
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
func (tr *tracer) follow(s sighting, slack float64) (b body, from, to int, rigid bool) {
	const leastFrames = 3 // a shape that is seen in fewer is a passing likeness
	b = body{templateOf(s.blob, slack), make([]*placement, len(tr.frames))}
	b.places[s.frame] = &placement{pose: pose{at: s.centre}, label: s.label, met: 1, filled: 1}
	to, forward := (&tracker{tracer: tr, body: b, step: 1, last: s.frame}).run()
	if !forward {
		return b, s.frame, to, false
	}
	from, backward := (&tracker{tracer: tr, body: b, step: -1, last: s.frame}).run()
	seen := func(p *placement) bool { return p != nil }
	if !backward {
		return b, from, lastIndexFunc(b.places, seen), false
	}
	return b, s.frame, s.frame, countFunc(b.places, seen) >= min(leastFrames, len(tr.frames))
}

// isPart reports whether a body is only a part of something: a head, or a piece of a limb that something in front has cut off.
// Such a one is often within a blob whose rest is no body, and is never far from one.
func (tr *tracer) isPart(b body) bool {
	const often, awhile = 0.2, 0.3 // a share of its frames, and seconds
	var seen, plain, within, alone float64
	for t, p := range b.places {
		if p == nil {
			continue
		}
		joined, near := false, false
		for i, other := range tr.frames[t] {
			if tr.alike(other.label, p.label) && !tr.explained(t, i) && other.bounds.Overlaps(b.around(p.pose, 2*float64(tr.widestStroke))) {
				joined, near = joined || tr.contains(other, b.template, p), true
			}
		}
		seen, plain = seen+1, plain+oneIf(p.met >= goodMatch)
		within, alone = within+oneIf(joined), alone+oneIf(!near && p.met >= goodMatch)
	}
	seldomPlain, oftenWithin, seldomAlone := plain < often*seen, within > max(2, often*seen), alone < awhile*tr.fps
	return seldomPlain || oftenWithin && seldomAlone
}

// isFragmentOf reports whether a body is only ever a piece of a larger one: it lies within it, and shares much of its edge.
// Compression tints what a limb cuts off, so the colours need not agree.
func (b body) isFragmentOf(whole body) bool {
	const samples, shared, nearlyAlways = 20, 0.4, 0.9 // frames, a share of its probes, and a share of either
	if b.source.area > whole.source.area/2 {
		return false
	}
	var seen, within float64
	for t := range sampled(len(b.places), samples) {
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
			near := geom.DistanceTo(edges, at) < 2*edgeError
			on, outside = on+oneIf(near), outside+oneIf(!near && !geom.Encloses(edges, at))
		}
		within += oneIf(on >= shared*float64(len(b.probes)) && outside <= (1-nearlyAlways)*float64(len(b.probes)))
	}
	return within > nearlyAlways*seen
}

// thing draws a body in every frame.
func (tr *tracer) thing(b body) track.Thing {
	const (
		stillWithin = 1.5  // pixels, by which a fit wanders as things pass in front
		misfitEvery = 50   // frames, of which one may be a bad fit
		flicker     = 0.35 // pixels, by which compression moves a thing at rest
	)
	thing := track.Thing{Kind: track.Still, Colour: tr.film.Colours[b.source.label], Frames: make([]movie.Frame, len(b.places))}
	first := pose{at: b.source.centre}
	moved := countFunc(b.places, func(p *placement) bool { return p != nil && b.apart(p.pose, first) > stillWithin })
	if moved > len(b.places)/misfitEvery {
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
