package events

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

// Anywhere, in place of a frame, asks about the whole movie.
const Anywhere = -1

// nearTime is how far from the frame asked about an event or a miss may lie, in seconds: the tolerance with which keys are scored.
const nearTime = 0.2

// Explanation says why a verb applied, or why it did not.
type Explanation struct {
	Verb string `json:"verb"`
	// Occurrences holds the events, at or near the frame if one was asked about.
	Occurrences []Occurrence `json:"occurrences"`
	// Miss is set if there are none.
	Miss *Miss `json:"miss,omitempty"`
	// OtherKeys holds the key frames of the verb's events elsewhere in the movie.
	OtherKeys []int `json:"other_keys"`
}

// Occurrence is an event, with the way in which it meets its definition.
type Occurrence struct {
	Event timeline.Event `json:"event"`
	Steps []Step         `json:"steps"`
}

// Step is a phase of a definition, with the frames in which it held.
type Step struct {
	Condition
	timeline.Span
	// Key marks the step that holds the event's key frame.
	Key bool `json:"key"`
	// Failed marks, in a miss, a step in which a failed condition is written. It held only without that.
	Failed bool `json:"failed,omitempty"`
	// Where gives the objects that were chosen for the step's "exists" variables.
	Where timeline.Roles `json:"where,omitempty"`
	// Measured gives the quantities that the step compares, as they were in its frames.
	Measured []Measurement `json:"measured,omitempty"`
	// Steps holds the phases of a step that has phases itself, such as a call to another verb.
	Steps []Step `json:"steps,omitempty"`
}

// Explain shows how the verb applies within 0.2 s of the frame, or [Anywhere]. If it does not, it shows the nearest miss.
func (l *Lexicon) Explain(source Source, verb string, at int) (Explanation, error) {
	return l.ExplainFor(source, verb, at, nil)
}

// ExplainFor is [Lexicon.Explain] with some of the verb's roles given: it speaks only of matches in which those objects play them.
func (l *Lexicon) ExplainFor(source Source, verb string, at int, roles timeline.Roles) (Explanation, error) {
	picked, m, err := l.newMatcher(source, []string{verb})
	if err != nil {
		return Explanation{}, err
	}
	if at < Anywhere || at >= m.Frames {
		return Explanation{}, fmt.Errorf("there is no frame %d: the movie has frames 0 to %d", at, m.Frames-1)
	}
	v := picked[0]
	if err := m.assignRoles(v, roles); err != nil {
		return Explanation{}, err
	}
	found := m.occurrences(v)
	slices.SortStableFunc(found, func(a, b occurrence) int { return cmp.Compare(a.Key, b.Key) })
	distance := func(o occurrence) int { return max(o.Start-at, at-o.End, 0) }
	nearest := m.count(nearTime)
	for _, o := range found {
		nearest = min(nearest, distance(o))
	}
	e := Explanation{Verb: v.Name, Occurrences: []Occurrence{}, OtherKeys: []int{}}
	for _, o := range found {
		if at != Anywhere && distance(o) > nearest {
			e.OtherKeys = append(e.OtherKeys, o.Key)
			continue
		}
		e.Occurrences = append(e.Occurrences, Occurrence{o.Event, m.steps(v.body, &o.binding, moment{o.Span, o.Key})})
	}
	if len(e.Occurrences) == 0 {
		e.Miss = m.miss(v, at)
	}
	return e, m.checkBudget(v)
}

// assignRoles fixes which objects play some of a verb's roles.
func (m *matcher) assignRoles(v *verb, roles timeline.Roles) error {
	for _, role := range roles {
		param := slices.IndexFunc(v.params, func(p *variable) bool { return p.name == syntax.Normal(role.Name) })
		if param < 0 {
			return fmt.Errorf("%s has no role %q", v.Name, role.Name)
		}
		entity := slices.IndexFunc(m.entities, func(e Entity) bool { return syntax.Normal(e.Name) == syntax.Normal(role.Object) })
		if entity < 0 {
			return fmt.Errorf("the movie has no object %q", role.Object)
		}
		m.given[v.params[param].slot] = value(entity)
	}
	return nil
}

// moment is one interval, and the key frame that a formula must have on it, or Anywhere.
type moment struct {
	timeline.Span
	key int
}

func (t moment) in(set zone.Set) zone.Set {
	return t.keyIn(set.At(zone.Start, t.Start).At(zone.End, t.End+1))
}

func (t moment) keyIn(set zone.Set) zone.Set {
	if t.key == Anywhere {
		return set
	}
	return set.At(zone.Key, t.key)
}

func (m *matcher) about(t moment) question {
	return question{longest: int32(m.Frames), keyed: t.key != Anywhere}
}

// of returns the moment of one operand, which has the key only if it supplies it.
func (t moment) of(n *node, operand int) moment {
	if operand != n.keyOperand {
		t.key = Anywhere
	}
	return t
}

// steps traces a formula that is known to hold at the moment, from the top down.
func (m *matcher) steps(n *node, b *binding, t moment) []Step {
	if setsKey := n.key == noKey && t.key != Anywhere || n.op == syntax.Key && !n.passesKey(); setsKey {
		return []Step{m.step(n, b, m.substeps(n, b, moment{t.Span, Anywhere}), t)}
	}
	parts := m.substeps(n, b, t)
	if choice := n.op == syntax.Or || n.op == syntax.Exists; n.op == syntax.Sequence || choice && !n.state {
		return parts
	}
	return []Step{m.step(n, b, parts, t)}
}

// step describes n. A single part that covers the same frames adds nothing but its witnesses and measurements.
func (m *matcher) step(n *node, b *binding, parts []Step, t moment) Step {
	step := Step{Condition: n.condition(), Span: t.Span, Key: t.key != Anywhere, Steps: parts}
	step.Failed = slices.ContainsFunc(m.failed, n.lacks) || slices.ContainsFunc(parts, func(part Step) bool { return part.Failed })
	if len(parts) == 1 && parts[0].Span == t.Span {
		step.Where, step.Measured, step.Steps = parts[0].Where, parts[0].Measured, parts[0].Steps
	}
	if len(parts) == 0 {
		step.Measured = m.measurements(n, b, t.Span)
	}
	if n.op == syntax.And {
		step.Measured, step.Steps = nil, nil
		for _, part := range parts {
			step.Where, step.Steps = append(step.Where, part.Where...), append(step.Steps, part.Steps...)
			step.Measured = withMeasurements(step.Measured, part.Measured...)
		}
	}
	return step
}

func (m *matcher) substeps(n *node, b *binding, t moment) (parts []Step) {
	switch {
	case m.Budget < 0 || n.op == syntax.Not || n.op == syntax.Whole:
	case n.op == syntax.Sequence:
		return m.phases(n, b, t)
	case n.op == syntax.Or || n.op == syntax.Exists:
		return m.chosen(n, b, t)
	case n.callee != nil:
		args := m.values(n, b)
		return m.steps(n.callee.body, &args, t)
	case n.op == syntax.Sometime:
		inside := t.keyIn(m.overlapping(t, n.operands[0], b, m.about(t)))
		return m.widest(n.operands[0], b, inside.Where(zone.Start, zone.Origin, zone.Range{Min: t.Start, Max: t.End}).
			Where(zone.End, zone.Origin, zone.Range{Max: t.End + 1}), t.key)
	case n.op == syntax.Allen:
		q := m.about(t).unkeyed()
		this := moment{t.Span, Anywhere}.in(m.overlapping(t, n.operands[0], b, q))
		others := m.Partners(this, n.source.Name, m.memoized(n.operands[1], *b, q))
		return append(m.steps(n.operands[0], b, t), m.widest(n.operands[1], b, others, Anywhere)...)
	default:
		for i, operand := range n.operands {
			parts = append(parts, m.steps(operand, b, t.of(n, i))...)
		}
	}
	return parts
}

// widest traces a formula on the earliest of its intervals in the set, taken as long as it can be.
func (m *matcher) widest(n *node, b *binding, set zone.Set, key int) []Step {
	if len(set) == 0 {
		return nil
	}
	start := set.Range(zone.Start).Min
	end := set.At(zone.Start, start).Range(zone.End).Max - 1
	return m.steps(n, b, moment{timeline.Span{Start: start, End: end}, key})
}

// chosen traces the first alternative or witness that holds at the moment. A state may have none that holds throughout.
func (m *matcher) chosen(n *node, b *binding, t moment) []Step {
	for _, option := range m.branches(n, b, true) {
		if len(t.in(m.overlapping(t, option.node, &option.binding, m.about(t)))) == 0 {
			continue
		}
		steps := m.steps(option.node, &option.binding, t)
		for i := range steps {
			if n.variable != nil {
				steps[i].Where = append(m.roles([]*variable{n.variable}, &option.binding), steps[i].Where...)
			}
		}
		return steps
	}
	return nil
}

// phases cuts the moment into the phases of a sequence, from the last to the first. Each begins as early as
// it can, except that gaps are kept short.
func (m *matcher) phases(n *node, b *binding, t moment) (steps []Step) {
	q, end := m.about(t), t.End+1
	for i, phase := range slices.Backward(n.operands) {
		start := t.Start
		if i > 0 {
			var cuts zone.Set
			before := t.keyIn(m.prefix(t, n, i, b, q).At(zone.Start, t.Start))
			own := t.keyIn(m.overlapping(t, phase, b, q.of(n, i)).At(zone.End, end))
			for k := range before {
				cuts = append(cuts, own.Where(zone.Start, zone.Origin, before[k].Range(zone.End))...)
			}
			if len(cuts) == 0 {
				return nil // the budget is spent
			}
			if start = cuts.Range(zone.Start).Min; phase.op == syntax.Gap {
				start = cuts.Range(zone.Start).Max
			}
		}
		if start < end {
			steps = append(m.steps(phase, b, moment{timeline.Span{Start: start, End: end - 1}, t.key}.of(n, i)), steps...)
		}
		end = start
	}
	return steps
}

// prefix returns the intervals of the first count phases of a sequence that meet a moment. Every event of a verb asks for the same beginnings.
func (m *matcher) prefix(t moment, n *node, count int, b *binding, q question) zone.Set {
	key := memoKey{n, q, *b}
	key.longest = -int32(count) // which no other question has
	return m.indexed(t, key, func() zone.Set { return m.sequence(n, count, b, q) })
}

// overlapping returns the intervals of a formula that meet a moment, and perhaps others.
func (m *matcher) overlapping(t moment, n *node, b *binding, q question) zone.Set {
	return m.indexed(t, memoKey{n, q, *b}, func() zone.Set { return m.memoized(n, *b, q) })
}

func (m *matcher) indexed(t moment, key memoKey, whole func() zone.Set) zone.Set {
	index, known := m.indexMemo[key]
	if !known {
		index = zone.NewIndex(whole())
		m.indexMemo[key] = index
	}
	return index.Around(zone.Range{Min: t.Start, Max: t.End + 1})
}
