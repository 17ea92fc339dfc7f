package depict

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Rename gives the actors new names, all at once, and returns a copy of their analysis that uses those. The map goes from old to new.
func (s *Drawing) Rename(a *timeline.Analysis, names map[string]string) *timeline.Analysis {
	rename := func(name *string) { *name = cmp.Or(names[*name], *name) }
	for i := range s.Actors {
		rename(&s.Actors[i].Name)
	}
	renamed := *a
	renamed.Objects, renamed.Events = slices.Clone(a.Objects), slices.Clone(a.Events)
	for i := range renamed.Objects {
		rename(&renamed.Objects[i].Name)
	}
	for _, relations := range []*[]timeline.Relation{&renamed.Relations, &renamed.Unknown} {
		*relations = slices.Clone(*relations)
		for i := range *relations {
			r := &(*relations)[i]
			r.Args = slices.Clone(r.Args) // stretches may share them
			for k := range r.Args {
				rename(&r.Args[k])
			}
		}
	}
	for i := range renamed.Events {
		e := &renamed.Events[i]
		e.Roles = slices.Clone(e.Roles)
		for k := range e.Roles {
			rename(&e.Roles[k].Object)
		}
	}
	return &renamed
}
