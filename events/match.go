package events

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

// margin is how much of an opening or closing phase without an upper bound an event takes in, in seconds,
// beyond what its definition demands: long enough to see the state, and no more.
const margin = 0.25

// Match returns the events of the named verbs, or of all verbs for no names, in the order of their keys.
// An event is reported only where its definition is true, never where it is unknown.
func (l *Lexicon) Match(source Source, verbs []string) ([]timeline.Event, error) {
	picked, m, err := l.start(source, verbs)
	if err != nil {
		return nil, err
	}
	defer m.release()
	events := []timeline.Event{}
	for _, v := range picked {
		for _, o := range m.occurrences(v) {
			events = append(events, o.Event)
		}
		if err := m.finish(v); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(events, func(a, b timeline.Event) int { return cmp.Compare(a.Key, b.Key) })
	return events, nil
}

func (l *Lexicon) start(source Source, verbs []string) ([]*verb, *matcher, error) {
	picked, err := l.pick(verbs)
	if err != nil {
		return nil, nil, err
	}
	m := &matcher{
		Lexicon: l, Algebra: zone.Algebra{Frames: source.Frames(), Budget: baseBudget},
		source: source, entities: source.Entities(), fps: source.FPS(), ground: noGround, given: blankBinding(),
		everyFrame: spans{{End: source.Frames() - 1}}, workspace: workspaces.Get().(*workspace),
	}
	if m.Frames < 1 || m.Frames >= zone.MaxFrames || !(m.fps > 0) || math.IsInf(m.fps, 0) {
		return nil, nil, fmt.Errorf("cannot look for events in %d frames at %g a second", m.Frames, m.fps)
	}
	if i := slices.IndexFunc(m.entities, func(e Entity) bool { return e.Sort == Ground }); i >= 0 {
		m.ground = value(i)
	}
	return picked, m, nil
}

// finish reports a verb that used up the budget, and renews it for the next.
func (m *matcher) finish(v *verb) error {
	if m.Budget < 0 {
		return v.Pos.Errorf(`%s can match this movie in too many ways; bound its phases with "lasting <=", and tie each variable to the others by a predicate`, v.Name)
	}
	m.Budget = max(m.Budget, baseBudget)
	return nil
}

// occurrence is an event, with the objects that it binds.
type occurrence struct {
	timeline.Event
	binding binding
}

// sure is the question whose answers are events.
func (m *matcher) sure() question { return question{longest: int32(m.Frames), keyed: true} }

func (m *matcher) occurrences(v *verb) (found []occurrence) {
	casts := m.casts(v, v.body, false)
	for i := range casts {
		for _, group := range tightest(groupByKey(m.zones(v.body, &casts[i], m.sure()))) {
			event := m.date(group, v.shape)
			event.Verb, event.Roles = v.Name, m.roles(v.params, &casts[i])
			found = append(found, occurrence{event, casts[i]})
		}
	}
	return found
}

// roles names the values of those variables that are bound.
func (m *matcher) roles(variables []*variable, b *binding) timeline.Roles {
	roles := make(timeline.Roles, 0, len(variables))
	for _, v := range variables {
		if b[v.slot] >= 0 {
			roles = append(roles, timeline.Role{Name: v.name, Object: m.entities[b[v.slot]].Name})
		}
	}
	return roles
}

// groupByKey splits a set wherever a frame between two keys is not itself a key.
func groupByKey(set zone.Set) (groups []zone.Set) {
	set = slices.Clone(set)
	slices.SortFunc(set, func(a, b zone.Zone) int { return cmp.Compare(a.Range(zone.Key).Min, b.Range(zone.Key).Min) })
	for len(set) > 0 {
		count, last := 1, set[0].Range(zone.Key).Max
		for ; count < len(set) && set[count].Range(zone.Key).Min <= last+1; count++ {
			last = max(last, set[count].Range(zone.Key).Max)
		}
		groups, set = append(groups, set[:count]), set[count:]
	}
	return groups
}

// tightest keeps one of the groups that hang on the same beginning or the same end: that which needs the fewest frames.
// A flicker just after one release is not a second throw.
func tightest(groups []zone.Set) []zone.Set {
	if len(groups) < 2 {
		return groups
	}
	cores := make([]zone.Range, len(groups))
	byStart, byEnd := map[int]int{}, map[int]int{}
	for i, group := range groups {
		core := zone.Range{Min: group.Range(zone.Start).Max, Max: group.Range(zone.End).Min}
		cores[i] = core
		if rival, ok := byStart[core.Min]; !ok || core.Max < cores[rival].Max {
			byStart[core.Min] = i
		}
		if rival, ok := byEnd[core.Max]; !ok || core.Min > cores[rival].Min {
			byEnd[core.Max] = i
		}
	}
	var kept []zone.Set
	for i, core := range cores {
		if byStart[core.Min] == i && byEnd[core.Max] == i {
			kept = append(kept, groups[i])
		}
	}
	return kept
}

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
		group = group.Where(zone.Start, zone.Origin, zone.Range{Min: group.Range(zone.Start).Max - m.count(margin), Max: m.Frames})
	}
	event.Start = group.Range(zone.Start).Min
	group = group.At(zone.Start, event.Start)
	if s.openEnd {
		group = group.Where(zone.End, zone.Origin, zone.Range{Max: group.Range(zone.End).Min + m.count(margin)})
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
	return shape{n.open(0, false), n.open(1, false), n.lateKey()}
}

// open reports whether a phase without an upper bound stands at the start (side 0) or the end (side 1) of the formula.
// A state that is no phase is an event in itself, and is taken whole.
func (n *node) open(side int, phase bool) bool {
	isOpen := func(operand *node) bool { return operand.open(side, phase) }
	switch {
	case n.state:
		return phase
	case n.op == syntax.Sometime || n.op == syntax.Not:
		return phase || n.op == syntax.Sometime
	case n.op == syntax.Sequence:
		for i := range n.operands {
			outer := n.operands[i+side*(len(n.operands)-1-2*i)]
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
