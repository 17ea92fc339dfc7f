package learn

import (
	"slices"

	"github.com/abigail/abigail/timeline"
)

// eventIndex finds a clip's events by frame, so that a long clip with many labels is not searched once for each.
type eventIndex struct {
	events []timeline.Event
	// firstAt gives, for each frame, the index of the first event that covers it, or else the number of events.
	firstAt []int
}

// The frames that an event can be taken to cover.
func eventKey(e timeline.Event) timeline.Span  { return timeline.Span{Start: e.Key, End: e.Key} }
func eventSpan(e timeline.Event) timeline.Span { return e.Span }

func (c *Clip) index(found []timeline.Event, covered func(timeline.Event) timeline.Span) eventIndex {
	if len(found) == 0 {
		return eventIndex{}
	}
	firstAt := slices.Repeat([]int{len(found)}, c.frames)
	for i, e := range slices.Backward(found) {
		span := covered(e)
		for frame := span.Start; frame <= span.End; frame++ {
			firstAt[frame] = i
		}
	}
	return eventIndex{found, firstAt}
}

// firstIn returns the first event that covers any of the frames, or nil.
func (x eventIndex) firstIn(frames timeline.Spans) *timeline.Event {
	if len(x.events) == 0 {
		return nil
	}
	first := len(x.events)
	for _, span := range frames {
		first = min(first, slices.Min(x.firstAt[span.Start:span.End+1]))
	}
	if first == len(x.events) {
		return nil
	}
	return &x.events[first]
}
