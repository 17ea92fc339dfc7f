package events

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

// Match returns the events of the named verbs, or of all verbs for no names, in the order of their keys.
// An event is reported only where its definition is true, never where it is unknown.
func (l *Lexicon) Match(source Source, verbs []string) ([]timeline.Event, error) {
	picked, m, err := l.newMatcher(source, verbs)
	if err != nil {
		return nil, err
	}
	defer m.release()
	events := []timeline.Event{}
	for _, v := range picked {
		for _, o := range m.occurrences(v) {
			events = append(events, o.Event)
		}
		if err := m.checkBudget(v); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(events, func(a, b timeline.Event) int { return cmp.Compare(a.Key, b.Key) })
	return events, nil
}

func (l *Lexicon) newMatcher(source Source, verbs []string) ([]*verb, *matcher, error) {
	picked, err := l.pick(verbs)
	if err != nil {
		return nil, nil, err
	}
	m := &matcher{
		Lexicon: l, Algebra: zone.Algebra{Frames: source.Frames(), Budget: baseBudget},
		source: source, entities: source.Entities(), fps: source.FPS(), ground: noGround, given: blankBinding,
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

// checkBudget reports a verb that used up the budget, and renews it for the next.
func (m *matcher) checkBudget(v *verb) error {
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
	bindings := m.roleBindings(v, v.body, false)
	for i := range bindings {
		for _, group := range tightest(groupByKey(m.zones(v.body, &bindings[i], m.sure()))) {
			event := m.date(group, v.shape)
			event.Verb, event.Roles = v.Name, m.roles(v.params, &bindings[i])
			found = append(found, occurrence{event, bindings[i]})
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
