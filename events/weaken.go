package events

import (
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
)

// This file makes the weaker formulas by which a miss is judged.

// weakening is a weaker form of a formula, with the condition that sets it apart: the last that it has, or the one that it lacks.
type weakening struct {
	formula, condition *node
}

// Bounds on cutting a formula into its conditions. Beyond them, a part is judged as one condition.
const (
	maxRoutes       = 16
	maxWeakenedSize = 2000
)

// routes returns the routes through a formula, one for each alternative, each as the formula cut off after its first,
// second, ... condition. Whatever meets a weakening meets all before it.
func (n *node) routes() [][]weakening {
	single := [][]weakening{{{n, n}}}
	if n.size > maxWeakenedSize {
		return single
	}
	switch {
	case n.op == syntax.And || n.op == syntax.Sequence:
		return n.operandRoutes()
	case n.op == syntax.Or && !n.state:
		var routes [][]weakening
		for _, operand := range n.operands {
			routes = append(routes, operand.routes()...)
		}
		if len(routes) <= maxRoutes {
			return routes
		}
	case n.op == syntax.Key || n.op == syntax.Exists:
		return wrapRoutes(n.operands[0].routes(), func(part *node) *node { return n.withOperands(part) })
	case n.op == syntax.Lasting || n.op == syntax.Allen:
		routes := n.operands[0].routes()
		for i := range routes {
			routes[i] = append(routes[i], weakening{n, n})
		}
		return routes
	case n.callee != nil && !n.state:
		return wrapRoutes(n.callee.body.routes(), n.withBody)
	}
	return single
}

func wrapRoutes(routes [][]weakening, wrap func(*node) *node) [][]weakening {
	for _, route := range routes {
		wrapEach(route, wrap)
	}
	return routes
}

func wrapEach(weakenings []weakening, wrap func(*node) *node) []weakening {
	for i := range weakenings {
		weakenings[i].formula = wrap(weakenings[i].formula)
	}
	return weakenings
}

// withBody returns the same call, to a definition with another body.
func (n *node) withBody(body *node) *node {
	callee := *n.callee
	callee.body, callee.weakened = body, true
	return newNode(node{op: n.op, source: n.source, args: n.args, callee: &callee})
}

func (n *node) operandRoutes() [][]weakening {
	routes := [][]weakening{nil}
	for i, operand := range n.operands {
		if operand.mayBeEmpty() {
			continue
		}
		inner := operand.routes()
		// Cutting a conjunct shortens its interval, which only states among the conjuncts before it are sure to allow.
		fixed := n.op == syntax.And && !operand.state && slices.ContainsFunc(n.operands[:i], func(o *node) bool { return !o.state })
		if fixed || len(inner)*len(routes) > maxRoutes {
			inner = [][]weakening{{{operand, operand}}}
		}
		wrapRoutes(inner, func(part *node) *node { return n.withOperands(append(n.operands[:i:i], part)...) })
		var longer [][]weakening
		for _, route := range routes {
			for _, rest := range inner {
				longer = append(longer, slices.Concat(route, rest))
			}
		}
		routes = longer
	}
	return routes
}

// maxRelaxations bounds the time that one miss takes.
const maxRelaxations = 100

// concession is a formula without one or two of its conditions, which are listed in the order in which they are written.
type concession struct {
	formula  *node
	lacks    []*node
	severity int
}

// concessions returns the formula without each of its conditions in turn, the last first, and without each two, the mildest first.
// It leaves out those in which a variable would go missing or be tied to nothing, since any object would then come near.
func (n *node) concessions() (all []concession) {
	usable := func(formula *node) []weakening {
		weakenings := slices.DeleteFunc(formula.relaxations(), func(s weakening) bool { return s.formula.free != n.free || s.formula.binds != n.binds })
		slices.Reverse(weakenings)
		return weakenings
	}
	singles := usable(n)
	for _, s := range singles {
		all = append(all, n.concede(s.formula, s.condition))
	}
	for i := 0; i < len(singles) && len(all) < maxRelaxations; i++ {
		for _, s := range usable(singles[i].formula) {
			if slices.ContainsFunc(singles[i+1:], func(earlier weakening) bool { return earlier.condition.source == s.condition.source }) {
				all = append(all, n.concede(s.formula, s.condition, singles[i].condition))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b concession) int { return a.severity - b.severity })
	return all[:min(len(all), maxRelaxations)]
}

// concede weighs what a weaker formula gives up. People begin a phase with its main condition and then qualify it,
// so lacking that condition is worse than lacking any two others.
func (n *node) concede(weaker *node, lacks ...*node) concession {
	const main, qualifier = 3, 1
	sum := 0
	for _, condition := range lacks {
		if n.leads(condition.source) {
			sum += main
		} else {
			sum += qualifier
		}
	}
	return concession{weaker, lacks, sum}
}

// leads reports whether the condition is the first of a conjunction in n.
func (n *node) leads(condition *syntax.Expr) bool {
	return n.op == syntax.And && n.operands[0].source == condition ||
		slices.ContainsFunc(n.inner(), func(part *node) bool { return part.leads(condition) })
}

func (n *node) relaxations() (weakenings []weakening) {
	switch {
	case n.size > maxWeakenedSize || n.op == syntax.Not || n.op == syntax.Whole || n.mayBeEmpty():
		return nil
	case n.state && n.op != syntax.And && n.op != syntax.Exists:
		return nil
	case n.callee != nil:
		return wrapEach(n.callee.body.relaxations(), n.withBody)
	}
	for i, operand := range n.operands {
		weakenings = append(weakenings, wrapEach(operand.relaxations(), func(weaker *node) *node {
			return n.withOperands(slices.Concat(n.operands[:i], []*node{weaker}, n.operands[i+1:])...)
		})...)
		if n.op != syntax.And || len(n.operands) == 1 || operand.key != noKey {
			continue
		}
		// A phase that loses its main condition and keeps only denials holds almost anywhere, and is no near miss.
		if rest := n.withOperands(slices.Concat(n.operands[:i], n.operands[i+1:])...); i > 0 || rest.binds != 0 {
			weakenings = append(weakenings, weakening{rest, operand})
		}
	}
	if n.op == syntax.Lasting { // a conjunction of one keeps the bound's text for the explanation
		weakenings = append(weakenings, weakening{newNode(node{op: syntax.And, source: n.source, operands: n.operands}), n})
	}
	if n.op == syntax.Exists {
		slot := n.variable.slot
		weakenings = slices.DeleteFunc(weakenings, func(s weakening) bool { return s.formula.operands[0].binds.has(slot) != n.operands[0].binds.has(slot) })
	}
	return weakenings
}
