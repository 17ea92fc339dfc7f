package score

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// strayRoles returns a warning for each labelled role that its verb, wherever it was found, does not have.
func strayRoles(labels *timeline.Labels, analysis *timeline.Analysis) (warnings []string) {
	roles := map[string][]string{}
	for _, e := range analysis.Events {
		for _, role := range e.Roles {
			if !slices.Contains(roles[e.Verb], role.Name) {
				roles[e.Verb] = append(roles[e.Verb], role.Name)
			}
		}
	}
	for _, e := range labels.Events {
		for _, role := range e.Roles {
			if known := roles[e.Verb]; known != nil && !slices.Contains(known, role.Name) {
				warnings = append(warnings, fmt.Sprintf("no %s that was found has the role %.60q%s", e.Verb, role.Name, suggest.Hint(role.Name, known)))
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// unlistedObjects returns the names that events and relations use but the labels' list of objects lacks.
func unlistedObjects(labels *timeline.Labels) []string {
	if len(labels.Objects) == 0 {
		return nil // then names are those of the analysis
	}
	var names []string
	for _, e := range labels.Events {
		for _, role := range e.Roles {
			names = append(names, role.Object)
		}
	}
	for _, r := range labels.Relations {
		names = append(names, r.Args...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == movie.GroundName || slices.ContainsFunc(labels.Objects, func(o timeline.LabelledObject) bool { return annotation.Clean(o.Name) == annotation.Clean(name) })
	})
}
