package observation

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// What an observation records besides the four relations of an analysis.
const (
	// Grips says that a hand of A keeps its place on B, whether or not it bears B.
	Grips = "grips"
	// Collides says that A's free path is kinked by B.
	Collides = "collides"
	// Strikes says that A comes against B, and so starts it moving or jolts it on its way.
	Strikes = "strikes"
	// RestsOn says that B is the chief of the things, agents aside, that A stands or hangs on.
	RestsOn = "rests-on"
	// unstable has no arguments, and holds the frames that do not balance under their model.
	unstable = "unstable"
)

// Link is the arguments of a relation. For timeline.Supported, A and B are the same.
type Link struct {
	A, B int
	// Part is the part of A that is involved, as an index into its Parts, or -1 for no one part.
	Part int
	// Kind, Direction and Indirect describe a support.
	Kind      ontology.Kind
	Direction ontology.Direction
	Indirect  bool
	Declared  bool
}

// Fact is a link and the frames in which it holds.
type Fact struct {
	Link
	timeline.Spans
}

type key struct {
	name string
	Link
}

// factTable collects facts by relation, in the order in which they are first added.
type factTable struct {
	facts map[string][]Fact
	// index has the places of the facts that come after the first few of their relation.
	index map[key]int
}

// fewFacts is the number of facts that it is quicker to look through than to index.
const fewFacts = 24

// find returns the fact of a link, or nil.
func (l *factTable) find(k key) *Fact {
	facts := l.facts[k.name]
	for n := range facts[:min(len(facts), fewFacts)] {
		if facts[n].Link == k.Link {
			return &facts[n]
		}
	}
	if n, ok := l.index[k]; ok {
		return &facts[n]
	}
	return nil
}

func (l *factTable) add(k key, spans ...timeline.Span) {
	if len(spans) == 0 {
		return
	}
	if l.index == nil {
		l.facts, l.index = map[string][]Fact{}, map[key]int{}
	}
	fact := l.find(k)
	if fact == nil {
		facts := append(l.facts[k.name], Fact{Link: k.Link})
		if len(facts) > fewFacts {
			l.index[k] = len(facts) - 1
		}
		l.facts[k.name], fact = facts, &facts[len(facts)-1]
	}
	if last := len(fact.Spans) - 1; len(spans) == 1 && (last < 0 || fact.Spans[last].Start <= spans[0].Start) {
		fact.Spans = fact.Append(spans[0])
	} else {
		fact.Spans = fact.Union(spans)
	}
}

// withdraw takes some frames out of each fact of a relation.
func (l *factTable) withdraw(name string, frames func(Link) timeline.Spans) {
	for n, fact := range l.facts[name] {
		if out := frames(fact.Link); len(out) > 0 {
			l.facts[name][n].Spans = fact.Subtract(out)
		}
	}
}

// subtract takes out all that another table says of the same things, whatever the parts and the manner.
func (l *factTable) subtract(other *factTable) {
	for name := range l.facts {
		args := func(l Link) [2]int {
			if name == timeline.Supports {
				return [2]int{l.A, l.B}
			}
			return ordered(l.A, l.B)
		}
		said := map[[2]int]timeline.Spans{}
		for _, fact := range other.facts[name] {
			said[args(fact.Link)] = said[args(fact.Link)].Union(fact.Spans)
		}
		l.withdraw(name, func(l Link) timeline.Spans { return said[args(l)] })
	}
}

// Facts returns when a relation holds. A symmetric relation lists each pair in one order only.
func (o *Observation) Facts(relation string) []Fact { return o.facts.facts[relation] }

// UnknownFacts returns when one of the four relations of an analysis cannot be known.
func (o *Observation) UnknownFacts(relation string) []Fact { return o.unknown.facts[relation] }

// Relations returns the timelines of support, contact and attachment.
func (o *Observation) Relations() []timeline.Relation { return o.list(&o.facts) }

// Unknown returns the stretches in which one of them cannot be known.
func (o *Observation) Unknown() []timeline.Relation { return o.list(&o.unknown) }

func (o *Observation) list(l *factTable) []timeline.Relation {
	out := []timeline.Relation{}
	var merged factTable
	for _, name := range [...]string{timeline.Supported, timeline.Supports, timeline.Contacts, timeline.Attached} {
		for _, fact := range l.facts[name] {
			if fact.Part = whole; (name == timeline.Contacts || name == timeline.Attached) && fact.B != ontology.Floor {
				fact.A, fact.B = min(fact.A, fact.B), max(fact.A, fact.B)
			}
			merged.add(key{name, fact.Link}, fact.Spans...)
		}
		first := len(out)
		facts := merged.facts[name]
		for n, fact := range facts { // what is declared is not listed again as found
			twin := key{name, fact.Link}
			twin.Declared = true
			if declared := merged.find(twin); declared != nil && !fact.Declared {
				facts[n].Spans = fact.Subtract(declared.Spans)
			}
		}
		slices.SortStableFunc(facts, func(x, y Fact) int { return cmp.Or(x.A-y.A, x.B-y.B) })
		for _, fact := range facts {
			args := []string{o.nameOf(fact.A), o.nameOf(fact.B)}
			if name == timeline.Supported {
				args = args[:1]
			}
			for _, span := range fact.Spans {
				out = append(out, timeline.Relation{Relation: name, Args: args, Span: span,
					Kind: string(fact.Kind), Direction: string(fact.Direction), Indirect: fact.Indirect, Declared: fact.Declared, Corrected: fact.Declared && o.corrects("declared")})
			}
		}
		slices.SortStableFunc(out[first:], func(x, y timeline.Relation) int { return x.Start - y.Start })
	}
	return out
}

// corrects reports whether a key of a corrections file is in force.
func (o *Observation) corrects(key string) bool {
	return o.given.Corrected != nil && slices.Contains(o.given.Corrected.Keys, key)
}

func (o *Observation) nameOf(i int) string {
	if i == ontology.Floor {
		return movie.GroundName
	}
	return o.objects[i].Name
}
