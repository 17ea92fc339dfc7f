package viewer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
)

// UnmatchedPrefix goes before a labelled name that matches no object, though one is called so.
const UnmatchedPrefix = "labelled "

// OurNames returns a function that gives the analysis's name for an object of the labels, or of a disagreement.
func OurNames(c *corpus.Comparison, analysis *timeline.Analysis) func(labelled string) string {
	matched, unmatched := map[string]string{}, map[string]string{}
	for _, o := range analysis.Objects {
		labelled := cmp.Or(c.Names[o.Name], "?"+o.Name) // as a disagreement calls an object that is not labelled
		matched[labelled], unmatched[o.Name] = o.Name, UnmatchedPrefix+o.Name
	}
	return func(labelled string) string {
		return cmp.Or(matched[labelled], matched[norm.NFC.String(labelled)], unmatched[labelled], labelled)
	}
}

// underLabelledNames returns the clip with its objects called as the scores call them, and the name that each renamed one was found under.
func (c Clip) underLabelledNames() (_ Clip, foundAs map[string]string) {
	if c.Labels == nil {
		return c, nil
	}
	comparison := corpus.Compare(c.Labels, c.Analysis)
	// The scores put a question mark before an object that the labels do not know.
	marked := map[string]bool{}
	for _, d := range comparison.Disagreements {
		for _, name := range d.Args {
			marked[name] = true
		}
		for _, role := range d.Roles {
			marked[role.Object] = true
		}
	}
	for _, object := range c.Labels.Objects {
		marked["?"+object.Name] = true // or it would pass for the labelled one
	}
	names, foundAs := map[string]string{}, map[string]string{}
	for _, object := range c.Analysis.Objects {
		name, labelled := comparison.Names[object.Name]
		if !labelled {
			name = "?" + object.Name
		}
		if name != object.Name && (labelled || marked[name]) {
			names[object.Name], foundAs[name] = name, object.Name
		}
	}
	drawing := *c.Drawing
	drawing.Actors = slices.Clone(drawing.Actors)
	c.Drawing, c.Analysis, c.Source = &drawing, drawing.Rename(c.Analysis, names), renameSource(c.Source, c.Analysis.Objects, names)
	return c, foundAs
}

// renamedSource is a source whose objects, and their parts, go by other names.
type renamedSource struct {
	events.Source
	entities []events.Entity
}

func (s renamedSource) Entities() []events.Entity { return s.entities }

func renameSource(source events.Source, objects []timeline.Object, names map[string]string) events.Source {
	all := map[string]string{}
	for _, object := range objects {
		if name, renamed := names[object.Name]; renamed {
			all[object.Name] = name
			for _, part := range object.Parts {
				all[part.Name] = name + strings.TrimPrefix(part.Name, object.Name)
			}
		}
	}
	entities := slices.Clone(source.Entities())
	for i, entity := range entities {
		if name, renamed := all[entity.Name]; renamed {
			entities[i].Name = name
		}
	}
	return renamedSource{source, entities}
}
