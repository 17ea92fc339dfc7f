package evidence

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// dragShare is the part of its acceleration by which a flight may differ from a parabola, through drag and uneven frame times.
	dragShare = 0.2
	// hoverMisfit is the misfit of flight for a thing that does not fall at all.
	hoverMisfit = 4
	// glideMisfit is the misfit of rising or falling at one speed, as things do in a cartoon.
	glideMisfit = 1.7
	// leastRiseSpeed is the least such speed upward, in the thing's own sizes a second, and evenRise the share by which it may vary.
	leastRiseSpeed, evenRise = 1.5, 0.05
	// leastFallSpeed and evenFall are the same downward, which needs no push and so less proof.
	leastFallSpeed, evenFall = 0.5, 0.15
	// glimpseMisfit is the misfit where too little is seen to tell.
	glimpseMisfit = 2
	// reboundMisfit is that of a sudden change of course within reach of something solid.
	reboundMisfit = 1.5
)

// flight measures how far each frame is from lying on a parabola. A frame takes the best of the windows that hold it,
// so that a bounce or a release nearby does not count against it.
func (e *Evidence) flight(i int, g gravity) []float32 {
	t := &e.Things[i]
	// The window is as short as lets a sag stand out from the noise, since flights between two bounces are short too.
	sagTime := math.Sqrt(noiseBound * bendError(t.Error) / g.pull)
	short := e.Count(min(g.slowness*GripTime, max(g.slowness*ImpactTime, sagTime)))
	misfits := slices.Repeat([]float32{hoverMisfit}, e.Frames)
	lower := func(from, to int, misfit float64) {
		for f := from; f <= to; f++ {
			misfits[f] = min(misfits[f], float32(misfit))
		}
	}
	for _, seen := range t.Present {
		if seen.Len() <= 2*e.Count(GripTime) {
			lower(seen.Start, seen.End, glimpseMisfit)
		}
		// A flight starts from the last place at which the thing was held or borne, so the first frame of a window is not yet part of it.
		after := func(frame int) int { return frame + min(1, frame-seen.Start) }
		for _, span := range clock.Clip(t.Changing, timeline.Span{Start: seen.Start + short, End: seen.End - short}) {
			for f := span.Start; f <= span.End; f++ {
				lower(after(f-short), f+short, t.parabola(f, short, g.pull*e.Seconds(short)*e.Seconds(short), t.ErrorAt(f)))
			}
		}
		for _, span := range e.glides(t, seen) {
			lower(after(span.Start), span.End, glideMisfit)
		}
	}
	for _, gap := range e.Lasting(slices.Clone(t.guessed), ImpactTime) { // an interpolated path is no evidence against flight
		around := clock.Widen(gap, short, t.Present)
		lower(around.Start, around.End, glimpseMisfit)
	}
	for _, k := range t.Kinks { // no parabola fits the step in which a thing rebounds, which may touch in no frame
		if around := clock.Widen(clock.At(k.Frame), e.Count(ImpactTime), t.Present); !t.Bound && e.sceneryWithin(i, k.Frame, k.Stride) {
			lower(around.Start, around.End, reboundMisfit)
		}
	}
	return misfits
}

// bendError returns the error of the second difference a − 2b + c of three places that each err by sigma.
func bendError(sigma float64) float64 { return math.Sqrt(1+4+1) * sigma }

// sceneryWithin reports whether the floor, or anything that never moves, is within some distance of a thing in a frame.
func (e *Evidence) sceneryWithin(i, frame int, distance float64) bool {
	own := e.Snapshot(i, frame)
	if !e.Ground.Absent && movie.Bounds(own).Min.Y-e.Ground.Level <= distance {
		return true
	}
	var outline []movie.Segment
	for j := range e.Things {
		if other := &e.Things[j]; other.Immobile && other.Present.Contains(frame) {
			if outline = e.Outline(j, frame, outline); geom.Within(own, outline, distance) {
				return true
			}
		}
	}
	return false
}

// parabola returns the misfit of flight over so many frames on each side of one, given the sag that is expected there and the error of a place.
func (t *Thing) parabola(frame, half int, sag, sigma float64) float64 {
	bend, noise := t.shift(frame, frame+half).minus(t.shift(frame-half, frame)).least(), bendError(sigma)
	fall := -bend.Y - noise/2
	if fall <= 0 || t.AtEdge(frame-half) || t.AtEdge(frame+half) {
		return hoverMisfit
	}
	// Gravity does pull, and it does not pull sideways.
	return math.Hypot(max(0, math.Log(sag/-bend.Y))/gravitySigma, bend.X/(noise+dragShare*fall))
}

// glides returns the stretches of a sighting in which a thing rises or sinks at one speed, and starts or stops at once.
// A hand has one speed too in the middle of a move, but eases into it and out.
func (e *Evidence) glides(t *Thing, seen timeline.Span) timeline.Spans {
	const abruptShare = 0.5 // of its speed
	long, short := e.Count(GripTime), e.Count(ImpactTime)
	var out timeline.Spans
	for _, span := range clock.Clip(t.Moving, timeline.Span{Start: seen.Start + long, End: seen.End - long}) {
		for _, run := range timeline.Where(span, func(f int) bool { return t.even(f-long, f, f+long, e.Seconds(long)) }) {
			run = timeline.Span{Start: run.Start - long, End: run.End + long}
			pace := t.shift(run.Start, run.End).by.Scale(float64(short) / float64(run.Len()-1))
			abrupt := func(from int) bool {
				return from < seen.Start || from+short > seen.End || t.shift(from, from+short).by.Sub(pace).Len() > abruptShare*pace.Len()
			}
			// The step next to the run may be only partly within it.
			abruptBeyond := short < long && abrupt(run.Start-2*short) && abrupt(run.End+short)
			if abrupt(run.Start-short) || abrupt(run.End) || abruptBeyond {
				out = out.Append(run)
			}
		}
	}
	return out
}

// even reports whether a thing rises or sinks evenly over two steps that each take so many seconds.
func (t *Thing) even(from, via, to int, seconds float64) bool {
	first, second := t.shift(from, via), t.shift(via, to)
	bend := second.minus(first)
	speed := first.by.Y / (t.Size * seconds)
	uneven := (bend.by.Len() + bend.uncertainty.Len()) / first.by.Len()
	return speed >= leastRiseSpeed && uneven <= evenRise || speed <= -leastFallSpeed && uneven <= evenFall
}
