package region

import (
	"image"

	"github.com/abigail/abigail/movie"
)

// margin surrounds a canvas, so that looking at a pixel's neighbours needs no test.
const margin = 8

// Canvas is room to work on the regions of one picture, one at a time. It is blank between calls.
type Canvas struct {
	cells  []uint8
	stride int
	// ring has the offsets of a pixel's neighbours, clockwise from the one on its right.
	ring [8]int
}

// NewCanvas returns a canvas for regions within a picture's size.
func NewCanvas(width, height int) *Canvas {
	s := width + 2*margin
	return &Canvas{cells: make([]uint8, s*(height+2*margin)), stride: s, ring: [8]int{1, s + 1, s, s - 1, -1, -s - 1, -s, -s + 1}}
}

func (c *Canvas) index(x, y int16) int { return (int(y)+margin)*c.stride + int(x) + margin }

func (c *Canvas) pixel(i int) image.Point { return image.Pt(i%c.stride-margin, i/c.stride-margin) }

func (c *Canvas) middle(i int) movie.Point {
	p := c.pixel(i)
	return movie.Point{X: float64(p.X) + 0.5, Y: float64(p.Y) + 0.5}
}

func (c *Canvas) fill(r Region, value uint8) {
	for _, run := range r {
		cells := c.cells[c.index(run.X0, run.Y):c.index(run.X1, run.Y)]
		for i := range cells {
			cells[i] = value
		}
	}
}
