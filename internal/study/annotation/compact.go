package annotation

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// templateLanes is the number of events at one time for which a compact template has room, as for a fall and its bounce.
const templateLanes = 2

// Compact puts a coding on as few tiers as will hold it. All events go on the tier "event", with ROLE:event below it for each role,
// and those that would overlap on "event.2" and so on. Agents have no timelines, since the things that they touch tell the same.
// Empty tiers are left out, unless it is a template.
func (c *Coding) Compact(template bool) *Document {
	d := &Document{Duration: c.Duration}
	var verbs, roles []string
	for _, verb := range c.Verbs {
		if verb.Minor && !slices.ContainsFunc(c.Events, func(e Event) bool { return e.Verb == verb.Name }) {
			continue
		}
		verbs = append(verbs, verb.Name)
		for _, role := range verb.Roles {
			roles = addOnce(roles, role)
		}
	}
	all, participants := lanes(c.Events), append(slices.Clone(c.Objects), movie.GroundName)
	if template {
		all = make([][]Event, templateLanes)
	}
	for n, lane := range all {
		tier := eventTier(anyVerb, "", n, lane)
		d.Tiers = append(d.Tiers, tier)
		for _, role := range roles {
			child := roleTier(role, tier, lane)
			for _, a := range child.Annotations {
				participants = addOnce(participants, a.Label)
			}
			if template || len(child.Annotations) > 0 {
				d.Tiers = append(d.Tiers, child)
			}
		}
	}
	for _, t := range c.Timelines {
		if !slices.Contains(c.Agents, t.Figure) && (template || len(t.States) > 0) {
			d.Tiers = append(d.Tiers, t.tier())
		}
	}
	d.Vocabularies = map[Use][]string{ForEvents: verbs, ForRoles: participants}
	return d
}
