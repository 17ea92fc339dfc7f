package picture

import (
	"math"
	"math/bits"

	"github.com/abigail/abigail/movie"
)

// coverSamples is the number of points, spread over a blob, by which it is judged how much of it the bodies cover.
const coverSamples = 32

// resetCoverage starts the record of what is covered afresh.
func (tr *tracer) resetCoverage(bodies []body) {
	tr.covered = make([][]uint32, len(tr.frames))
	for t, blobs := range tr.frames {
		tr.covered[t] = make([]uint32, len(blobs))
	}
	for _, b := range bodies {
		tr.addCoverage(b)
	}
}

// explained reports whether bodies cover most of a blob, which is given by its frame and index.
func (tr *tracer) explained(t, i int) bool {
	const least = 26 // of its sample points
	return bits.OnesCount32(tr.covered[t][i]) >= least
}

func (tr *tracer) addCoverage(b body) {
	tr.eachCover(b, func(t, i int, cover uint32) { tr.covered[t][i] |= cover })
}

// eachCover calls visit with the sample points that a body covers of each blob in each frame.
func (tr *tracer) eachCover(b body, visit func(t, i int, cover uint32)) {
	type key struct {
		*blob
		*placement
	}
	shape, known := b.source.pixels.Dilated(b.slack+1), map[key]uint32{}
	for t, p := range b.places {
		if p == nil {
			continue
		}
		for i, other := range tr.frames[t] {
			if !tr.alike(other.label, p.label) || !other.bounds.Overlaps(b.around(p.pose, 0)) {
				continue
			}
			cover, ok := known[key{other, p}]
			if !ok {
				back := pose{b.source.centre, -p.angle}.placing()
				for k, spot := range other.samplePoints() {
					if at := pixelAt(back(probe{at: spot.Sub(p.at)}).at); shape.Has(at.X, at.Y) {
						cover |= 1 << k
					}
				}
				known[key{other, p}] = cover
			}
			visit(t, i, cover)
		}
	}
}

// samplePoints returns pixels spread evenly over a blob.
func (b *blob) samplePoints() (points [coverSamples]movie.Point) {
	const golden = 0.618034 // shifts each point along its share, so that they do not line up
	k, passed := 0, 0.0
	for _, run := range b.pixels {
		for n := float64(run.X1 - run.X0); k < coverSamples; k++ {
			_, shift := math.Modf(0.5 + golden*float64(k))
			next := (float64(k)+shift)*b.area/coverSamples - passed
			if next >= n {
				passed += n
				break
			}
			points[k] = movie.Point{X: float64(run.X0) + next, Y: float64(run.Y) + 0.5}
		}
	}
	return points
}
