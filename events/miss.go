package events

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
	"github.com/abigail/abigail/timeline"
)

// Condition is a piece of a definition.
type Condition struct {
	// Text is its source, on one line.
	Text string `json:"text"`
	// Position is where it is written, as file:line:column.
	Position string `json:"position"`
}

func (n *node) condition() Condition {
	return Condition{syntax.OneLine(n.source.Text), n.source.Pos.String()}
}

// Miss is the nearest that a verb came to applying: objects that meet all its conditions but one or two or,
// failing that, the longest run of them in the order in which they are written.
type Miss struct {
	// Roles holds the roles that the conditions which were met mention.
	Roles timeline.Roles `json:"roles"`
	// Met counts those conditions, out of Conditions.
	Met        int `json:"met"`
	Conditions int `json:"conditions"`
	// Steps shows how they were met.
	Steps []Step `json:"steps"`
	// Failed is the first condition that these objects do not meet.
	Failed Condition `json:"failed"`
	// Unknown says that it is not false there, but cannot be known.
	Unknown bool `json:"unknown"`
	// Elsewhere lists the frames in which the failed condition does hold of these objects, if it is a state.
	// For a bound on a duration, it lists those of the state that is bounded.
	Elsewhere []timeline.Span `json:"elsewhere"`
	// Measured gives the quantities that the failed condition compares: in the step that lacks it, or else in the whole movie.
	Measured []Measurement `json:"measured,omitempty"`
}

// Verdict says whether a verb applies anywhere in a movie.
type Verdict struct {
	Verb    string `json:"verb"`
	Applies bool   `json:"applies"`
	// Failed is the first condition that the nearest miss did not meet. It is empty if the verb applies.
	Failed Condition `json:"failed,omitzero"`
	// Unknown says that this condition is not false, but cannot be known.
	Unknown bool `json:"unknown"`
}

// Verdicts judges the named verbs, or all verbs for no names, in the lexicon's order.
func (l *Lexicon) Verdicts(source Source, verbs []string) ([]Verdict, error) {
	picked, m, err := l.newMatcher(source, verbs)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(picked))
	for i, v := range picked {
		verdicts[i] = Verdict{Verb: v.Name, Applies: m.succeeds(v, attempt{v.body, zone.Key}, Anywhere)}
		if !verdicts[i].Applies {
			near := m.nearest(v, Anywhere)
			verdicts[i].Failed, verdicts[i].Unknown = near.failed[0].condition(), len(near.doubtful) > 0
		}
		if err := m.checkBudget(v); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// attempt is a weaker formula that holds. Where a frame is asked about, the variable by lies near it.
type attempt struct {
	formula *node
	by      zone.Var
}

// around returns the attempt's intervals for one binding.
func (m *matcher) around(a attempt, b *binding, at int, possibly bool) zone.Set {
	set := m.zones(a.formula, b, question{longest: int32(m.Frames), possibly: possibly, keyed: a.by == zone.Key})
	if at == Anywhere {
		return set
	}
	return set.Where(a.by, zone.Origin, zone.Range{Min: at - m.count(nearTime), Max: at + m.count(nearTime)})
}

func (m *matcher) succeeds(v *verb, a attempt, at int) bool {
	return slices.ContainsFunc(m.roleBindings(v, a.formula, false), func(b binding) bool { return len(m.around(a, &b, at, false)) > 0 })
}

// nearMiss is an attempt, and the condition that keeps it from being a match.
type nearMiss struct {
	attempt // has no formula if not even the first condition was met
	// failed lists that condition, and any later one that is known to fail too.
	failed []*node
	// next is the formula with that condition added, where the attempt is a weakening.
	next            *node
	met, conditions int
	// doubtful lists the bindings for which next is unknown.
	doubtful []binding
}

func (m *matcher) nearest(v *verb, at int) nearMiss {
	var misses []nearMiss
	for _, route := range v.routes() {
		misses = append(misses, m.lastMet(v, route, at))
	}
	near := slices.MaxFunc(misses, func(a, b nearMiss) int { return cmp.Compare(a.met*b.conditions, b.met*a.conditions) })
	next := attempt{near.next, zone.End}
	near.doubtful = slices.DeleteFunc(m.roleBindings(v, next.formula, true), func(b binding) bool {
		return len(m.around(next, &b, at, true)) == 0 || len(m.around(next, &b, at, false)) > 0
	})
	if len(near.doubtful) > 0 || m.Budget < 0 {
		return near
	}
	for _, weaker := range v.concessions() {
		met := near.conditions - len(weaker.lacks)
		if met < near.met {
			continue
		}
		a := attempt{weaker.formula, zone.Key}
		succeeds := m.succeeds(v, a, at)
		if m.Budget < 0 { // a weaker formula can match in far more ways than the verb, which is not the verb's fault
			m.forget()
			break
		}
		if succeeds {
			return nearMiss{attempt: a, failed: weaker.lacks, met: met, conditions: near.conditions}
		}
	}
	return near
}

// forget drops what was worked out while the budget ran out, and renews that.
func (m *matcher) forget() {
	m.clearMemos()
	m.Budget = baseBudget
}

// lastMet finds the last weakening of a route that is met.
func (m *matcher) lastMet(v *verb, route []weakening, at int) nearMiss {
	near := nearMiss{conditions: len(route)}
	for failed := len(route) - 1; near.met < failed; {
		next := (near.met + failed) / 2
		if at != Anywhere { // a later weakening can end near the frame where an earlier one does not, so all are tried
			next = failed - 1
		}
		if a := (attempt{route[next].formula, zone.End}); m.succeeds(v, a, at) {
			near.met, near.attempt = next+1, a
		} else {
			failed = next
		}
	}
	near.failed, near.next = []*node{route[near.met].condition}, route[near.met].formula
	return near
}

// illustrate picks the objects and the intervals by which a miss is shown. Best are those for which the failed condition
// is unknown, then those nearest to the frame, then those for which something changes, then those that are not the ground.
func (m *matcher) illustrate(v *verb, near nearMiss, at int) (best binding, intervals zone.Set) {
	var least []int
	for _, b := range m.roleBindings(v, near.formula, false) {
		set := m.around(near.attempt, &b, at, false)
		doubtful := slices.ContainsFunc(near.doubtful, func(d binding) bool { return d.only(b.bound()) == b })
		for i := range set {
			shown, distance := set[i:i+1], 0
			if r := set[i].Range(near.by); at != Anywhere {
				shown, distance = shown.At(near.by, min(max(at, r.Min), r.Max)), max(r.Min-at, at-r.Max, 0)
			}
			penalties := []int{oneIf(!doubtful), distance, oneIf(set[i].Hull().Max == m.Frames), oneIf(slices.Contains(b[:], m.ground))}
			if least == nil || slices.Compare(penalties, least) < 0 {
				best, intervals, least = b, shown, penalties
			}
		}
	}
	return best, intervals
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (m *matcher) miss(v *verb, at int) *Miss {
	near := m.nearest(v, at)
	failed := near.failed[0]
	miss := &Miss{
		Roles: timeline.Roles{}, Met: near.met, Conditions: near.conditions, Steps: []Step{},
		Failed: failed.condition(), Unknown: len(near.doubtful) > 0, Elsewhere: []timeline.Span{},
	}
	if near.formula == nil {
		known := m.given
		if !includes(v.Body, failed.source) {
			known = blankBinding
		}
		miss.Measured = m.measurements(failed, &known, m.everyFrame[0])
		return miss
	}
	b, intervals := m.illustrate(v, near, at)
	if len(intervals) == 0 {
		return miss // the budget is spent
	}
	shape := near.formula.shape()
	if near.by == zone.End { // show the conditions up to where they ran out
		intervals, shape.openEnd = intervals.At(zone.End, intervals.Range(zone.End).Max), false
	}
	m.failed = near.failed
	for slot, entity := range m.given {
		if entity != unbound {
			b[slot] = entity
		}
	}
	miss.Roles = m.roles(v.params, &b)
	miss.Steps = m.steps(near.formula, &b, moment{m.date(intervals, shape).Span, Anywhere})
	if failed.measures {
		known := b
		if !includes(v.Body, failed.source) {
			known = blankBinding // the condition has the variables of a helper
		}
		miss.Measured = m.measurements(failed, &known, failedSpan(miss.Steps, m.everyFrame[0]))
	}
	if failed.op == syntax.Lasting {
		failed = failed.operands[0]
	}
	if failed.state && failed.free&^b.bound() == 0 && includes(v.Body, failed.source) {
		miss.Elsewhere = append(miss.Elsewhere, m.frames(failed, &b, false)...)
	}
	return miss
}

// failedSpan returns the frames of the innermost step that failed first, or whole if none did.
func failedSpan(steps []Step, whole timeline.Span) timeline.Span {
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.Failed }); i >= 0 {
		return failedSpan(steps[i].Steps, steps[i].Span)
	}
	return whole
}

// lacks reports whether n is written with the condition, or is a weakened call that leads to it.
func (n *node) lacks(condition *node) bool {
	called := map[*definition]bool{}
	if n.callee != nil && n.callee.weakened {
		n.callee.markCalled(called)
	}
	for d := range called {
		if includes(d.Body, condition.source) {
			return true
		}
	}
	return includes(n.source, condition.source)
}

// includes reports whether the part is written within the whole.
func includes(whole, part *syntax.Expr) bool {
	return whole == part || slices.ContainsFunc(whole.Operands, func(operand *syntax.Expr) bool { return includes(operand, part) })
}
