package annotation

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/timeline"
)

// Scheme says how to understand coders' files.
type Scheme struct {
	// Lexicon lists the known verbs.
	Lexicon []Verb
	Mapping Mapping
	// Tiers, unless empty, holds the names or numbers of the only tiers to read.
	Tiers []string
	// AnyLabel takes every label for a verb, as when two coders are compared. Otherwise unknown labels are noted and left out.
	AnyLabel bool
}

// Interpret returns what a document says, and notes on what was assumed or left out.
func (s *Scheme) Interpret(d *Document) (*Coding, []string, error) {
	tiers, err := s.choose(d)
	if err != nil {
		return nil, nil, err
	}
	r := interpreter{Scheme: s, coding: &Coding{Duration: d.Duration}, notes: slices.Clone(d.Notes), objects: map[string]bool{}}
	roles := slices.DeleteFunc(slices.Clone(tiers), func(t chosen) bool { return t.use != ForRoles })
	for _, t := range tiers {
		if t.Err != nil {
			return nil, nil, fmt.Errorf("tier %q: %w", t.Name, t.Err)
		}
		r.noteDoubts(t)
		if t.object != "" && t.use != ForRoles {
			r.addObject(t.object)
		}
		switch t.use {
		case ForStates:
			r.readStates(t)
		case ForRoles:
		default:
			r.readEvents(t, slices.DeleteFunc(slices.Clone(roles), func(other chosen) bool { return !other.serves(t) }))
		}
	}
	r.noteUnread(d, tiers)
	r.coding.sortEvents()
	return r.coding, r.notes, nil
}

type interpreter struct {
	*Scheme
	coding *Coding
	notes  []string
	// objects is the set of the coding's objects.
	objects map[string]bool
}

func (r *interpreter) addObject(name string) {
	if !r.objects[name] {
		r.coding.Objects = append(r.coding.Objects, name)
		r.objects[name] = true
	}
}

func (r *interpreter) notef(t *Tier, format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf("tier %q: ", t.Name)+fmt.Sprintf(format, args...))
}

func (r *interpreter) noteDoubts(t chosen) {
	blank, estimated := 0, 0
	for _, a := range t.Annotations {
		if Clean(a.Label) == "" {
			blank++
		} else if a.Estimated {
			estimated++
		}
	}
	if blank > 0 && t.use != ForRoles {
		r.notef(t.Tier, "annotations without a label were left out: %d", blank)
	}
	if estimated > 0 {
		r.notef(t.Tier, "annotations without times of their own were spread evenly: %d", estimated)
	}
}

// noteUnread points out tiers that hold verbs and were passed over without the user's asking.
func (r *interpreter) noteUnread(d *Document, read []chosen) {
	wasRead := map[*Tier]bool{}
	for _, t := range read {
		wasRead[t.Tier] = true
	}
	for i := range d.Tiers {
		t := &d.Tiers[i]
		overlooked := len(r.Tiers) == 0 && !wasRead[t] && t.Name != keyTier
		if overlooked && translate(r.Mapping.Tiers, t.Name) != "" && r.holdsVerb(t) {
			r.notef(t, `it holds verbs but was not read; to read it, use --tier, or map it to "event"`)
		}
	}
}

func (r *interpreter) readStates(t chosen) {
	line := Timeline{Relation: t.kind, Figure: t.object}
	for _, a := range t.Annotations {
		label := translate(r.Mapping.Labels, a.Label)
		if label == "" || a.End == a.Start {
			continue
		}
		state := parseState(label, func(name string) string { return translate(r.Mapping.Objects, name) })
		state.Start, state.End = a.Start, a.End
		line.States = append(line.States, state)
	}
	r.coding.Timelines = append(r.coding.Timelines, line)
}

func (r *interpreter) readEvents(t chosen, roles []chosen) {
	own := indexOfVerb(r.Lexicon, t.kind)
	if own < 0 {
		r.coding.Open = true
	} else if indexOfVerb(r.coding.Verbs, t.kind) < 0 {
		r.coding.Verbs = append(r.coding.Verbs, r.Lexicon[own])
	}
	var marks []string
	isCompact := t.kind == anyVerb && t.object == "" && slices.ContainsFunc(roles, func(role chosen) bool { return role.Name == role.kind+":"+t.name })
	for _, a := range t.Annotations {
		verb := Verb{Name: r.verbOf(a.Label)}
		switch i := indexOfVerb(r.Lexicon, verb.Name); {
		case verb.Name == "":
			continue
		case i >= 0:
			verb = r.Lexicon[i]
		case own >= 0 && isMark(verb.Name):
			verb, marks = r.Lexicon[own], addOnce(marks, verb.Name)
		case !r.AnyLabel:
			r.notef(t.Tier, "unknown label %q at %s s was left out%s", verb.Name, timebase.Seconds(a.Start), r.hint(verb.Name))
			continue
		}
		e := Event{Verb: verb.Name, Start: a.Start, End: a.End, Subject: t.object, Roles: r.rolesAt(a, verb, t.object, roles)}
		if t.kind == "" {
			e.Tier = t.name
		}
		if subject := e.Roles.Get(verb.subject()); isCompact && subject != "" {
			e.Subject = subject
			r.addObject(subject)
		}
		r.coding.Events = append(r.coding.Events, e)
	}
	if marks != nil {
		r.notef(t.Tier, "the labels %q were taken as %s, after the tier's name", marks, t.kind)
	}
}

// isMark reports whether a label is one with which coders tick an occurrence.
func isMark(label string) bool {
	return slices.Contains([]string{"x", "1", "+", "y", "yes", "✓"}, strings.ToLower(label))
}

func (r *interpreter) hint(label string) string {
	if hint := suggest.Hint(label, r.verbNames()); hint != "" {
		return hint
	}
	return "; translate it with --map, or define it with --lexicon"
}

// rolesAt gathers an event's roles from the annotations that lie at its middle, in the order of the verb's roles.
func (r *interpreter) rolesAt(event Annotation, verb Verb, subject string, tiers []chosen) timeline.Roles {
	var roles timeline.Roles
	middle := (event.Start + event.End) / 2
	for _, t := range tiers {
		i := sort.Search(len(t.Annotations), func(i int) bool { return t.Annotations[i].Start > middle }) - 1
		liesThere := i >= 0 && (t.Annotations[i].End > middle || t.Annotations[i].Start == middle) // a point has no length
		if !liesThere || roles.Get(t.kind) != "" {
			continue
		}
		if object := translate(r.Mapping.Objects, t.Annotations[i].Label); object != "" {
			roles = append(roles, timeline.Role{Name: t.kind, Object: object})
		}
	}
	if subject != "" && roles.Get(verb.subject()) == "" {
		roles = append(roles, timeline.Role{Name: verb.subject(), Object: subject})
	}
	slices.SortStableFunc(roles, func(a, b timeline.Role) int {
		return slices.Index(verb.Roles, a.Name) - slices.Index(verb.Roles, b.Name)
	})
	return roles
}
