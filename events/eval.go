package events

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

type spans = timeline.Spans

// question says which truth of a formula is wanted. Three values need no third set: a formula is
// surely true where it is not possibly false, so "not" only switches between the two questions.
type question struct {
	// longest is the length beyond which intervals are of no use to the caller.
	longest int32
	// possibly counts unknown as true.
	possibly bool
	keyed    bool
}

type memoKey struct {
	node *node
	question
	binding binding
}

// frames returns the frames in which a state holds. All its variables are bound. The result is read-only.
func (m *matcher) frames(n *node, b *binding, possibly bool) (out spans) {
	if m.Budget < 0 {
		return nil
	}
	switch n.op {
	case syntax.Call:
		out = m.callFrames(n, m.values(n, b), possibly)
	case syntax.Equal:
		if values := m.values(n, b); values[0] == values[1] {
			out = m.everyFrame
		}
	case syntax.True:
		out = m.everyFrame
	case syntax.Not:
		out = m.complement(m.frames(n.operands[0], b, !possibly))
	case syntax.And:
		out = m.frames(n.operands[0], b, possibly)
		for i := 1; i < len(n.operands) && len(out) > 0; i++ {
			out = m.intersection(out, m.frames(n.operands[i], b, possibly))
		}
	case syntax.Or:
		for _, operand := range n.operands {
			out = union(out, m.frames(operand, b, possibly))
		}
	case syntax.Exists:
		witnesses := m.candidates(n.operands[0], b.only(n.free), possibly, n.variable)
		for i := range witnesses {
			out = union(out, m.frames(n.operands[0], &witnesses[i], possibly))
		}
	}
	m.Spend(1 + len(out)/spansPerStep)
	return out
}

// spansPerStep is the number of spans that can be merged in the time of one pair of zones.
const spansPerStep = 16

// The three operations on frames return an operand, and not a copy, where they can.

func (m *matcher) complement(a spans) spans {
	if len(a) == 0 {
		return m.everyFrame
	}
	return m.everyFrame.Subtract(a)
}

func (m *matcher) intersection(a, b spans) spans {
	switch {
	case slices.Equal(a, m.everyFrame):
		return b
	case slices.Equal(b, m.everyFrame):
		return a
	}
	return a.Intersect(b)
}

func union(a, b spans) spans {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	}
	return a.Union(b)
}

func (m *matcher) callFrames(n *node, args binding, possibly bool) spans {
	if n.compares() {
		return m.compared(n, args, possibly)
	}
	if n.callee == nil {
		facts := m.ask(n.predicate, args)
		switch {
		case len(facts) == 0:
			return nil
		case possibly:
			return union(facts[0].True, facts[0].Unknown)
		}
		return facts[0].True
	}
	key := memoKey{n.callee.body, question{possibly: possibly}, args}
	out, known := m.spansMemo[key]
	if !known {
		out = m.frames(key.node, &args, possibly)
		m.spansMemo[key] = out
	}
	return out
}

// zones returns the intervals on which a formula holds. All its variables are bound. The result is read-only.
func (m *matcher) zones(n *node, b *binding, q question) zone.Set {
	if !m.Spend(1) {
		return nil
	}
	if q.keyed && n.key == noKey {
		return m.zones(n, b, q.unkeyed()).Where(zone.Key, zone.Start, zone.Range{})
	}
	if n.state {
		return q.clip(m.Within(m.frames(n, b, q.possibly)))
	}
	return q.clip(m.operate(n, b, q))
}

func (q question) unkeyed() question { q.keyed = false; return q }

// of returns the question to put to one operand of a conjunction or a sequence.
func (q question) of(n *node, operand int) question {
	q.keyed = q.keyed && operand == n.keyOperand
	return q
}

func (q question) clip(set zone.Set) zone.Set {
	return set.Where(zone.End, zone.Start, zone.Range{Max: int(q.longest)})
}

func (m *matcher) operate(n *node, b *binding, q question) zone.Set {
	switch n.op {
	case syntax.Call:
		return m.memoized(n.callee.body, m.values(n, b), q)
	case syntax.Not:
		q.possibly = !q.possibly
		return m.Not(m.zones(n.operands[0], b, q))
	case syntax.And:
		return m.conjunction(n, b, q)
	case syntax.Or, syntax.Exists:
		var all zone.Set
		for _, option := range m.branches(n, b, q.possibly) {
			if all = append(all, m.zones(option.node, &option.binding, q)...); !m.Spend(len(all) / spansPerStep) {
				return nil
			}
		}
		return zone.Prune(all)
	case syntax.Sequence:
		return m.sequence(n, len(n.operands), b, q)
	case syntax.Gap:
		return m.Gap(m.lengths(n).Max)
	case syntax.Optional:
		return append(m.Gap(0), m.zones(n.operands[0], b, q)...)
	case syntax.Key:
		return m.keyed(n, b, q)
	case syntax.Lasting:
		lengths := m.lengths(n)
		q.longest = min(q.longest, int32(lengths.Max))
		return m.zones(n.operands[0], b, q).Where(zone.End, zone.Start, lengths)
	case syntax.Sometime:
		if q.keyed && n.operands[0].state {
			return m.Around(m.zones(n.operands[0], b, question{longest: 1, possibly: q.possibly, keyed: true}))
		}
		return m.Around(m.zones(n.operands[0], b, q))
	case syntax.Whole:
		state := n.operands[0]
		return m.Stretches(m.frames(state, b, q.possibly), m.complement(m.frames(state, b, !q.possibly)))
	}
	left := m.zones(n.operands[0], b, q)
	if len(left) == 0 {
		return nil
	}
	return m.Related(left, n.source.Name, m.zones(n.operands[1], b, question{longest: int32(m.Frames), possibly: q.possibly}))
}

// branch is one alternative of an "or", or one witness of an "exists".
type branch struct {
	node    *node
	binding binding
}

func (m *matcher) branches(n *node, b *binding, possibly bool) (branches []branch) {
	if n.op == syntax.Exists {
		for _, witness := range m.candidates(n.operands[0], b.only(n.free), possibly, n.variable) {
			branches = append(branches, branch{n.operands[0], witness})
		}
		return branches
	}
	for _, operand := range n.operands {
		branches = append(branches, branch{operand, *b})
	}
	return branches
}

func (m *matcher) memoized(n *node, b binding, q question) zone.Set {
	key := memoKey{n, q, b}
	set, known := m.zonesMemo[key]
	if !known {
		set = m.zones(n, &b, q)
		m.zonesMemo[key] = set
	}
	return set
}

// operand evaluates one operand. One that ignores some variables of the whole will be asked again, so it is memoized.
func (m *matcher) operand(n *node, i int, b *binding, q question) zone.Set {
	operand := n.operands[i]
	if operand.free != n.free && operand.free != 0 {
		return m.memoized(operand, b.only(operand.free), q.of(n, i))
	}
	return m.zones(operand, b, q.of(n, i))
}

func (m *matcher) conjunction(n *node, b *binding, q question) zone.Set {
	set := m.operand(n, 0, b, q)
	for i := 1; i < len(n.operands) && len(set) > 0; i++ {
		if next := m.operand(n, i, b, q); i == n.keyOperand {
			set = m.And(next, set)
		} else {
			set = m.And(set, next)
		}
	}
	return set
}

// sequence returns the intervals of the first count phases.
func (m *matcher) sequence(n *node, count int, b *binding, q question) zone.Set {
	set := m.operand(n, 0, b, q)
	for i := 1; i < count && len(set) > 0; i++ {
		set = q.clip(m.Then(set, m.operand(n, i, b, q)))
	}
	return set
}

func (m *matcher) keyed(n *node, b *binding, q question) zone.Set {
	if !q.keyed || n.passesKey() {
		return m.zones(n.operands[0], b, q)
	}
	set := m.zones(n.operands[0], b, q.unkeyed())
	if n.source.Name == "last" {
		return set.Where(zone.End, zone.Key, zone.Range{Min: 1, Max: 1})
	}
	return set.Where(zone.Key, zone.Start, zone.Range{})
}

// lengths returns the numbers of frames that the bounds of a "lasting" or a gap allow.
// A single frame is a still picture, which lasts for as long as is asked.
func (m *matcher) lengths(n *node) zone.Range {
	allowed := zone.Range{Max: m.Frames}
	for _, bound := range n.source.Bounds {
		if m.Frames == 1 && !bound.InFrames {
			continue
		}
		count := int(min(bound.Amount, zone.MaxFrames))
		if !bound.InFrames {
			count = m.count(bound.Amount)
		}
		switch bound.Comparison {
		case "<":
			if count != 1 || bound.InFrames { // one frame is the least that any time in seconds can stand for
				count--
			}
			allowed.Max = min(allowed.Max, count)
		case "<=":
			allowed.Max = min(allowed.Max, count)
		case "=":
			allowed = zone.Range{Min: count, Max: min(allowed.Max, count)}
		case ">=":
			allowed.Min = count
		case ">":
			allowed.Min = count + 1
		}
	}
	return allowed
}

func (m *matcher) count(seconds float64) int { return FrameCount(seconds, m.fps) }

// FrameCount returns the number of frames that a duration in a definition stands for:
// the nearest whole number, and at least one for any time at all.
func FrameCount(seconds, fps float64) int {
	if seconds == 0 {
		return 0
	}
	const halfUp = 0.5 + 1e-9 // so that 0.15 s at 10 frames a second is 2, however the product rounds
	return int(min(max(1, math.Floor(seconds*fps+halfUp)), zone.MaxFrames))
}
