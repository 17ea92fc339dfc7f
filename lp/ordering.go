package lp

import (
	"container/heap"
	"slices"
)

// analyse chooses an order of elimination by minimum degree, and lays out the factor.
func (c *cholesky) analyse(p *Program) error {
	neighbours := p.groupGraph()
	n := len(neighbours)
	c.place = zeroed(c.place, n)
	c.start, c.below = append(c.start[:0], 0), c.below[:0]
	queue := make(degreeQueue, n)
	for g := range queue {
		queue[g], c.place[g] = candidate{len(neighbours[g]), int32(g)}, -1
	}
	heap.Init(&queue)
	var merged []int32
	products := 0.0
	for len(c.start) <= n {
		best := heap.Pop(&queue).(candidate)
		clique := neighbours[best.group]
		if c.place[best.group] >= 0 || best.degree != len(clique) {
			continue
		}
		if products += float64(len(clique)) * float64(len(clique)) / 2; products > maxProducts || len(c.below) > maxTiles {
			return ErrTooDense
		}
		c.place[best.group] = int32(len(c.start) - 1)
		c.below = append(c.below, clique...)
		c.start = append(c.start, len(c.below))
		for _, g := range clique {
			merged = union(merged[:0], neighbours[g], clique, best.group, g)
			if len(merged) != len(neighbours[g]) {
				heap.Push(&queue, candidate{len(merged), g})
			}
			neighbours[g] = append(neighbours[g][:0], merged...)
		}
		neighbours[best.group] = nil
	}
	for k, g := range c.below {
		c.below[k] = c.place[g]
	}
	for j := range n {
		slices.Sort(c.below[c.start[j]:c.start[j+1]])
	}
	c.work, c.vector = zeroed(c.work, n), zeroed(c.vector, 3*n)
	c.next, c.cursor = zeroed(c.next, n), zeroed(c.cursor, n)
	c.splitRows(p)
	return nil
}

// groupGraph lists for each group of unknowns, in rising order, the others with which it shares a row.
func (p *Program) groupGraph() [][]int32 {
	neighbours := make([][]int32, (len(p.Cost)+2)/3)
	var groups []int32
	for _, r := range p.rows {
		groups = groups[:0]
		for _, t := range p.terms[r.start:r.end] {
			groups = append(groups, int32(t.Unknown/3))
		}
		groups = slices.Compact(groups)
		for _, g := range groups {
			for _, h := range groups {
				if g != h {
					neighbours[g] = append(neighbours[g], h)
				}
			}
		}
	}
	for g := range neighbours {
		slices.Sort(neighbours[g])
		neighbours[g] = slices.Compact(neighbours[g])
	}
	return neighbours
}

// union appends the union of two rising lists to out, leaving out two values.
func union(out, a, b []int32, skip1, skip2 int32) []int32 {
	for len(a) > 0 || len(b) > 0 {
		var g int32
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			g, a = a[0], a[1:]
		case len(a) == 0 || b[0] < a[0]:
			g, b = b[0], b[1:]
		default:
			g, a, b = a[0], a[1:], b[1:]
		}
		if g != skip1 && g != skip2 {
			out = append(out, g)
		}
	}
	return out
}

type candidate struct {
	degree int
	group  int32
}

type degreeQueue []candidate

func (q degreeQueue) Len() int      { return len(q) }
func (q degreeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *degreeQueue) Push(x any)   { *q = append(*q, x.(candidate)) }

func (q degreeQueue) Less(i, j int) bool {
	return q[i].degree < q[j].degree || q[i].degree == q[j].degree && q[i].group < q[j].group
}

func (q *degreeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
