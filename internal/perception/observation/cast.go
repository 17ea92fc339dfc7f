package observation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// nameFound gives the objects that the movie does not group the names and tags that its corrections have for them.
func nameFound(m *movie.Movie, tracks *objects.Tracks) {
	if m.Corrected == nil {
		return
	}
	byFirst := map[int]movie.Object{}
	for _, found := range m.Corrected.Found {
		byFirst[found.Segments[0]] = found
	}
	for i := range tracks.Objects {
		object := &tracks.Objects[i]
		for _, segment := range object.Segments {
			if found, ok := byFirst[segment]; ok && object.Name == "" {
				object.Name, object.Tags = found.Name, found.Tags
			}
		}
	}
}

// unjointed marks the objects that the movie rules out as agents, so that their joints are not taken for limbs.
func unjointed(m *movie.Movie, tracks *objects.Tracks) []bool {
	if madeUpAmong(tracks, m.Agents, m.Fixed) {
		return nil
	}
	marks := make([]bool, len(tracks.Objects))
	for i, object := range tracks.Objects {
		unlisted := m.Agents != nil && !slices.Contains(m.Agents, object.Name)
		marks[i] = unlisted || slices.Contains(m.Fixed, object.Name) || joinedPassive(m, object.Name)
	}
	return marks
}

// joinedPassive reports whether corrections put an object together from things that are no agents, and nothing says that it is one.
func joinedPassive(m *movie.Movie, name string) bool {
	return m.Agents == nil && m.Corrected != nil && slices.Contains(m.Corrected.Passive, name)
}

// madeUpAmong reports whether any object in some lists goes by a name that perception gave it.
func madeUpAmong(tracks *objects.Tracks, lists ...[]string) bool {
	own := make(map[string]bool, len(tracks.Objects))
	for _, object := range tracks.Objects {
		own[object.Name] = true
	}
	return slices.ContainsFunc(slices.Concat(lists...), func(name string) bool { return !own[name] })
}

// declaredHeld names the objects that the movie says are held by another.
func declaredHeld(m *movie.Movie) (names []string) {
	for _, d := range m.Declared {
		if d.Assumption == movie.Supports && d.Holds && d.Kind == string(ontology.Held) {
			names = append(names, d.Objects[1])
		}
	}
	return names
}

// passive marks what cannot be found to be an agent: what is fixed or joined of passive things, and what has no limbs and is
// said to be held. A hand and the thing in it move alike, and that is how a user tells them apart.
func (o *Observation) passive(fixed []bool) []bool {
	marks := slices.Clone(fixed)
	for i := range marks {
		marks[i] = marks[i] || joinedPassive(o.given, o.nameOf(i))
	}
	for _, name := range declaredHeld(o.given) {
		if i, err := o.find(name); err == nil && !o.story.Things[i].Jointed { // a wrong name is reported with its declaration
			marks[i] = true
		}
	}
	return marks
}

// findGivens names the objects, and decides which are agents, which are fixed and what they weigh.
func (o *Observation) findGivens(ctx context.Context, chooser *choose.Chooser) (givens choose.Givens, err error) {
	m, nothing := o.given, make([]bool, len(o.story.Things))
	// A name such as object-2 means what it did in an analysis without the correction, and it stays.
	madeUp, agents := madeUpAmong(o.story.Tracks, m.Agents, m.Fixed, declaredHeld(m)), nothing
	if madeUp {
		if agents, err = chooser.FindAgents(ctx, nothing); err != nil {
			return givens, err
		}
	}
	o.name(agents)
	if givens.Fixed, err = o.mark("fixed", m.Fixed); err != nil {
		return givens, err
	}
	if m.Agents != nil {
		givens.Agents, err = o.mark("agents", m.Agents)
	} else {
		givens.Agents, err = chooser.FindAgents(ctx, o.passive(givens.Fixed))
	}
	if err != nil {
		return givens, err
	}
	if !madeUp {
		o.name(givens.Agents)
	}
	for i := range o.objects {
		o.objects[i].Agent = givens.Agents[i]
		o.objects[i].Corrected = m.Corrected != nil && slices.Contains(m.Corrected.Objects, o.objects[i].Name)
	}
	return givens, o.setMasses()
}

// setMasses gives the story the movie's masses.
func (o *Observation) setMasses() error {
	if len(o.given.Mass) == 0 {
		return nil
	}
	o.story.Masses = make([]float64, len(o.objects))
	for _, name := range slices.Sorted(maps.Keys(o.given.Mass)) {
		i, err := o.find(name)
		if err != nil {
			return fmt.Errorf(`"mass": %w`, err)
		}
		o.story.Masses[i] = o.given.Mass[name]
	}
	return nil
}

// mark returns, for each object, whether it is among those that a key of the movie names.
func (o *Observation) mark(key string, names []string) ([]bool, error) {
	marks := make([]bool, len(o.objects))
	for _, name := range names {
		i, err := o.find(name)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", key, err)
		}
		marks[i] = true
	}
	return marks, nil
}

// find returns the index of the object that has a name.
func (o *Observation) find(name string) (int, error) {
	if i := slices.IndexFunc(o.objects, func(object timeline.Object) bool { return object.Name == name }); i >= 0 {
		return i, nil
	}
	names := make([]string, len(o.objects))
	for i, object := range o.objects {
		names[i] = object.Name
	}
	return 0, fmt.Errorf("the movie has no object %q%s", name, suggest.Hint(name, names))
}

// name gives each object that the movie left unnamed the next free name of its kind, and numbers the parts.
func (o *Observation) name(agents []bool) {
	taken := map[string]bool{}
	for _, t := range o.story.Things {
		taken[t.Name] = true
	}
	counts := map[string]int{}
	fresh := func(stem string) string {
		for {
			counts[stem]++
			if name := stem + "-" + strconv.Itoa(counts[stem]); !taken[name] {
				return name
			}
		}
	}
	o.objects = make([]timeline.Object, len(o.story.Things))
	for i, t := range o.story.Things {
		object := timeline.Object{Name: t.Name, Segments: t.Segments, Tags: t.Tags}
		switch {
		case t.Name != "":
		case agents[i]:
			object.Name = fresh("agent")
		default:
			object.Name = fresh("object")
		}
		if len(t.Parts) > 1 {
			for _, part := range t.Parts {
				object.Parts = append(object.Parts, timeline.Part{Name: fresh(object.Name + "/part"), Segments: part})
			}
		}
		o.objects[i] = object
	}
}
