package events

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/language/zone"
)

// This file finds the objects for which a formula might hold, by joining the facts that it needs
// without regard to time. Only those bindings are then evaluated.

// A question may take baseBudget steps, some seconds' work, and budgetPerSpan more for each change that it reads.
const (
	baseBudget    = 20_000_000
	budgetPerSpan = 1000
	// bindingWork is the number of steps that trying one binding counts as.
	bindingWork = 8
)

// matcher evaluates formulas on one source, and remembers what it has worked out.
type matcher struct {
	*Lexicon
	zone.Algebra
	source   Source
	entities []Entity
	fps      float64
	ground   value
	// everyFrame is the whole movie. Like all results, it is read-only.
	everyFrame spans
	// given has the roles that the caller has filled.
	given binding
	// failed lists the conditions that the miss being traced does not meet.
	failed []*node
	// possibly is set while candidates are sought for which a formula is possibly true, and not only surely.
	possibly bool

	*workspace
}

type factQuery struct {
	predicate int32
	args      binding
}

// values returns what the arguments of a call or a comparison stand for.
func (m *matcher) values(n *node, b *binding) binding {
	values := blankBinding
	for i, arg := range n.args {
		switch {
		case arg.variable():
			values[i] = b[arg]
		case arg == theGround:
			values[i] = m.ground
		default:
			values[i] = value(arg)
		}
	}
	return values
}

// ask returns the facts that fit the arguments. The source is never asked about a term of the wrong sort.
func (m *matcher) ask(predicate int, args binding) []Fact {
	query := factQuery{int32(predicate), args}
	facts, known := m.facts[query]
	if known {
		return facts
	}
	signature := &m.predicates[predicate]
	pattern := make([]Term, len(signature.Params))
	for i, param := range signature.Params {
		switch v := args[i]; {
		case v <= firstWord:
			pattern[i].Word = m.word(v)
		case v == noGround || v != unbound && m.entities[v].Sort&param.Sort == 0:
			return nil
		default:
			pattern[i].Entity = int(v)
		}
	}
	facts = m.source.Facts(signature.Name, pattern)
	m.facts[query] = facts
	for i, fact := range facts {
		if m.Budget >= 0 {
			m.Budget += budgetPerSpan * (len(fact.True) + len(fact.Unknown))
		}
		// Each answer will be asked about again, with all its arguments bound.
		for k, term := range fact.Args {
			if args[k] == unbound {
				query.args[k] = value(term.Entity)
			}
		}
		m.facts[query] = facts[i : i+1]
	}
	return facts
}

// fill pushes on the stack every way to give values to the variables that n binds and b leaves unbound.
// It leaves out only ways for which no fact that n needs counts, and may leave out parts for the variables in noParts.
func (m *matcher) fill(n *node, b binding, noParts slots) {
	bound, first := b.bound(), len(m.stack)
	if n.binds&^bound == 0 {
		m.stack = append(m.stack, b)
		return
	}
	switch n.op {
	case syntax.Call:
		m.fillCall(n, &b, noParts)
	case syntax.Or, syntax.Exists:
		for _, operand := range n.operands {
			m.fill(operand, b, noParts.withScope(n.variable))
		}
		for i := first; i < len(m.stack); i++ {
			m.stack[i] = m.stack[i].only(bound | n.binds)
		}
	default:
		m.join(n, b, noParts)
		return
	}
	if found := m.stack[first:]; m.Spend(bindingWork * (1 + len(found))) {
		m.replace(first, distinct(found))
	} else {
		m.replace(first, nil)
	}
}

// replace puts some bindings, which may lie on the stack, in place of all that it holds from first on.
func (m *matcher) replace(first int, bindings []binding) {
	m.stack = append(m.stack[:first], bindings...)
}

// filled returns what fill finds, and leaves the stack as it was.
func (m *matcher) filled(n *node, b binding, noParts slots) []binding {
	first := len(m.stack)
	m.fill(n, b, noParts)
	found := append([]binding(nil), m.stack[first:]...)
	m.replace(first, nil)
	return found
}

func distinct(bindings []binding) []binding {
	if len(bindings) < 2 {
		return bindings
	}
	slices.SortFunc(bindings, func(a, b binding) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(bindings)
}

// withScope updates the set of variables that cannot be parts, once more are in scope.
func (s slots) withScope(variables ...*variable) slots {
	for _, v := range variables {
		switch {
		case v == nil:
		case v.kinds&Part == 0:
			s |= 1 << v.slot
		default:
			s &^= 1 << v.slot
		}
	}
	return s
}

// answers returns the arguments of the facts that fit. The result lasts until the next call.
func (m *matcher) answers(predicate int, args binding, noParts slots) []binding {
	m.answered = m.answered[:0]
	if len(m.predicates[predicate].Params) == 1 && noParts.has(0) {
		// Asking object by object spares the source from measuring every limb.
		for i, entity := range m.entities {
			if args[0] = value(i); entity.Sort != Part && m.ever(predicate, args) {
				m.answered = append(m.answered, args)
			}
		}
		return m.answered
	}
	for _, fact := range m.ask(predicate, args) {
		if m.counts(fact) {
			var answer binding
			for k, term := range fact.Args {
				answer[k] = value(term.Entity)
			}
			m.answered = append(m.answered, answer)
		}
	}
	return m.answered
}

// counts reports whether a fact can make a candidate. Things that go out of view have unknown relations to all around them.
func (m *matcher) counts(fact Fact) bool { return m.possibly || len(fact.True) > 0 }

// ever reports whether some fact about the arguments counts.
func (m *matcher) ever(predicate int, args binding) bool {
	return slices.ContainsFunc(m.ask(predicate, args), m.counts)
}

// fillQuery is a call of a definition, with some of its arguments.
type fillQuery struct {
	body     *node
	args     binding
	noParts  slots
	possibly bool
}

// solutions is fill for the body of a definition, which many verbs may call. The result is read-only.
func (m *matcher) solutions(body *node, args binding, noParts slots) []binding {
	query := fillQuery{body, args, noParts, m.possibly}
	found, known := m.fillMemo[query]
	if !known {
		found = m.filled(body, args, noParts)
		m.fillMemo[query] = found
	}
	return found
}

func (m *matcher) fillCall(n *node, b *binding, noParts slots) {
	args, noPartArgs := m.values(n, b), slots(0)
	for i, arg := range n.args {
		if arg.variable() && noParts.has(int(arg)) {
			noPartArgs |= 1 << i
		}
	}
	var answers []binding
	if n.callee != nil {
		answers = m.solutions(n.callee.body, args, noPartArgs)
	} else {
		answers = m.answers(n.predicate, args, noPartArgs)
	}
next:
	for _, answer := range answers {
		filled := *b
		for i, arg := range n.args {
			if args[i] != unbound || answer[i] == unbound {
				continue
			}
			differs := filled[arg] != unbound && filled[arg] != answer[i] // one variable in two places
			if differs || noPartArgs.has(i) && m.entities[answer[i]].Sort == Part {
				continue next
			}
			filled[arg] = answer[i]
		}
		m.stack = append(m.stack, filled)
	}
}

// join joins the needs of a formula, each time taking the cheapest that shares a variable with those before it.
func (m *matcher) join(n *node, b binding, noParts slots) {
	first := len(m.stack)
	m.stack = append(m.stack, b)
	for bound := b.bound(); n.binds&^bound != 0 && len(m.stack) > first; {
		need, end := n.nextNeed(bound), len(m.stack)
		for i := first; i < end; i++ {
			m.fill(need, m.stack[i], noParts)
		}
		found := m.stack[end:]
		if several := bits.OnesCount16(uint16(n.binds)) > 1; several {
			found = m.filterUnary(found, n.needs, need.binds&^bound)
		}
		m.replace(first, found)
		bound |= need.binds
	}
}

// nextNeed returns the first need that binds a new variable, preferring one that also has a variable that is bound.
func (n *node) nextNeed(bound slots) (first *node) {
	for _, need := range n.needs {
		if need.binds&^bound == 0 {
			continue
		}
		if need.binds&bound != 0 {
			return need
		}
		first = cmp.Or(first, need)
	}
	return first
}

// filterUnary drops the bindings that fail a one-place predicate of the variables just bound. Without it, all
// that touches the ground would be paired through the ground before anyone asked which is an agent.
func (m *matcher) filterUnary(found []binding, needs []*node, newlyBound slots) []binding {
	for _, need := range needs {
		onePlace := need.op == syntax.Call && need.callee == nil && len(need.args) == 1
		if onePlace && need.binds&newlyBound != 0 {
			found = slices.DeleteFunc(found, func(b binding) bool { return !m.ever(need.predicate, m.values(need, &b)) })
		}
	}
	return found
}

// candidates returns the bindings worth evaluating n for: b, extended by a value for each of the variables.
// A variable that no predicate proposes values for takes each entity in turn.
// Unless possibly is set, it leaves out those for which something that n needs is never more than unknown.
func (m *matcher) candidates(n *node, b binding, possibly bool, variables ...*variable) []binding {
	m.possibly = possibly
	found := m.filled(n, b, slots(0).withScope(variables...))
	for _, v := range variables {
		if n.binds.has(v.slot) {
			found = slices.DeleteFunc(found, func(b binding) bool { return m.entities[b[v.slot]].Sort&v.kinds == 0 })
			continue
		}
		if !m.Spend(bindingWork * len(found) * len(m.entities)) {
			return nil
		}
		var each []binding
		for _, partial := range found {
			for i, entity := range m.entities {
				if partial[v.slot] = value(i); entity.Sort&v.kinds != 0 {
					each = append(each, partial)
				}
			}
		}
		found = each
	}
	return found
}

// roleBindings returns the candidates for those of a verb's roles that n mentions. No object plays two roles.
func (m *matcher) roleBindings(v *verb, n *node, possibly bool) []binding {
	roles := slices.DeleteFunc(slices.Clone(v.params), func(role *variable) bool { return !n.free.has(role.slot) })
	return slices.DeleteFunc(distinct(m.candidates(n, blankBinding, possibly, roles...)), func(b binding) bool {
		return slices.ContainsFunc(roles, func(role *variable) bool {
			entity, given := b[role.slot], m.given[role.slot]
			conflicts := entity != given && (given != unbound || slices.Contains(m.given[:], entity))
			return conflicts || slices.Contains(b[:role.slot], entity)
		})
	})
}
