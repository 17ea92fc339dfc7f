package geom

import "github.com/abigail/abigail/movie"

// BoxTree is a bounding-volume hierarchy: it finds the boxes near a given one without looking at all.
// Unlike a grid, it copes with any mix of sizes. The zero value is an empty tree.
type BoxTree struct {
	items []BoxItem
	nodes []boxNode
}

// BoxItem is a numbered box.
type BoxItem struct {
	Box movie.Box
	// Rank is any measure, such as size, by which a search may pass over lesser items.
	Rank float64
	ID   int
}

// boxNode covers items[from:to], and has the greatest of their ranks.
// Nodes are stored depth first, and next is the first one not below it.
type boxNode struct {
	box            movie.Box
	rank           float64
	from, to, next int
}

// leafItems is the number of boxes that it is cheaper to try one by one than to divide.
const leafItems = 16

// Build indexes the items in place of any earlier ones. It keeps the slice, and reorders it.
func (t *BoxTree) Build(items []BoxItem) {
	t.items, t.nodes = items, t.nodes[:0]
	if len(items) > 0 {
		t.split(0, len(items))
	}
}

func (t *BoxTree) split(from, to int) {
	items := t.items[from:to]
	node := boxNode{box: items[0].Box, rank: items[0].Rank, from: from, to: to}
	for _, item := range items[1:] {
		node.box, node.rank = node.box.Union(item.Box), max(node.rank, item.Rank)
	}
	at := len(t.nodes)
	t.nodes = append(t.nodes, node)
	if len(items) > leafItems {
		middle := from + partition(items)
		t.split(from, middle)
		t.split(middle, to)
	}
	t.nodes[at].next = len(t.nodes)
}

// partition halves the box around the items' lower left corners across its longer side.
// It moves the items of the lower half to the front, and returns how many they are.
func partition(items []BoxItem) int {
	corners := movie.Bounds(nil)
	for _, item := range items {
		corners = corners.Union(movie.Box{Min: item.Box.Min, Max: item.Box.Min})
	}
	extent := corners.Max.Sub(corners.Min)
	axis := movie.Point{X: 1}
	if extent.Y > extent.X {
		axis = movie.Point{Y: 1}
	}
	middle, n := corners.Min.Add(extent.Scale(0.5)).Dot(axis), 0
	for i := range items {
		if items[i].Box.Min.Dot(axis) < middle {
			items[i], items[n] = items[n], items[i]
			n++
		}
	}
	if n == 0 || n == len(items) {
		return len(items) / 2
	}
	return n
}

// Near visits the items of at least the given rank that come within gap of a box, until visit returns false.
func (t *BoxTree) Near(box movie.Box, gap, rank float64, visit func(id int) bool) {
	for i := 0; i < len(t.nodes); {
		node := &t.nodes[i]
		if node.rank < rank || !node.box.Near(box, gap) {
			i = node.next
			continue
		}
		i++
		if leaf := node.next == i; !leaf {
			continue
		}
		for k := node.from; k < node.to; k++ {
			if item := &t.items[k]; item.Rank >= rank && item.Box.Near(box, gap) && !visit(item.ID) {
				return
			}
		}
	}
}
