package predicates

import (
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/ontology"
)

// identityPredicates say what a thing is. They hold in every frame or in none.
func identityPredicates() []predicate {
	return []predicate{
		{Signature: withWord(signature("tagged", "The movie gives x that tag.", events.Object), "tag", nil), table: (*source).tags},
		{Signature: signature("part-of", "x is a rigid part of y. A thing in one piece is its own only part.", body, events.Object), table: (*source).parts},
		{Signature: signature("agent", "x moves by itself, or is part of something that does.", body), table: (*source).agents},
	}
}

func (s *source) tags() []events.Fact {
	var facts []events.Fact
	for i, object := range s.Objects() {
		for _, tag := range object.Tags {
			facts = append(facts, events.Fact{Args: []events.Term{s.term(i), {Word: tag}}, Truth: s.always()})
		}
	}
	return facts
}

func (s *source) parts() []events.Fact {
	var facts []events.Fact
	for n, of := range s.owners {
		if of.object != ontology.Floor && (of.part != noPart || len(s.Objects()[of.object].Parts) == 0) {
			facts = append(facts, events.Fact{Args: []events.Term{{Entity: n}, s.term(of.object)}, Truth: s.always()})
		}
	}
	return facts
}

func (s *source) agents() []events.Fact {
	var facts []events.Fact
	for n, of := range s.owners {
		if of.object != ontology.Floor && s.Objects()[of.object].Agent {
			facts = append(facts, events.Fact{Args: []events.Term{{Entity: n}}, Truth: s.always()})
		}
	}
	return facts
}
