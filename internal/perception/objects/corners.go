package objects

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
)

// widestCorner is the share of a segment's length beyond which a gap cannot widen a corner that is
// already complete: the next corner of a small outline may be that close.
const widestCorner = 0.4

// corners groups the ends that meet. A corner is numbered by its least end, and may have just one.
type corners struct {
	// of gives each end's corner, and ends each corner's ends.
	of   []int
	ends [][]int
	// links lists the indices of each end's links to other ends of its corner.
	links [][]int
}

// findCorners merges ends, the closest first, and never the two ends of one segment.
// It drops the links between ends that it keeps apart.
func (f *follower) findCorners() {
	slices.SortStableFunc(f.links, func(l, m link) int { return cmp.Compare(l.gap, m.gap) })
	n := 2 * len(f.segments)
	merged, lists := disjoint.New(n), disjoint.New(n).List()
	for _, l := range f.links {
		if !l.corner() {
			continue
		}
		i, j := merged.Find(l.endA()), merged.Find(l.endB())
		if len(lists[i]) > len(lists[j]) {
			i, j = j, i
		}
		wide := l.gap > widestCorner*min(f.segments[l.a].length, f.segments[l.b].length)
		oppositeThere := func(end int) bool { return merged.Find(end^1) == j }
		if complete := len(lists[j]) > 1; i == j || wide && complete || slices.ContainsFunc(lists[i], oppositeThere) {
			continue
		}
		merged.Join(i, j)
		lists[min(i, j)] = append(lists[j], lists[i]...)
	}
	c := corners{of: make([]int, n), ends: make([][]int, n), links: make([][]int, n)}
	for _, ends := range merged.List() {
		c.ends[ends[0]] = ends
	}
	for end := range c.of {
		c.of[end] = merged.Find(end)
	}
	f.links = slices.DeleteFunc(f.links, func(l link) bool { return l.corner() && c.of[l.endA()] != c.of[l.endB()] })
	for i, l := range f.links {
		if l.corner() {
			c.links[l.endA()], c.links[l.endB()] = append(c.links[l.endA()], i), append(c.links[l.endB()], i)
		}
	}
	f.corners = c
}

// linkBetween returns the link between two different ends of a corner, or nil if they meet only through others.
func (f *follower) linkBetween(i, j int) *link {
	for _, k := range f.corners.links[i] {
		if l := &f.links[k]; l.endA() == j || l.endB() == j {
			return l
		}
	}
	return nil
}

// mates returns the ends at the corner of an end, itself among them.
func (c *corners) mates(end int) []int { return c.ends[c.of[end]] }
