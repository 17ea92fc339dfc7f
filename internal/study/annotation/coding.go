package annotation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/timeline"
)

const patient = "patient"

// Coding is what a coder, or the tool, says happened in one clip.
type Coding struct {
	Duration int64
	// Objects are the things that have tiers, in order.
	Objects []string
	// Agents are those of them that move themselves, where that is known.
	Agents []string
	// Verbs are those that have tiers of their own, and so were looked for whether or not they were seen.
	Verbs []Verb
	// Open says that there is also a tier for any verb, or that tiers are not the source at all.
	Open      bool
	Events    []Event
	Timelines []Timeline
}

// Verb is a word and the names of its roles.
type Verb struct {
	Name  string
	Roles []string
	// Minor marks a verb that gets a tier only where it occurs.
	Minor bool
}

// subject returns the role of the object on whose tier the verb's events go.
func (v Verb) subject() string {
	if len(v.Roles) == 0 || slices.Contains(v.Roles, patient) {
		return patient
	}
	return v.Roles[0]
}

// Event is one occurrence of a verb. If Start equals End, only its moment was marked.
type Event struct {
	Verb       string
	Roles      timeline.Roles
	Start, End int64
	// Key is the event's key moment, which only the tool knows.
	Key int64
	// Subject is the object on whose tier the event lies, if any.
	Subject string
	// Tier is the name of the tier from which the event was read, if that name says nothing by convention.
	Tier string
}

// Timeline says over time what supports, contacts or is attached to one object.
type Timeline struct {
	// Relation is one of [Relations].
	Relation string
	Figure   string
	States   []State
}

// Relations returns the relations that have timelines.
func Relations() []string { return []string{timeline.Supported, timeline.Contacts, timeline.Attached} }

// FromAnalysis returns the timelines and events of an analysis.
// The lexicon supplies the roles of verbs, which are otherwise known only from their events.
func FromAnalysis(a *timeline.Analysis, lexicon []Verb) (*Coding, error) {
	rate, err := rateFor(a)
	if err != nil {
		return nil, err
	}
	c := &Coding{Duration: rate.Millis(a.Frames)}
	for _, o := range a.Objects {
		c.Objects = append(c.Objects, o.Name)
		if o.Agent {
			c.Agents = append(c.Agents, o.Name)
		}
		for _, relation := range Relations() {
			c.Timelines = append(c.Timelines, Timeline{relation, o.Name, statesOf(a, relation, o, rate)})
		}
	}
	c.Verbs = VerbsOf(a, lexicon)
	for _, e := range a.Events {
		c.Events = append(c.Events, Event{
			Verb: e.Verb, Roles: e.Roles, Subject: e.Roles.Get(c.Verbs[indexOfVerb(c.Verbs, e.Verb)].subject()),
			Start: rate.Millis(e.Start), End: rate.Millis(e.End + 1), Key: rate.Millis(e.Key),
		})
	}
	c.sortEvents()
	return c, nil
}

// rateFor returns the frame rate of an analysis, if its frames can be told apart and counted in milliseconds.
func rateFor(a *timeline.Analysis) (timebase.Rate, error) {
	rate := timebase.RateOf(a.FPS)
	switch {
	case a.FPS > timebase.MaxFPS:
		return rate, fmt.Errorf("at %g frames a second, two frames share a millisecond; this format takes at most %d", a.FPS, timebase.MaxFPS)
	case rate.Millis(a.Frames) > MaxMillis:
		return rate, fmt.Errorf("%d frames at %g a second last longer than the limit of 49 days; check the frame rate", a.Frames, a.FPS)
	}
	return rate, nil
}

// VerbsOf returns the verbs that an analysis looked for or found, with their roles.
func VerbsOf(a *timeline.Analysis, lexicon []Verb) []Verb {
	var verbs []Verb
	add := func(name string) *Verb {
		if indexOfVerb(verbs, name) < 0 {
			verbs = append(verbs, Verb{Name: name})
			if i := indexOfVerb(lexicon, name); i >= 0 {
				verbs[len(verbs)-1] = Verb{name, slices.Clone(lexicon[i].Roles), lexicon[i].Minor}
			}
		}
		return &verbs[indexOfVerb(verbs, name)]
	}
	for _, name := range a.Verbs {
		add(name)
	}
	for _, e := range a.Events {
		verb := add(e.Verb)
		for _, role := range e.Roles {
			verb.Roles = addOnce(verb.Roles, role.Name)
		}
	}
	return verbs
}

func indexOfVerb(verbs []Verb, name string) int {
	return slices.IndexFunc(verbs, func(v Verb) bool { return v.Name == name })
}

func addOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (c *Coding) sortEvents() {
	slices.SortStableFunc(c.Events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Verb, b.Verb), cmp.Compare(a.Subject, b.Subject))
	})
}

// LookedFor returns, in a list that is never nil, the verbs for which a coder watched: those that the mapping
// lists; or else those with tiers or events here, and, if there is a tier for any verb, those used elsewhere.
func (c *Coding) LookedFor(mapping Mapping, elsewhere []string) []string {
	verbs := append([]string{}, mapping.Verbs...)
	if mapping.Verbs != nil {
		return verbs
	}
	if c.Open {
		verbs = append(verbs, elsewhere...)
	}
	for _, v := range c.Verbs {
		verbs = addOnce(verbs, v.Name)
	}
	for _, e := range c.Events {
		verbs = addOnce(verbs, e.Verb)
	}
	return verbs
}

// Blank returns the coding's objects and verbs without its answers.
func (c *Coding) Blank() *Coding {
	blank := &Coding{Duration: c.Duration, Objects: c.Objects, Agents: c.Agents, Verbs: c.Verbs}
	for _, t := range c.Timelines {
		blank.Timelines = append(blank.Timelines, Timeline{Relation: t.Relation, Figure: t.Figure})
	}
	return blank
}
