package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/language/syntax"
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

// spare is added to the gap between the sides, in seconds: one frame of a slow movie, for changes that fall out of step there.
const spare = 0.05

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

func (a aligned) meets(c condition) bool {
	if c.sometime {
		return a.within(c.literal, a.most[c.side])
	}
	return a.throughout(c.literal, a.least[c.side])
}

// align cuts an example at the onset of the change. It fails if the change does not last on both sides.
func (h hypothesis) align(e *example) (aligned, bool) {
	if h.change == noChange {
		return h.alignAt(e, e.label.Key), true
	}
	onset, ok := e.onset(h.change)
	a := h.alignAt(e, onset)
	return a, ok && a.meets(condition{negation(h.change), before, false}) && a.meets(condition{h.change, after, false})
}

func (h hypothesis) alignAt(e *example, onset int) aligned {
	a := aligned{example: e}
	if h.change == noChange {
		// People mark the edges of a stretch loosely, so only its middle half counts.
		s := e.stretch()
		a.least[after] = timeline.Span{Start: s.Start + s.Len()/4, End: s.End - s.Len()/4}
		return a
	}
	count := e.clip.count
	last, first := onset-1-count(h.blur), onset+count(h.blur)
	a.least[before] = timeline.Span{Start: last + 1 - count(h.shortest[before]), End: last}
	a.least[after] = timeline.Span{Start: first, End: first - 1 + count(h.shortest[after])}
	a.most[before] = timeline.Span{Start: last + 1 - count(h.reach(before)), End: last}
	a.most[after] = timeline.Span{Start: first, End: first - 1 + count(h.reach(after))}
	return a
}

// lineWidth is where a long phase is broken.
const lineWidth = 100

// source writes the hypothesis in the event language.
func (l *learner) source(h hypothesis) string {
	roles := make([]string, len(l.roles))
	for i, role := range l.roles {
		roles[i] = syntax.QuoteName(role)
	}
	head := fmt.Sprintf("verb %s(%s) =\n    ", syntax.QuoteName(l.Verb), strings.Join(roles, ", "))
	if h.change == noChange {
		return head + l.phase(h, after) + "\n"
	}
	return fmt.Sprintf("%s%s\n  ;[%.3g s]\n    key %s\n", head, l.phase(h, before), 2*h.blur+spare, l.phase(h, after))
}

func (l *learner) phase(h hypothesis, side int) string {
	var always, sometimes []string
	for _, c := range slices.SortedFunc(slices.Values(h.conditions), l.readingOrder) {
		if text := l.literals[c.literal].text; c.side == side && c.sometime {
			sometimes = append(sometimes, "and sometime "+text)
		} else if c.side == side {
			always = append(always, "and "+text)
		}
	}
	if len(always) == 0 {
		always = []string{"true"}
	}
	pieces := append(always, sometimes...)
	pieces[0] = strings.TrimPrefix(pieces[0], "and ")
	switch {
	case h.change == noChange:
	case len(sometimes) > 0 || h.longest[side] > 0:
		pieces = append(pieces, fmt.Sprintf("lasting %g s to %g s", h.shortest[side], h.reach(side)))
	default:
		pieces = append(pieces, fmt.Sprintf("lasting >= %g s", h.shortest[side]))
	}
	text, width := pieces[0], len(pieces[0])
	for _, piece := range pieces[1:] {
		separator := " "
		if width += 1 + len(piece); width > lineWidth {
			separator, width = "\n      ", len(piece)
		}
		text += separator + piece
	}
	return text
}

// readingOrder puts what is so before what is not, and who acts first of all.
func (l *learner) readingOrder(a, b condition) int {
	rank := func(c condition) int {
		switch lit := &l.literals[c.literal]; {
		case lit.negated:
			return len(l.literals) + c.literal
		case lit.predicate == agentPredicate:
			return c.literal - len(l.literals)
		}
		return c.literal
	}
	return rank(a) - rank(b)
}
