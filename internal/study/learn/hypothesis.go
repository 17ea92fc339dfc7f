package learn

import (
	"slices"

	"github.com/abigail/abigail/timeline"
)

// The two sides of the key. A definition of a state has only the second.
const (
	before = iota
	after
	sides
)

// condition is a literal in its place in a definition.
type condition struct {
	literal, side int
	// sometime asks for the literal in some frame of the side, and not in all.
	sometime bool
}

// throughout returns the condition that a literal is true in all of a side.
func throughout(literal, side int) condition { return condition{literal: literal, side: side} }

// reversed returns the opposite of c, on the other side of the key.
func (c condition) reversed() condition {
	return condition{negation(c.literal), sides - 1 - c.side, c.sometime}
}

// timing gives the durations of a definition, in seconds.
type timing struct {
	// blur is the time on each side of the change in which the other changes may happen in any order.
	blur float64
	// shortest and longest bound each side. longest is 0 where the labels do not say how far events reach.
	shortest, longest [sides]float64
}

// horizon is how far from its key an event can depend on anything, in seconds, where the labels do not say.
const horizon = 0.5

// gapAllowance is added to the gap between the sides, in seconds: one frame of a slow movie, for changes that fall out of step there.
const gapAllowance = 0.05

// hypothesis is a candidate definition.
type hypothesis struct {
	timing
	// change is the literal whose onset is the key, or noChange for a state.
	change     int
	conditions []condition
}

const noChange = -1

func (h hypothesis) with(c condition) hypothesis {
	h.conditions = append(slices.Clip(h.conditions), c)
	return h
}

func (h hypothesis) without(c condition) hypothesis {
	h.conditions = slices.DeleteFunc(slices.Clone(h.conditions), func(other condition) bool { return other == c })
	return h
}

func (t timing) reach(side int) float64 {
	if t.longest[side] > 0 {
		return t.longest[side]
	}
	return horizon
}

// aligned is an example with the frames that each side of a hypothesis stands for.
type aligned struct {
	*example
	// least is the frames that a side must cover, and most those that it may.
	least, most [sides]timeline.Span
}

func (a aligned) meets(c condition) bool { return a.isMetBy(a.holds[c.literal], c) }

// isMetBy reports whether a condition would be met if its literal were true in the given frames.
func (a aligned) isMetBy(frames timeline.Spans, c condition) bool {
	if c.sometime {
		return len(overlapping(frames, a.most[c.side])) > 0
	}
	span, ok := frames.At(a.least[c.side].Start)
	return ok && span.End >= a.least[c.side].End
}

// align cuts an example at the onset of the change. It fails if the change does not last on both sides.
func (h hypothesis) align(e *example) (aligned, bool) {
	if h.change == noChange {
		return h.alignAt(e, e.label.Key), true
	}
	onset, ok := e.onset(h.change)
	a := h.alignAt(e, onset)
	return a, ok && a.meets(throughout(negation(h.change), before)) && a.meets(throughout(h.change, after))
}

func (h hypothesis) alignAt(e *example, onset int) aligned {
	if h.change != noChange {
		return h.around(e, onset)
	}
	// People mark the edges of a stretch loosely, so only its middle half counts.
	a, s := aligned{example: e}, e.stretch()
	a.least[after] = timeline.Span{Start: s.Start + s.Len()/4, End: s.End - s.Len()/4}
	return a
}

// around lays the two sides about a frame.
func (t timing) around(e *example, onset int) aligned {
	a, count := aligned{example: e}, func(seconds float64) int { return max(1, e.clip.count(seconds)) }
	last, first := onset-1-e.clip.count(t.blur), onset+e.clip.count(t.blur)
	a.least[before] = timeline.Span{Start: last + 1 - count(t.shortest[before]), End: last}
	a.least[after] = timeline.Span{Start: first, End: first - 1 + count(t.shortest[after])}
	a.most[before] = timeline.Span{Start: last + 1 - count(t.reach(before)), End: last}
	a.most[after] = timeline.Span{Start: first, End: first - 1 + count(t.reach(after))}
	return a
}
