package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// offsetSigmas bounds the mean offset of two points that meet, in units of its own standard deviation.
	offsetSigmas = 5
)

// link is a place at which two segments stay together throughout.
type link struct {
	a, b int
	// s and t give the place as fractions along a and b. Exactly 0 or 1 is an end.
	// If only one of the two is an end, it is s.
	s, t float64
	// gap is the length of the mean offset between the two places.
	gap float64
	// turns is set if the angle between the segments changes, and travels if the place moves.
	turns, travels bool
}

func isEnd(fraction float64) bool { return fraction == 0 || fraction == 1 }

// corner reports whether the link joins two ends.
func (l *link) corner() bool { return isEnd(l.s) && isEnd(l.t) }

// crossing reports whether the link joins two middles.
func (l *link) crossing() bool { return !isEnd(l.s) }

func (l *link) endA() int { return 2*l.a + int(l.s) }
func (l *link) endB() int { return 2*l.b + int(l.t) }

// reversed returns the link as seen from b.
func (l link) reversed() link {
	l.a, l.b, l.s, l.t = l.b, l.a, l.t, l.s
	return l
}

// findLinks finds first the corners, then the ends that stay on a middle and the crossings that stay in place.
func (f *follower) findLinks() {
	pairs := f.closePairs()
	if f.noise.still {
		f.measureStill(pairs)
	} else {
		f.measureSeams(pairs)
	}
	b := &batch{follower: f}
	for _, p := range pairs {
		for k, d := range p.apart {
			if d <= f.reach(p.a) {
				b.add(p, link{a: p.a, b: p.b, s: float64(k / 2), t: float64(k % 2)})
			}
		}
	}
	corners := b.finish()
	offset := f.offsetLimit(corners)
	wide := func(l link) bool { return l.gap > offset+min(f.sloppiness(l.a), f.sloppiness(l.b)) }
	corners = slices.DeleteFunc(corners, wide)

	rest := corners // in the order of the pairs
	for _, p := range pairs {
		n := 0
		for n < len(rest) && rest[n].a == p.a && rest[n].b == p.b {
			n++
		}
		b.addMiddles(p, rest[:n])
		rest = rest[n:]
	}
	// A middle moves with the errors of two far ends, which rounding does not share with the end that lies on it.
	offset = max(offset, offsetSigmas*f.noise.rounding)
	f.links = append(corners, slices.DeleteFunc(b.finish(), wide)...)
}

// offsetLimit returns the largest mean offset that noise leaves between ends that meet.
func (f *follower) offsetLimit(corners []link) float64 {
	nearest := slices.Repeat([]float64{math.Inf(1)}, 2*len(f.segments))
	for _, l := range corners {
		nearest[l.endA()], nearest[l.endB()] = min(nearest[l.endA()], l.gap), min(nearest[l.endB()], l.gap)
	}
	measured := median.Of(finite(nearest)) / lengthPerSigma
	// What wanders is about a third left after averaging over a few seconds.
	wander := math.Sqrt(max(0, square(f.noise.total)-square(f.noise.white))) / 3
	return offsetSigmas * min(f.noise.total, max(measured, wander, f.noise.white/math.Sqrt(float64(len(f.movie.Frames)))))
}

// addMiddles adds the links of a pair that involve a middle, given the corners that it has.
func (b *batch) addMiddles(p pair, corners []link) {
	met := len(corners) > 0
	for _, end := range [4]int{2 * p.a, 2*p.a + 1, 2 * p.b, 2*p.b + 1} {
		if slices.ContainsFunc(corners, func(l link) bool { return l.endA() == end || l.endB() == end }) {
			continue
		}
		host := p.a + p.b - end/2
		if t, ok := b.placeOn(host, end, p); ok {
			b.add(p, link{a: end / 2, b: host, s: float64(end % 2), t: t})
			met = true
		}
	}
	if met {
		return
	}
	frame := b.movie.Frames[p.frames[len(p.frames)/2]]
	if at, ok := frame[p.a].Intersection(frame[p.b]); ok {
		l := link{a: p.a, b: p.b, s: fraction(frame[p.a], at), t: fraction(frame[p.b], at)}
		if !isEnd(l.s) && !isEnd(l.t) {
			b.add(p, l)
		}
	}
}

// fraction returns how far along s the foot of p lies. It is NaN if s has no length.
func fraction(s movie.Segment, p movie.Point) float64 {
	d := direction(s)
	return p.Sub(s.A).Dot(d) / d.Dot(d)
}

// placeOn returns where on the middle of the host an end usually lies, if it does.
func (f *follower) placeOn(host, end int, p pair) (float64, bool) {
	places, limit := make([]float64, 0, samples), square(f.reach(p.a))
	for _, t := range p.frames {
		frame := f.movie.Frames[t]
		point := endOf(frame, end)
		if place := fraction(frame[host], point); distanceSquared(frame[host].At(place), point) <= limit {
			places = append(places, place)
		}
	}
	place := median.Of(places)
	return place, 2*len(places) > len(p.frames) && place > 0 && place < 1
}
