package corrections

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
)

// thing is an object of the movie, or one that perception finds in it.
type thing struct {
	movie.Object
	// agent is what it was found to be without corrections. passive marks a new group that has no part of any agent.
	agent, passive bool
	// grouped says that perception is told its segments, and does not find them.
	grouped bool
	// emptied are the segments of other tracks of it, which were spliced into its own.
	emptied []int
}

// roster is all the things of a movie.
type roster []thing

// rosterOf returns a movie's own objects, and after them those that perception finds among its other segments.
// Where there are none, it finds the agents only on request.
func rosterOf(ctx context.Context, m *movie.Movie, withAgents bool) (roster, error) {
	var all roster
	grouped := 0
	for _, o := range m.Objects {
		all, grouped = append(all, thing{Object: o, grouped: true}), grouped+len(o.Segments)
	}
	if grouped == len(m.Frames[0]) && !withAgents {
		return all, nil
	}
	found, err := observation.Objects(ctx, m)
	if err != nil {
		return nil, err
	}
	for i, o := range found { // which begins with the movie's own, in their order
		if i >= len(m.Objects) {
			all = append(all, thing{Object: movie.Object{Name: o.Name, Segments: o.Segments}})
		}
		all[i].agent = o.Agent
	}
	return all, nil
}

func (r roster) names() []string { return lists.Map(r, func(t thing) string { return t.Name }) }

func (r roster) byName() map[string]*thing {
	things := make(map[string]*thing, len(r))
	for i := range r {
		things[r[i].Name] = &r[i]
	}
	return things
}

// owners gives the name of each segment's thing.
func (r roster) owners() map[int]string {
	owners := map[int]string{}
	for _, t := range r {
		for _, s := range slices.Concat(t.Segments, t.emptied) {
			owners[s] = t.Name
		}
	}
	return owners
}

// objects returns the things that are grouped, or the others.
func (r roster) objects(grouped bool) (objects []movie.Object) {
	for _, t := range r {
		if t.grouped == grouped {
			objects = append(objects, t.Object)
		}
	}
	return objects
}

// hint ends a message about a name that is none of the roster's.
func (r roster) hint(name string) string {
	const mostListed = 8 // so that the message stays a line or two
	names := r.names()
	return cmp.Or(suggest.Hint(name, names), "; its objects are "+suggest.Some("%.40q", names, mostListed))
}

// ChiefOwner returns the name that most of some segments go by, or "" if none has one.
func ChiefOwner(segments []int, owners map[int]string) (chief string) {
	counts := map[string]int{}
	for _, s := range segments {
		if name := owners[s]; name != "" {
			if counts[name]++; counts[name] > counts[chief] {
				chief = name
			}
		}
	}
	return chief
}

// regroup returns the things of a movie once the file's objects have taken their segments. It may give the movie other frames.
func (f *File) regroup(ctx context.Context, m *movie.Movie, before roster) (roster, error) {
	claims, err := f.claims(m, before)
	if err != nil {
		return nil, err
	}
	stated := make(map[string][]int, len(f.Objects))
	for _, o := range f.Objects {
		stated[o.Name] = nil
	}
	for s := range m.Frames[0] {
		if name := claims[s]; name != "" {
			stated[name] = append(stated[name], s)
		}
	}
	// 1. What is only renamed stays in its place, and any other thing keeps the segments that are left to it.
	var after roster
	placed, onlyRenamed := map[string]bool{}, true
	for _, t := range before {
		name := claims[t.Segments[0]]
		left := slices.DeleteFunc(slices.Clone(t.Segments), func(s int) bool { return claims[s] != "" })
		_, restated := stated[t.Name]
		switch {
		case slices.Equal(stated[name], slices.Sorted(slices.Values(t.Segments))):
			t.Name, placed[name] = name, true
		case restated || len(left) == 0:
			onlyRenamed = false
			continue
		default:
			t.Segments, onlyRenamed = left, onlyRenamed && len(left) == len(t.Segments)
		}
		after = append(after, t)
	}
	// 2. The file's other objects are new groups.
	owners, old := before.owners(), before.byName()
	for _, o := range f.Objects {
		segments := stated[o.Name]
		if placed[o.Name] || len(segments) == 0 {
			continue
		}
		t := thing{Object: movie.Object{Name: o.Name, Segments: segments}, grouped: true}
		if namesake := old[o.Name]; namesake != nil {
			t.Tags = namesake.Tags
		} else if chief := old[ChiefOwner(segments, owners)]; chief != nil && ChiefOwner(chief.Segments, claims) == o.Name {
			t.Tags = chief.Tags // each is most of the other
		}
		t.passive = !slices.ContainsFunc(segments, func(s int) bool { return old[owners[s]] != nil && old[owners[s]].agent })
		if tracks := tracksAmong(m, segments); tracks != nil {
			t.Segments, t.emptied, t.passive = tracks[0].Segments, splice(m, tracks), false
		}
		after, onlyRenamed = append(after, t), false
	}
	if onlyRenamed {
		return after, nil
	}
	// 3. The new groups must not change how perception groups the rest.
	return after.keepGroupings(ctx, m, before)
}

// claims gives, for each segment that the file puts in an object, the name of that object.
// A segment that is listed by itself goes before one that comes with a whole object.
func (f *File) claims(m *movie.Movie, before roster) (map[int]string, error) {
	ids, things := make(map[string]int, len(m.SegmentIDs)), before.byName()
	for s, id := range m.SegmentIDs {
		ids[id] = s
	}
	single, whole, joined := map[int]string{}, map[int]string{}, map[string]string{}
	for _, o := range f.Objects {
		if o.Name == movie.GroundName {
			return nil, f.errorAt(place{"objects", o.Name, ""}, "the name %q is reserved for the floor; call the object something else", o.Name)
		}
		if len(o.Members)+len(o.Segments) == 0 && things[o.Name] == nil {
			return nil, f.errorAt(place{"objects", o.Name, ""}, "the movie has no object %.40q to undo%s", o.Name, before.hint(o.Name))
		}
		for n, item := range append(lists.Map(o.Segments, strconv.Itoa), o.Members...) {
			at, isIndex := place{"objects", o.Name, item}, n < len(o.Segments)
			index, err := strconv.Atoi(item)
			inRange := err == nil && index >= 0 && index < len(m.Frames[0])
			id, isID := ids[item]
			switch t := things[item]; {
			case isIndex && inRange: // it is that segment
			case isID:
				index = id
			case t != nil && !isIndex:
				if other := cmp.Or(joined[item], o.Name); other != o.Name {
					return nil, f.errorAt(at, "%.40q is in both %.40q and %.40q; to split it, list its segments", item, other, o.Name)
				}
				joined[item] = o.Name
				for _, s := range t.Segments {
					whole[s] = o.Name
				}
				continue
			case err != nil:
				return nil, f.errorAt(at, "the movie has no segment or object %.40q%s", item, cmp.Or(suggest.Hint(item, m.SegmentIDs), before.hint(item)))
			case !inRange:
				return nil, f.errorAt(at, "the movie has no segment %s; the indices are the whole numbers from 0 to %d", item, len(m.Frames[0])-1)
			}
			if other := cmp.Or(single[index], o.Name); other != o.Name {
				return nil, f.errorAt(at, "segment %s is in both %.40q and %.40q; it can belong to only one object", item, other, o.Name)
			}
			single[index] = o.Name
		}
	}
	maps.Copy(whole, single)
	return whole, nil
}

// keepGroupings sees to it that perception finds each thing that is not grouped just as the roster has it, and groups any that it
// does not. What it makes of segments that are in no thing joins the roster, under a name that has not been in use.
func (r roster) keepGroupings(ctx context.Context, m *movie.Movie, before roster) (roster, error) {
	trial := *m
	trial.Objects, trial.Agents, trial.Fixed, trial.Mass, trial.Declared = r.objects(true), nil, nil, nil, nil
	found, err := rosterOf(ctx, &trial, false)
	if err != nil {
		return nil, err
	}
	things, owners, settled := found.byName(), found.owners(), true
	for i, t := range r {
		if same := things[owners[t.Segments[0]]]; !t.grouped && (same == nil || !slices.Equal(same.Segments, t.Segments)) {
			r[i].grouped, settled = true, false
		}
	}
	if !settled {
		return r.keepGroupings(ctx, m, before)
	}
	known, taken, counts := r.owners(), slices.Concat(before, r).byName(), map[string]int{}
	unusedName := func(stem string) string {
		for {
			counts[stem]++
			if name := stem + "-" + strconv.Itoa(counts[stem]); taken[name] == nil {
				return name
			}
		}
	}
	for _, t := range found {
		if known[t.Segments[0]] != "" {
			continue
		}
		if t.agent {
			t.Name = unusedName("agent")
		} else {
			t.Name = unusedName("object")
		}
		r = append(r, t)
	}
	return r, nil
}
