package corrections

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/movie"
)

// application is the work of applying a file to one movie.
type application struct {
	*File
	// movie is the corrected copy.
	movie  *movie.Movie
	roster roster
	things map[string]*thing
}

// Apply returns a corrected copy of a movie that was read with the file's [File.Settings]. The copy shares the frames that it does not change.
// Of the flags, Cast takes the place of the file's lists. An error begins with the file's path.
func (f *File) Apply(ctx context.Context, m *movie.Movie, flags movie.Overrides) (*movie.Movie, error) {
	a := &application{File: f, movie: new(*m)}
	a.movie.Corrected = &movie.Corrected{File: f.name(), Keys: f.keysInForce(flags), Friction: f.Friction}
	if m.Model != nil {
		a.movie.Model = new(*m.Model)
		a.movie.Model.Friction = *cmp.Or(f.Friction, &m.Model.Friction)
	}
	cast := *cmp.Or(flags.Cast, &movie.Cast{})
	if onlySettings := len(f.Objects)+len(f.Tags)+len(f.Mass) == 0 && f.Agents == nil && f.Fixed == nil && f.Declared == nil; onlySettings {
		if err := a.movie.Recast(cast); err != nil {
			return nil, f.errorAt(place{}, "%v", err)
		}
		return a.movie, nil
	}
	before, err := rosterOf(ctx, m, len(f.Objects) > 0 || f.Agents != nil)
	if err != nil {
		return nil, fmt.Errorf("%s: its movie cannot be perceived: %w", f.path(), err)
	}
	if a.roster, err = f.regroup(ctx, a.movie, before); err != nil {
		return nil, err
	}
	a.things = a.roster.byName()
	a.noteRenamed(before)
	steps := []func() error{
		a.tag,
		func() error { return a.recast(cast) },
		a.weigh,
		a.declare,
		func() error { return a.remodel(before) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	a.markObjects(m, before)
	return a.movie, nil
}

// Bake is [File.Apply] for a movie that is to be written. A movie's file can keep a thing from being an agent only by listing the agents.
func (f *File) Bake(ctx context.Context, m *movie.Movie, flags movie.Overrides) (*movie.Movie, error) {
	m, err := f.Apply(ctx, m, flags)
	if err != nil || m.Agents != nil || m.Corrected.Passive == nil {
		return m, err
	}
	all, err := rosterOf(ctx, m, true)
	m.Agents = slices.DeleteFunc(all, func(t thing) bool { return !t.agent }).names()
	return m, err
}

func (a *application) noteRenamed(before roster) {
	c, owners := a.movie.Corrected, a.roster.owners()
	for _, t := range before {
		if successor := ChiefOwner(t.Segments, owners); a.things[t.Name] == nil && successor != "" {
			if c.Renamed == nil {
				c.Renamed = map[string]string{}
			}
			c.Renamed[t.Name] = successor
		}
	}
}

// current returns the name that an object has now.
func (a *application) current(name string) string {
	return cmp.Or(a.movie.Corrected.Renamed[name], name)
}

// find returns the object that the file names under a key.
func (a *application) find(key, name string) (*thing, error) {
	if t := a.things[a.current(name)]; t != nil {
		return t, nil
	}
	return nil, a.errorAt(place{key: key, name: name}, "%q names %.40q, but the movie has no such object%s", key, name, a.roster.hint(name))
}

// tag gives the things their tags, and the movie its things.
func (a *application) tag() error {
	for _, name := range slices.Sorted(maps.Keys(a.Tags)) {
		t, err := a.find("tags", name)
		if err != nil {
			return err
		}
		t.Tags = a.Tags[name]
	}
	a.movie.Objects, a.movie.Corrected.Found = a.roster.objects(true), a.roster.objects(false)
	for _, t := range a.roster {
		if t.passive {
			a.movie.Corrected.Passive = append(a.movie.Corrected.Passive, t.Name)
		}
	}
	return nil
}

// recast takes each list from the flags, or else the file, or else the movie. A name in both stays in that of the higher source.
func (a *application) recast(flags movie.Cast) error {
	const ofFlags, ofFile = 0, 1
	pick := func(key string, sources ...[]string) (names []string, source int, err error) {
		if source = slices.IndexFunc(sources, func(list []string) bool { return list != nil }); source < 0 {
			return nil, len(sources), nil
		}
		names = []string{}
		for _, name := range sources[source] {
			if _, err := a.find(key, name); err != nil && source == ofFile {
				return nil, source, err
			}
			names = append(names, a.current(name))
		}
		return names, source, nil
	}
	agents, agentsSource, agentsErr := pick("agents", flags.Agents, a.Agents, a.movie.Agents)
	fixed, fixedSource, fixedErr := pick("fixed", flags.Fixed, a.Fixed, a.movie.Fixed)
	if err := cmp.Or(agentsErr, fixedErr); err != nil {
		return err
	}
	if agentsSource < fixedSource {
		fixed = without(fixed, agents...)
	} else if fixedSource < agentsSource {
		agents = without(agents, fixed...)
	}
	if err := a.movie.Recast(movie.Cast{Agents: agents, Fixed: fixed}); err != nil {
		if min(agentsSource, fixedSource) == ofFlags {
			return a.errorAt(place{}, "%v", err)
		}
		return a.errorAt(place{key: "fixed"}, "%v", err)
	}
	return nil
}

// without returns a copy of a list without some names. It keeps nil apart from empty.
func without(list []string, names ...string) []string {
	unwanted := make(map[string]bool, len(names))
	for _, name := range names {
		unwanted[name] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return unwanted[name] })
}

// weigh adds up the movie's masses of things that were joined, and then puts the file's in their place.
func (a *application) weigh() error {
	masses := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(a.movie.Mass)) {
		now := a.current(name)
		if t := a.things[now]; t != nil && t.emptied != nil { // tracks of one thing
			masses[now] = 0
		}
		masses[now] += a.movie.Mass[name]
	}
	for _, name := range slices.Sorted(maps.Keys(a.Mass)) {
		t, err := a.find("mass", name)
		if err != nil {
			return err
		}
		masses[t.Name] = a.Mass[name]
	}
	maps.DeleteFunc(masses, func(_ string, mass float64) bool { return mass == 0 })
	if err := a.movie.Reweigh(masses); err != nil {
		return a.errorAt(place{key: "mass"}, "%v", err)
	}
	return nil
}

// declare gives the movie the file's declarations. Its own, where they stay, follow their objects, and end where two become one.
func (a *application) declare() error {
	own := a.movie.Declared
	a.movie.Declared = nil
	for _, d := range own {
		d.Objects = [2]string{a.current(d.Objects[0]), a.current(d.Objects[1])}
		if a.Declared == nil && d.Objects[0] != d.Objects[1] {
			a.movie.Declared = append(a.movie.Declared, d)
		}
	}
	for _, d := range a.Declared {
		resolved, err := a.resolve(d.Declaration)
		if err != nil && d.at.Line > 0 {
			err = d.at.Errorf("%v", err)
		}
		if err != nil {
			return jsonscan.InFile(a.path(), err)
		}
		if resolved.Correction = a.name(); d.at.Line > 0 {
			resolved.Correction += fmt.Sprintf(":%d:%d", d.at.Line, d.at.Column)
		}
		a.movie.Declared = append(a.movie.Declared, resolved)
	}
	return nil
}

// resolve fits a declaration to the movie's names and frames.
func (a *application) resolve(d movie.Declaration) (movie.Declaration, error) {
	written, last := d.Objects, len(a.movie.Frames)-1
	for k, name := range written {
		if d.Objects[k] = a.current(name); name != movie.GroundName && a.things[d.Objects[k]] == nil {
			return d, fmt.Errorf("a declaration names %.40q, but the movie has no such object%s", name, a.roster.hint(name))
		}
	}
	if d.End == ToEnd {
		d.End = last
	}
	switch {
	case a.movie.Model != nil:
		return d, errors.New(`nothing can be declared of a movie that has a "model", which holds in every frame`)
	case d.Objects[0] == d.Objects[1]:
		return d, fmt.Errorf("a declaration needs two objects, and %.40q and %.40q are one", written[0], written[1])
	case d.Start < 0 || d.Start > d.End || d.End > last:
		return d, fmt.Errorf("a declaration must lie within the movie's frames, which are 0 to %d", last)
	}
	return d, nil
}

// remodel makes a given model, which perception adds nothing to, ground what the file fixes and weld what it joins.
func (a *application) remodel(before roster) error {
	model := a.movie.Model
	if model == nil {
		return nil
	}
	if slices.Contains(a.movie.Corrected.Keys, "fixed") {
		for _, name := range a.movie.Fixed {
			model.Grounded = slices.Concat(model.Grounded, a.things[name].Segments)
		}
		model.Grounded = slices.Compact(slices.Sorted(slices.Values(model.Grounded)))
	}
	was, is, given := before.owners(), a.roster.owners(), model.Rigid
	for _, o := range a.Objects {
		t := a.things[o.Name]
		if t == nil {
			continue
		}
		for _, body := range given {
			inside := func(s int) bool { return is[s] == t.Name }
			n := slices.IndexFunc(body, inside)
			leftBehind := func(s int) bool { return !inside(s) && was[s] == was[body[n]] }
			if n >= 0 && slices.ContainsFunc(body, leftBehind) {
				return a.errorAt(place{key: "objects", name: o.Name}, `%.40q cannot be split from %.40q, which the movie's "model" makes one rigid body`, t.Name, was[body[n]])
			}
		}
		if slices.ContainsFunc(t.Segments, func(s int) bool { return was[s] != was[t.Segments[0]] }) {
			model.Rigid = append(slices.Clip(model.Rigid), t.Segments)
		}
	}
	return nil
}

// markObjects lists the objects that the file names, tags or weighs, and those that its lists make other than they were.
func (a *application) markObjects(uncorrected *movie.Movie, before roster) {
	c := a.movie.Corrected
	names := lists.Map(a.Objects, func(o Object) string { return o.Name })
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(a.Tags)), maps.Keys(a.Mass))
	for _, t := range before {
		now := a.current(t.Name)
		recast := slices.Contains(c.Keys, "agents") && t.agent != slices.Contains(a.movie.Agents, now)
		refixed := slices.Contains(c.Keys, "fixed") && slices.Contains(uncorrected.Fixed, t.Name) != slices.Contains(a.movie.Fixed, now)
		if recast || refixed {
			names = append(names, now)
		}
	}
	c.Objects = slices.Compact(slices.Sorted(slices.Values(lists.Map(names, a.current))))
}
