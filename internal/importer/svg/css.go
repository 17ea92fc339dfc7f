package svg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// declaration gives a property a value, in lower case but for a path's data.
type declaration struct {
	property, value string
	important       bool
}

// rule is a selector and what it declares. A selector list gives a rule for each of its selectors.
type rule struct {
	selector     cascadia.Sel
	declarations []declaration
	order        int
}

// cascade finds the styles of one file's elements.
type cascade struct {
	// rules are filed under an #id or .class that their subject must have, or under "", so that few are tried on each element.
	rules map[string][]rule
	count int
	// nodes has the elements in the form that selectors are matched against. It is nil if there are no rules.
	nodes map[*source.Element]*html.Node
	// tried counts the rules that were tried on an element.
	tried int
	// unread describes the parts of style sheets that are not applied.
	unread []string
}

func newCascade(root *source.Element, sheets []string) *cascade {
	c := &cascade{rules: map[string][]rule{}}
	for _, sheet := range sheets {
		c.readSheet(sheet)
	}
	if c.count > 0 {
		c.nodes = map[*source.Element]*html.Node{}
		c.mirror(root, &html.Node{Type: html.DocumentNode})
	}
	return c
}

func (c *cascade) mirror(e *source.Element, parent *html.Node) {
	node := &html.Node{Type: html.ElementNode, Data: strings.ToLower(e.Name)}
	for _, a := range e.Attributes {
		node.Attr = append(node.Attr, html.Attribute{Key: strings.ToLower(a.Name.Local), Val: a.Value})
	}
	parent.AppendChild(node)
	c.nodes[e] = node
	for _, child := range e.Children {
		c.mirror(child, node)
	}
}

func text(tokens []css.Token) string {
	var all strings.Builder
	for _, token := range tokens {
		all.Write(token.Data)
	}
	return strings.TrimSpace(all.String())
}

// readSheet passes over faulty rules, as a browser does.
func (c *cascade) readSheet(sheet string) {
	p := css.NewParser(parse.NewInputString(sheet), false)
	for {
		switch kind, _, data := p.Next(); kind {
		case css.ErrorGrammar:
			if !p.HasParseError() {
				return
			}
		case css.AtRuleGrammar:
			if string(data) == "@import" {
				c.unread = append(c.unread, "@import "+text(p.Values()))
			}
		case css.BeginAtRuleGrammar:
			switch name, condition := string(data), text(p.Values()); {
			case name == "@media" && slices.Contains([]string{"all", "screen", "only screen"}, strings.ToLower(condition)):
			case name == "@font-face" || strings.HasSuffix(name, "keyframes"): // an animation is reported where it is used
				c.readBlock(p)
			default:
				c.unread = append(c.unread, name+" "+condition)
				c.readBlock(p)
			}
		case css.BeginRulesetGrammar:
			selectors := slices.Clone(p.Values())
			c.addRules(selectors, c.readBlock(p))
		}
	}
}

// readBlock reads to the end of the block that is open, and returns its own declarations of the properties that matter here.
func (c *cascade) readBlock(p *css.Parser) (declarations []declaration) {
	for depth := 0; depth >= 0; {
		switch kind, _, data := p.Next(); kind {
		case css.ErrorGrammar:
			if !p.HasParseError() {
				return declarations
			}
		case css.BeginRulesetGrammar, css.BeginAtRuleGrammar:
			depth++
		case css.EndRulesetGrammar, css.EndAtRuleGrammar:
			depth--
		case css.DeclarationGrammar:
			if depth > 0 || !properties[string(data)] {
				continue
			}
			d := declaration{property: string(data), value: text(p.Values())}
			if d.property != "d" {
				d.value = strings.ToLower(d.value)
			}
			d.value, d.important = strings.CutSuffix(d.value, "!important")
			declarations = slices.DeleteFunc(declarations, func(old declaration) bool { return old.property == d.property && old.important == d.important })
			declarations = append(declarations, d)
		}
	}
	return declarations
}

// addRules files a rule for each selector of a list.
func (c *cascade) addRules(list []css.Token, declarations []declaration) {
	if len(declarations) == 0 {
		return
	}
	list = append(list, css.Token{TokenType: css.CommaToken})
	start, depth, key := 0, 0, ""
	for i, token := range list {
		switch kind := token.TokenType; {
		case kind == css.FunctionToken || kind == css.LeftBracketToken || kind == css.LeftParenthesisToken:
			depth++
		case kind == css.RightParenthesisToken || kind == css.RightBracketToken:
			depth--
		case depth > 0 || slices.Contains(token.Data, '\\'): // a name with an escape is not spelled as its element spells it
		case kind == css.HashToken:
			key = string(token.Data)
		case kind == css.IdentToken && i > 0 && string(list[i-1].Data) == ".":
			key = "." + string(token.Data)
		case kind == css.WhitespaceToken || kind == css.DelimToken && strings.ContainsAny(string(token.Data), ">+~"):
			key = "" // what came before a combinator is not the subject
		case kind == css.CommaToken:
			if selector, err := cascadia.Parse(text(list[start:i])); err != nil {
				c.unread = append(c.unread, text(list[start:i]))
			} else {
				c.rules[key] = append(c.rules[key], rule{selector, declarations, c.count})
				c.count++
			}
			start, key = i+1, ""
		}
	}
}

// style has what CSS declares for an element, weakest first.
type style struct {
	element      *source.Element
	declarations []declaration
}

// styleOf orders an element's declarations by specificity, and then by their order in the file. Its own style comes last.
func (c *cascade) styleOf(e *source.Element) style {
	s := style{element: e}
	for _, r := range c.matching(e) {
		s.declarations = append(s.declarations, r.declarations...)
	}
	if inline := e.Get("style"); inline != "" {
		s.declarations = append(s.declarations, c.readBlock(css.NewParser(parse.NewInputString(inline), true))...)
	}
	return s
}

func (c *cascade) matching(e *source.Element) (rules []rule) {
	if c.count == 0 {
		return nil
	}
	keys := []string{"", "#" + e.Get("id")}
	for class := range strings.FieldsSeq(e.Get("class")) {
		keys = append(keys, "."+class)
	}
	for _, key := range keys {
		for _, r := range c.rules[key] {
			c.tried++
			if c.tried <= maxTries && r.selector.Match(c.nodes[e]) {
				rules = append(rules, r)
			}
		}
	}
	slices.SortFunc(rules, func(a, b rule) int {
		first, second := a.selector.Specificity(), b.selector.Specificity()
		return cmp.Or(slices.Compare(first[:], second[:]), cmp.Compare(a.order, b.order))
	})
	return rules
}

// declared returns the value that CSS gives a property, or "".
func (s style) declared(property string) string {
	var winner declaration
	for _, d := range s.declarations {
		if d.property == property && (d.important || !winner.important) {
			winner = d
		}
	}
	return winner.value
}

// get returns a property's value by CSS, or else by the attribute of that name, or "".
func (s style) get(property string) string {
	if value := s.declared(property); value != "" {
		return value
	}
	return strings.ToLower(s.element.Get(property))
}
