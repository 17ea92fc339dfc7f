package region

import (
	"math"
	"slices"
)

// isExposed reports whether a cell has a dead one at a side.
func (c *Canvas) isExposed(i int) bool {
	return min(c.cells[i-1], c.cells[i+1], c.cells[i-c.stride], c.cells[i+c.stride]) < alive
}

// edge returns the living cells that are exposed.
func (c *Canvas) edge(r Region) (cells []int) {
	for _, run := range r {
		for i, end := c.index(run.X0, run.Y), c.index(run.X1, run.Y); i < end; i++ {
			if c.cells[i] == alive && c.isExposed(i) {
				cells = append(cells, i)
			}
		}
	}
	return cells
}

// hollow takes the core out of each part that is too wide for strokes that merely meet, and leaves a rim of one stroke's width.
func (c *Canvas) hollow(r Region, width float64) {
	const shallow, deep = walked + 1, walked + 2
	rim, tooDeep := int(math.Round(width)), int(1.6*width+1.5)

	// 1. Mark the cells by their depth, down to that which no meeting of strokes has.
	layer := c.edge(r)
	for _, i := range layer {
		c.cells[i] = shallow
	}
	for depth := 2; depth <= tooDeep && len(layer) > 0; depth++ {
		mark, next := uint8(shallow), []int(nil)
		if depth > rim {
			mark = deep
		}
		for _, i := range layer {
			for k := 0; k < 8; k += 1 + depth%2 { // sides and corners in turn, which is nearly round
				if j := i + c.ring[k]; c.cells[j] == alive {
					c.cells[j], next = mark, append(next, j)
				}
			}
		}
		layer = next
	}

	// 2. Clear what is connected to the deepest, as far out as the rim.
	for len(layer) > 0 {
		i := layer[len(layer)-1]
		layer, c.cells[i] = layer[:len(layer)-1], 0
		for k := 0; k < 8; k += 2 {
			if j := i + c.ring[k]; c.cells[j] == deep || c.cells[j] == alive {
				layer, c.cells[j] = append(layer, j), 0
			}
		}
	}

	// 3. Take the marks off the rest.
	for _, run := range r {
		cells := c.cells[c.index(run.X0, run.Y):c.index(run.X1, run.Y)]
		for i, cell := range cells {
			cells[i] = min(cell, alive)
		}
	}
}

// neighbours returns a bit for each living neighbour, in the order of the ring.
func (c *Canvas) neighbours(i int) uint8 {
	above, row, below := c.cells[i-c.stride-1:][:3], c.cells[i-1:][:3], c.cells[i+c.stride-1:][:3]
	lives := func(cell uint8) uint8 { return cell / alive & 1 } // alive or walked
	return lives(row[2]) | lives(below[2])<<1 | lives(below[1])<<2 | lives(below[0])<<3 |
		lives(row[0])<<4 | lives(above[0])<<5 | lives(above[1])<<6 | lives(above[2])<<7
}

// removable says, for each of two alternating passes and each pattern of neighbours, whether a pixel goes.
// The rule is that of Guo and Hall, "Parallel thinning with two-subiteration algorithms" (1989).
var removable = func() (table [2][256]bool) {
	for pattern := range 256 {
		has := func(k int) int { return pattern >> (k % 8) & 1 }
		var crossings, pairsBefore, pairsAfter int
		for k := 0; k < 8; k += 2 {
			crossings += (1 - has(k)) & (has(k+1) | has(k+2))
			pairsBefore += has(k) | has(k+7)
			pairsAfter += has(k) | has(k+1)
		}
		pairs := min(pairsBefore, pairsAfter)
		for pass := range 2 {
			k := 4 * pass
			onThisSide := has(k)&(has(k+1)|has(k+2)|(1-has(k+7))) == 0
			table[pass][pattern] = crossings == 1 && pairs >= 2 && pairs <= 3 && onThisSide
		}
	}
	return table
}()

// thin wears a region down to lines of one pixel, and returns their cells.
func (c *Canvas) thin(r Region) []int {
	var cells []int
	for _, run := range r {
		for i, end := c.index(run.X0, run.Y), c.index(run.X1, run.Y); i < end; i++ {
			cells = append(cells, i)
		}
	}
	return c.peel(cells)
}

// peel removes cells for as long as the rest stay connected and keep their ends, and returns those that are left alive.
func (c *Canvas) peel(cells []int) []int {
	var gone []int
	for pass, idle := 0, 0; idle < 2; pass = 1 - pass {
		cells, gone = slices.DeleteFunc(cells, func(i int) bool { return c.cells[i] < alive }), gone[:0]
		for _, i := range cells {
			c.cells[i] = alive
			if c.isExposed(i) && removable[pass][c.neighbours(i)] {
				gone = append(gone, i)
			}
		}
		for _, i := range gone {
			c.cells[i] = peeled
		}
		if idle++; len(gone) > 0 {
			idle = 0
		}
	}
	return cells
}
