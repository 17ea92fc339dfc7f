package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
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

// Rename gives objects new names, all at once, in the figure's drawing and analysis. Each pair is an old name and a new one.
func (f *Figure) Rename(pairs [][2]string) error {
	names := map[string]string{}
	for _, pair := range pairs {
		if err := f.CheckObjects(pair[0]); err != nil {
			return err
		}
		names[pair[0]] = pair[1]
	}
	taken := map[string]bool{movie.GroundName: true}
	for _, name := range f.objectNames() {
		if name = cmp.Or(names[name], name); taken[name] {
			return fmt.Errorf("two things would be called %q", name)
		}
		taken[name] = true
	}
	f.Analysis = f.Drawing.Rename(f.Analysis, names)
	return nil
}
