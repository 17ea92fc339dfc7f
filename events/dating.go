package events

import (
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

// marginTime is how much of an opening or closing phase without an upper bound an event takes in, in seconds,
// beyond what its definition demands: long enough to see the state, and no more.
const marginTime = 0.25

// date picks, from the matches of one occurrence, the one that stands for it.
func (m *matcher) date(group zone.Set, s shape) timeline.Event {
	starts, ends, keys := group.Range(zone.Start), group.Range(zone.End), group.Range(zone.Key)
	event := timeline.Event{Key: keys.Min}
	event.Interval = timeline.SpanningInterval{Start: [2]int{starts.Min, starts.Max}, End: [2]int{ends.Min - 1, ends.Max - 1}}
	if s.lateKey {
		event.Key = keys.Max
	}
	group = group.At(zone.Key, event.Key)
	if s.openStart {
		group = group.Where(zone.Start, zone.Origin, zone.Range{Min: group.Range(zone.Start).Max - m.count(marginTime), Max: m.Frames})
	}
	event.Start = group.Range(zone.Start).Min
	group = group.At(zone.Start, event.Start)
	if s.openEnd {
		group = group.Where(zone.End, zone.Origin, zone.Range{Max: group.Range(zone.End).Min + m.count(marginTime)})
	}
	event.End = group.Range(zone.End).Max - 1
	return event
}

// shape is what dating an event needs to know about its definition.
type shape struct {
	// openStart and openEnd mark a first or last phase that could take in any amount of idle time.
	openStart, openEnd bool
	// lateKey marks a key that is a phase's last frame.
	lateKey bool
}

func (n *node) shape() shape {
	return shape{n.open(atStart, false), n.open(atEnd, false), n.lateKey()}
}

// edge is one of the two ends of a formula in time.
type edge bool

const atStart, atEnd edge = false, true

// open reports whether a phase without an upper bound stands at one edge of the formula.
// A state that is no phase is an event in itself, and is taken whole.
func (n *node) open(side edge, phase bool) bool {
	isOpen := func(operand *node) bool { return operand.open(side, phase) }
	switch {
	case n.state:
		return phase
	case n.op == syntax.Sometime || n.op == syntax.Not:
		return phase || n.op == syntax.Sometime
	case n.op == syntax.Sequence:
		for i, outer := range n.operands {
			if side == atEnd {
				outer = n.operands[len(n.operands)-1-i]
			}
			if open := outer.open(side, true); open || !outer.mayBeEmpty() {
				return open
			}
		}
	case n.op == syntax.Lasting && slices.ContainsFunc(n.source.Bounds, func(b syntax.Bound) bool { return b.Comparison[0] != '>' }):
		return false
	case n.op == syntax.Whole:
		return false
	case n.op == syntax.Allen:
		return isOpen(n.operands[0])
	case n.op == syntax.And:
		// A state beside a sequence neither opens nor closes it, but any bounded operand does close it.
		bounded := func(operand *node) bool { return !operand.open(side, true) }
		return slices.ContainsFunc(n.operands, isOpen) && !slices.ContainsFunc(n.operands, bounded)
	}
	return slices.ContainsFunc(n.inner(), isOpen)
}

func (n *node) lateKey() bool {
	switch {
	case n.key == noKey:
		return false
	case n.op == syntax.Key && !n.passesKey():
		return n.source.Name == "last"
	case n.op == syntax.Or:
		return !slices.ContainsFunc(n.operands, func(operand *node) bool { return !operand.lateKey() })
	}
	return n.inner()[n.keyOperand].lateKey()
}
