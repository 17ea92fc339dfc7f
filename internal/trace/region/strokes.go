package region

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// What a cell holds while strokes are traced.
const (
	peeled = 1 + iota // was part of a stroke
	alive             // may be on a centre line
	walked            // is on a centre line that has been traced
)

// Strokes returns the centre lines of a region that is made of strokes of about the given width.
// A part that is much wider, such as a filled head, gives a line just inside its edge.
func (c *Canvas) Strokes(r Region, width float64) []movie.Segment {
	const acrossStroke, acrossPicture = 1.8, 900 // pixels that are enough; more cost time, and tell nothing new
	step := min(int(width/acrossStroke), c.stride/acrossPicture)
	if step < 2 {
		return c.centreLines(r, width)
	}
	segments, shift := c.centreLines(r.sampled(int16(step)), width/float64(step)), float64(1-step)/2
	for i, s := range segments {
		by := movie.Point{X: shift, Y: shift}
		segments[i] = movie.Segment{A: s.A.Scale(float64(step)).Add(by), B: s.B.Scale(float64(step)).Add(by)}
	}
	return segments
}

// sampled returns the region in a picture of every step-th row and column.
func (r Region) sampled(step int16) (small Region) {
	for _, run := range r {
		if from, to := (run.X0+step-1)/step, (run.X1+step-1)/step; run.Y%step == 0 && from < to {
			small = append(small, Run{run.Y / step, from, to})
		}
	}
	return small
}

func (c *Canvas) centreLines(r Region, width float64) (segments []movie.Segment) {
	c.fill(r, alive)
	defer c.fill(r, 0)
	c.hollow(r, width)
	skeleton := c.thin(r)
	for _, chain := range c.chains(skeleton) {
		if spur := c.degree(chain[0]) > 2 != (c.degree(chain[len(chain)-1]) > 2); spur && float64(len(chain)) <= width+1 {
			for _, i := range slices.DeleteFunc(chain, func(i int) bool { return c.degree(i) > 2 }) {
				c.cells[i] = peeled
			}
		}
	}
	for _, chain := range c.chains(c.peel(skeleton)) {
		closed := chain[0] == chain[len(chain)-1] && c.degree(chain[0]) == 2
		if closed {
			chain = chain[1:]
		}
		points := make([]movie.Point, len(chain))
		for k, i := range chain {
			points[k] = c.centred(i, width)
		}
		corners := Corners(points, closed, int(width/2+1.5))
		if closed {
			corners = append(corners, corners[0])
		}
		for k := 1; k < len(corners); k++ {
			if s := (movie.Segment{A: corners[k-1], B: corners[k]}); s.Len() >= 1 {
				segments = append(segments, s)
			}
		}
	}
	return segments
}

// edge returns the living cells that have a dead one at a side.
func (c *Canvas) edge(r Region) (cells []int) {
	for _, run := range r {
		for i, end := c.index(run.X0, run.Y), c.index(run.X1, run.Y); i < end; i++ {
			if c.cells[i] == alive && min(c.cells[i-1], c.cells[i+1], c.cells[i-c.stride], c.cells[i+c.stride]) < alive {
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
	for len(layer) > 0 {
		i := layer[len(layer)-1]
		layer, c.cells[i] = layer[:len(layer)-1], 0
		for k := 0; k < 8; k += 2 {
			if j := i + c.ring[k]; c.cells[j] == deep || c.cells[j] == alive {
				layer, c.cells[j] = append(layer, j), 0
			}
		}
	}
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
	for bits := range 256 {
		has := func(k int) int { return bits >> (k % 8) & 1 }
		var crossings, pairsBefore, pairsAfter int
		for k := 0; k < 8; k += 2 {
			crossings += (1 - has(k)) & (has(k+1) | has(k+2))
			pairsBefore += has(k) | has(k+7)
			pairsAfter += has(k) | has(k+1)
		}
		pairs := min(pairsBefore, pairsAfter)
		for pass := range 2 {
			k := 4 * pass
			table[pass][bits] = crossings == 1 && pairs >= 2 && pairs <= 3 && has(k)&(has(k+1)|has(k+2)|(1-has(k+7))) == 0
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
			if inner := min(c.cells[i-1], c.cells[i+1], c.cells[i-c.stride], c.cells[i+c.stride]) >= alive; !inner && removable[pass][c.neighbours(i)] {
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

// links returns a bit for each neighbour that a centre line goes on to: not one at a corner that a side leads to as well.
func (c *Canvas) links(i int) uint8 {
	bits := c.neighbours(i)
	sides := bits & 0b01010101
	return bits &^ (sides<<1 | sides>>1 | sides<<7)
}

func (c *Canvas) degree(i int) (n int) {
	for bits := c.links(i); bits != 0; bits &= bits - 1 {
		n++
	}
	return n
}

// chains returns the stretches of a skeleton from one end or junction to the next. A ring ends on the cell where it begins.
func (c *Canvas) chains(skeleton []int) (chains [][]int) {
	walk := func(from, i int) {
		chain := []int{from, i}
		for c.cells[i] == alive && c.degree(i) == 2 {
			c.cells[i] = walked
			for k, bits := 0, c.links(i); k < 8; k++ {
				if next := i + c.ring[k]; bits>>k&1 == 1 && next != from {
					from, i = i, next
					break
				}
			}
			chain = append(chain, i)
		}
		chains = append(chains, chain)
	}
	for _, rings := range []bool{false, true} {
		for _, i := range skeleton {
			if c.cells[i] != alive || c.degree(i) == 2 != rings {
				continue
			}
			c.cells[i] = walked
			for k, bits := 0, c.links(i); k < 8; k++ {
				if next := i + c.ring[k]; bits>>k&1 == 1 && c.cells[next] == alive {
					walk(i, next)
				}
			}
		}
	}
	return chains
}

// centred moves a pixel of the skeleton to the middle of its stroke, which thinning can miss by half a pixel.
func (c *Canvas) centred(i int, width float64) movie.Point {
	const widest = 5 // in a wider stroke, half a pixel is not worth the work
	if width > widest {
		return c.middle(i)
	}
	reach := int(width/2 + 1.25)
	var x, y, n int
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			if c.cells[i+dy*c.stride+dx] != 0 {
				x, y, n = x+dx, y+dy, n+1
			}
		}
	}
	return c.middle(i).Add(movie.Point{X: float64(x), Y: float64(y)}.Scale(1 / float64(n)))
}
