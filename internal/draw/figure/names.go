package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// mostListed is the most objects that a message or a title names.
const mostListed = 12

func (f *Figure) objectNames() (names []string) {
	for _, object := range f.Analysis.Objects {
		names = append(names, object.Name)
	}
	return names
}

// CheckObjects reports a name that none of the figure's objects has.
func (f *Figure) CheckObjects(names ...string) error {
	known := f.objectNames()
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		hint := suggest.Hint(name, known)
		if hint == "" && len(known) <= mostListed {
			hint = "; the objects are " + strings.Join(known, ", ")
		}
		return fmt.Errorf("there is no object %q%s", name, hint)
	}
	return nil
}

// Rename gives objects new names, all at once, in the figure's stage and analysis. Each pair is an old name and a new one.
func (f *Figure) Rename(pairs [][2]string) error {
	names := map[string]string{}
	for _, pair := range pairs {
		if err := f.CheckObjects(pair[0]); err != nil {
			return err
		}
		names[pair[0]] = pair[1]
	}
	rename := func(name *string) {
		if to, ok := names[*name]; ok {
			*name = to
		}
	}
	taken := map[string]bool{movie.GroundName: true}
	for i := range f.Analysis.Objects {
		name := &f.Analysis.Objects[i].Name
		if rename(name); taken[*name] {
			return fmt.Errorf("two things would be called %q", *name)
		}
		taken[*name], f.Stage.Actors[i].Name = true, *name
	}
	for _, relations := range []*[]timeline.Relation{&f.Analysis.Relations, &f.Analysis.Unknown} {
		*relations = slices.Clone(*relations)
		for i := range *relations {
			r := &(*relations)[i]
			r.Args = slices.Clone(r.Args) // stretches may share them
			for k := range r.Args {
				rename(&r.Args[k])
			}
		}
	}
	for i := range f.Analysis.Events {
		e := &f.Analysis.Events[i]
		e.Roles = slices.Clone(e.Roles)
		for k := range e.Roles {
			rename(&e.Roles[k].Object)
		}
	}
	return nil
}
