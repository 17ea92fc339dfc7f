// Package clock converts between seconds and frames, and has the operations on stretches of frames that perception shares.
package clock

import (
	"math"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Clock is a movie's rate and length.
type Clock struct {
	FPS    float64
	Frames int
}

// All returns every frame.
func (c Clock) All() timeline.Span { return timeline.Span{End: c.Frames - 1} }

// Count returns the number of frame steps nearest to a time, and at least one.
func (c Clock) Count(seconds float64) int {
	return max(1, int(math.Round(min(seconds*c.FPS, math.MaxInt32))))
}

// Seconds returns how long some frame steps take.
func (c Clock) Seconds(steps int) float64 { return float64(steps) / c.FPS }

// Lasts reports whether a stretch is as long as a time, or as the whole movie.
func (c Clock) Lasts(span timeline.Span, seconds float64) bool {
	return span.Len() > c.Count(seconds) || span.Len() == c.Frames
}

// Lasting keeps the stretches that last for a time. It reuses their storage.
func (c Clock) Lasting(spans timeline.Spans, seconds float64) timeline.Spans {
	return slices.DeleteFunc(spans, func(span timeline.Span) bool { return !c.Lasts(span, seconds) })
}

// At returns the stretch of one frame.
func At(frame int) timeline.Span { return timeline.Span{Start: frame, End: frame} }

// Middle returns the frame in the middle of a stretch.
func Middle(span timeline.Span) int { return (span.Start + span.End) / 2 }

// from returns the spans that end in a frame or after it.
func from(spans timeline.Spans, frame int) timeline.Spans {
	first, _ := slices.BinarySearchFunc(spans, frame, func(s timeline.Span, frame int) int { return s.End - frame })
	return spans[first:]
}

// Clip returns the frames of spans that lie within a stretch.
func Clip(spans timeline.Spans, to timeline.Span) timeline.Spans {
	return from(spans, to.Start).Intersect(timeline.Spans{to})
}

// Meets reports whether any frame of spans lies within a stretch.
func Meets(spans timeline.Spans, stretch timeline.Span) bool {
	later := from(spans, stretch.Start)
	return len(later) > 0 && max(later[0].Start, stretch.Start) <= stretch.End
}

// Widen extends a span by some frames on each side, as far as the stretch of within that holds it.
func Widen(span timeline.Span, by int, within timeline.Spans) timeline.Span {
	limit, _ := within.At(span.Start)
	return timeline.Span{Start: max(limit.Start, span.Start-by), End: min(limit.End, span.End+by)}
}

// Beside returns the gaps that begin or end at one of the spans.
func Beside(gaps, spans timeline.Spans) timeline.Spans {
	var out timeline.Spans
	for _, gap := range gaps {
		if spans.Contains(gap.Start-1) || spans.Contains(gap.End+1) {
			out = append(out, gap)
		}
	}
	return out
}
