// Package rename makes copies of results in which the objects have other names.
package rename

import (
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Roles returns roles whose objects have their new names.
func Roles(roles timeline.Roles, newName func(old string) string) timeline.Roles {
	roles = slices.Clone(roles)
	for i := range roles {
		roles[i].Object = newName(roles[i].Object)
	}
	return roles
}

// Args returns the new names of a relation's arguments.
func Args(args []string, newName func(old string) string) []string {
	args = slices.Clone(args)
	for i := range args {
		args[i] = newName(args[i])
	}
	return args
}

// Analysis returns an analysis whose objects, relations and events have the new names, which is all that a picture shows.
func Analysis(a timeline.Analysis, newName func(old string) string) *timeline.Analysis {
	a.Objects, a.Events = slices.Clone(a.Objects), slices.Clone(a.Events)
	a.Relations, a.Unknown = slices.Clone(a.Relations), slices.Clone(a.Unknown)
	for i := range a.Objects {
		a.Objects[i].Name = newName(a.Objects[i].Name)
	}
	for _, relations := range [...][]timeline.Relation{a.Relations, a.Unknown} {
		for i := range relations {
			relations[i].Args = Args(relations[i].Args, newName)
		}
	}
	for i := range a.Events {
		a.Events[i].Roles = Roles(a.Events[i].Roles, newName)
	}
	return &a
}
