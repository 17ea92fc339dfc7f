package predicates

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/events"
)

// table holds one fact for each choice of arguments, indexed by entity.
type table struct {
	facts []events.Fact
	about [][]int
}

// newTable merges, in place, the facts that have the same arguments.
func newTable(facts []events.Fact, entities int) *table {
	order := func(x, y events.Fact) int {
		return slices.CompareFunc(x.Args, y.Args, func(a, b events.Term) int { return cmp.Or(a.Entity-b.Entity, cmp.Compare(a.Word, b.Word)) })
	}
	slices.SortFunc(facts, order)
	t := &table{facts: facts[:0], about: make([][]int, entities)}
	for _, fact := range facts {
		n := len(t.facts)
		if n > 0 && order(t.facts[n-1], fact) == 0 {
			last := &t.facts[n-1]
			last.True = last.True.Union(fact.True)
			last.Unknown = last.Unknown.Union(fact.Unknown).Subtract(last.True)
			continue
		}
		t.facts = append(t.facts, fact)
		for i, arg := range fact.Args {
			if arg.Word == "" && !slices.Contains(fact.Args[:i], arg) {
				t.about[arg.Entity] = append(t.about[arg.Entity], n)
			}
		}
	}
	return t
}

// matching returns the facts that fit a pattern. They are often neighbours in the table, whose storage they then share.
func (t *table) matching(pattern []events.Term) (out []events.Fact) {
	fits := func(p, arg events.Term) bool {
		return isFree(p) || p.Word == arg.Word && (p.Word != "" || p.Entity == arg.Entity)
	}
	next := 0 // the fact that would continue an unbroken run
	try := func(n int) {
		switch {
		case !slices.EqualFunc(pattern, t.facts[n].Args, fits):
		case out == nil || n == next:
			out, next = t.facts[n-len(out):n+1:n+1], n+1
		default:
			out, next = append(out, t.facts[n]), -1
		}
	}
	var fewest []int
	bound := false
	for _, p := range pattern {
		if p.Word == "" && !isFree(p) && (!bound || len(t.about[p.Entity]) < len(fewest)) {
			fewest, bound = t.about[p.Entity], true
		}
	}
	if !bound {
		for n := range t.facts {
			try(n)
		}
	}
	for _, n := range fewest {
		try(n)
	}
	return out
}
