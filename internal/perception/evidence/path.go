package evidence

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// leastSpeed is the speed, in a thing's own sizes a second, below which it is not moving.
	leastSpeed = 0.05
	// boundDrift is the share of its size by which the box of a thing at rest may wander in RestTime, as hands cover it and the camera shakes.
	boundDrift = 0.045
	// depthSlope is how far a tracker's box may rise or sink for each unit that it slides, since cameras look a little downward.
	depthSlope = 0.2
	// hitchBands is how many times its usual wander a thing may stray between two stretches of one level run.
	hitchBands = 3
	// shelfShare is the share of its size by which a tracker's box may be higher or lower elsewhere on one surface.
	shelfShare = 0.2
	// impactShare is the least part of its speed that a collision changes.
	impactShare = 0.3
	// noiseBound is the number of standard deviations beyond which a measurement is not noise.
	noiseBound = 4
)

// Kink is a sudden change in a thing's path that gravity cannot have made.
type Kink struct {
	Frame int
	// Push is the direction of the change, and Stride the distance that the thing covers in ImpactTime around it.
	Push   movie.Point
	Stride float64
	// Arrival is the way that the thing was going.
	Arrival movie.Point
}

// Kinked reports whether the thing's path has a kink within a stretch.
func (t *Thing) Kinked(span timeline.Span) bool {
	i, _ := slices.BinarySearchFunc(t.Kinks, span.Start, func(k Kink, frame int) int { return k.Frame - frame })
	return i < len(t.Kinks) && t.Kinks[i].Frame <= span.End
}

// measurePath measures how one thing moves.
func (e *Evidence) measurePath(t *Thing) {
	if t.Bound {
		still := e.steadyStretches(t, func(from, to int) bool { return t.Shift(from, to).Len() <= t.restBand() })
		t.Moving = t.Changing.Subtract(still)
	} else {
		t.Moving = e.Travels(t.Changing, t.Present, t.Size, t.Travel)
	}
	t.Immobile = len(t.Moving) == 0 && !slices.ContainsFunc(t.Present, func(span timeline.Span) bool {
		return t.Travel(t.Present[0].Start, span.Start) > NearGap*e.Tracks.Tolerance
	})
	if !t.Jointed && !t.Immobile {
		t.LevelRuns, t.Kinks = e.levelRuns(t), e.kinks(t)
	}
}

// Travels returns the frames among the candidates in which something of the given size makes headway.
// Headway is how far it gets between two frames, and may be signed. A stretch counts when it is faster
// than leastSpeed and covers more than the tolerance. A frame's motion is that since the frame before.
func (e *Evidence) Travels(candidates, present timeline.Spans, size float64, headway func(from, to int) float64) timeline.Spans {
	step, tolerance := e.Count(ImpactTime), e.Tracks.Tolerance
	least := max(leastSpeed*size, tolerance) / e.FPS
	var out timeline.Spans
	for _, span := range candidates {
		seen, _ := present.At(span.Start)
		span.Start = max(span.Start, seen.Start+1)
		for _, run := range timeline.Where(span, func(f int) bool {
			from := max(seen.Start, f-1-(step-1)/2)
			to := min(seen.End, from+step)
			return headway(from, to) > least*float64(to-from)
		}) {
			for f := run.Start; f <= run.End; f++ {
				if headway(run.Start-1, f) > tolerance {
					out = out.Append(run)
					break
				}
			}
		}
	}
	return out
}

// restBand returns how far a thing at rest may seem to move in RestTime.
func (t *Thing) restBand() float64 {
	if t.Bound {
		return max(t.tolerance/2, boundDrift*t.Size)
	}
	return max(t.tolerance/2, leastSpeed*RestTime*t.Size)
}

// steadyStretches returns the frames of every window of RestTime in which each frame agrees with the first.
// Where a sighting begins or ends, a window of GripTime will do.
func (e *Evidence) steadyStretches(t *Thing, agrees func(from, to int) bool) timeline.Spans {
	long, short := e.Count(RestTime), e.Count(GripTime)
	var out timeline.Spans
	for _, seen := range t.Present {
		for start := seen.Start; start <= seen.End; start++ {
			end := start
			for end < min(seen.End, start+long) && agrees(start, end+1) {
				end++
			}
			cut := start == seen.Start || end == seen.End
			if end-start == long || cut && end-start >= min(short, seen.Len()-1) {
				out = out.Append(timeline.Span{Start: start, End: end})
			}
		}
	}
	return out
}

// rise returns how far a thing's height changes between two frames, in units of what it may while on one surface.
func (t *Thing) rise(from, to int) float64 {
	s, allowed := t.Shift(from, to), t.restBand()
	if t.Bound {
		allowed += depthSlope * min(math.Abs(s.X), t.Size/2)
	}
	return math.Abs(s.Y) / allowed
}

// Strays reports whether a thing is further above or below where it was in one frame than a surface could take it by another.
func (t *Thing) Strays(from, to int) bool {
	s, allowed := t.Shift(from, to), 2*t.restBand()
	if t.Bound {
		allowed += depthSlope * math.Abs(s.X)
	}
	return math.Abs(s.Y) > allowed
}

// SameLevel reports whether a thing is at one height in two frames, wherever it is.
func (t *Thing) SameLevel(one, other int) bool {
	allowed := t.restBand()
	if t.Bound {
		allowed += shelfShare * t.Size
	}
	return math.Abs(t.Shift(one, other).Y) <= allowed
}

// levelRuns finds the stretches in which a thing keeps its height, but for hitches.
func (e *Evidence) levelRuns(t *Thing) timeline.Spans {
	var out timeline.Spans
	for _, span := range e.steadyStretches(t, func(from, to int) bool { return t.rise(from, to) <= 1 }) {
		if n := len(out) - 1; n >= 0 && t.Bound && !e.Lasts(timeline.Span{Start: out[n].End, End: span.Start}, 2*RestTime) {
			hitch := timeline.Span{Start: out[n].End, End: span.Start}
			if len(timeline.Where(hitch, func(f int) bool { return !t.Present.Contains(f) || t.rise(hitch.Start, f) > hitchBands })) == 0 {
				span.Start = hitch.Start
			}
		}
		out = out.Append(span)
	}
	return out
}

func (e *Evidence) kinks(t *Thing) []Kink {
	step := e.Count(ImpactTime)
	least := max(noiseBound*t.Error, SettledGap*e.Tracks.Tolerance)
	var kinks []Kink
	for _, span := range t.Moving {
		span = clock.Widen(span, step, t.Present)
		seen, _ := t.Present.At(span.Start)
		strongest := 0.0
		for f := max(span.Start, seen.Start+step); f <= min(span.End, seen.End-step); f++ {
			in, out := t.shift(f-step, f), t.shift(f, f+step)
			push := out.minus(in).least()
			push.Y = max(0, push.Y)
			strength, stride := push.Len(), max(in.by.Len(), out.by.Len())
			if strength <= max(least, impactShare*stride) {
				continue
			}
			next := Kink{f, push.Unit(), stride, in.by}
			if n := len(kinks) - 1; n < 0 || f-kinks[n].Frame > step {
				kinks, strongest = append(kinks, next), strength
			} else if strength > strongest {
				kinks[n], strongest = next, strength
			}
		}
	}
	return kinks
}
