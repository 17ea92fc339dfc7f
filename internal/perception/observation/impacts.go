package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// kink is a sudden change in a thing's path that gravity cannot have made.
type kink struct {
	frame int
	// push is the direction of the change, and stride the distance that the thing covers in impactTime around it.
	push   movie.Point
	stride float64
	// arrival is the way that the thing was going.
	arrival movie.Point
}

func (t *thing) kinked(span timeline.Span) bool {
	i, _ := slices.BinarySearchFunc(t.kinks, span.Start, func(k kink, frame int) int { return k.frame - frame })
	return i < len(t.kinks) && t.kinks[i].frame <= span.End
}

func (o *Observation) findKinks(t *thing) []kink {
	step := o.Count(impactTime)
	least := max(noiseBound*t.Error, settledGap*o.tolerance)
	var kinks []kink
	for _, span := range t.moving {
		span = widen(span, step, t.Present)
		seen, _ := t.Present.At(span.Start)
		measure := func(f int) (push movie.Point, stride float64) {
			if f-step < seen.Start || f+step > seen.End {
				return movie.Point{}, 0
			}
			in, out := t.centre(f).Sub(t.centre(f-step)), t.centre(f+step).Sub(t.centre(f))
			push = out.Sub(in)
			push.Y = max(0, push.Y)
			return push, max(in.Len(), out.Len())
		}
		strongest := 0.0
		for f := span.Start; f <= span.End; f++ {
			push, stride := measure(f)
			strength := push.Len()
			if strength <= max(least, impactShare*stride) {
				continue
			}
			next := kink{f, push.Unit(), stride, t.centre(f).Sub(t.centre(f - step))}
			if n := len(kinks) - 1; n < 0 || f-kinks[n].frame > step {
				kinks, strongest = append(kinks, next), strength
			} else if strength > strongest {
				kinks[n], strongest = next, strength
			}
		}
	}
	return kinks
}

// findCollisions says what each thing met at each kink of its free path. The contact itself may fall between two frames.
func (c *cluster) findCollisions() {
	for _, i := range c.members {
		t := &c.things[i]
		if t.agent {
			continue
		}
		joined, touched := c.joined(i), c.touched(i)
		bound := joined.Union(touched)
		last := map[int]int{} // the latest frame of a collision with each other thing
		for _, k := range t.kinks {
			span := timeline.Span{Start: k.frame, End: k.frame}
			around := widen(span, c.Count(gripTime), t.Present)
			touch, touching := touched.At(k.frame)
			brief := touching && !c.lasts(touch, gripTime)
			tapped := brief && joined.Contains(touch.Start-1) && joined.Contains(touch.End+1) && c.inHand(i, touch)
			if tapped || joined.Contains(k.frame) || !brief && clip(bound, around).Len() == around.Len() {
				continue
			}
			if other, ok := c.struck(i, k); ok {
				span = c.wholeImpact(i, other, span)
				if after := span.End + 1; t.Present.Contains(after+1) && t.centre(after).Y < min(t.centre(after-1).Y, t.centre(after+1).Y)-c.tolerance {
					span.End = after // the contact fell between the two
				}
				if end, again := last[other]; again && span.Start-end <= c.Count(2*impactTime) {
					span.Start = end // one impact, blurred by lost frames
				}
				last[other] = span.End
				c.facts.add(key{name: Collides, Link: Link{A: i, Part: whole, B: other}}, span)
			}
		}
	}
}

// wholeImpact extends a collision over the brief touch that it belongs to, if any frame shows one.
func (c *cluster) wholeImpact(i, other int, span timeline.Span) timeline.Span {
	for _, t := range c.touchesOf(i) {
		if run, ok := t.At(span.Start); ok && t.other(i) == other && !c.lasts(run, gripTime) {
			return run
		}
	}
	return span
}

// struck finds the nearest thing that lies where the push of a kink came from, within its stride.
// If that thing keeps still, it must have been in the way.
// A limb, or whatever crosses the thing in the picture, is chosen only when there is nothing else.
func (c *cluster) struck(i int, k kink) (int, bool) {
	t, own := &c.things[i], c.tracks.Segments(i, k.frame, nil)
	reach := partingGap*c.tolerance + k.stride
	best, least := 0, math.Inf(1)
	consider := func(other int, gap float64, from movie.Point, doubtful bool) {
		if doubtful {
			gap += reach
		}
		moves := other != ontology.Floor && (c.things[other].agent || c.things[other].moving.Contains(k.frame))
		if from.Unit().Dot(k.push) > impactShare && (moves || from.Dot(k.arrival) < 0) && gap < least {
			best, least = other, gap
		}
	}
	box := movie.Bounds(own)
	for j := range c.things {
		other := &c.things[j]
		if j == i || !other.Present.Contains(k.frame) || other.centre(k.frame).Sub(t.centre(k.frame)).Len() > 2*(t.size+other.size)+reach {
			continue
		}
		theirs := c.tracks.Segments(j, k.frame, nil)
		m := meet(own, theirs, reach, t.centre(k.frame))
		if math.IsInf(m.gap, 1) {
			continue
		}
		from := m.on.Sub(m.to)
		if m.gap <= c.tolerance {
			from = t.centre(k.frame).Sub(m.to)
		}
		crosses := func(depth float64) bool {
			return anyCross(own, theirs, depth) || t.invasion(k.frame, theirs, depth) != separate
		}
		// A fast thing may sink into what it hits, by a part of its stride.
		if depth := partingGap * c.tolerance; other.agent || !crosses(depth+impactShare*k.stride) {
			consider(j, m.gap, from, other.agent || crosses(depth))
		}
	}
	if gap := box.Min.Y - c.movie.Ground.Level; !c.movie.Ground.Absent && gap <= reach {
		// Lines have no thickness, so the bottom of a bin is as near as the floor, and must come first.
		consider(ontology.Floor, max(0, gap)+settledGap*c.tolerance, movie.Point{Y: 1}, false)
	}
	return best, !math.IsInf(least, 1)
}
