package paint

import (
	"bytes"
	"image"
	"slices"
)

// grain smooths away dithering and noise. Each sample becomes the mean of those near it that differ by no more than grain does,
// so edges stay sharp.
type grain struct {
	planes [3]grainPlane
	smooth *image.YCbCr
}

// grainPlane is what is kept of luma or of one chroma.
type grainPlane struct {
	// depth is the largest step that counts as grain.
	depth int
	// last has the samples of the picture before, and across has them smoothed along their rows.
	last, across []byte
	stale        []bool
}

// grainOf returns the grain of a picture, or nil if it has too little to matter. A grain is a sample that is a little above or below
// its neighbours both ways. Compression leaves some along edges, so there must be more grains than samples on edges.
func grainOf(picture *image.YCbCr) *grain {
	const faintest, deepest, edge = 4, 44, 48 // steps
	g, grains, edges := &grain{smooth: image.NewYCbCr(picture.Rect, picture.SubsampleRatio)}, 0, 0
	for i, p := range planesOf(picture) {
		var depths []int
		for y := 1; y < p.height-1; y++ {
			above, row, below := p.row(y-1), p.row(y), p.row(y+1)
			for x := 1; x < p.width-1; x++ {
				own, left, right, up, down := int(row[x]), int(row[x-1]), int(row[x+1]), int(above[x]), int(below[x])
				low, high := min(left, right, up, down), max(left, right, up, down)
				if depth := max(own-low, high-own); max(own-high, low-own) >= faintest && depth <= deepest {
					depths = append(depths, depth)
				} else if i == 0 && depth >= edge {
					edges++
				}
			}
		}
		slices.Sort(depths)
		g.planes[i] = grainPlane{last: make([]byte, p.width*p.height), across: make([]byte, p.width*p.height), stale: make([]bool, p.height)}
		if 4*len(depths) > edges {
			percentile95 := depths[len(depths)*19/20]
			grains, g.planes[i].depth = grains+len(depths), percentile95+faintest/2
		}
	}
	if 2*grains <= edges {
		return nil
	}
	return g
}

// A sample's mean is taken from this many before it to this many after. Eight in all span whole periods of any ordered dither.
const windowBefore, windowAfter = 3, 4

// without returns the picture smoothed. It is valid until the next call.
func (g *grain) without(picture *image.YCbCr) *image.YCbCr {
	into := planesOf(g.smooth)
	for i, p := range planesOf(picture) {
		own := &g.planes[i]
		last, across := plane{own.last, p.width, p.width, p.height}, plane{own.across, p.width, p.width, p.height}
		for y := range p.height {
			row := p.row(y)
			if own.stale[y] = !bytes.Equal(row, last.row(y)); own.stale[y] {
				copy(last.row(y), row)
				for x, out := 0, across.row(y); x < p.width; x++ {
					out[x] = own.mean(row[x], row[max(x-windowBefore, 0):min(x+windowAfter+1, p.width)], 1)
				}
			}
		}
		for y := range p.height {
			from, to := max(y-windowBefore, 0), min(y+windowAfter+1, p.height)
			if slices.Contains(own.stale[from:to], true) {
				for x, out := 0, into[i].row(y); x < p.width; x++ {
					out[x] = own.mean(own.across[y*p.width+x], own.across[from*p.width+x:(to-1)*p.width+x+1], p.width)
				}
			}
		}
	}
	return g.smooth
}

// mean is that of the samples, a step apart, that are within the grain's depth of one of them.
func (g *grainPlane) mean(own byte, samples []byte, step int) byte {
	sum, n := 0, 0
	for i := 0; i < len(samples); i += step {
		if d := int(samples[i]) - int(own); uint(d+g.depth) <= uint(2*g.depth) {
			sum, n = sum+int(samples[i]), n+1
		}
	}
	return byte((sum + n/2) / n)
}
