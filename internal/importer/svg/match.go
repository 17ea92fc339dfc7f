package svg

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// thing is one shape over time.
type thing struct {
	id, object string
	// first is the shape where it is first met.
	first shape
	views []view
}

// view is a thing's paths in one frame.
type view struct {
	frame int
	paths [][]movie.Point
}

// shapeSet is the shapes that share an owner in one frame.
type shapeSet struct {
	*frame
	own []shape
}

// match finds each shape in every frame: by its name, or among those with one owner, by serial id or by order.
// It also returns the shape sets of the owners for which none of that will do.
func (r *reader) match(frames []frame) (things []*thing, unmatched [][]shapeSet) {
	var owners []string
	shapeSets := map[string][]shapeSet{}
	for i := range frames {
		for _, s := range frames[i].shapes {
			list := shapeSets[s.owner]
			if len(list) == 0 {
				owners = append(owners, s.owner)
			}
			if len(list) == 0 || list[len(list)-1].frame != &frames[i] {
				list = append(list, shapeSet{frame: &frames[i]})
			}
			list[len(list)-1].own = append(list[len(list)-1].own, s)
			shapeSets[s.owner] = list
		}
	}
	for _, owner := range owners {
		list := shapeSets[owner]
		ordered := sameStructure(owner, list) && !shuffled(list)
		switch serial, lasting := serials(list); {
		case serial && (lasting || !ordered):
			things = append(things, follow(list, func(_ int, s shape) string { return s.serial })...)
		case !ordered:
			unmatched = append(unmatched, list)
		default:
			drawn := follow(list, func(i int, _ shape) string {
				if len(list[0].own) == 1 && owner != "" {
					return owner
				}
				return cmp.Or(owner, "shape") + "-" + strconv.Itoa(i+1)
			})
			if owner == "" && len(frames) > 1 && len(drawn) > 0 {
				r.drawing.Warnf("shapes without ids (%d) are matched by their order, which is right only if nothing was restacked", len(drawn))
			}
			things = append(things, drawn...)
		}
	}
	return things, unmatched
}

// serials reports whether several shapes all have serial ids of their own, and whether one frame shows all of those ids.
func serials(list []shapeSet) (all, lasting bool) {
	last, most := map[string]*frame{}, 0
	for _, h := range list {
		for _, s := range h.own {
			if s.serial == "" || last[s.serial] == h.frame {
				return false, false
			}
			last[s.serial] = h.frame
		}
		most = max(most, len(h.own))
	}
	return most > 1 || list[0].own[0].owner == "", len(last) == most
}

func sameTag(a, b shape) bool { return a.tag == b.tag }

// sameStructure reports whether an owner has the same kinds of shape, in the same order, wherever it appears.
func sameStructure(owner string, list []shapeSet) bool {
	first := list[0].own
	return !slices.ContainsFunc(list, func(h shapeSet) bool {
		namedAlone := len(h.own) == 1 && len(first) == 1 && owner != ""
		return !namedAlone && !slices.EqualFunc(h.own, first, sameTag)
	})
}

func follow(list []shapeSet, id func(int, shape) string) []*thing {
	var things []*thing
	byID := map[string]*thing{}
	for _, h := range list {
		for i, s := range h.own {
			if len(s.paths) == 0 {
				continue
			}
			key := id(i, s)
			if byID[key] == nil {
				byID[key] = &thing{id: key, first: s}
				things = append(things, byID[key])
			}
			byID[key].views = append(byID[key].views, view{h.Frame, s.paths})
		}
	}
	return things
}

// drawThing gives each of a thing's subpaths a fixed number of lines.
func (r *reader) drawThing(t *thing) error {
	var models [][]movie.Point
	for _, v := range t.views {
		for i, path := range v.paths {
			if i == len(models) {
				models = append(models, path)
			} else if len(path) > len(models[i]) {
				models[i] = path
			}
		}
	}
	count := 0
	for _, model := range models {
		count += len(model) - 1
	}
	lines, err := r.drawing.NewLines(t.id, t.object, count)
	if err != nil {
		return err
	}
	changes := false
	for _, v := range t.views {
		rest := lines
		changes = changes || len(v.paths) != len(models)
		for i, path := range v.paths {
			sides := len(models[i]) - 1
			if err := r.drawing.ShowPath(rest[:sides], v.frame, drawing.Refit(path, models[i])); err != nil {
				return err
			}
			rest, changes = rest[sides:], changes || len(path) != len(models[i])
		}
	}
	if changes {
		r.drawing.WarnOfRefit(t.id)
	}
	return nil
}
