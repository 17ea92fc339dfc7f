package events

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// This file checks, evaluates and explains comparisons of a quantity with a number.

// compares reports whether n is such a comparison.
func (n *node) compares() bool { return n.op == syntax.Call && n.source.Bounds != nil }

// checkThreshold demands that a call is compared with a number just if it has a unit.
func (c *checker) checkThreshold(call *syntax.Expr, unit string) error {
	switch compared := call.Bounds != nil; {
	case unit != "" && !compared:
		return call.Pos.Errorf("%s is a quantity, in %s; compare it with a number, as in %s > 2", call.Name, unit, syntax.OneLine(call.Text))
	case unit == "" && compared:
		var quantities []string
		for _, p := range c.predicates {
			if p.Unit != "" {
				quantities = append(quantities, p.Name)
			}
		}
		return call.Pos.Errorf("%s is true or false, and cannot be compared with a number; the quantities are: %s", call.Name, cmp.Or(strings.Join(quantities, ", "), "none"))
	}
	return nil
}

// excess returns by how much a value lies on the right side of a bound's number.
func excess(value float64, bound syntax.Bound) float64 {
	if bound.Comparison == "<" || bound.Comparison == "<=" {
		return bound.Amount - value
	}
	return value - bound.Amount
}

// compared returns the frames in which a comparison holds. All its variables are bound. The result is read-only.
func (m *matcher) compared(n *node, args binding, possibly bool) (out spans) {
	key := memoKey{n, question{possibly: possibly}, args}
	if known, ok := m.spansMemo[key]; ok {
		return known
	}
	bound := n.source.Bounds[0]
	inclusive := strings.HasSuffix(bound.Comparison, "=")
	for _, fact := range m.ask(n.predicate, args) {
		for _, span := range fact.True {
			out = append(out, timeline.Where(span, func(frame int) bool {
				value := fact.valueAt(frame)
				return excess(value, bound) > 0 || inclusive && value == bound.Amount || possibly && math.IsNaN(value)
			})...)
		}
		if possibly {
			out = union(out, fact.Unknown)
		}
	}
	if m.Budget >= 0 {
		m.Budget += budgetPerSpan * len(out) // these are changes that are read, like those of any predicate
	}
	m.spansMemo[key] = out
	return out
}

// valueAt takes a quantity for unknown if its source gave no Value.
func (f Fact) valueAt(frame int) float64 {
	if f.Value == nil {
		return math.NaN()
	}
	return f.Value(frame)
}

// Measurement is the range of a quantity's values in some frames.
type Measurement struct {
	Quantity string   `json:"quantity"`
	Args     []string `json:"args"`
	// Span runs from the first to the last of those frames in which it has a value.
	timeline.Span
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
	Unit  string  `json:"unit"`
}

// String describes the measurement without its frames, as in "speed(ball) is 2.5 to 14 sizes a second".
func (r Measurement) String() string {
	rounded := func(v float64) string { return strconv.FormatFloat(math.Round(100*v)/100+0, 'f', -1, 64) }
	amounts := slices.Compact([]string{rounded(r.Least), rounded(r.Most)})
	return fmt.Sprintf("%s(%s) is %s %s", r.Quantity, strings.Join(r.Args, ", "), strings.Join(amounts, " to "), r.Unit)
}

// withMeasurements appends those that are not in the list yet, since a range of values is written as two comparisons.
func withMeasurements(list []Measurement, more ...Measurement) []Measurement {
	for _, r := range more {
		if !slices.ContainsFunc(list, func(known Measurement) bool { return known.Quantity == r.Quantity && slices.Equal(known.Args, r.Args) }) {
			list = append(list, r)
		}
	}
	return list
}

// measurements returns what the comparisons in a formula measure within a span.
func (m *matcher) measurements(n *node, b *binding, span timeline.Span) (all []Measurement) {
	switch {
	case !n.measures || !m.Spend(1):
		return nil
	case n.compares():
		return m.nearestMeasurement(n, m.values(n, b), span)
	case n.callee != nil:
		b = new(m.values(n, b))
	case n.variable != nil:
		b = new(b.only(n.free))
	}
	for _, part := range n.inner() {
		all = withMeasurements(all, m.measurements(part, b, span)...)
	}
	return all
}

// nearestMeasurement fills the unbound arguments with the whole objects that come nearest to meeting a comparison.
// It returns nothing if the quantity has no value within the span.
func (m *matcher) nearestMeasurement(n *node, args binding, span timeline.Span) (nearest []Measurement) {
	signature, bound, best := m.predicates[n.predicate], n.source.Bounds[0], math.Inf(-1)
	for _, fact := range m.ask(n.predicate, args) {
		r := Measurement{Quantity: signature.Name, Unit: signature.Unit, Span: timeline.Span{Start: span.End}, Least: math.Inf(1), Most: math.Inf(-1)}
		strayPart := false
		for i, term := range fact.Args {
			name := term.Word
			if name == "" {
				entity := m.entities[term.Entity]
				name, strayPart = entity.Name, strayPart || args[i] == unbound && entity.Sort == Part
			}
			r.Args = append(r.Args, name)
		}
		if strayPart {
			continue
		}
		for _, run := range fact.True.Intersect(spans{span}) {
			for frame := run.Start; frame <= run.End; frame++ {
				if value := fact.valueAt(frame); !math.IsNaN(value) && !math.IsInf(value, 0) {
					r.Start, r.End, r.Least, r.Most = min(r.Start, frame), frame, min(r.Least, value), max(r.Most, value)
				}
			}
		}
		if nearness := max(excess(r.Least, bound), excess(r.Most, bound)); r.Least <= r.Most && nearness > best {
			nearest, best = []Measurement{r}, nearness
		}
	}
	return nearest
}
