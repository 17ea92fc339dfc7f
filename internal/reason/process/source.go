package process

import (
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

// source answers the predicates of a history, and passes all others on to what was perceived.
type source struct {
	events.Source
	// entities are the movie's, and then the domain's unseen objects.
	entities []events.Entity
	facts    map[string][]events.Fact
}

// Source returns the movie's predicates together with those of [Domain.Signatures].
func (h *History) Source() events.Source {
	s := &source{h.world.Source, slices.Clone(h.world.Entities()), map[string][]events.Fact{}}
	for i, o := range h.engine.objects {
		if h.entities[i] == len(s.entities) {
			s.entities = append(s.entities, events.Entity{Name: o.name, Sort: events.Object})
		}
	}
	for _, signature := range h.engine.domain.Signatures() {
		s.facts[signature.Name] = nil
	}
	for _, tier := range h.Tiers {
		f := events.Fact{Truth: timeline.Truth{True: tier.Spans, Unknown: tier.Unknown}}
		for _, name := range tier.Objects {
			i, _ := h.engine.names.Index(name)
			f.Args = append(f.Args, events.Term{Entity: h.entities[i]})
		}
		for _, word := range tier.Words {
			f.Args = append(f.Args, events.Term{Word: word})
		}
		s.facts[tier.Predicate] = append(s.facts[tier.Predicate], f)
	}
	return s
}

func (s *source) Entities() []events.Entity { return s.entities }

func (s *source) Facts(predicate string, pattern []events.Term) []events.Fact {
	facts, own := s.facts[predicate]
	if own {
		fits := func(wanted, arg events.Term) bool {
			return wanted.Word == arg.Word && (wanted.Word != "" || wanted.Entity == events.Free || wanted.Entity == arg.Entity)
		}
		return slices.DeleteFunc(slices.Clone(facts), func(f events.Fact) bool { return !slices.EqualFunc(pattern, f.Args, fits) })
	}
	seen := len(s.Source.Entities())
	if slices.ContainsFunc(pattern, func(t events.Term) bool { return t.Word == "" && t.Entity >= seen }) {
		return nil
	}
	return s.Source.Facts(predicate, pattern)
}
