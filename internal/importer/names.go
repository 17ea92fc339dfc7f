package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
	"golang.org/x/text/unicode/norm"
)

// printable makes a name from another program fit for a movie.
func printable(name string) string {
	const mostLetters = 200
	const joiners = "\u200c\u200d" // some scripts need them
	name = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) && !strings.ContainsRune(joiners, r) {
			return ' '
		}
		return r
	}, name)
	return norm.NFC.String(strings.TrimSpace(fmt.Sprintf("%.*s", mostLetters, name)))
}

// namer hands out names that differ from each other. It holds the last number added to each name.
type namer map[string]int

func (n namer) unique(wanted string) string {
	wanted = cmp.Or(printable(wanted), "unnamed")
	name := wanted
	for n[name] > 0 {
		n[wanted]++
		name = wanted + "-" + strconv.Itoa(n[wanted])
	}
	n[name] = 1
	return name
}

// nameSegments gives the movie its segments' ids, and its objects with their tags.
func nameSegments(result *movie.Movie, m Mapping, inputs []*input, notes *drawing.Drawing) error {
	var groups [][]*drawing.Line
	for _, in := range inputs {
		groups = append(groups, in.drawing.Lines)
	}
	for _, object := range slices.Sorted(maps.Keys(m.Scenery)) {
		lines, err := new(drawing.Drawing).NewLines(object, object, len(m.Scenery[object]))
		if err != nil {
			return err
		}
		groups = append(groups, lines)
	}
	ids, objects := namer{}, namer{movie.GroundName: 1}
	var owners []string
	chosen := map[string]string{}
	for _, object := range slices.Sorted(maps.Keys(m.Objects)) {
		chosen[object] = objects.unique(object)
	}
	objectName := func(wanted string) string {
		if chosen[wanted] != "" {
			return chosen[wanted]
		}
		name := objects.unique(wanted)
		if name != printable(wanted) {
			notes.Warnf("the name %.60q is taken or reserved, so that object is called %q", wanted, name)
		}
		return name
	}
	for _, lines := range groups {
		renamed := map[string]string{"": ""}
		for _, line := range lines {
			if _, known := renamed[line.Object]; !known {
				renamed[line.Object] = objectName(line.Object)
			}
			result.SegmentIDs = append(result.SegmentIDs, ids.unique(line.ID))
			owners = append(owners, renamed[line.Object])
		}
	}
	if err := regroup(owners, result.SegmentIDs, m.Objects, chosen); err != nil {
		return err
	}
	return gather(result, owners, m.Tags)
}

// regroup moves to each of the mapping's objects the segments whose id, shape or present object fits one of its patterns.
func regroup(owners, ids []string, patterns map[string][]string, names map[string]string) error {
	before := slices.Clone(owners)
	for _, object := range slices.Sorted(maps.Keys(patterns)) {
		for _, pattern := range patterns[object] {
			found := false
			fits := func(name string) bool {
				ok, _ := path.Match(pattern, name)
				return name != "" && (ok || name == pattern)
			}
			for i, id := range ids {
				if fits(id) || fits(strings.TrimSuffix(id, path.Ext(id))) || fits(before[i]) {
					owners[i], found = names[object], true
				}
			}
			if !found {
				return fmt.Errorf(`"objects": no segment or object fits %q%s`, pattern, suggest.Hint(pattern, slices.Concat(before, ids)))
			}
		}
	}
	return nil
}

// gather makes the objects, in the order of their first segments.
func gather(result *movie.Movie, owners []string, tags map[string][]string) error {
	places := map[string]int{}
	for i, owner := range owners {
		if owner == "" {
			continue
		}
		if _, known := places[owner]; !known {
			places[owner] = len(result.Objects)
			result.Objects = append(result.Objects, movie.Object{Name: owner})
		}
		object := &result.Objects[places[owner]]
		object.Segments = append(object.Segments, i)
	}
	for _, object := range slices.Sorted(maps.Keys(tags)) {
		i, known := places[printable(object)]
		if !known {
			return fmt.Errorf(`"tags" names %q, but the objects are: %s`, object, drawing.List(slices.Sorted(maps.Keys(places))))
		}
		for _, tag := range tags[object] {
			if tag = printable(tag); tag != "" {
				result.Objects[i].Tags = append(result.Objects[i].Tags, tag)
			}
		}
	}
	return nil
}

// recast gives the movie its agents and fixed objects. A name that no object has may be that of a class, and stands for all of its objects.
func recast(result *movie.Movie, m Mapping, inputs []*input) error {
	var classes [][]string // of each segment
	for _, in := range inputs {
		for _, line := range in.drawing.Lines {
			classes = append(classes, in.drawing.Classes[line.Object])
		}
	}
	expand := func(given []Name) []string {
		if given == nil {
			return nil // which leaves the movie's list as it is
		}
		names := []string{}
		for _, name := range texts(given) {
			var members []string
			for _, object := range result.Objects {
				if first := object.Segments[0]; first < len(classes) && slices.Contains(classes[first], name) {
					members = append(members, object.Name)
				}
			}
			if len(members) == 0 || slices.ContainsFunc(result.Objects, func(o movie.Object) bool { return o.Name == name }) {
				members = []string{name}
			}
			names = append(names, members...)
		}
		return names
	}
	return result.Recast(movie.Cast{Agents: expand(m.Agents), Fixed: expand(m.Fixed)})
}
