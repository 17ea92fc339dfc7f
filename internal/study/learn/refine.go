package learn

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
)

// shared is a condition, with the number of aligned examples that fail it.
type shared struct {
	condition
	exceptions int
}

// exceptionShare is the share of examples that may fail a condition, since labels and perception both err.
const exceptionShare = 0.15

// sharedConditions returns what nearly all the examples that align with h have in common, the plainest first.
func (l *learner) sharedConditions(h hypothesis) (found []shared) {
	var examples []aligned
	for i := range l.examples {
		if a, ok := h.align(&l.examples[i]); ok {
			examples = append(examples, a)
		}
	}
	tried := []condition{{side: before}, {side: after}, {side: after, sometime: true}, {side: before, sometime: true}}
	if h.change == noChange {
		tried = []condition{{side: after}}
	}
	for _, c := range tried {
		for c.literal = range l.literals {
			s := shared{condition: c}
			for _, a := range examples {
				if !a.meets(c) {
					s.exceptions++
				}
			}
			implied := slices.Contains(found, shared{throughout(c.literal, c.side), s.exceptions})
			if len(examples) > 0 && float64(s.exceptions) <= exceptionShare*float64(len(examples)) && !implied {
				found = append(found, s)
			}
		}
	}
	return found
}

// leastGeneral returns h with all that its examples have in common among the roles, as long as they are still found.
// What is false of them all is left out, as in the paper, unless it is true on the other side of the key.
func (l *learner) leastGeneral(h hypothesis) hypothesis {
	labelled := slices.DeleteFunc(slices.Clone(l.clips), func(c *Clip) bool { return len(c.labels.Events) == 0 })
	hits := l.score(h, labelled).Hit
	common := l.sharedConditions(h)
	for _, s := range common {
		others, _ := countOthers(l.literals[s.literal].args)
		isCandidate := others == 0 && l.essential(s, common) && !slices.Contains(h.conditions, s.condition)
		if isCandidate && l.score(h.with(s.condition), labelled).Hit >= hits {
			h = h.with(s.condition)
		}
	}
	return h
}

// essential reports whether all examples share the condition, and it is either positive or the loss of something.
func (l *learner) essential(s shared, common []shared) bool {
	if s.exceptions > 0 {
		return false
	}
	if !l.literals[s.literal].negated {
		return true
	}
	return !s.sometime && slices.Contains(common, shared{condition: s.reversed()})
}

// core returns the start with its change, and the relations of force that all its examples have or that all of them lose.
func (l *learner) core(h hypothesis, common []shared) hypothesis {
	if h.change != noChange {
		h = h.with(throughout(negation(h.change), before)).with(throughout(h.change, after))
	}
	for _, s := range common {
		if l.essential(s, common) && !s.sometime && l.literals[s.literal].basic && !slices.Contains(h.conditions, s.condition) {
			h = h.with(s.condition)
		}
	}
	for role := range l.roles {
		if l.mentions(h, role) > 0 {
			continue
		}
		options := slices.DeleteFunc(slices.Clone(common), func(s shared) bool { return !l.literals[s.literal].mentions(role) })
		if len(options) > 0 {
			h = h.with(slices.MinFunc(options, func(a, b shared) int {
				return cmp.Or(a.exceptions-b.exceptions, l.readingOrder(a.condition, b.condition))
			}).condition)
		}
	}
	return h
}

func (l *learner) mentions(h hypothesis, role int) (count int) {
	for _, c := range h.conditions {
		if l.literals[c.literal].mentions(role) {
			count++
		}
	}
	return count
}

const (
	// maxAdded is how many conditions are added to the core. More would only learn the corpus by heart.
	maxAdded = 5
	// maxProbes is against how many false matches each condition is held.
	maxProbes = 50
	// maxFinalists is how many of the conditions that most of them lack are scored on the whole corpus.
	maxFinalists = 5
)

// refine builds the core of a hypothesis, then adds the shared conditions that rule out the most false matches.
func (l *learner) refine(start hypothesis, rival scored) scored {
	common := l.sharedConditions(start)
	if len(common) == 0 {
		return scored{}
	}
	best := l.score(l.core(start, common), l.clips)
	for range maxAdded {
		atBest := scored{Counts: corpus.Counts{Hit: best.Hit, Missed: best.Missed}, additions: best.additions + 1}
		if best.False == 0 || !atBest.beats(rival) || l.ctx.Err() != nil {
			break
		}
		current := best
		for _, c := range l.finalists(current, common) {
			if candidate := l.score(current.with(c), l.clips); candidate.better(best) {
				best = candidate
				best.additions = current.additions + 1 + l.indirection(c)
			}
		}
		if !best.better(current) {
			break
		}
	}
	return best
}

// finalists returns the conditions that promise to help most. Among equals, those come first that
// use the plainest predicate, and then those about the thing, agents aside, that the definition is most about.
func (l *learner) finalists(s scored, common []shared) []condition {
	type trial struct {
		condition
		gain, focus int
	}
	probes := make([]aligned, min(len(s.wrong), maxProbes))
	for i := range probes {
		probes[i] = s.alignAt(l.counterexample(s.wrong[i*len(s.wrong)/len(probes)]))
	}
	var trials []trial
	for _, c := range common {
		if slices.Contains(s.conditions, c.condition) {
			continue
		}
		t := trial{condition: c.condition, gain: -c.exceptions * len(probes)}
		for _, probe := range probes {
			if !probe.meets(c.condition) {
				t.gain += len(s.wrong)
			}
		}
		for role := range l.roles {
			if l.literals[c.literal].mentions(role) && !l.acts(s.hypothesis, role) {
				t.focus = max(t.focus, l.mentions(s.hypothesis, role))
			}
		}
		if t.gain > 0 {
			trials = append(trials, t)
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int {
		return cmp.Or(b.gain-a.gain, l.intricacy(a.condition)-l.intricacy(b.condition), b.focus-a.focus)
	})
	var conditions []condition
	for _, t := range trials[:min(len(trials), maxFinalists)] {
		conditions = append(conditions, t.condition)
	}
	return conditions
}

// indirection counts the ways in which a condition looks beyond the roles and the moment. Each makes a chance fit likelier.
func (t terms) indirection(c condition) int {
	count, _ := countOthers(t.literals[c.literal].args)
	if c.sometime {
		count++
	}
	return count
}

// intricacy orders conditions by their indirection and then their predicate, but puts first what a thing is.
func (l *learner) intricacy(c condition) int {
	name := l.literals[c.literal].predicate
	if name == agentPredicate && !c.sometime {
		return -1
	}
	return l.indirection(c)*len(l.Predicates) + slices.IndexFunc(l.Predicates, func(p events.Signature) bool { return p.Name == name })
}

// simplify drops each condition that says nothing new about the examples, if the score does not suffer.
func (l *learner) simplify(s scored) scored {
	for _, c := range slices.Backward(slices.Clone(s.conditions)) {
		if rest := s.without(c); l.mayBeRedundant(rest, c) {
			if shorter := l.score(rest, l.clips); !s.better(shorter) {
				s = shorter
			}
		}
	}
	return s
}

// mayBeRedundant reports whether c is worth trying to drop from a hypothesis with the other conditions: it was added only to rule out
// false matches, or in the examples' whole clips it holds wherever the rest of its side does.
func (l *learner) mayBeRedundant(rest hypothesis, c condition) bool {
	lit := &l.literals[c.literal]
	switch {
	case rest.change != noChange && positive(c.literal) == positive(rest.change):
		return false
	case lit.predicate == agentPredicate && !lit.negated:
		return slices.Contains(rest.conditions, throughout(c.literal, before))
	case !lit.basic || c.sometime:
		return true
	case l.tellsOfRole(rest, c):
		return false
	}
	varies, tried := false, map[casting]bool{}
	for _, e := range l.examples {
		if tried[e.casting] {
			continue
		}
		tried[e.casting] = true
		varies = varies || len(e.holds[negation(c.literal)]) > 0
		frames := e.clip.whole()
		for _, other := range rest.conditions {
			if other.side == c.side && !other.sometime {
				frames = frames.Intersect(e.holds[other.literal])
			}
		}
		if len(frames.Subtract(e.holds[c.literal])) > 0 {
			return false
		}
	}
	return varies || len(lit.args) == 1 // a relation that never fails gives no evidence that it follows from the rest
}

// tellsOfRole reports whether c is all that its side says about some role, and reverses what the other side says.
func (l *learner) tellsOfRole(rest hypothesis, c condition) bool {
	for role := range l.roles {
		said := func(other condition) bool { return other.side == c.side && l.literals[other.literal].mentions(role) }
		if said(c) && !slices.ContainsFunc(rest.conditions, said) && slices.Contains(rest.conditions, c.reversed()) {
			return true
		}
	}
	return false
}
