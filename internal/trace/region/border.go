package region

import (
	"image"

	"github.com/abigail/abigail/movie"
)

// Crack is the side that a pixel of a region shares with one outside it.
type Crack struct {
	// Outside is the other pixel, and Out is the step to it.
	Outside, Out image.Point
}

// Point returns the middle of the crack.
func (k Crack) Point() movie.Point {
	return movie.Point{X: float64(k.Outside.X) + 0.5 - 0.5*float64(k.Out.X), Y: float64(k.Outside.Y) + 0.5 - 0.5*float64(k.Out.Y)}
}

// Borders returns the closed borders of a region, each with the region on its right as seen in the picture.
// The outer border of a connected region comes first.
func (c *Canvas) Borders(r Region) (borders [][]Crack) {
	const inside, leftWalked = 1, 2
	c.fill(r, inside)
	defer c.fill(r, 0)
	ways := [4]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	const left = 2
	for _, run := range r {
		start := c.index(run.X0, run.Y)
		if c.cells[start] == leftWalked || c.cells[start-1] != 0 {
			continue
		}
		var border []Crack
		at := image.Pt(int(run.X0), int(run.Y))
		for i, out := start, left; ; {
			if border = append(border, Crack{at.Add(ways[out]), ways[out]}); out == left {
				c.cells[i] = leftWalked
			}
			switch ahead := (out + 1) % 4; {
			case c.cells[i+c.ring[2*out+1]] != 0: // the border turns left, onto the pixel at the corner
				i, at, out = i+c.ring[2*out+1], at.Add(ways[out]).Add(ways[ahead]), (out+3)%4
			case c.cells[i+c.ring[2*ahead]] != 0: // it goes straight on
				i, at = i+c.ring[2*ahead], at.Add(ways[ahead])
			default: // it turns right, round this pixel
				out = ahead
			}
			if i == start && out == left {
				break
			}
		}
		borders = append(borders, border)
	}
	return borders
}

// Length returns the length of the smooth line that a border stands for.
func Length(border []Crack) (length float64) {
	const stride = 3 // a chord over three cracks has lost most of the staircase
	for i := 0; i < len(border); i += stride {
		length += border[min(i+stride, len(border))%len(border)].Point().Sub(border[i].Point()).Len()
	}
	return length
}
