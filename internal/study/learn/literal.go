package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// What can stand as an argument, besides a role's index.
const (
	theGround = -1 - iota
	something // any object, or the ground
	aWord
)

type argument struct {
	role int
	word string
}

// literal is a predicate about a verb's roles, or its negation. Literals 2i and 2i+1 are each other's negation.
type literal struct {
	predicate string
	args      []argument
	negated   bool
	text      string
	// basic marks the relations of force, which a definition keeps whether or not the corpus shows them to matter.
	basic bool
}

const agentPredicate = "agent"

var basicPredicates = []string{timeline.Supported, timeline.Supports, timeline.Contacts, timeline.Attached, agentPredicate}

func negation(literal int) int { return literal ^ 1 }

func (l *literal) mentions(role int) bool { return slices.Contains(l.args, argument{role: role}) }

// vocabulary lists the literals that can be said of the roles, the plainest first.
func vocabulary(predicates []events.Signature, roles []string, clips []*Clip) []literal {
	var plain, roundabout []literal
	for _, predicate := range withoutQuantities(predicates) {
		choices := make([][]argument, len(predicate.Params))
		for i, param := range predicate.Params {
			choices[i] = argumentsFor(param, roles, clips)
		}
		for _, args := range combinations(choices) {
			others, ok := countOthers(args)
			if !ok {
				continue
			}
			yes := literal{predicate: predicate.Name, args: args, basic: others == 0 && slices.Contains(basicPredicates, predicate.Name)}
			no := yes
			yes.text, no.text, no.negated = yes.format(roles), "not "+yes.format(roles), true
			if others == 0 {
				plain = append(plain, yes, no)
			} else {
				roundabout = append(roundabout, yes, no)
			}
		}
	}
	return append(plain, roundabout...)
}

func argumentsFor(param events.Param, roles []string, clips []*Clip) (options []argument) {
	if param.Sort == events.Word {
		for _, word := range wordsOf(param, clips...) {
			if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r == '"' || r < ' ' }) {
				options = append(options, argument{aWord, word})
			}
		}
		return options
	}
	if param.Sort&events.Object == 0 {
		return nil
	}
	for role := range roles {
		options = append(options, argument{role: role})
	}
	if param.Sort&events.Ground != 0 && !slices.Contains(roles, "ground") {
		options = append(options, argument{role: theGround})
	}
	return append(options, argument{role: something})
}

// countOthers counts the objects that are no role. A literal has at most one, at least one role, and no role twice.
func countOthers(args []argument) (others int, ok bool) {
	roles := 0
	for i, arg := range args {
		switch {
		case arg.role == aWord:
		case arg.role < 0:
			others++
		case slices.Contains(args[:i], arg):
			return 0, false
		default:
			roles++
		}
	}
	return others, roles > 0 && others <= 1
}

func (l *literal) format(roles []string) string {
	other := "other"
	for slices.Contains(roles, other) {
		other += "'"
	}
	terms, layout := make([]string, len(l.args)), "%s(%s)"
	for i, arg := range l.args {
		switch arg.role {
		case aWord:
			terms[i] = `"` + arg.word + `"`
		case theGround:
			terms[i] = "ground"
		case something:
			terms[i], layout = other, "(exists "+other+": %s(%s))"
		default:
			terms[i] = syntax.QuoteName(roles[arg.role])
		}
	}
	return fmt.Sprintf(layout, l.predicate, strings.Join(terms, ", "))
}

// frames returns where the literal is true of the entities in the roles.
func (l *literal) frames(c *Clip, cast []int) timeline.Spans {
	pattern := make([]events.Term, len(l.args))
	for i, arg := range l.args {
		switch arg.role {
		case aWord:
			pattern[i].Word = arg.word
		case something:
			pattern[i].Entity = events.Free
		case theGround:
			if pattern[i].Entity = slices.IndexFunc(c.entities, func(e events.Entity) bool { return e.Sort == events.Ground }); pattern[i].Entity < 0 {
				pattern[i].Entity = len(c.entities) // of which nothing holds
			}
		default:
			pattern[i].Entity = cast[arg.role]
		}
	}
	var yes, unknown timeline.Spans
	for _, fact := range c.Facts(l.predicate, pattern) {
		yes, unknown = yes.Union(fact.True), unknown.Union(fact.Unknown)
	}
	if l.negated {
		return timeline.Spans{{End: c.frames - 1}}.Subtract(yes.Union(unknown))
	}
	return yes
}
