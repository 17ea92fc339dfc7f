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

// roleSets lists the sets of roles that are tried. Each role is linked to the next by a touch, a hold or the like.
var roleSets = [][]string{{agentRole, patientRole}, {patientRole}, {agentRole, patientRole, thirdRole}, {patientRole, thirdRole}, {agentRole}}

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
func (s conditionSet) add(i int)      { s[i/64] |= 1 << (i % 64) }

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
	// places are those in which a literal can stand under this timing.
	places  []condition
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

func (s linkSet) has(role int) bool { return s>>role&1 == 1 }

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
	for _, roles := range roleSets {
		sayable, first := termsFor(t.Predicates, roles, clips), len(all)
		for _, timing := range momentTimings {
			all = append(all, newSurvey(sayable, timing))
		}
		var histories []history
		for i, b := range bags {
			if i == 0 || b.clip != bags[i-1].clip {
				histories = sayable.histories(b.clip)
			}
			for _, h := range histories {
				for _, s := range all[first:] {
					s.add(i, b.frames, h)
				}
			}
		}
	}
	return all
}

// history is all that is true of one cast throughout a clip.
type history struct {
	*example
	// changes lists, by frame, the literals that become true.
	changes map[int][]int
}

// histories returns one for each way to fill the roles in a clip.
func (t terms) histories(c *Clip) (all []history) {
	for _, cast := range c.casts(t.roles) {
		h := history{&example{casting: casting{clip: c}, holds: t.timeline(c, cast)}, map[int][]int{}}
		for literal, spans := range h.holds {
			for _, span := range spans {
				if h.holds[negation(literal)].Contains(span.Start - 1) {
					h.changes[span.Start] = append(h.changes[span.Start], literal)
				}
			}
		}
		all = append(all, h)
	}
	return all
}

func newSurvey(t terms, timing timing) *survey {
	s, side := &survey{terms: t, timing: timing, places: places[:1]}, after
	if !timing.isState() {
		side, s.places, s.onsets = before, places, make([][]int32, len(t.literals))
	}
	for i := range len(s.places) * len(t.literals) {
		c := t.conditionAt(i)
		links := t.literals[c.literal].links()
		if t.roles[0] == agentRole && c.side == after && c.sometime {
			links &^= 1 // an agent that only comes to the patient later has not brought the change about
		}
		s.prices = append(s.prices, t.price(c))
		s.links = append(s.links, links)
	}
	for i, lit := range t.literals {
		if lit.predicate != agentPredicate {
			continue
		}
		role := t.roles[lit.args[0].role]
		agentIsOne, patientIsNone := role == agentRole && !lit.negated, role == patientRole && lit.negated
		if agentIsOne || patientIsNone {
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
func (s *survey) add(bag int, within timeline.Spans, h history) {
	for _, span := range within {
		for frame := span.Start; frame <= span.End; frame++ {
			mayBeUnderWay := s.isState() && frame == span.Start
			changes := h.changes[frame]
			if len(changes) == 0 && !mayBeUnderWay {
				continue
			}
			a := s.around(h.example, frame)
			if h.clip.frames == 1 { // a still picture meets every bound
				a.least[after] = timeline.Span{}
			}
			anyLasts := false
			for _, literal := range changes {
				switch {
				case !a.meets(throughout(literal, after)):
				case s.isState():
					anyLasts = true
				case a.meets(throughout(negation(literal), before)):
					anyLasts = true
					s.onsets[literal] = append(s.onsets[literal], int32(len(s.moments)))
				}
			}
			if anyLasts || mayBeUnderWay {
				s.moments = append(s.moments, moment{bag, s.conditionsMet(a)})
			}
		}
	}
}

func (s *survey) conditionsMet(a aligned) conditionSet {
	set := make(conditionSet, (len(s.prices)+63)/64)
	window := timeline.Span{Start: a.most[before].Start, End: a.most[after].End}
	for literal, spans := range a.holds {
		near := overlapping(spans, window) // one search of the whole clip serves every place
		if len(near) == 0 {
			continue
		}
		for place, c := range s.places {
			if a.isMetBy(near, c) {
				set.add(place*len(s.literals) + literal)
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
