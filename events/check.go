package events

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/language/syntax"
)

// Limits on one definition with all its calls written out. The built-in verbs have a few hundred parts at most.
const (
	maxSize  = 100_000
	maxDepth = 500
)

const groundName = "ground"

// checker resolves the names of a lexicon's definitions, and refuses what has no meaning.
type checker struct {
	*Lexicon
	predicateIndex map[string]int
	// open lists the definitions being checked, each called by the one before it.
	open []*definition
}

// scope is the variables of one definition that can be named at some point in it.
type scope struct {
	owner     *definition
	variables []*variable
}

func (s scope) has(name string) bool {
	return slices.ContainsFunc(s.variables, func(v *variable) bool { return v.name == name })
}

func (s scope) with(name syntax.Term, kinds Sort) (scope, *variable, error) {
	if len(s.variables) == maxVariables {
		return s, nil, name.Pos.Errorf("more than %d variables are in use here; move a part of the formula into a definition of its own", maxVariables)
	}
	v := &variable{name: name.Text, slot: len(s.variables), kinds: kinds}
	return scope{s.owner, append(slices.Clip(s.variables), v)}, v, nil
}

func (c *checker) definition(d *definition) (err error) {
	if d.body != nil {
		return nil
	}
	if index, taken := c.predicateIndex[d.Name]; taken && !d.Verb && !c.predicates[index].Yields {
		return d.Pos.Errorf("%s is a predicate, and cannot be redefined; choose another name", d.Name)
	}
	if c.open = append(c.open, d); len(c.open) > maxDepth {
		return d.Pos.Errorf("definitions call each other more than %d levels deep", maxDepth)
	}
	s := scope{owner: d}
	for _, param := range d.Params {
		if s.has(param.Text) {
			return param.Pos.Errorf("%s has two parameters called %s", d.Name, param.Text)
		}
		if s, _, err = s.with(param, Object); err != nil {
			return err
		}
	}
	d.params = s.variables
	if d.body, err = c.formula(d.Body, s); err != nil {
		return err
	}
	c.open = c.open[:len(c.open)-1]
	return d.checkRoles()
}

func (d *definition) checkRoles() error {
	for i, role := range d.params {
		switch {
		case !d.Verb:
		case role.asWord:
			return d.Params[i].Pos.Errorf("the role %s is used as a word, but a role stands for an object", role.name)
		case !role.asEntity:
			return d.Params[i].Pos.Errorf("the role %s is never used, so any object would fill it; use it or remove it", role.name)
		}
	}
	return nil
}

func (c *checker) formula(e *syntax.Expr, s scope) (*node, error) {
	if e.Op == syntax.Optional {
		return nil, e.Pos.Errorf(`"optional" must begin a phase of a sequence, as in "a ; optional b ; c"`)
	}
	return c.phase(e, s)
}

func (c *checker) phase(e *syntax.Expr, s scope) (_ *node, err error) {
	n := node{op: e.Op, source: e}
	check := c.formula
	switch e.Op {
	case syntax.Call:
		err = c.call(&n, s)
	case syntax.Equal:
		err = c.arguments(&n, s, []Param{{Sort: Object | Part | Ground}, {Sort: Object | Part | Ground}})
	case syntax.Exists:
		kinds := map[string]Sort{"": Object | Part, "object": Object, "part": Part}[e.Name]
		if s, n.variable, err = s.with(e.Args[0], kinds); err == nil {
			n.variable.declared, n.variable.asEntity = e.Name != "", true
		}
	case syntax.Sequence:
		check = c.phase
	}
	if err != nil {
		return nil, err
	}
	n.operands = make([]*node, len(e.Operands))
	for i, operand := range e.Operands {
		if n.operands[i], err = check(operand, s); err != nil {
			return nil, err
		}
	}
	if err := n.checkOperands(); err != nil {
		return nil, err
	}
	done := newNode(n.simplified())
	if done.size > maxSize || done.depth > maxDepth {
		return nil, e.Pos.Errorf("with its calls written out, %s has more than %d parts or %d levels; simplify it", s.owner.Name, maxSize, maxDepth)
	}
	return done, nil
}

func (n *node) checkOperands() error {
	if n.op == syntax.Whole && !n.operands[0].state {
		return n.source.Pos.Errorf(`"whole" takes a state: predicates joined by and, or, not and exists`)
	}
	if n.op == syntax.Sequence && !slices.ContainsFunc(n.operands, func(phase *node) bool { return !phase.mayBeEmpty() }) {
		return n.source.Pos.Errorf("a sequence needs a phase that is not optional")
	}
	var first *node
	for i, operand := range n.operands {
		if operand.key != writtenKey {
			continue
		}
		pos := operand.keyPosition()
		switch {
		case n.op == syntax.Not || n.op == syntax.Never || n.op == syntax.Optional:
			return pos.Errorf("the key cannot lie in a part that need not happen")
		case n.op == syntax.Allen && i == 1:
			return pos.Errorf("the key must lie to the left of %q, since the event is the interval on the left", n.source.Name)
		case n.op == syntax.Key:
			first = &node{op: syntax.Key, source: n.source}
		}
		if first != nil && n.op != syntax.Or {
			other := first.keyPosition()
			return pos.Errorf("an event has one key, and there is another at %d:%d", other.Line, other.Column)
		}
		first = operand
	}
	return nil
}

// keyPosition returns where "key" is written in a formula that has it.
func (n *node) keyPosition() syntax.Pos {
	for n.op != syntax.Key {
		n = n.operands[n.keyOperand]
	}
	return n.source.Pos
}

// simplified spells out the operators that are short for others.
func (n node) simplified() node {
	wrap := func(op syntax.Op, operands ...*node) *node {
		return newNode(node{op: op, source: n.source, operands: operands})
	}
	switch n.op {
	case syntax.Never:
		if n.op = syntax.Not; !n.operands[0].state {
			n.operands = []*node{wrap(syntax.Sometime, n.operands...)}
		}
	case syntax.Allen:
		n.operands = []*node{n.operands[0].asWhole(), n.operands[1].asWhole()}
	case syntax.Or:
		states := slices.DeleteFunc(slices.Clone(n.operands), func(o *node) bool { return !o.state })
		if len(states) > 1 && len(states) < len(n.operands) {
			n.operands = append(slices.DeleteFunc(n.operands, func(o *node) bool { return o.state }), wrap(syntax.Or, states...))
		}
	}
	return n
}

// asWhole makes a state, with or without a bound or a key, stand for its whole stretches.
func (n *node) asWhole() *node {
	switch {
	case n.state:
		return newNode(node{op: syntax.Whole, source: n.source, operands: []*node{n}})
	case n.op == syntax.Lasting || n.op == syntax.Key:
		return n.withOperands(n.operands[0].asWhole())
	}
	return n
}

// withOperands returns the same operator over other operands.
func (n *node) withOperands(operands ...*node) *node {
	return newNode(node{op: n.op, source: n.source, variable: n.variable, operands: operands})
}

func (c *checker) call(n *node, s scope) error {
	e := n.source
	if index, ok := c.predicateIndex[e.Name]; ok && !c.hidden(c.predicates[index], e, s.owner) {
		n.predicate = index
		return cmp.Or(c.arguments(n, s, c.predicates[index].Params), c.checkThreshold(e, c.predicates[index].Unit))
	}
	if n.callee = c.resolve(e, s.owner); n.callee == nil {
		return e.Pos.Errorf("expected a predicate or a definition, found the unknown name %q%s", e.Name, suggest.Hint(e.Name, c.callableNames()))
	}
	if err := c.checkThreshold(e, ""); err != nil {
		return err
	}
	if at := slices.Index(c.open, n.callee); at >= 0 {
		var cycle []string
		for _, d := range c.open[at:] {
			cycle = append(cycle, d.Name)
		}
		return e.Pos.Errorf("recursion is not allowed: %s calls %s", strings.Join(cycle, " calls "), e.Name)
	}
	if err := c.definition(n.callee); err != nil {
		return err
	}
	s.owner.calls = append(s.owner.calls, n.callee)
	params := make([]Param, len(n.callee.params))
	for i, v := range n.callee.params {
		if params[i] = (Param{v.name, v.kinds | Part, v.words}); v.asWord {
			params[i].Sort = Word
		}
	}
	return c.arguments(n, s, params)
}

// hidden reports whether a call means a definition, although a predicate has that name. A definition's call
// to its own name means the predicate, and so does a call that only the predicate fits.
func (c *checker) hidden(p Signature, call *syntax.Expr, caller *definition) bool {
	if !p.Yields || call.Bounds != nil && p.Unit != "" {
		return false
	}
	own := c.resolve(call, caller)
	if own == nil || own == caller || caller.builtinFile() != "" {
		return false
	}
	return len(own.Params) == len(call.Args) || len(p.Params) != len(call.Args)
}

func (c *checker) callableNames() []string {
	var names []string
	for _, p := range c.predicates {
		names = append(names, p.Name)
	}
	for _, d := range c.definitions {
		names = append(names, d.Name)
	}
	return append(names, syntax.Keywords...)
}

func (c *checker) arguments(n *node, s scope, params []Param) (err error) {
	e := n.source
	if len(e.Args) != len(params) {
		return n.wrongCount(params)
	}
	n.args = make([]argument, len(params))
	for i, term := range e.Args {
		param := params[i]
		switch {
		case term.Quoted:
			n.args[i], err = c.word(term, param)
		case term.Text != groundName || s.has(groundName):
			n.args[i], err = s.use(term, param)
		case param.Sort&Ground == 0 && (n.callee == nil || param.Sort == Word):
			err = term.Pos.Errorf("the %s of %s cannot be the ground", param.Name, e.Name)
		default:
			n.args[i] = theGround
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *node) wrongCount(params []Param) error {
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name
	}
	plural, where := "s", ""
	if len(params) == 1 {
		plural = ""
	}
	if n.callee != nil {
		where = fmt.Sprintf(", as defined at %s", n.callee.Pos)
	}
	e := n.source
	return e.Pos.Errorf("%s takes %d argument%s, got %d: expected %s(%s)%s", e.Name, len(params), plural, len(e.Args), e.Name, strings.Join(names, ", "), where)
}

func (c *checker) word(term syntax.Term, param Param) (argument, error) {
	if param.Sort&Word == 0 {
		return 0, term.Pos.Errorf(`expected a variable or "ground", found the quoted word %q; a definition cannot name one movie's objects`, term.Text)
	}
	if param.Words != nil && !slices.Contains(param.Words, term.Text) {
		return 0, term.Pos.Errorf("expected one of %q, found %q%s", param.Words, term.Text, suggest.Hint(term.Text, param.Words))
	}
	index := slices.Index(c.words, term.Text)
	if index < 0 {
		index, c.words = len(c.words), append(c.words, term.Text)
	}
	return argument(firstWord) - argument(index), nil
}

// use resolves a variable, and records what kind of thing the parameter makes it.
func (s scope) use(term syntax.Term, param Param) (argument, error) {
	wantsWord := param.Sort == Word
	for _, v := range slices.Backward(s.variables) {
		if v.name != term.Text {
			continue
		}
		if wantsWord {
			if v.asWord = true; v.words == nil {
				v.words = param.Words
			}
		} else if v.asEntity = true; !v.declared {
			v.kinds |= param.Sort & Ground
		}
		if v.asWord && v.asEntity {
			return 0, term.Pos.Errorf("%s cannot stand both for an object and for a quoted word", v.name)
		}
		return argument(v.slot), nil
	}
	if wantsWord {
		return 0, term.Pos.Errorf("expected a quoted word, such as %q, found %s", term.Text, term.Text)
	}
	names := []string{groundName}
	for _, v := range s.variables {
		names = append(names, v.name)
	}
	hint := suggest.Hint(term.Text, names)
	if hint == "" {
		hint = fmt.Sprintf(`; make it a parameter, or put "exists %s:" before all the phases that use it`, term.Text)
	}
	return 0, term.Pos.Errorf("expected one of %s, found the unknown variable %q%s", strings.Join(names, ", "), term.Text, hint)
}
