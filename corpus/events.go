package corpus

import (
	"slices"

	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/timeline"
)

func (c *Comparison) compareEvents(labels *timeline.Labels, analysis *timeline.Analysis) {
	verbs := labels.Verbs
	if verbs == nil {
		verbs = rubric.StandardVerbs()
		for _, e := range labels.Events {
			if !slices.Contains(verbs, e.Verb) {
				verbs = append(verbs, e.Verb)
			}
		}
	}
	found := c.renamed(analysis.Events)
	covered := func(j int) bool {
		_, listed := c.Names[analysis.Events[j].Roles.Get("patient")]
		return slices.Contains(verbs, found[j].Verb) && (listed || !labels.Partial)
	}
	ofLabelled, ofFound := rubric.Pair(labels.Events, found, labels.FPS, func(i, j int) bool {
		return labels.Events[i].Verb == found[j].Verb && covered(j) && hasRoles(found[j], labels.Events[i].Roles)
	})
	for i, e := range labels.Events {
		switch {
		case ofLabelled[i] != pairing.Unpaired:
			c.Verbs[e.Verb] = c.Verbs[e.Verb].Add(Counts{Hit: 1})
			c.Pairs = append(c.Pairs, Pair{i, ofLabelled[i]})
		case slices.Contains(verbs, e.Verb):
			c.Verbs[e.Verb] = c.Verbs[e.Verb].Add(Counts{Missed: 1})
			span := timeline.Span{Start: e.Key, End: e.Key}
			if e.Span != nil {
				span = *e.Span
			}
			c.Disagreements = append(c.Disagreements, Disagreement{Fault: Missed, Verb: e.Verb, Roles: e.Roles, Event: i, Span: span, Frame: e.Key})
		}
	}
	for j, e := range found {
		if ofFound[j] == pairing.Unpaired && covered(j) && !excused(e, labels.Unscored) {
			c.Verbs[e.Verb] = c.Verbs[e.Verb].Add(Counts{False: 1})
			c.Disagreements = append(c.Disagreements, Disagreement{Fault: False, Verb: e.Verb, Roles: e.Roles, Event: j, Span: e.Span, Frame: e.Key})
		}
	}
}

// renamed returns a copy of the events in which objects have their labelled names.
func (c *Comparison) renamed(events []timeline.Event) []timeline.Event {
	events = slices.Clone(events)
	for i := range events {
		events[i].Roles = rename.Roles(events[i].Roles, c.labelledName)
	}
	return events
}

func hasRoles(e timeline.Event, roles timeline.Roles) bool {
	return !slices.ContainsFunc(roles, func(r timeline.Role) bool { return !sameName(e.Roles.Get(r.Name), r.Object) })
}

func excused(e timeline.Event, unscored []timeline.Unscored) bool {
	return slices.ContainsFunc(unscored, func(u timeline.Unscored) bool {
		return u.Verb == e.Verb && u.Patient == e.Roles.Get("patient") && u.Contains(e.Key)
	})
}
