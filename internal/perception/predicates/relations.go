package predicates

import (
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// relationPredicates are those that the observation holds. Support comes from the linear program, contact and attachment
// from the model that it judges, and grips, collisions and blows from the evidence.
func relationPredicates() []predicate {
	kinds := []string{string(ontology.Resting), string(ontology.Leaning), string(ontology.Hanging), string(ontology.Held)}
	strikes := signature("strikes", "x comes against y, and so starts it moving or jolts it on its way, even if no frame shows them touch.", body, events.Object)
	upheld := withWord(signature("upheld", "Something in view that is no agent directly supports x, which is resting, leaning, hanging or held.", events.Object), "kind", kinds)
	strikes.Yields, upheld.Yields = true, true
	return []predicate{
		{Signature: strikes, table: func(s *source) []events.Fact { return s.pairs(observation.Strikes, timeline.Contacts, false) }},
		{Signature: signature("attached", "A joint holds x and y together.", body, body),
			table: func(s *source) []events.Fact { return s.pairs(timeline.Attached, timeline.Attached, true) }},
		{Signature: signature("collides", "x, in free motion, meets y and changes course, even if no frame shows them touch.", events.Object, surface),
			table: func(s *source) []events.Fact { return s.pairs(observation.Collides, timeline.Contacts, false) }},
		{Signature: signature("grips", "A hand of agent x, or the hand x, keeps its place on y, whether or not it bears y.", body, events.Object),
			table: func(s *source) []events.Fact { return s.pairs(observation.Grips, timeline.Attached, false) }},
		{Signature: signature("rests-on", "x is supported, and y is the chief thing, agents aside, on which it stands.", events.Object, surface),
			table: func(s *source) []events.Fact { return s.pairs(observation.RestsOn, timeline.Contacts, false) }},
		{Signature: signature("contacts", "x and y touch on one layer, or are attached.", anything, anything),
			table: func(s *source) []events.Fact { return s.pairs(timeline.Contacts, timeline.Contacts, true) }},
		{Signature: signature("supports", "y is supported, and would not be with x taken away.", surface, events.Object), table: (*source).supports},
		{Signature: withWord(signature("support-kind", "x supports y, and y is resting, leaning, hanging or held.", surface, events.Object), "kind", kinds),
			table: func(s *source) []events.Fact {
				return s.describedSupports(kinds, func(l observation.Link) string { return string(l.Kind) })
			}},
		{Signature: withWord(signature("support-from", "x supports y from below, from the side or from above.", surface, events.Object), "direction", directions()),
			table: func(s *source) []events.Fact {
				return s.describedSupports(directions(), func(l observation.Link) string { return string(l.Direction) })
			}},
		{Signature: upheld, measure: (*source).upheld},
		{Signature: signature("supported", "Let go from rest, x's centre of mass would not start to sink.", events.Object), table: (*source).supported},
	}
}

// directions lists the sides from which one thing can meet another.
func directions() []string {
	return []string{string(ontology.Below), string(ontology.Side), string(ontology.Above)}
}

// withWord adds a last parameter that takes one of some words, or any word if there are none.
func withWord(s events.Signature, name string, words []string) events.Signature {
	s.Params = append(s.Params, events.Param{Name: name, Sort: events.Word, Words: words})
	return s
}

// pairs lists a relation between two things, and between the part that is involved and the other thing.
// It is unknown whenever the relation called unknownWith is.
func (s *source) pairs(relation, unknownWith string, symmetric bool) []events.Fact {
	facts := make([]events.Fact, 0, 2*len(s.Observation.Facts(relation)))
	add := func(x, y events.Term, truth timeline.Truth, bothWays bool) {
		facts = append(facts, events.Fact{Args: []events.Term{x, y}, Truth: truth})
		if bothWays {
			facts = append(facts, events.Fact{Args: []events.Term{y, x}, Truth: truth})
		}
	}
	for _, fact := range s.Observation.Facts(relation) {
		x, y, truth := s.term(fact.A), s.term(fact.B), timeline.Truth{True: fact.Spans}
		add(x, y, truth, symmetric)
		if fact.Part != noPart {
			if truth.Unknown = s.Absent(fact.A); fact.B != ontology.Floor {
				truth.Unknown = truth.Unknown.Union(s.Absent(fact.B))
			}
			add(events.Term{Entity: s.firstPart[fact.A] + fact.Part}, y, truth, symmetric)
		}
	}
	for _, fact := range s.UnknownFacts(unknownWith) {
		add(s.term(fact.A), s.term(fact.B), timeline.Truth{Unknown: fact.Spans}, symmetric || fact.B != ontology.Floor)
	}
	return facts
}

func (s *source) supported() []events.Fact {
	var facts []events.Fact
	for _, fact := range s.Observation.Facts(timeline.Supported) {
		facts = append(facts, events.Fact{Args: []events.Term{s.term(fact.A)}, Truth: timeline.Truth{True: fact.Spans}})
	}
	for _, fact := range s.UnknownFacts(timeline.Supported) {
		facts = append(facts, events.Fact{Args: []events.Term{s.term(fact.A)}, Truth: timeline.Truth{Unknown: fact.Spans}})
	}
	return facts
}

// describedSupports lists each support with the word that describes it. An unknown support may be of any description.
func (s *source) describedSupports(words []string, describe func(observation.Link) string) []events.Fact {
	var facts []events.Fact
	for _, fact := range s.Observation.Facts(timeline.Supports) {
		facts = append(facts, events.Fact{Args: []events.Term{s.term(fact.A), s.term(fact.B), {Word: describe(fact.Link)}}, Truth: timeline.Truth{True: fact.Spans}})
	}
	for _, fact := range s.UnknownFacts(timeline.Supports) {
		for _, word := range words {
			facts = append(facts, events.Fact{Args: []events.Term{s.term(fact.A), s.term(fact.B), {Word: word}}, Truth: timeline.Truth{Unknown: fact.Spans}})
		}
	}
	return facts
}

// upheld is known wherever x is in view, whereas the denial of a support-kind is unknown while any neighbour is hidden.
func (s *source) upheld(args []events.Term) timeline.Truth {
	x := args[0].Entity
	var frames timeline.Spans
	for _, fact := range s.factsAbout(timeline.Supports, x) {
		byAgent := fact.A != ontology.Floor && s.Objects()[fact.A].Agent
		if fact.B == x && string(fact.Kind) == args[1].Word && !fact.Indirect && !byAgent {
			frames = frames.Union(fact.Spans)
		}
	}
	return s.during(frames, x)
}

func (s *source) supports() []events.Fact {
	facts := s.describedSupports([]string{""}, func(observation.Link) string { return "" })
	for n := range facts {
		facts[n].Args = facts[n].Args[:2]
	}
	return facts
}
