package corrections

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Group makes some segments one object of a name, and so renames, joins or splits. Current are the objects of the analysis
// under the file as it is. What the file says of an object that loses all its segments passes to the new one.
func (f *File) Group(name string, segments []int, current []timeline.Object) error {
	name, err := lenient.CleanName(name)
	if err != nil {
		return fmt.Errorf("the name %w", err)
	}
	if len(segments) == 0 {
		return errors.New("an object needs at least one segment")
	}
	segments = slices.Compact(slices.Sorted(slices.Values(segments)))
	left, had := map[string][]int{}, map[string]int{}
	for _, o := range current {
		had[o.Name] = len(o.Segments)
		left[o.Name] = slices.DeleteFunc(slices.Clone(o.Segments), func(s int) bool { _, taken := slices.BinarySearch(segments, s); return taken })
	}
	if len(left[name]) > 0 {
		return fmt.Errorf("another object is called %.40q; choose another name, or join the two", name)
	}
	var kept []Object
	group := Object{Name: name, Segments: segments}
	for _, o := range f.Objects {
		switch rest := left[o.Name]; {
		case len(rest) == had[o.Name] && o.Name != name:
			kept = append(kept, o)
		case len(rest) > 0:
			kept = append(kept, Object{Name: o.Name, Segments: rest})
		default: // an analysis does not list the segments of the tracks that were spliced into an object
			group.Segments, group.Members = append(group.Segments, o.Segments...), append(group.Members, o.Members...)
		}
	}
	group.Segments = slices.Compact(slices.Sorted(slices.Values(group.Segments)))
	f.Objects = append(kept, group)
	f.rename(func(old string) string {
		if rest, exists := left[old]; exists && len(rest) == 0 {
			return name
		}
		return old
	})
	return nil
}

// rename changes every mention of an object.
func (f *File) rename(to func(string) string) {
	for _, list := range []*[]string{&f.Agents, &f.Fixed} {
		if *list != nil {
			*list = distinct(lists.Map(*list, to))
		}
	}
	masses, tags := map[string]float64{}, map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(f.Mass)) {
		masses[to(name)] += f.Mass[name]
	}
	for _, name := range slices.Sorted(maps.Keys(f.Tags)) {
		tags[to(name)] = distinct(slices.Concat(tags[to(name)], f.Tags[name]))
	}
	f.Mass, f.Tags, f.Declared = masses, tags, slices.Clone(f.Declared)
	for i, d := range f.Declared {
		f.Declared[i].Objects = [2]string{to(d.Objects[0]), to(d.Objects[1])}
	}
	f.Declared = slices.DeleteFunc(f.Declared, func(d Declaration) bool { return d.Objects[0] == d.Objects[1] })
}

// distinct returns each name once, in their order. It never returns nil.
func distinct(names []string) []string {
	once := []string{}
	for _, name := range names {
		if !slices.Contains(once, name) {
			once = append(once, name)
		}
	}
	return once
}

// SetAgent says that an object is an agent, or is none. The others stay as they are in the current analysis.
func (f *File) SetAgent(name string, agent bool, current *timeline.Analysis) {
	f.Agents = []string{}
	for _, o := range current.Objects {
		if o.Name == name && agent || o.Name != name && o.Agent {
			f.Agents = append(f.Agents, o.Name)
		}
	}
	if agent && f.Fixed != nil {
		f.Fixed = distinct(without(current.Fixed, name))
	}
}

// SetFixed says that an object is fixed, or takes that back. The others stay as they are in the current analysis.
func (f *File) SetFixed(name string, fixed bool, current *timeline.Analysis) {
	f.Fixed = distinct(without(current.Fixed, name))
	if !fixed {
		return
	}
	f.Fixed = append(f.Fixed, name)
	if f.Agents != nil {
		f.SetAgent(name, false, current)
	}
}

// Declare adds a declaration to those of the current movie, which is the one that [File.Apply] gave.
// Earlier declarations of that relation between the two give way to it, in its frames.
func (f *File) Declare(d movie.Declaration, current *movie.Movie) {
	earlier := f.inForce(current)
	f.Declared = []Declaration{}
	for _, e := range earlier {
		if current.Corrected != nil {
			for k, name := range e.Objects {
				e.Objects[k] = cmp.Or(current.Corrected.Renamed[name], name)
			}
		}
		remaining := timeline.Spans{{Start: e.Start, End: e.End}}
		reversed := e.Objects == [2]string{d.Objects[1], d.Objects[0]}
		orderMatters := d.Assumption == movie.Supports && !(d.Holds && e.Holds)
		if e.Assumption == d.Assumption && (e.Objects == d.Objects || reversed && !orderMatters) {
			remaining = remaining.Subtract(timeline.Spans{{Start: d.Start, End: d.End}})
		}
		for _, span := range remaining {
			if e.Start, e.End = span.Start, span.End; span.Start < len(current.Frames) {
				f.Declared = append(f.Declared, e)
			}
		}
	}
	f.Declared = append(f.Declared, Declaration{Declaration: d})
}

// Withdraw takes back one of the current movie's declarations. If it is the movie's own, the file restates the others.
func (f *File) Withdraw(index int, current *movie.Movie) error {
	declared := f.inForce(current)
	if index < 0 || index >= len(declared) {
		return fmt.Errorf("there is no declaration number %d", index)
	}
	f.Declared = slices.Delete(declared, index, index+1)
	return nil
}

// inForce returns the file's declarations, or the movie's own if the file has no list of them.
func (f *File) inForce(current *movie.Movie) []Declaration {
	declared := f.Declared
	if declared == nil {
		for _, own := range current.Declared {
			declared = append(declared, Declaration{Declaration: own})
		}
	}
	return declared
}
