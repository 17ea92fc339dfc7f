package learn

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

// The roles of a word that is learned without any. A third thing is named for what it turns out to be.
const (
	agentRole   = "agent"
	patientRole = "patient"
	thirdRole   = "goal"
)

// frames lists the sets of roles that are tried. Each role is linked to the next by a touch, a hold or the like.
var frames = [][]string{{agentRole, patientRole}, {patientRole}, {agentRole, patientRole, thirdRole}, {patientRole, thirdRole}, {agentRole}}

// linkPredicates hold only of things that have to do with each other.
var linkPredicates = []string{
	timeline.Supports, timeline.Contacts, timeline.Attached, "support-kind", "support-from", "rests-on", "contact-from",
	"grips", "collides", "strikes", "propels", "sliding", "rolling", "inside", "within-rim", "tight-fit",
}

// places lists where a literal can stand in a definition.
var places = []condition{{side: after}, {side: before}, {side: after, sometime: true}, {side: before, sometime: true}}

// conditionSet has a bit for each literal in each of the places.
type conditionSet []uint64

func (s conditionSet) has(i int) bool { return s[i/64]>>(i%64)&1 == 1 }

func (s conditionSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (t terms) conditionAt(i int) condition {
	c := places[i/len(t.literals)]
	c.literal = i % len(t.literals)
	return c
}

// moment is a frame at which something changes for some things in a bag, with the conditions that they meet around it.
type moment struct {
	bag   int
	meets conditionSet
}

// survey is all the moments of the bags, for one set of roles and one timing.
type survey struct {
	terms
	timing
	moments []moment
	// onsets lists, for each literal, the moments at which it becomes true and stays so, in order. It is nil for states.
	onsets [][]int32
	// sorts are the conditions that say which role is an agent and which is not.
	sorts []condition
	// prices is by condition, and links says which pairs of roles a condition links.
	prices []float64
	links  []linkSet
}

// linkSet has bit i set where role i is linked to role i+1.
type linkSet uint8

// momentTimings are tried for a change. Those without a first side are tried for a state.
var momentTimings = []timing{
	{shortest: [sides]float64{0.1, 0.1}},
	{blur: 0.05, shortest: [sides]float64{0.1, 0.1}},
	{shortest: [sides]float64{0, 0.1}},
	{},
}

func (t timing) isState() bool { return t.shortest[before] == 0 }

// surveys looks over the bags under every set of roles and every timing.
func (t Task) surveys(bags []bag) (all []*survey) {
	var clips []*Clip
	for _, b := range bags {
		clips = append(clips, b.clip)
	}
	clips = slices.Compact(clips)
	for _, roles := range frames {
		speech, first := termsFor(t.Predicates, roles, clips), len(all)
		for _, timing := range momentTimings {
			all = append(all, newSurvey(speech, timing))
		}
		for i, b := range bags {
			for _, cast := range b.clip.casts(roles) {
				e := &example{clip: b.clip, holds: speech.timeline(b.clip, cast)}
				for _, s := range all[first:] {
					s.add(i, b.frames, e)
				}
			}
		}
	}
	return all
}

func newSurvey(t terms, timing timing) *survey {
	s := &survey{terms: t, timing: timing}
	side, used := after, places[:1]
	if !timing.isState() {
		side, used, s.onsets = before, places, make([][]int32, len(t.literals))
	}
	for i := range len(used) * len(t.literals) {
		c := t.conditionAt(i)
		links := t.literals[c.literal].links()
		if t.roles[0] == agentRole && c.side == after && c.sometime {
			links &^= 1 // an agent that only comes to the patient later has not brought the change about
		}
		s.prices, s.links = append(s.prices, t.price(c)), append(s.links, links)
	}
	for i, lit := range t.literals {
		if lit.predicate != agentPredicate {
			continue
		}
		if role := t.roles[lit.args[0].role]; role == agentRole && !lit.negated || role == patientRole && lit.negated {
			s.sorts = append(s.sorts, condition{literal: i, side: side})
		}
	}
	return s
}

func (l *literal) links() (set linkSet) {
	if l.negated || !slices.Contains(linkPredicates, l.predicate) {
		return 0
	}
	if a, b := l.args[0].role, l.args[1].role; min(a, b) >= 0 && max(a, b) == min(a, b)+1 {
		set = 1 << min(a, b)
	}
	return set
}

// add takes in the moments of one cast within some frames.
func (s *survey) add(bag int, within timeline.Spans, e *example) {
	changes := make([][]int, e.clip.frames) // the literals that become true in each frame
	for literal, spans := range e.holds {
		for _, span := range spans {
			if e.holds[negation(literal)].Contains(span.Start - 1) {
				changes[span.Start] = append(changes[span.Start], literal)
			}
		}
	}
	for _, span := range within {
		for frame := span.Start; frame <= span.End; frame++ {
			a := s.around(e, frame)
			if e.clip.frames == 1 { // a still picture meets every bound
				a.least[after] = timeline.Span{}
			}
			lasting := slices.DeleteFunc(changes[frame], func(literal int) bool {
				return !a.meets(condition{literal, after, false}) || !s.isState() && !a.meets(condition{negation(literal), before, false})
			})
			if len(lasting) == 0 && !(s.isState() && frame == span.Start) {
				continue
			}
			for i := 0; i < len(lasting) && !s.isState(); i++ {
				s.onsets[lasting[i]] = append(s.onsets[lasting[i]], int32(len(s.moments)))
			}
			s.moments = append(s.moments, moment{bag, s.conditionsMet(a)})
		}
	}
}

func (s *survey) conditionsMet(a aligned) conditionSet {
	set := make(conditionSet, (len(s.prices)+63)/64)
	for literal, spans := range a.holds {
		for place, i := 0, literal; len(spans) > 0 && i < len(s.prices); place, i = place+1, i+len(s.literals) {
			if a.meets(condition{literal, places[place].side, places[place].sometime}) {
				set[i/64] |= 1 << (i % 64)
			}
		}
	}
	return set
}

// casts lists the ways to fill the roles with different things, each of which is at some time linked to the next.
func (c *Clip) casts(roles []string) [][]int {
	linked := map[[2]int]bool{}
	for _, predicate := range linkPredicates {
		for _, fact := range c.facts[predicate] {
			if a, b := fact.Args[0].Entity, fact.Args[1].Entity; len(fact.True) > 0 {
				linked[[2]int{a, b}], linked[[2]int{b, a}] = true, true
			}
		}
	}
	casts := [][]int{nil}
	for _, role := range roles {
		var longer [][]int
		for _, cast := range casts {
			for entity := range c.entities {
				linkedToLast := cast == nil || linked[[2]int{cast[len(cast)-1], entity}]
				if linkedToLast && c.canFill(role, entity, roles) && !slices.Contains(cast, entity) {
					longer = append(longer, append(slices.Clip(cast), entity))
				}
			}
		}
		casts = longer
	}
	return casts
}

// canFill lets a third thing be an agent only beside another, as a recipient is.
func (c *Clip) canFill(role string, entity int, roles []string) bool {
	isAgent := len(c.Facts(agentPredicate, []events.Term{{Entity: entity}})) > 0
	if role == thirdRole {
		return c.entities[entity].Sort != events.Part && (!isAgent || roles[0] == agentRole)
	}
	return c.entities[entity].Sort == events.Object && isAgent == (role == agentRole)
}

func (t terms) indexOf(c condition) int {
	return slices.Index(places, condition{side: c.side, sometime: c.sometime})*len(t.literals) + c.literal
}
