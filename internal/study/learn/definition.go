package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/language/syntax"
)

// sense is a hypothesis, with the roles and literals to which it refers.
type sense struct {
	terms
	hypothesis
	// distinguishing lists the conditions that were chosen to rule out wrong bags.
	distinguishing []condition
}

// differences puts the distinguishing conditions into words.
func (s sense) differences() (texts []string) {
	for _, c := range s.distinguishing {
		text := s.literals[c.literal].format(s.roles)
		if c.sometime {
			text = "sometime " + text
		}
		if s.change != noChange {
			text += [sides]string{before: " before the key", after: " from the key on"}[c.side]
		}
		texts = append(texts, text)
	}
	return texts
}

// definition applies where any of its senses does, unless one of its exceptions holds anywhere in the clip.
type definition struct{ senses, exceptions []sense }

// lineWidth is where a long phase is broken.
const lineWidth = 100

// roles returns those that every sense has.
func (d definition) roles() []string {
	if len(d.senses) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.senses[0].roles), func(role string) bool {
		return slices.ContainsFunc(d.senses, func(s sense) bool { return !slices.Contains(s.roles, role) })
	})
}

// source writes the definition in the event language.
func (d definition) source(verb string) string {
	var alternatives []string
	for _, s := range d.senses {
		own := slices.DeleteFunc(slices.Clone(s.roles), func(role string) bool { return slices.Contains(d.roles(), role) })
		alternatives = append(alternatives, quantifier(own)+s.formula(s.roles, "key "))
	}
	body := either(alternatives)
	if len(d.exceptions) > 0 {
		var exceptions []string
		for _, s := range d.exceptions {
			primed := make([]string, len(s.roles))
			for i, role := range s.roles {
				primed[i] = role + "'"
			}
			exceptions = append(exceptions, quantifier(primed)+s.formula(primed, ""))
		}
		body = enclosed(body) + "\nduring (whole true and never\n  " + strings.ReplaceAll(enclosed(either(exceptions)), "\n", "\n  ") + ")"
	}
	body = strings.ReplaceAll(strings.ReplaceAll(body, "\n", "\n    "), "  ;[", ";[")
	return fmt.Sprintf("verb %s(%s) =\n    %s\n", syntax.QuoteName(verb), syntax.QuoteNames(d.roles(), ", "), body)
}

// quantifier binds roles that the verb does not report.
func quantifier(roles []string) string {
	if len(roles) == 0 {
		return ""
	}
	return "exists object " + syntax.QuoteNames(roles, ", object ") + ":\n"
}

func enclosed(formula string) string { return "( " + strings.ReplaceAll(formula, "\n", "\n  ") + ")" }

func either(formulas []string) string {
	if len(formulas) == 1 {
		return formulas[0]
	}
	for i := range formulas {
		formulas[i] = enclosed(formulas[i])
	}
	return strings.Join(formulas, "\nor\n")
}

// formula writes the sense with the given names for its roles, and the given mark before its key.
func (s sense) formula(names []string, key string) string {
	if s.change == noChange {
		return s.phase(names, after)
	}
	return fmt.Sprintf("%s\n;[%.3g s]\n%s%s", s.phase(names, before), 2*s.blur+gapAllowance, key, s.phase(names, after))
}

func (s sense) phase(names []string, side int) string {
	var always, sometimes []string
	for _, c := range slices.SortedFunc(slices.Values(s.conditions), s.readingOrder) {
		if c.side == side && c.sometime {
			sometimes = append(sometimes, "and sometime "+s.literals[c.literal].format(names))
		} else if c.side == side {
			always = append(always, "and "+s.literals[c.literal].format(names))
		}
	}
	if len(always) == 0 {
		always = []string{"true"}
	}
	pieces := append(always, sometimes...)
	pieces[0] = strings.TrimPrefix(pieces[0], "and ")
	switch {
	case s.shortest[side] == 0:
	case len(sometimes) > 0 || s.longest[side] > 0:
		pieces = append(pieces, fmt.Sprintf("lasting %g s to %g s", s.shortest[side], s.reach(side)))
	default:
		pieces = append(pieces, fmt.Sprintf("lasting >= %g s", s.shortest[side]))
	}
	text, width := pieces[0], len(pieces[0])
	for _, piece := range pieces[1:] {
		separator := " "
		width += 1 + len(piece)
		if width > lineWidth {
			separator, width = "\n  ", len(piece)
		}
		text += separator + piece
	}
	return text
}

// readingOrder puts what is so before what is not, and who acts first of all.
func (t terms) readingOrder(a, b condition) int {
	rank := func(c condition) int {
		switch lit := &t.literals[c.literal]; {
		case lit.negated:
			return len(t.literals) + c.literal
		case lit.predicate == agentPredicate:
			return c.literal - len(t.literals)
		}
		return c.literal
	}
	return rank(a) - rank(b)
}
