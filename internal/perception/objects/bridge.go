package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// shortestBridged is the time, in seconds, up to which a smooth curve fills a gap well enough.
	shortestBridged = 0.15
	// longestBridged is the time beyond which too much may have happened unseen.
	longestBridged = 1.5
	// runUpTime is the most time beside a gap from which a flight is taken, and paceTime that over which a pace is.
	runUpTime, paceTime = 0.6, 0.08
	// longestTraced is how far back, in seconds, a flight is followed to a hand, and holdTime how long it is then taken to have been held.
	longestTraced, holdTime = 0.8, 0.2
	// throwShare is the least part of a thing's speed that the hand which threw it had.
	throwShare = 0.3
	// leastGravity is the weakest pull, in a thing's own sizes a second squared, that counts as flight: that of a thing 2 m across.
	leastGravity = 5
	// rebound is the share of its speed that a thing is taken to keep when it bounces unseen.
	rebound = 0.8
	// carrierShare is how far from a thing its carrier may be, as a share of the thing's size.
	carrierShare = 0.5
	// Two courses meet if they miss each other by less than missShare of the thing's size, plus missPerWay of the way that it goes.
	missShare, missPerWay = 0.35, 0.2
	// turnPrice is what a change of course costs, and carryPrice a carrier, in units of that allowance.
	turnPrice, carryPrice = 0.3, 0.05
)

// course is one way in which a thing may go on from the edge of a gap.
type course struct {
	// at gives the thing's centre in a frame. It is NaN where a carrier is out of view too.
	at func(frame int) movie.Point
	// carrier is what the thing keeps pace with, or noCarrier.
	carrier carrier
	// rests is set if the thing keeps still.
	rests bool
}

// carrier is one end of a figure's segment, or all of an object.
type carrier struct {
	object int
	end    End
	whole  bool
}

var noCarrier = carrier{object: -1}

// bridging is a path across a gap: one course up to a frame, and another after it.
type bridging struct {
	before, after course
	turn          int
	cost          float64
}

// bridger works out where one object was while it was out of view.
type bridger struct {
	*Tracks
	clock.Clock
	ground movie.Ground
	object int
	gap    timeline.Span
	// size is the object's diagonal beside the gap, and depth how far its lowest point is beneath its centre.
	size, depth float64
}

// bridge fills the gaps across which a thing can be followed: it rests, flies or keeps pace with something in view, and
// changes from one of these to another at most once. Any other gap stays as it is.
func (t *Tracks) bridge(m *movie.Movie) {
	b := &bridger{Tracks: t, Clock: clock.Clock{FPS: m.FPS, Frames: len(m.Frames)}, ground: m.Ground}
	for b.object = range t.Objects {
		o := &t.Objects[b.object]
		if o.Articulated || o.limbs != nil {
			continue
		}
		for _, b.gap = range (timeline.Spans{b.All()}).Subtract(o.Seen) {
			if !o.Present.Contains(b.gap.End+1) || b.gap.Len() <= b.Count(shortestBridged) {
				continue
			}
			box := movie.Bounds(t.Segments(b.object, b.gap.End+1, nil))
			b.size, b.depth = geom.Diagonal(box), b.centre(b.gap.End+1).Y-box.Min.Y
			if way, ok := b.cheapest(); ok {
				b.follow(way)
			} else if !o.Present.Contains(b.gap.End) {
				b.traceBack()
			}
		}
	}
}

// traceBack follows a thing that comes into view in flight back to a hand that was there and going its way.
// It is put in that hand for a moment, and what came before stays unknown.
func (b *bridger) traceBack() {
	o, last := &b.Objects[b.object], b.gap.End+1
	flight, ok := b.flight(last, -1)
	if !ok {
		return
	}
	lead, step := b.Count(holdTime), b.Count(paceTime/2)
	best, first := bridging{cost: 1}, 0
	for f := last; f >= max(last-b.Count(longestTraced), b.gap.Start+lead+1); f-- {
		at, pace := flight(f), flight(f).Sub(flight(f-step))
		for _, c := range b.carriersNear(movie.Box{Min: at, Max: at}, f, b.size) {
			place := b.placeOf(c)
			hand, own := course{at: place, carrier: c}, place(f).Sub(place(f-step))
			cost := at.Sub(place(f)).Len() / b.allowed(at.Sub(b.centre(last)).Len()) / 2
			if goesItsWay := own.Dot(pace) > throwShare*pace.Dot(pace); goesItsWay && cost < best.cost-tieShare && b.knownIn(hand, f-lead, f) {
				best, first = bridging{hand, course{at: flight, carrier: noCarrier}, f, cost}, f-lead
			}
		}
	}
	if best.before.at == nil {
		return
	}
	offset := flight(best.turn).Sub(best.before.at(best.turn))
	for f := first; f < last; f++ {
		if o.Poses[f] = (Pose{flight(f), o.Poses[last].Angle}); f < best.turn {
			o.Poses[f].Centre = best.before.at(f).Add(offset)
		}
		if o.bounds != nil {
			o.bounds.halves[f] = o.bounds.halves[last]
		}
	}
	b.admit(timeline.Span{Start: first, End: last - 1})
}

// admit makes the object present in frames for which its place has been worked out.
func (b *bridger) admit(span timeline.Span) {
	o := &b.Objects[b.object]
	o.Present, o.Bridged = o.Present.Union(timeline.Spans{span}), o.Bridged.Append(span)
}

// allowed returns how far two courses may miss each other, if the thing goes so far along them.
func (b *bridger) allowed(way float64) float64 { return missShare*b.size + missPerWay*way }

func (b *bridger) centre(frame int) movie.Point { return b.Objects[b.object].Poses[frame].Centre }

// cheapest tries each course into the gap with each course out of it.
func (b *bridger) cheapest() (bridging, bool) {
	first, last := b.gap.Start-1, b.gap.End+1
	if !b.Objects[b.object].Present.Contains(first) || b.gap.Len() > b.Count(longestBridged) {
		return bridging{}, false
	}
	best, outward := bridging{cost: 1 + turnPrice}, b.courses(last, -1)
	for _, before := range b.courses(first, 1) {
		for _, after := range outward {
			price, same := turnPrice, before.carrier == after.carrier && before.rests == after.rests
			if same && (before.rests || before.carrier != noCarrier) {
				price = 0
			}
			if before.carrier != noCarrier || after.carrier != noCarrier {
				price += carryPrice
			}
			for f := first; f <= last; f++ {
				p, q := before.at(f), after.at(f)
				allowed := b.allowed(p.Sub(b.centre(first)).Len() + q.Sub(b.centre(last)).Len())
				if before.rests && after.rests { // nothing takes it from the one place to the other
					allowed = b.Tolerance
				}
				if cost := price + p.Sub(q).Len()/allowed; cost < best.cost-tieShare && b.knownIn(before, first, f) && b.knownIn(after, f, last) {
					best = bridging{before, after, f, cost}
				}
			}
		}
	}
	return best, best.before.at != nil
}

// knownIn reports whether a course is known in all of some frames.
func (b *bridger) knownIn(c course, from, to int) bool {
	for f := from; f <= to && c.carrier != noCarrier; f++ {
		if !seenPoint(c.at(f)) {
			return false
		}
	}
	return true
}

// courses lists the ways in which the thing may go on from the frame at the edge of the gap, in the direction of step.
func (b *bridger) courses(edge, step int) []course {
	o, home := &b.Objects[b.object], b.centre(edge)
	sighting, _ := o.Present.At(edge)
	known := edge - sighting.Start
	if step < 0 {
		known = sighting.End - edge
	}
	var found []course
	if flight, ok := b.flight(edge, step); ok {
		found = append(found, course{at: flight, carrier: noCarrier})
	}
	inner := edge - step*min(known, b.Count(paceTime))
	pace := home.Sub(b.centre(inner))
	if known > 0 && pace.Len() <= b.Tolerance/2 {
		found = append(found, course{at: func(int) movie.Point { return home }, carrier: noCarrier, rests: true})
	}
	for _, c := range b.carriersNear(movie.Bounds(b.Segments(b.object, edge, nil)), edge, max(carrierShare*b.size, 2*b.Tolerance)) {
		place := b.placeOf(c)
		offset := home.Sub(place(edge))
		if slip := place(edge).Sub(place(inner)).Sub(pace); slip.Len() <= b.Tolerance+pace.Len()/2 {
			found = append(found, course{at: func(f int) movie.Point { return place(f).Add(offset) }, carrier: c})
		}
	}
	return found
}

// flight returns the course of the longest parabola that the thing follows up to the edge of the gap, if there is one.
func (b *bridger) flight(edge, step int) (func(int) movie.Point, bool) {
	const fewest = 4 // frames, since any three lie on a parabola
	var frames []int
	for back := 0; back <= b.Count(runUpTime); back++ {
		if f := edge - step*back; b.Objects[b.object].Seen.Contains(f) && b.Objects[b.object].Present.Contains(f) {
			frames = append(frames, f)
		}
	}
	for ; len(frames) >= fewest; frames = frames[:len(frames)*3/4] {
		if flight, ok := b.parabola(frames); ok {
			return flight, true
		}
	}
	return nil, false
}

// parabola carries on the one that the thing follows in some frames, of which the first is at the gap, with a bounce where it meets the floor.
func (b *bridger) parabola(frames []int) (func(int) movie.Point, bool) {
	const evenShare = 0.1 // of its sag, by which a flight may differ from a parabola
	edge, inner := frames[0], frames[len(frames)-1]
	home := b.centre(edge)
	offCentre := func(f int) int { return max(2*f-edge-inner, edge+inner-2*f) }
	middle := slices.MinFunc(frames[1:len(frames)-1], func(f, g int) int { return offCentre(f) - offCentre(g) })
	slope := func(f int) movie.Point { return b.centre(f).Sub(home).Scale(1 / float64(f-edge)) }
	fall := (slope(inner).Y - slope(middle).Y) / float64(inner-middle) // half the acceleration
	velocity := slope(inner).Sub(movie.Point{Y: fall * float64(inner-edge)})
	free := func(t float64) movie.Point { return home.Add(velocity.Scale(t)).Add(movie.Point{Y: fall * t * t}) }
	sag, noise := -fall*square(float64(inner-edge))/4, max(3*b.Objects[b.object].Error, b.Tolerance/2)
	if -2*fall*square(b.FPS) < leastGravity*b.size || sag < noise/2 {
		return nil, false
	}
	for _, f := range frames {
		if free(float64(f-edge)).Sub(b.centre(f)).Len() > noise+evenShare*sag {
			return nil, false
		}
	}
	height := home.Y - b.depth - b.ground.Level
	if noFloor := b.ground.Absent || b.ground.Estimated && b.Objects[b.object].Bound; noFloor || height < 0 {
		return func(f int) movie.Point { return free(float64(f - edge)) }, true
	}
	// Followed backward in time, a flight gains speed at a bounce.
	speed, onward, kept := math.Sqrt(square(velocity.Y)-4*fall*height), 1.0, rebound
	if edge < inner {
		onward, kept = -1, 1/rebound
	}
	landing := (-velocity.Y - onward*speed) / (2 * fall)
	return func(f int) movie.Point {
		p := free(float64(f - edge))
		if since := onward * (float64(f-edge) - landing); since > 0 {
			p.Y = home.Y - height + max(0, kept*speed*since+fall*since*since)
		}
		return p
	}, true
}

// carriersNear lists what is within reach of a box in a frame: the tips of figures and their nearest joints, and other things.
func (b *bridger) carriersNear(box movie.Box, frame int, reach float64) []carrier {
	var found []carrier
	for j := range b.Objects {
		other := &b.Objects[j]
		if j == b.object || !other.Present.Contains(frame) {
			continue
		}
		outline := b.Segments(j, frame, nil)
		if !box.Near(movie.Bounds(outline), reach) {
			continue
		}
		if !other.Articulated {
			found = append(found, carrier{object: j, whole: true})
			continue
		}
		distance := func(end End) float64 { return end.Of(outline).Sub(geom.Centre(box)).Len() }
		nearest, least := End{}, math.Inf(1) // a mitten has no tip
		for k := range 2 * len(outline) {
			if end := (End{k / 2, k%2 == 1}); distance(end) < least {
				nearest, least = end, distance(end)
			}
		}
		for _, end := range append(slices.Clip(other.Tips), nearest) {
			if p := end.Of(outline); box.Near(movie.Box{Min: p, Max: p}, reach) {
				found = append(found, carrier{object: j, end: end})
			}
		}
	}
	return found
}

// placeOf returns where a carrier is in each frame.
func (b *bridger) placeOf(c carrier) func(int) movie.Point {
	o := &b.Objects[c.object]
	var outline []movie.Segment
	return func(frame int) movie.Point {
		switch {
		case !o.Present.Contains(frame):
			return movie.Missing().A
		case c.whole:
			return o.Poses[frame].Centre
		}
		outline = b.Segments(c.object, frame, outline)
		return c.end.Of(outline)
	}
}

// follow writes a bridging into the object's path. What the two courses miss each other by is made up gradually,
// and where it can be while the thing is carried, since rests and flights are known best.
func (b *bridger) follow(way bridging) {
	o, first, last := &b.Objects[b.object], b.gap.Start-1, b.gap.End+1
	miss := way.after.at(way.turn).Sub(way.before.at(way.turn))
	give := func(c course, frames int) float64 {
		const firm = 0.01
		switch {
		case c.carrier != noCarrier:
			return float64(frames)
		case c.rests:
			return firm * firm * float64(frames)
		}
		return firm * float64(frames)
	}
	early := give(way.before, way.turn-first)
	early /= early + give(way.after, last-way.turn)
	lowest := min(b.ground.Level+b.depth, b.centre(first).Y, b.centre(last).Y)
	for f := b.gap.Start; f <= b.gap.End; f++ {
		c, part := way.before, early*float64(f-first)/float64(way.turn-first)
		if f > way.turn {
			c, part = way.after, (early-1)*float64(last-f)/float64(last-way.turn)
		}
		done := float64(f-first) / float64(last-first)
		pose := Pose{c.at(f).Add(miss.Scale(part)), o.Poses[first].Angle + done*(o.Poses[last].Angle-o.Poses[first].Angle)}
		if !b.ground.Absent && !b.ground.Estimated {
			pose.Centre.Y = max(pose.Centre.Y, lowest)
		}
		if c.rests && f <= way.turn {
			pose = o.Poses[first]
		} else if c.rests {
			pose = o.Poses[last]
		}
		if o.Poses[f] = pose; o.bounds != nil {
			halves := o.bounds.halves
			halves[f] = halves[first].Add(halves[last].Sub(halves[first]).Scale(done))
		}
	}
	b.admit(b.gap)
}
