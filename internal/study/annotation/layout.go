package annotation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/movie"
)

// keyTier names the tier of key moments, which is for the eye and is never read as events.
const keyTier = "key-frames"

// Layout puts a coding on tiers. Each object has a tier for each timeline, RELATION@OBJECT, and one for each
// verb, VERB@OBJECT, with ROLE:VERB@OBJECT below it for each other role. Tiers are there even when
// empty, except those of minor verbs, which come last. Events that would overlap go on to VERB.2@OBJECT and so on.
func (c *Coding) Layout() *Document {
	d := &Document{Duration: c.Duration}
	for _, t := range c.Timelines {
		d.Tiers = append(d.Tiers, t.tier())
	}
	type place struct{ verb, subject string }
	placed := map[place][]Event{}
	subjects, participants := slices.Clone(c.Objects), append(slices.Clone(c.Objects), movie.GroundName)
	for _, e := range c.Events {
		placed[place{e.Verb, e.Subject}] = append(placed[place{e.Verb, e.Subject}], e)
		subjects = addOnce(subjects, e.Subject)
		for _, role := range e.Roles {
			participants = addOnce(participants, role.Object)
		}
	}
	var verbs []string
	for _, verb := range c.Verbs {
		verbs = append(verbs, verb.Name)
	}
	for _, minor := range []bool{false, true} {
		for i, subject := range subjects {
			for _, verb := range c.Verbs {
				events, always := placed[place{verb.Name, subject}], !minor && i < len(c.Objects)
				if verb.Minor == minor && (always || len(events) > 0) {
					d.addEventTiers(verb, subject, events)
				}
			}
		}
	}
	d.Vocabularies = map[Use][]string{ForEvents: verbs, ForRoles: participants}
	return d
}

func (d *Document) addEventTiers(verb Verb, subject string, events []Event) {
	for n, lane := range lanes(events) {
		tier := eventTier(verb.Name, subject, n, lane)
		d.Tiers = append(d.Tiers, tier)
		for _, role := range verb.Roles {
			if role != patient { // the tier's name gives that
				d.Tiers = append(d.Tiers, roleTier(role, tier, lane))
			}
		}
	}
}

// eventTier returns the nth lane of the events of one name. The subject may be empty.
func eventTier(name, subject string, n int, lane []Event) Tier {
	tier := Tier{Name: name, Participant: subject, Use: ForEvents}
	if n > 0 {
		tier.Name += fmt.Sprint(".", n+1)
	}
	if subject != "" {
		tier.Name += "@" + subject
	}
	for _, e := range lane {
		tier.Add(Annotation{Start: e.Start, End: e.End, Label: e.Verb})
	}
	return tier
}

func (t Timeline) tier() Tier {
	tier := Tier{Name: t.Relation + "@" + t.Figure, Participant: t.Figure, Use: ForStates}
	for _, s := range t.States {
		tier.Add(Annotation{Start: s.Start, End: s.End, Label: s.Label()})
	}
	return tier
}

// roleTier returns the objects that play a role in the events of a tier.
func roleTier(role string, parent Tier, events []Event) Tier {
	tier := Tier{Name: role + ":" + parent.Name, Participant: parent.Participant, Parent: parent.Name, Use: ForRoles}
	for _, e := range events {
		if object := e.Roles.Get(role); object != "" {
			tier.Add(Annotation{Start: e.Start, End: e.End, Label: object})
		}
	}
	return tier
}

// lanes deals events, in order of their starts, into as few lists without overlap as can be, and at least one.
func lanes(events []Event) [][]Event {
	all := [][]Event{nil}
	for _, e := range events {
		free := slices.IndexFunc(all, func(lane []Event) bool { return len(lane) == 0 || lane[len(lane)-1].End <= e.Start })
		if free < 0 {
			free = len(all)
			all = append(all, nil)
		}
		all[free] = append(all[free], e)
	}
	return all
}

// KeyTier returns a point tier of the events' key moments. Events that share a moment share a point.
func (c *Coding) KeyTier() Tier {
	marks := map[int64][]string{}
	for _, e := range c.Events {
		marks[e.Key] = append(marks[e.Key], strings.TrimSpace(e.Verb+" "+e.Subject))
	}
	tier := Tier{Name: keyTier, Points: true}
	for _, time := range slices.Sorted(maps.Keys(marks)) {
		tier.Add(Annotation{Start: time, End: time, Label: strings.Join(marks[time], "; ")})
	}
	return tier
}
