package svg

import (
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

const (
	// touchShare is the gap, as a share of the smaller shape's size, within which two shapes may be drawn as joined.
	touchShare = 0.05
	// sampledFrames is how many frames are sampled to see which shapes touch.
	sampledFrames = 16
	// touchBudget bounds the segments among which that is tried, since all pairs are compared.
	touchBudget = 2000
)

// nameObjects makes an object of each named group of several shapes, and of each named shape outside such a group.
// But shapes that never part and that move may be the limbs of one figure, and are left for perception to group.
func (r *reader) nameObjects(things []*thing) {
	wrappers := sharedGroups(things) // a group around everything is the scene, not an object
	members := map[string]int{}
	for _, t := range things {
		if len(t.first.groups) > wrappers && !r.isPlot {
			t.object = t.first.groups[wrappers]
			members[t.object]++
		}
	}
	var loose []*thing
	size := 0
	for _, t := range things {
		if members[t.object] < 2 {
			t.object, loose, size = "", append(loose, t), size+len(t.segments(t.views[0].frame))
		}
	}
	if slices.ContainsFunc(loose, (*thing).named) {
		nameLoose(loose, size)
	}
}

// sharedGroups counts the groups, from the outside in, that are around all the things.
func sharedGroups(things []*thing) (count int) {
	isOutside := func(t *thing) bool {
		return len(t.first.groups) <= count || t.first.groups[count] != things[0].first.groups[count]
	}
	for len(things) > 0 && !slices.ContainsFunc(things, isOutside) {
		count++
	}
	return count
}

// named reports whether a thing has a name to itself.
func (t *thing) named() bool { return t.id == t.first.owner }

// nameLoose names the shapes that are in no group. They have size segments in all.
func nameLoose(loose []*thing, size int) {
	clusters := disjoint.New(len(loose))
	bound := make([]bool, len(loose))
	for i, t := range loose {
		if bound[i] = size > touchBudget; bound[i] {
			clusters.Join(0, i)
			continue
		}
		for j, other := range loose {
			if i != j && t.keepsTouching(other) {
				clusters.Join(i, j)
				bound[i] = true
			}
		}
	}
	for _, cluster := range clusters.List() {
		still := !slices.ContainsFunc(cluster, func(i int) bool { return loose[i].moves() })
		for _, i := range cluster {
			t := loose[i]
			if t.named() && (!bound[i] || still && !defaultName().MatchString(t.id)) {
				t.object = t.id
			}
		}
	}
}

func (t *thing) moves() bool {
	return slices.ContainsFunc(t.views, func(v view) bool { return !slices.EqualFunc(v.paths, t.views[0].paths, slices.Equal) })
}

// keepsTouching reports whether a thing touches another in every frame that is sampled.
func (t *thing) keepsTouching(other *thing) bool {
	for i := 0; i < len(t.views); i += 1 + len(t.views)/sampledFrames {
		if frame := t.views[i].frame; !touch(t.segments(frame), other.segments(frame)) {
			return false
		}
	}
	return true
}

func (t *thing) segments(frame int) []movie.Segment {
	if i, ok := slices.BinarySearchFunc(t.views, frame, func(v view, frame int) int { return v.frame - frame }); ok {
		return linesOf(t.views[i].paths)
	}
	return nil
}

// touch reports whether two shapes meet, or the first lies within the bounds of the second, as an eye does in a head.
func touch(a, b []movie.Segment) bool {
	boxA, boxB := movie.Bounds(a), movie.Bounds(b)
	gap := touchShare * min(geom.Diagonal(boxA), geom.Diagonal(boxB))
	if len(b) == 0 || !boxA.Near(boxB, gap) {
		return false
	}
	return boxA.Union(boxB) == boxB || slices.ContainsFunc(a, func(s movie.Segment) bool {
		return slices.ContainsFunc(b, func(g movie.Segment) bool { return s.Distance(g) <= gap })
	})
}
