// Package predicates answers the predicates of the event language from an observation.
// Each is computed when a definition first asks for it. A relation that the observation holds is then listed whole,
// and what must be measured from the geometry is measured only for the things that are asked about.
package predicates

import (
	"slices"
	"sync"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// predicate is a signature and one of two ways to answer it.
type predicate struct {
	events.Signature
	// table lists every fact at once. It suits relations that the observation holds already.
	table func(*source) []events.Fact
	// measure answers for one choice of arguments. It suits what must be measured from the geometry.
	measure func(s *source, args []events.Term) timeline.Truth
	// ofMovers says that it is false of a first argument that is always in view and never moves, which spares trying all pairs.
	ofMovers bool
}

// vocabulary lists the predicates, the cheap and sparse ones first: the matcher looks for candidates in this order.
var vocabulary = sync.OnceValue(func() []predicate {
	return slices.Concat(relationPredicates(), identityPredicates(), motionPredicates(),
		surfacePredicates(), gaitPredicates(), coursePredicates(), placePredicates(), sidePredicates(), vesselPredicates(), shapePredicates(), bodyPredicates(), tiltPredicates())
})

// byName indexes the vocabulary.
var byName = sync.OnceValue(func() map[string]*predicate {
	index, all := map[string]*predicate{}, vocabulary()
	for i := range all {
		index[all[i].Name] = &all[i]
	}
	return index
})

// Signatures declares every predicate.
func Signatures() []events.Signature {
	var signatures []events.Signature
	for _, p := range vocabulary() {
		signatures = append(signatures, p.Signature)
	}
	return signatures
}

// source is an observation as the matcher sees it. Its entities are the objects, in order, then the floor, then the parts.
type source struct {
	*observation.Observation
	entities []events.Entity
	// owners gives the object and part index behind each entity. The floor's object is ontology.Floor.
	owners []owner
	// firstPart gives the entity of each object's first part.
	firstPart []int
	tables    map[string]*table
	// about indexes the observation's facts by relation and object.
	about map[string][][]observation.Fact
	// The rest remembers what has been measured, by object.
	histories      map[int]*history
	shapes         map[int]*shape
	stances        map[int]*stance
	surfaceMotions map[[2]int]surfaceMotion
	// before and after are buffers for a figure in two frames.
	before, after figure
	// everyFrame is the whole movie. Like all answers, it is read-only.
	everyFrame timeline.Spans
}

type owner struct{ object, part int }

// noPart is the part of an entity that is a whole object, as it is of an [observation.Link].
const noPart = -1

// New returns the source of facts about an observation. It serves one goroutine.
func New(o *observation.Observation) events.Source {
	s := &source{Observation: o, tables: map[string]*table{}, about: map[string][][]observation.Fact{},
		histories: map[int]*history{}, shapes: map[int]*shape{}, stances: map[int]*stance{}, surfaceMotions: map[[2]int]surfaceMotion{}}
	s.everyFrame = timeline.Spans{{End: s.Frames() - 1}}
	for i, object := range o.Objects() {
		s.addEntity(object.Name, events.Object, owner{i, noPart})
	}
	s.addEntity(movie.GroundName, events.Ground, owner{ontology.Floor, noPart})
	for i, object := range o.Objects() {
		s.firstPart = append(s.firstPart, len(s.entities))
		for n, part := range object.Parts {
			s.addEntity(part.Name, events.Part, owner{i, n})
		}
	}
	return s
}

func (s *source) addEntity(name string, sort events.Sort, of owner) {
	s.entities, s.owners = append(s.entities, events.Entity{Name: name, Sort: sort}), append(s.owners, of)
}

// term returns the term for an object or the floor.
func (s *source) term(object int) events.Term {
	if object == ontology.Floor {
		object = len(s.Objects())
	}
	return events.Term{Entity: object}
}

func (s *source) Frames() int               { return len(s.Movie().Frames) }
func (s *source) FPS() float64              { return s.Movie().FPS }
func (s *source) Entities() []events.Entity { return s.entities }

// factsAbout returns the observation's facts of one relation that involve an object.
func (s *source) factsAbout(relation string, object int) []observation.Fact {
	index := s.about[relation]
	if index == nil {
		index = make([][]observation.Fact, len(s.Objects())+1)
		for _, fact := range s.Observation.Facts(relation) {
			for _, term := range [...]events.Term{s.term(fact.A), s.term(fact.B)} {
				index[term.Entity] = append(index[term.Entity], fact)
			}
		}
		s.about[relation] = index
	}
	return index[s.term(object).Entity]
}

// always is the truth of what does not depend on time.
func (s *source) always() timeline.Truth { return timeline.Truth{True: s.everyFrame} }

func (s *source) Facts(name string, pattern []events.Term) []events.Fact {
	p := byName()[name]
	if p.measure != nil {
		return s.measureAll(p, slices.Clone(pattern), nil)
	}
	t := s.tables[name]
	if t == nil {
		t = newTable(p.table(s), len(s.entities))
		s.tables[name] = t
	}
	return t.matching(pattern)
}

// measureAll fills the free terms of a pattern in every way.
func (s *source) measureAll(p *predicate, args []events.Term, facts []events.Fact) []events.Fact {
	if x := args[0].Entity; p.ofMovers && x != events.Free && len(s.Moving(x))+len(s.Absent(x)) == 0 {
		return facts
	}
	free := slices.IndexFunc(args, isFree)
	if free < 0 {
		if truth := p.measure(s, args); len(truth.True)+len(truth.Unknown) > 0 {
			facts = append(facts, events.Fact{Args: slices.Clone(args), Truth: truth})
		}
		return facts
	}
	for n, entity := range s.entities {
		if entity.Sort&p.Params[free].Sort != 0 {
			args[free].Entity = n
			facts = s.measureAll(p, args, facts)
		}
	}
	args[free].Entity = events.Free
	return facts
}

func isFree(t events.Term) bool { return t.Word == "" && t.Entity == events.Free }

// The sorts that parameters take.
const (
	surface  = events.Object | events.Ground
	body     = events.Object | events.Part
	anything = events.Object | events.Part | events.Ground
)

// yielding marks predicates whose names a lexicon may use for definitions of its own.
func yielding(all ...predicate) []predicate {
	for i := range all {
		all[i].Yields = true
	}
	return all
}

// signature declares a predicate whose parameters are named x, y and z.
func signature(name, doc string, sorts ...events.Sort) events.Signature {
	s := events.Signature{Name: name, Doc: doc}
	for n, sort := range sorts {
		s.Params = append(s.Params, events.Param{Name: "xyz"[n : n+1], Sort: sort})
	}
	return s
}
