package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// This file chooses the frames that are worth measuring.

// during returns a truth that holds in some frames, and is unknown while any of the objects is out of view.
func (s *source) during(frames timeline.Spans, objects ...int) timeline.Truth {
	var unknown timeline.Spans
	for _, i := range objects {
		if i != ontology.Floor {
			unknown = unknown.Union(s.Absent(i))
		}
	}
	return timeline.Truth{True: frames.Subtract(unknown), Unknown: unknown}
}

// duringMotion is during for what compares a frame with the one before, and so is still unknown as a thing comes back into view.
func (s *source) duringMotion(frames timeline.Spans, objects ...int) timeline.Truth {
	var unknown timeline.Spans
	for _, span := range s.during(nil, objects...).Unknown {
		unknown = unknown.Append(timeline.Span{Start: span.Start, End: min(span.End+1, s.Frames()-1)})
	}
	return timeline.Truth{True: frames.Subtract(unknown), Unknown: unknown}
}

// seen returns the frames in which two objects are both in view. The floor always is.
func (s *source) seen(x, y int) timeline.Spans {
	if y == ontology.Floor {
		return s.Tracks().Objects[x].Present
	}
	return s.Tracks().Objects[x].Present.Intersect(s.Tracks().Objects[y].Present)
}

// judge returns the frames in which two objects are in view and meet a test of their geometry.
// The test is not repeated while neither has changed. To judge one object, name it twice.
func (s *source) judge(x, y int, test func(frame int) bool) timeline.Spans {
	return s.judgeIn(s.seen(x, y), x, y, test)
}

// judgeIn is judge for only some of the frames in which the two are in view.
func (s *source) judgeIn(within timeline.Spans, x, y int, test func(frame int) bool) timeline.Spans {
	changes := s.history(x).changes.Union(s.history(y).changes)
	var frames timeline.Spans
	for _, span := range within {
		for f := span.Start; f <= span.End; {
			for len(changes) > 0 && changes[0].End <= f {
				changes = changes[1:]
			}
			last := span.End
			if len(changes) > 0 {
				last = min(last, max(f, changes[0].Start-1))
			}
			if test(f) {
				frames = frames.Append(timeline.Span{Start: f, End: last})
			}
			f = last + 1
		}
	}
	return frames
}

// history is what an object does over the whole movie.
type history struct {
	// changes holds the frames in which it may differ from the frame before.
	changes timeline.Spans
	// bounds is a box that it never leaves.
	bounds movie.Box
}

func (s *source) history(object int) *history {
	if s.histories[object] != nil {
		return s.histories[object]
	}
	o, far := &s.Tracks().Objects[object], math.Inf(1)
	h := &history{}
	low, high, rigid := movie.Point{X: far, Y: far}, movie.Point{X: -far, Y: -far}, o.Rigid()
	for _, span := range o.Present {
		for f := span.Start; f <= span.End; f++ {
			if f == span.Start || !rigid || o.Poses[f] != o.Poses[f-1] {
				p := o.Poses[f].Centre
				low, high = movie.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, movie.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
				h.changes = h.changes.Append(timeline.Span{Start: f, End: f})
			}
		}
	}
	margin := movie.Point{X: s.Size(object), Y: s.Size(object)}
	h.bounds, s.histories[object] = movie.Box{Min: low.Sub(margin), Max: high.Add(margin)}, h
	return h
}

// probe finds the stretches in which a costly test holds, by trying it at every stride-th frame and spreading from each hit.
// It can miss a stretch that is shorter than the stride.
func probe(within timeline.Spans, stride int, test func(frame int) bool) timeline.Spans {
	var frames timeline.Spans
	for _, span := range within {
		for f := span.Start; f <= span.End; f += stride {
			if !test(f) {
				continue
			}
			start := f
			for start > span.Start && test(start-1) {
				start--
			}
			for f < span.End && test(f+1) {
				f++
			}
			frames = frames.Append(timeline.Span{Start: start, End: f})
		}
	}
	return frames
}

// bridge fills the gaps of at most so many frames.
func bridge(frames timeline.Spans, gap int) timeline.Spans {
	var out timeline.Spans
	for _, span := range frames {
		if n := len(out); n > 0 && span.Start-out[n-1].End-1 <= gap {
			span.Start = out[n-1].End
		}
		out = out.Append(span)
	}
	return out
}

// keep returns the spans that meet a test. It reuses their storage.
func keep(frames timeline.Spans, test func(timeline.Span) bool) timeline.Spans {
	return slices.DeleteFunc(frames, func(span timeline.Span) bool { return !test(span) })
}

// related returns the frames in which an object has a relation to any other that is chosen, in either order.
func (s *source) related(relation string, object int, chosen func(other int) bool) timeline.Spans {
	var frames timeline.Spans
	for _, fact := range s.factsAbout(relation, object) {
		if chosen(fact.A + fact.B - object) {
			frames = frames.Union(fact.Spans)
		}
	}
	return frames
}
