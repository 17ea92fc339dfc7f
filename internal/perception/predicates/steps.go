package predicates

import (
	"math"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Lengths are parts of the agent's size, and the figures in brackets are for an adult.
const (
	// swingSpeed is by how much, each second, a swinging foot outruns the planted one (27 cm).
	swingSpeed = 0.15
	// leastStride is how far a foot must go. One that only turns on its heel goes less (12 cm).
	leastStride = 0.07
	// marchHeight is how far a foot must be off its footing for a halt not to end its step (7 cm).
	marchHeight = 0.04
	// leastFootShift is how far the middle of a foot or a shin must move to be worth a closer look (3 cm).
	leastFootShift = 0.015
	// footCheckTime is how often, in seconds, the feet are checked for that. No step is quicker.
	footCheckTime = 0.13
	// footTime is the time, in seconds, over which a foot's speed is measured. No foot is planted for less.
	footTime = 0.04
)

func (s *source) steps() []events.Fact {
	var facts []events.Fact
	for agent := range s.Objects() {
		if !s.Tracks().Objects[agent].Articulated || len(s.stance(agent).feet) < 2 {
			continue
		}
		w := &walk{source: s, stance: s.stance(agent), agent: agent, size: s.Size(agent)}
		steps := make([]timeline.Spans, len(w.feet))
		for _, span := range w.mayStep() {
			w.follow(span)
			var taken timeline.Spans
			for n := range w.feet {
				// A shin and its foot swing together, and take one step.
				own := keep(w.swings(n), func(swing timeline.Span) bool {
					return 2*taken.Intersect(timeline.Spans{swing}).Len() < swing.Len() && w.strides(n, swing)
				})
				taken, steps[n] = taken.Union(own), append(steps[n], own...)
			}
		}
		for n, foot := range w.feet {
			if truth := s.duringMotion(steps[n], agent); len(truth.True)+len(truth.Unknown) > 0 {
				facts = append(facts, events.Fact{Args: []events.Term{{Entity: s.firstPart[agent] + foot.part}}, Truth: truth})
			}
		}
	}
	return facts
}

// walk follows an agent's feet through one stretch of frames at a time.
type walk struct {
	*source
	*stance
	agent int
	size  float64
	span  timeline.Span
	// places holds where the feet are, frame after frame. One that is not seen is at NaN.
	places []movie.Point
}

// mayStep returns the stretches in which a foot may be moving. It reads the feet as drawn, which is far cheaper than cleaning the whole figure.
func (w *walk) mayStep() timeline.Spans {
	object, stride, least := &w.Tracks().Objects[w.agent], w.Count(footCheckTime), leastFootShift*w.size
	anchors := make([]movie.Point, len(w.feet))
	var frames timeline.Spans
	for f := 0; f < w.Frames()+stride-1; f += stride {
		frame := w.Movie().Frames[min(f, w.Frames()-1)]
		for n, foot := range w.feet {
			place := frame[object.Segments[foot.Segment]].At(0.5)
			if d := place.Sub(anchors[n]); !(d.Dot(d) < least*least) { // also for a foot that is not seen
				anchors[n], frames = place, frames.Append(timeline.Span{Start: f - 2*stride, End: f + stride})
			}
		}
	}
	return frames.Intersect(object.Present)
}

func (w *walk) follow(span timeline.Span) {
	w.span, w.places = span, w.places[:0]
	var g figure
	for f := span.Start; f <= span.End; f++ {
		g = w.figure(w.agent, f, g)
		for _, foot := range w.feet {
			w.places = append(w.places, foot.End.Of(g))
		}
	}
}

// at returns where each foot is in a frame.
func (w *walk) at(frame int) []movie.Point {
	return w.places[(frame-w.span.Start)*len(w.feet):][:len(w.feet)]
}

// lowest returns the height of the lowest foot.
func (w *walk) lowest(frame int) float64 {
	low := math.Inf(1)
	for _, place := range w.at(frame) {
		if place.Y < low {
			low = place.Y
		}
	}
	return low
}

// swings returns when a foot outruns the slowest and goes twice as fast, as neither does in a jump, or halts in mid-air on its way.
func (w *walk) swings(n int) timeline.Spans {
	step := w.Count(footTime)
	runs := timeline.Where(timeline.Span{Start: w.span.Start + 1, End: w.span.End}, func(f int) bool {
		from := max(w.span.Start, f-1-step/2)
		to := min(w.span.End, from+step)
		before, after := w.at(from), w.at(to)
		way, least := after[n].Sub(before[n]).Len(), swingSpeed*w.size*float64(to-from)/w.FPS()
		if !(way > least) {
			return false
		}
		for other := range before {
			if behind := after[other].Sub(before[other]).Len(); way-behind > max(least, behind) {
				return true
			}
		}
		return false
	})
	var swings timeline.Spans
	for _, run := range bridge(runs, step) {
		if last := len(swings) - 1; last >= 0 && w.aloft(n, swings[last].End, run.Start) {
			run.Start = swings[last].End
		}
		swings = swings.Append(run)
	}
	return swings
}

// aloft reports whether a foot keeps well above the lowest from one frame to another, as one that is set on a stair does not for long.
func (w *walk) aloft(n, from, to int) bool {
	for f := from; f <= to; f++ {
		if w.at(f)[n].Y-w.lowest(f) <= w.feet[n].height+marchHeight*w.size {
			return false
		}
	}
	return true
}

// strides reports whether a swing sets out from a footing, and takes the foot far enough.
func (w *walk) strides(n int, swing timeline.Span) bool {
	if w.lowest(swing.Start) > w.level+ankleHeight*w.size && !w.raised.Contains(swing.Start) {
		return false
	}
	start := w.at(swing.Start - 1)[n]
	return len(timeline.Where(swing, func(f int) bool { return w.at(f)[n].Sub(start).Len() > leastStride*w.size })) > 0
}
