package objects

import "github.com/abigail/abigail/movie"

// boxTree finds the boxes near a given one without looking at all. Unlike a grid, it copes with any mix of sizes.
type boxTree struct {
	items []boxItem
	nodes []boxNode
}

// boxItem is a numbered box. Its size lets a search pass over smaller things.
type boxItem struct {
	box  movie.Box
	size float64
	id   int
}

// boxNode covers items[from:to]. Nodes are stored depth first, and next is the first one not below it.
type boxNode struct {
	box            movie.Box
	size           float64
	from, to, next int
}

const leafItems = 16

// build indexes the items, which it keeps and reorders.
func (t *boxTree) build(items []boxItem) {
	t.items, t.nodes = items, t.nodes[:0]
	if len(items) > 0 {
		t.split(0, len(items))
	}
}

func (t *boxTree) split(from, to int) {
	items := t.items[from:to]
	node := boxNode{box: items[0].box, from: from, to: to}
	lows := movie.Box{Min: node.box.Min, Max: node.box.Min}
	for _, item := range items {
		node.box, node.size = node.box.Union(item.box), max(node.size, item.size)
		lows = lows.Union(movie.Box{Min: item.box.Min, Max: item.box.Min})
	}
	at := len(t.nodes)
	t.nodes = append(t.nodes, node)
	if len(items) > leafItems {
		middle := from + partition(items, lows)
		t.split(from, middle)
		t.split(middle, to)
	}
	t.nodes[at].next = len(t.nodes)
}

// partition moves the items in the lower half of the longer side of lows to the front, and returns how many they are.
func partition(items []boxItem, lows movie.Box) int {
	extent := lows.Max.Sub(lows.Min)
	axis := movie.Point{X: 1}
	if extent.Y > extent.X {
		axis = movie.Point{Y: 1}
	}
	middle, n := lows.Min.Add(extent.Scale(0.5)).Dot(axis), 0
	for i := range items {
		if items[i].box.Min.Dot(axis) < middle {
			items[i], items[n] = items[n], items[i]
			n++
		}
	}
	if n == 0 || n == len(items) {
		return len(items) / 2
	}
	return n
}

// near visits the items of at least the given size that come within gap of a box, until visit returns false.
func (t *boxTree) near(box movie.Box, gap, size float64, visit func(id int) bool) {
	for i := 0; i < len(t.nodes); {
		node := &t.nodes[i]
		if node.size < size || !node.box.Near(box, gap) {
			i = node.next
			continue
		}
		if i++; node.next != i {
			continue
		}
		for k := node.from; k < node.to; k++ {
			if item := &t.items[k]; item.size >= size && item.box.Near(box, gap) && !visit(item.id) {
				return
			}
		}
	}
}
