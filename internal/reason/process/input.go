package process

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/fields"
)

// input is one line of a stream.
type input struct {
	Time  *float64 `json:"time"`
	Event string   `json:"event"`
	// Objects are those of a basic event, and Predicate names that of a begin or an end.
	Objects   []string `json:"objects"`
	Predicate string   `json:"predicate"`
	// The rest are for set and add.
	Object  string             `json:"object"`
	Classes []string           `json:"classes"`
	Values  map[string]float64 `json:"values"`
	Held    []string           `json:"held"`
}

// eventKind is a value of a line's "event".
type eventKind struct {
	name string
	// takes lists the fields that it reads, besides "time".
	takes []string
	// predicate is the one that a basic event makes true or false. For begin and end, the line names it.
	predicate string
	holds     bool
}

var eventKinds = [...]eventKind{
	{"touch", []string{"objects"}, contacts, true}, {"untouch", []string{"objects"}, contacts, false},
	{"attach", []string{"objects"}, attached, true}, {"unattach", []string{"objects"}, attached, false},
	{"enter", []string{"objects"}, inside, true}, {"leave", []string{"objects"}, inside, false},
	{"bump", []string{"objects"}, collides, true},
	{"begin", []string{"predicate", "objects"}, "", true}, {"end", []string{"predicate", "objects"}, "", false},
	{name: "set", takes: []string{"object", "values"}},
	{name: "add", takes: []string{"object", "classes", "values", "held"}},
	{name: "query"}, {name: "tick"},
}

// kind returns the line's kind of event. A field that it would pass over is an error, since the driver meant something by it.
func (in input) kind() (eventKind, error) {
	known := fields.Names{Kind: "event"}
	for _, kind := range eventKinds {
		known.Add(kind.name)
	}
	i, ok := known.Index(cmp.Or(in.Event, "tick"))
	if !ok {
		return eventKind{}, known.Unknown(in.Event)
	}
	given := map[string]bool{
		"objects": len(in.Objects) > 0, "predicate": in.Predicate != "", "object": in.Object != "",
		"classes": len(in.Classes) > 0, "values": len(in.Values) > 0, "held": len(in.Held) > 0,
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		switch {
		case !given[field] || slices.Contains(eventKinds[i].takes, field):
		case in.Event == "":
			return eventKind{}, fmt.Errorf(`a line with %q needs an "event"`, field)
		default:
			return eventKind{}, fmt.Errorf("%s takes no %q; send one event on a line", in.Event, field)
		}
	}
	return eventKinds[i], nil
}

// plan checks a line, and returns what it does once its time has come.
func (s *stream) plan(kind eventKind, in input) (func(), error) {
	switch {
	case in.Time == nil:
	case compare(*in.Time, s.now, 0) < 0:
		return nil, fmt.Errorf("time cannot go back from %.12g to %.12g", s.now, *in.Time)
	case *in.Time > MaxSeconds:
		return nil, fmt.Errorf(`"time" counts seconds from the start of the stream, up to %g`, MaxSeconds)
	}
	switch kind.name {
	case "query", "tick":
		return func() {}, nil
	case "set":
		return s.planSet(in)
	case "add":
		return s.planAdd(declared{Name: in.Object, Classes: in.Classes, Values: in.Values, Held: in.Held})
	}
	return s.planBasic(kind, in)
}

func (s *stream) planBasic(event eventKind, in input) (func(), error) {
	arity := 2
	if event.predicate == "" {
		i, ok := s.predicates.Index(in.Predicate)
		if !ok {
			return nil, s.predicates.Unknown(in.Predicate)
		}
		event.predicate, arity = in.Predicate, s.arity[i]
	}
	if len(in.Objects) != arity {
		return nil, fmt.Errorf(`%s needs %d in "objects", not %d`, event.predicate, arity, len(in.Objects))
	}
	objects, err := s.tupleOf(in.Objects)
	if err == nil && arity == 2 && objects[0] == objects[1] {
		err = fmt.Errorf("%s needs two different objects, not %s twice", event.predicate, in.Objects[0])
	}
	return func() { s.assert(event.predicate, objects, event.holds) }, err
}

func (s *stream) planSet(in input) (func(), error) {
	index, ok := s.names.Index(in.Object)
	if !ok {
		return nil, s.names.Unknown(in.Object)
	}
	if len(in.Values) == 0 {
		return nil, errors.New(`set needs "values", as in {"amount": 0}`)
	}
	var targets []*variable
	for _, name := range slices.Sorted(maps.Keys(in.Values)) {
		v, err := s.objects[index].find(name)
		if err == nil {
			err = v.accept(in.Values[name])
		}
		if err == nil && v.derived() {
			err = fmt.Errorf("%s follows %s; set that instead", name, v.sources[0].name)
		}
		if err != nil {
			return nil, err
		}
		targets = append(targets, v)
	}
	return func() {
		for _, v := range targets {
			s.set(v, in.Values[v.name])
		}
	}, nil
}

func (s *stream) planAdd(o declared) (func(), error) {
	_, taken := s.names.Index(o.Name)
	switch {
	case o.Name == "" || len([]rune(o.Name)) > fields.MaxName || strings.ContainsFunc(o.Name, unicode.IsControl):
		return nil, fmt.Errorf(`add needs "object": a name of at most %d characters`, fields.MaxName)
	case taken:
		return nil, fmt.Errorf("there is already an object called %q", o.Name)
	case len(s.objects) >= maxObjects:
		return nil, fmt.Errorf("there may be at most %d objects", maxObjects)
	}
	made, _, err := s.domain.instantiate(o)
	return func() { s.admit(made) }, err
}
