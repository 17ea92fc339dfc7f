// Package lanes sorts an analysis into the rows of a timeline, which the terminal, the figures and the viewer all draw.
package lanes

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Kind says what a lane's bars stand for.
type Kind string

// The kinds of lane.
const (
	// Direct is support by a thing that touches the subject, and Indirect by one that does not.
	Direct   Kind = "direct"
	Indirect Kind = "indirect"
	// Shared is support for which no single thing is needed, as for a plank on three pillars.
	Shared Kind = "shared"
	// Grounded is support by unseen means, as for an agent or a shelf in mid-air.
	Grounded    Kind = "grounded"
	Unsupported Kind = "unsupported"
	Unknown     Kind = "unknown"
	Event       Kind = "event"
)

// Lane is one row of a timeline.
type Lane struct {
	Kind  Kind
	Label string
	// Subject is the object that is supported or not, and By its supporter. Events have neither.
	Subject, By string
	// Bars are in order of their start.
	Bars []Bar
}

// Bar is one stretch of a lane.
type Bar struct {
	timeline.Span
	// Index is the bar's place among the analysis's events or relations. It is -1 for a stretch that is neither.
	Index int
	// Key is an event's key frame.
	Key int
}

// Spans returns the frames that the lane's bars cover.
func (l Lane) Spans() timeline.Spans {
	var spans timeline.Spans
	for _, bar := range l.Bars {
		spans = spans.Append(bar.Span)
	}
	return spans
}

// Events returns a lane for each verb and filling of its roles, in the order of their first key frames.
func Events(events []timeline.Event) []Lane {
	var all collector
	for i, event := range events {
		all.add(Lane{Kind: Event, Label: EventLabel(event.Verb, event.Roles)}, Bar{event.Span, i, event.Key})
	}
	lanes := all.sorted()
	slices.SortStableFunc(lanes, func(a, b Lane) int {
		return cmp.Or(cmp.Compare(a.Bars[0].Key, b.Bars[0].Key), cmp.Compare(a.Bars[0].End, b.Bars[0].End))
	})
	return lanes
}

// collector gathers bars into lanes by their labels.
type collector struct {
	lanes []Lane
	index map[string]int
}

func (c *collector) add(lane Lane, bar Bar) {
	if c.index == nil {
		c.index = map[string]int{}
	}
	i, ok := c.index[lane.Label]
	if !ok {
		i = len(c.lanes)
		c.index[lane.Label] = i
		c.lanes = append(c.lanes, lane)
	}
	c.lanes[i].Bars = append(c.lanes[i].Bars, bar)
}

// sorted returns the lanes, and the bars in each, in order of their start.
func (c *collector) sorted() []Lane {
	for _, lane := range c.lanes {
		slices.SortStableFunc(lane.Bars, func(a, b Bar) int { return cmp.Compare(a.Start, b.Start) })
	}
	slices.SortStableFunc(c.lanes, func(a, b Lane) int { return cmp.Compare(a.Bars[0].Start, b.Bars[0].Start) })
	return c.lanes
}

// TickStep returns the smallest of 1, 2, 5, 10, 20 and so on that is at least the given number of frames.
func TickStep(least float64) int {
	const largestPower = 1e9 // which ends the search for an infinite number
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if !(float64(digit*power) < least) || power >= largestPower {
				return digit * power
			}
		}
	}
}
