package region

import (
	"math/bits"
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
		if spur := c.isJunction(chain[0]) != c.isJunction(chain[len(chain)-1]); spur && float64(len(chain)) <= width+1 {
			for _, i := range slices.DeleteFunc(chain, c.isJunction) {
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

// links returns a bit for each neighbour that a centre line goes on to: not one at a corner that a side leads to as well.
func (c *Canvas) links(i int) uint8 {
	all := c.neighbours(i)
	sides := all & 0b01010101
	return all &^ (sides<<1 | sides>>1 | sides<<7)
}

func (c *Canvas) degree(i int) int { return bits.OnesCount8(c.links(i)) }

func (c *Canvas) isJunction(i int) bool { return c.degree(i) > 2 }

// chains returns the stretches of a skeleton from one end or junction to the next. A ring ends on the cell where it begins.
func (c *Canvas) chains(skeleton []int) (chains [][]int) {
	walk := func(from, i int) {
		chain := []int{from, i}
		for c.cells[i] == alive && c.degree(i) == 2 {
			c.cells[i] = walked
			for k, links := 0, c.links(i); k < 8; k++ {
				if next := i + c.ring[k]; links>>k&1 == 1 && next != from {
					from, i = i, next
					break
				}
			}
			chain = append(chain, i)
		}
		chains = append(chains, chain)
	}
	for _, rings := range []bool{false, true} { // what no end or junction leads to is a ring
		for _, i := range skeleton {
			if c.cells[i] != alive || (c.degree(i) == 2) != rings {
				continue
			}
			c.cells[i] = walked
			for k, links := 0, c.links(i); k < 8; k++ {
				if next := i + c.ring[k]; links>>k&1 == 1 && c.cells[next] == alive {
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
