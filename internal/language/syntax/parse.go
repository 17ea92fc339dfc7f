package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
)

// maxNesting bounds the parser's recursion. Formulas that people write nest a few levels.
const maxNesting = 100

// parser reads by recursive descent. After its first error every token is the end of the file, so all loops end.
type parser struct {
	scanner
	token, ahead token
	aheadErr     error
	lastEnd      int // of the token before
	depth        int
	err          error
}

// Parse reads the definitions of one file. An error begins with file:line:column.
func Parse(name, text string) ([]*Definition, error) {
	p := &parser{scanner: scanner{text: text, pos: Pos{name, 1, 1}}}
	if err := p.checkEncoding(); err != nil {
		return nil, err
	}
	p.take()
	p.take()
	var definitions []*Definition
	for p.token.kind != endOfFile {
		definitions = append(definitions, p.definition())
	}
	if p.err != nil {
		return nil, p.err
	}
	return definitions, nil
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.token, p.ahead = token{}, token{}
}

// expected fails at the current token, suggesting one of the likely words if the token resembles it.
func (p *parser) expected(what string, likely ...string) {
	hint := ""
	if p.token.kind == bareName {
		hint = suggest.Hint(p.token.text, likely)
	}
	p.fail(p.token.pos.Errorf("expected %s, found %s%s", what, p.token, hint))
}

func (p *parser) take() token {
	taken := p.token
	if p.aheadErr != nil {
		p.fail(p.aheadErr)
	}
	if p.err == nil {
		p.lastEnd, p.token = taken.end, p.ahead
		p.ahead, p.aheadErr = p.next()
	}
	return taken
}

func (p *parser) accept(text string) bool {
	found := p.token.is(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(text, purpose string) {
	if !p.accept(text) {
		p.expected(fmt.Sprintf("%q %s", text, purpose))
	}
}

// since returns the text from the token to the last one taken.
func (p *parser) since(first token) string {
	if p.err != nil {
		return ""
	}
	return p.text[first.start:p.lastEnd]
}

func (t token) opensDefinition() bool { return t.is("verb") || t.is("define") || t.is("minor") }

func (t token) isSign() bool {
	return slices.ContainsFunc([]string{"<", "<=", "=", "!=", ">=", ">"}, t.is)
}

func (t token) isKeyword() bool { return t.kind == bareName && slices.Contains(Keywords, t.text) }

// definition = ("define" | ["minor"] "verb") name "(" [name {"," name}] ")" "=" formula
func (p *parser) definition() *Definition {
	first := p.token
	d := &Definition{Comment: strings.TrimSpace(p.text[first.comment:first.start]), Minor: p.accept("minor")}
	if d.Verb = p.accept("verb"); !d.Verb && d.Minor {
		p.expected(`"verb" after "minor"`, "verb")
	} else if !d.Verb && !p.accept("define") {
		p.expected(`"verb", "minor verb" or "define"`, "verb", "minor", "define")
	}
	if p.token.isKeyword() {
		p.fail(p.token.pos.Errorf("%s is a keyword; to use it as a name, write `%s`", p.token, p.token.text))
	}
	name := p.name("a name for the definition")
	d.Name, d.Pos = name.Text, name.Pos
	d.Params = p.list(d.Name, func() Term { return p.name("a parameter's name") })
	p.expect("=", "after the parameters")
	d.Body = p.formula()
	d.Text = p.since(first)
	if p.token.kind != endOfFile && !p.token.opensDefinition() {
		p.expectedOperator("the next definition")
	}
	return d
}

func (p *parser) expectedOperator(orElse string) {
	likely := slices.Concat([]string{"and", "or", "lasting", "verb", "define", "minor"}, Relations)
	if p.token.opensDefinition() {
		likely = nil
	}
	p.expected(`"and", "or", ";", "lasting", a relation such as "before", or `+orElse, likely...)
}

func (p *parser) name(what string) Term {
	if !p.token.isName() {
		p.expected(what)
	}
	t := p.take()
	return Term{Text: t.text, Pos: t.pos}
}

// term = name | word
func (p *parser) term() Term {
	if p.token.kind != word {
		return p.name(`a variable, "ground" or a quoted word`)
	}
	t := p.take()
	return Term{t.text, t.pos, true}
}

func (p *parser) list(owner string, item func() Term) []Term {
	if !p.accept("(") {
		p.expected(fmt.Sprintf(`"(" after %q`, owner))
	}
	if p.accept(")") {
		return nil
	}
	terms := append(make([]Term, 0, 3), item())
	for p.accept(",") {
		terms = append(terms, item())
	}
	if !p.accept(")") {
		p.expected(`"," or ")"`)
	}
	return terms
}

// bounds = comparison duration | duration "to" duration
func (p *parser) bounds() []Bound {
	if p.token.isSign() && !p.token.is("!=") {
		return []Bound{p.duration(p.take().text)}
	}
	if p.token.kind != number {
		p.expected(`a bound such as ">= 0.2 s" or "0.1 s to 0.5 s"`)
	}
	least := p.duration(">=")
	p.expect("to", `and a second duration (for one bound, write "lasting >= ..." or "lasting <= ...")`)
	pos := p.token.pos
	most := p.duration("<=")
	if least.InFrames == most.InFrames && most.Amount < least.Amount {
		p.fail(pos.Errorf("this duration is shorter than the one before it"))
	}
	return []Bound{least, most}
}

// threshold = ("<" | "<=" | ">=" | ">") number
func (p *parser) threshold() Bound {
	sign := p.take()
	if sign.is("=") || sign.is("!=") {
		p.fail(sign.pos.Errorf(`expected "<", "<=", ">=" or ">", found %s; a measurement is never exact`, sign))
	}
	amount, err := strconv.ParseFloat(p.token.text, 64)
	if p.token.kind != number || err != nil {
		p.expected(fmt.Sprintf("a number after %s", sign))
	}
	p.take()
	operators := slices.Concat(Keywords, Relations)
	switch next := p.token; {
	case next.is(",") && p.ahead.kind == number:
		p.fail(next.pos.Errorf(`expected a decimal point, as in "1.5", found ","`))
	case slices.ContainsFunc([]string{"s", "ms", "frame", "frames"}, next.is):
		p.fail(sign.pos.Errorf(`to bound a duration, write "lasting" before %s`, sign))
	case next.kind == bareName && suggest.Hint(next.text, operators) == "":
		p.fail(next.pos.Errorf("expected the number alone, found %s after it; each quantity has one unit, which is not written", next))
	}
	return Bound{Comparison: sign.text, Amount: amount}
}

// duration = number ("s" | "ms" | "frame" | "frames")
func (p *parser) duration(comparison string) Bound {
	amount, err := strconv.ParseFloat(p.token.text, 64)
	if p.token.kind != number || err != nil {
		p.expected(`a duration such as "0.2 s"`)
	}
	pos := p.take().pos
	b := Bound{Comparison: comparison, Amount: amount}
	switch {
	case amount < 0:
		p.fail(pos.Errorf("a duration cannot be negative"))
	case p.accept("s"):
	case p.accept("ms"):
		b.Amount /= 1000
	case p.accept("frame") || p.accept("frames"):
		if b.InFrames = true; amount != float64(int64(amount)) {
			p.fail(pos.Errorf("expected a whole number of frames"))
		}
	case p.token.is(",") && p.ahead.kind == number:
		p.fail(p.token.pos.Errorf(`expected a decimal point, as in "0.2 s", found ","`))
	default:
		p.expected(`the unit "s", "ms" or "frames"`, "frames")
	}
	return b
}
