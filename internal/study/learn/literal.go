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
	// basic marks the relations of force, which a definition keeps whether or not the corpus shows them to matter.
	basic bool
	// repeat marks the mirror image of a symmetric literal. It holds nowhere, so that it is never chosen.
	repeat bool
}

// terms is what can be said of some roles.
type terms struct {
	roles    []string
	literals []literal
}

func termsFor(predicates []events.Signature, roles []string, clips []*Clip) terms {
	literals, isSymmetric := vocabulary(predicates, roles, clips), map[string]bool{}
	for _, p := range predicates {
		isSymmetric[p.Name] = len(p.Params) == 2 && symmetric(p.Name, clips)
	}
	for i := range literals {
		a := &literals[i]
		a.repeat = isSymmetric[a.predicate] && slices.ContainsFunc(literals[:i], func(b literal) bool {
			return a.predicate == b.predicate && a.args[0] == b.args[1] && a.args[1] == b.args[0]
		})
	}
	return terms{roles, literals}
}

// symmetric reports whether a predicate of two objects holds somewhere, and always both ways.
func symmetric(predicate string, clips []*Clip) bool {
	seen := false
	for _, c := range clips {
		for _, fact := range c.facts[predicate] {
			if fact.Args[1].Word != "" {
				return false
			}
			if c.entities[fact.Args[0].Entity].Sort != events.Object || c.entities[fact.Args[1].Entity].Sort != events.Object {
				continue
			}
			mirror := c.Facts(predicate, []events.Term{fact.Args[1], fact.Args[0]})
			seen = true
			if len(mirror) == 0 || !slices.Equal(mirror[0].True, fact.True) {
				return false
			}
		}
	}
	return seen
}

// timeline returns the frames in which each literal is true of the entities in the roles.
func (t terms) timeline(c *Clip, cast []int) []timeline.Spans {
	holds := make([]timeline.Spans, len(t.literals))
	for i := 0; i < len(holds); i += 2 {
		if !t.literals[i].repeat {
			holds[i], holds[negation(i)] = t.literals[i].frames(c, cast)
		}
	}
	return holds
}

const agentPredicate = "agent"

var basicPredicates = []string{timeline.Supported, timeline.Supports, timeline.Contacts, timeline.Attached, agentPredicate}

func negation(literal int) int { return literal ^ 1 }

// positive returns the literal itself, or the one of which it is the negation.
func positive(literal int) int { return literal &^ 1 }

func (l *literal) mentions(role int) bool { return slices.Contains(l.args, argument{role: role}) }

// vocabulary lists the literals that can be said of the roles, the plainest first.
func vocabulary(predicates []events.Signature, roles []string, clips []*Clip) []literal {
	var plain, indirect []literal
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
			no.negated = true
			if others == 0 {
				plain = append(plain, yes, no)
			} else {
				indirect = append(indirect, yes, no)
			}
		}
	}
	return append(plain, indirect...)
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
	if l.negated {
		layout = "not " + layout
	}
	return fmt.Sprintf(layout, l.predicate, strings.Join(terms, ", "))
}

// frames returns where the literal's predicate is true of the entities in the roles, and where it is false.
func (l *literal) frames(c *Clip, cast []int) (yes, no timeline.Spans) {
	pattern := make([]events.Term, len(l.args))
	for i, arg := range l.args {
		switch arg.role {
		case aWord:
			pattern[i].Word = arg.word
		case something:
			pattern[i].Entity = events.Free
		case theGround:
			pattern[i].Entity = slices.IndexFunc(c.entities, func(e events.Entity) bool { return e.Sort == events.Ground })
			if pattern[i].Entity < 0 {
				pattern[i].Entity = len(c.entities) // of which nothing holds
			}
		default:
			pattern[i].Entity = cast[arg.role]
		}
	}
	var unknown timeline.Spans
	for _, fact := range c.Facts(l.predicate, pattern) {
		yes, unknown = yes.Union(fact.True), unknown.Union(fact.Unknown)
	}
	return yes, c.whole().Subtract(yes.Union(unknown))
}
