package depict

import (
	"cmp"

	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/timeline"
)

// Rename gives the actors new names, all at once, and returns a copy of their analysis that uses those. The map goes from old to new.
func (s *Drawing) Rename(a *timeline.Analysis, names map[string]string) *timeline.Analysis {
	newName := func(old string) string { return cmp.Or(names[old], old) }
	for i := range s.Actors {
		s.Actors[i].Name = newName(s.Actors[i].Name)
	}
	return rename.Analysis(*a, newName)
}
