package syntax

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
)

// The functions of this file go from the operator that binds most loosely to the one that binds most tightly.

// build makes the expression that began at the token and has just ended.
func (p *parser) build(op Op, first token, operands ...*Expr) *Expr {
	return &Expr{Op: op, Pos: first.pos, Text: p.since(first), Operands: operands}
}

// join is build for an operator that means nothing with a single operand.
func (p *parser) join(op Op, first token, operands []*Expr) *Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	return p.build(op, first, operands...)
}

// deeper counts one level of nesting. The caller restores p.depth.
func (p *parser) deeper() {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.token.pos.Errorf("the formula is nested more than %d levels deep", maxNesting))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

// compares reports whether a comparison begins here, so that a variable may be called "key".
func (p *parser) compares() bool { return p.ahead.is("=") || p.ahead.is("!=") }

func (p *parser) acceptPrefix(keyword string) bool { return !p.compares() && p.accept(keyword) }

// formula = quantifier formula | phase {";" ["[" duration "]"] phase}
func (p *parser) formula() *Expr {
	first := p.token
	if p.acceptPrefix("exists") {
		return p.quantified(first, p.formula)
	}
	phases := []*Expr{p.phase()}
	for p.accept(";") {
		if opening := p.token; p.accept("[") {
			p.accept("<=")
			longest := p.duration("<=")
			p.expect("]", "after the longest gap")
			gap := p.build(Gap, opening)
			gap.Bounds = []Bound{longest}
			phases = append(phases, gap)
		}
		phases = append(phases, p.phase())
	}
	return p.join(Sequence, first, phases)
}

// quantifier = "exists" variable {"," variable} ":"
// variable   = ["object" | "part"] name
func (p *parser) quantified(first token, body func() *Expr) *Expr {
	defer p.restore(p.depth)
	p.deeper()
	sort := ""
	if (p.token.is("object") || p.token.is("part")) && p.ahead.isName() {
		sort = p.take().text
	}
	variable := p.name(`a variable after "exists"`)
	var inner *Expr
	if p.accept(",") {
		inner = p.quantified(first, body)
	} else {
		p.expect(":", `after the variables of "exists"`)
		inner = body()
	}
	e := p.build(Exists, first, inner)
	e.Name, e.Args = sort, []Term{variable}
	return e
}

// phase = ["key" ["first" | "last"] | "optional"] related
func (p *parser) phase() *Expr {
	first := p.token
	if p.acceptPrefix("optional") {
		return p.build(Optional, first, p.related())
	}
	if !p.acceptPrefix("key") {
		return p.related()
	}
	which := ""
	if (p.token.is("first") || p.token.is("last")) && !p.compares() {
		which = p.take().text
	}
	e := p.build(Key, first, p.related())
	e.Name = which
	return e
}

// related = timed {relation timed}
func (p *parser) related() *Expr {
	defer p.restore(p.depth)
	first := p.token
	e := p.timed()
	for p.token.kind == bareName && slices.Contains(Relations, p.token.text) {
		p.deeper()
		relation := p.take().text
		e = p.build(Allen, first, e, p.timed())
		e.Name = relation
	}
	return e
}

// timed   = bounded {"or" bounded}
// bounded = alternatives {"lasting" bounds {"and" unary}}
//
// So "lasting" takes all that stands before it, back to the "or" after the previous "lasting".
func (p *parser) timed() *Expr {
	first, depth := p.token, p.depth
	var options []*Expr
	for more := true; more; more = p.accept("or") {
		start := p.token
		e := p.alternatives()
		for p.accept("lasting") {
			p.deeper()
			bounds := p.bounds()
			e = p.build(Lasting, start, e)
			e.Bounds = bounds
			e = p.conjunction(start, e)
		}
		options = append(options, e)
		p.restore(depth)
	}
	return p.join(Or, first, options)
}

// alternatives = unary {"and" unary} {"or" unary {"and" unary}}
func (p *parser) alternatives() *Expr {
	first := p.token
	var options []*Expr
	for more := true; more; more = p.accept("or") {
		start := p.token
		options = append(options, p.conjunction(start, p.unary()))
	}
	return p.join(Or, first, options)
}

func (p *parser) conjunction(first token, left *Expr) *Expr {
	if !p.token.is("and") {
		return left
	}
	operands := []*Expr{left}
	for p.accept("and") {
		operands = append(operands, p.unary())
	}
	return p.build(And, first, operands...)
}

var prefixes = map[string]Op{"not": Not, "sometime": Sometime, "never": Never, "whole": Whole}

// unary = ("not" | "sometime" | "never" | "whole") unary | quantifier alternatives | "(" formula ")"
//
//	| "true" | "false" | term ("=" | "!=") term | name "(" [term {"," term}] ")" [threshold]
func (p *parser) unary() *Expr {
	defer p.restore(p.depth)
	p.deeper()
	first := p.token
	if p.compares() && (first.isName() || first.kind == word) {
		return p.comparison()
	}
	if op, ok := prefixes[first.text]; ok && p.accept(first.text) {
		return p.build(op, first, p.unary())
	}
	switch {
	case p.accept("exists"):
		return p.quantified(first, p.alternatives)
	case p.accept("true"):
		return p.build(True, first)
	case p.accept("false"):
		return p.build(Not, first, p.build(True, first))
	case p.accept("("):
		e := p.formula()
		if !p.accept(")") {
			p.expectedOperator(fmt.Sprintf(`")" to close the "(" at %d:%d`, first.pos.Line, first.pos.Column))
		}
		return e
	}
	return p.call()
}

func (p *parser) comparison() *Expr {
	first := p.token
	left := p.term()
	negated := p.take().is("!=")
	right := p.term()
	e := p.build(Equal, first)
	e.Args = []Term{left, right}
	if negated {
		return p.build(Not, first, e)
	}
	return e
}

func (p *parser) call() *Expr {
	first := p.token
	switch {
	case first.is("key") || first.is("optional"):
		p.fail(first.pos.Errorf(`%s must begin a phase: write it after "=", ";" or "("`, first))
	case first.kind == number && p.ahead.isSign():
		p.fail(first.pos.Errorf("expected the quantity first and the number last, as in speed(x) > 2"))
	case !first.isName() || first.isKeyword():
		p.expected("a condition, such as moving(x)")
	case p.ahead.isName():
		if hint := suggest.Hint(first.text, Keywords); hint != "" {
			p.fail(first.pos.Errorf("expected a condition, found %s%s", first, hint))
		}
	}
	p.take()
	args := p.list(first.text, p.term)
	var bounds []Bound
	if p.token.isSign() {
		bounds = []Bound{p.threshold()}
	}
	e := p.build(Call, first)
	e.Name, e.Args, e.Bounds = first.text, args, bounds
	return e
}
