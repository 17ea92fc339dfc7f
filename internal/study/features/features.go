// Package features describes events by what every predicate says of their participants, at their start, key and end.
package features

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/timeline"
)

// Participant is one of the three parts to which every verb's roles are reduced, so that all verbs share their columns.
type Participant int

// The participants of an event.
const (
	Agent Participant = iota
	Patient
	Place
)

func (p Participant) String() string { return [...]string{"agent", "patient", "place"}[p] }

// Cast has the object that plays each part, or "".
type Cast [Place + 1]string

// CastOf returns the cast of an event. The patient is that role, or else the first that is not the agent, or else the agent.
// The place is the goal, the source, or else the next role.
func CastOf(e timeline.Event) Cast {
	agent := e.Roles.Get(Agent.String())
	other := func(taken string) string {
		if i := slices.IndexFunc(e.Roles, func(r timeline.Role) bool { return r.Object != agent && r.Object != taken }); i >= 0 {
			return e.Roles[i].Object
		}
		return ""
	}
	patient := cmp.Or(e.Roles.Get(Patient.String()), other(""), agent)
	return Cast{Agent: agent, Patient: patient, Place: cmp.Or(e.Roles.Get("goal"), e.Roles.Get("source"), other(patient))}
}

// Kind says what a feature's cells hold.
type Kind int

// The kinds of feature.
const (
	// Truth is TRUE or FALSE.
	Truth Kind = iota
	// Words is the words of which the predicate holds, joined by +, or "no".
	Words
	// Quantity is a number.
	Quantity
)

// Feature is one predicate, asked of some participants.
type Feature struct {
	events.Signature
	Kind Kind
	Of   []Participant
}

// Moments names the frames at which each feature is taken, in the order of its cells.
var Moments = [...]string{"start", "key", "end"}

// Column returns a name that R takes as it is, such as rests_on.patient.place.end.
func (f Feature) Column(moment string) string {
	name := strings.ReplaceAll(f.Name, "-", "_")
	for _, p := range f.Of {
		name += "." + p.String()
	}
	return name + "." + moment
}

// Definition says what a column holds.
func (f Feature) Definition(moment string) string {
	var bound []string
	for i, p := range f.Of {
		bound = append(bound, fmt.Sprintf("%s is the %s", f.Params[i].Name, p))
	}
	return fmt.Sprintf("%s at the event's %s, where %s. %s", f.Name, moment, strings.Join(bound, " and "), f.Doc)
}

// All lists the features: each predicate of one thing for the agent and the patient, and each of two for the patient and either other,
// both ways round. Predicates that are only of parts are left out.
var All = sync.OnceValue(func() (all []Feature) {
	casts := [][]Participant{{Agent}, {Patient}, {Agent, Patient}, {Patient, Agent}, {Place, Patient}, {Patient, Place}}
	for _, s := range predicates.Signatures() {
		f, things := Feature{Signature: s}, s.Params
		if things[len(things)-1].Sort == events.Word {
			f.Kind, things = Words, things[:len(things)-1]
		} else if s.Unit != "" {
			f.Kind = Quantity
		}
		if slices.ContainsFunc(things, func(p events.Param) bool { return p.Sort&events.Object == 0 }) {
			continue
		}
		for _, cast := range casts {
			if len(cast) == len(things) {
				f.Of = cast
				all = append(all, f)
			}
		}
	}
	return all
})

// Of returns, for each event, a cell for each feature and moment. It is empty where a participant is absent or the answer is unknown.
func Of(source events.Source, objects []timeline.Object, found []timeline.Event) (rows [][]string) {
	d := describer{source: source, entities: source.Entities(), indices: map[string]int{}, known: map[question][]events.Fact{}}
	for i, entity := range d.entities {
		if entity.Sort != events.Part {
			d.indices[entity.Name] = i
		}
	}
	for _, object := range objects {
		d.tags = append(d.tags, object.Tags...)
	}
	slices.Sort(d.tags)
	d.tags = slices.Compact(d.tags)
	for _, e := range found {
		var row []string
		cast := CastOf(e)
		for _, f := range All() {
			pattern := d.pattern(f, cast)
			for _, frame := range [len(Moments)]int{e.Start, e.Key, e.End} {
				row = append(row, d.cell(f, pattern, frame))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

type describer struct {
	source   events.Source
	entities []events.Entity
	indices  map[string]int
	// tags are the words of a predicate that takes any.
	tags []string
	// known has the answers so far. The source measures each over the whole movie whenever it is asked, and one serves all the events.
	known map[question][]events.Fact
}

type question struct {
	predicate string
	terms     [3]events.Term
}

// pattern returns the feature's arguments, or nil if it cannot be asked of these objects.
func (d describer) pattern(f Feature, cast Cast) (terms []events.Term) {
	for i, p := range f.Of {
		index, ok := d.indices[cast[p]]
		if !ok || f.Params[i].Sort&d.entities[index].Sort == 0 || slices.Contains(terms, events.Term{Entity: index}) {
			return nil
		}
		terms = append(terms, events.Term{Entity: index})
	}
	return terms
}

func (d describer) cell(f Feature, pattern []events.Term, frame int) string {
	if pattern == nil {
		return ""
	}
	if f.Kind == Words {
		return d.words(f, pattern, frame)
	}
	switch fact, unknown := d.ask(f, pattern, frame); {
	case fact != nil && f.Kind == Truth:
		return "TRUE"
	case fact != nil && !math.IsNaN(fact.Value(frame)):
		return strconv.FormatFloat(fact.Value(frame), 'f', 3, 64)
	case f.Kind == Truth && !unknown:
		return "FALSE"
	}
	return ""
}

func (d describer) words(f Feature, pattern []events.Term, frame int) string {
	words, none := f.Params[len(pattern)].Words, "no"
	if words == nil {
		words = d.tags
	}
	var holding []string
	for _, word := range words {
		if fact, unknown := d.ask(f, append(slices.Clip(pattern), events.Term{Word: word}), frame); fact != nil {
			holding = append(holding, word)
		} else if unknown {
			none = ""
		}
	}
	return cmp.Or(strings.Join(holding, "+"), none)
}

// ask returns the fact if it is true in a frame, and otherwise whether it is unknown there.
func (d describer) ask(f Feature, pattern []events.Term, frame int) (fact *events.Fact, unknown bool) {
	q := question{predicate: f.Name}
	copy(q.terms[:], pattern)
	if _, asked := d.known[q]; !asked {
		d.known[q] = d.source.Facts(f.Name, pattern)
	}
	for _, fact := range d.known[q] {
		if fact.True.Contains(frame) {
			return &fact, false
		}
		unknown = unknown || fact.Unknown.Contains(frame)
	}
	return nil, unknown
}
