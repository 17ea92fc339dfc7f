package model

import (
	"cmp"
	"iter"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/movie"
)

// sagShare is the most, in radii, by which a side of a disc lies within its circle: 1 − cos 22.5°.
const sagShare = 0.077

// abutment is two of the scene's segments that meet. Its cost is their gap, with ties settled by how near their middles are.
type abutment struct {
	a, b int
	cost float64
}

// assignLayers makes the least layers on which all touches hold: only segments that meet are put together.
// Hands come last, and stay off a layer that they would cross.
func (b *Builder) assignLayers() {
	b.layers, b.layered = append(b.layers[:0], b.indices[:len(b.scene.Segments)]...), b.layered[:0]
	b.nextOnLayer = append(b.nextOnLayer[:0], b.layers...)
	for _, hands := range [...]bool{false, true} {
		for _, t := range b.touches {
			if b.inScene(t.A) && b.inScene(t.B) && hands == (b.IsAgent(t.A) || b.IsAgent(t.B)) {
				b.layTogether(t, hands)
			}
		}
	}
	slices.Sort(b.layered)
	b.layered = slices.Compact(b.layered)
	slices.SortStableFunc(b.layered, func(f, g int) int { return b.layers.Find(f) - b.layers.Find(g) })
	for start, end := 0, 0; start < len(b.layered); start = end {
		for end < len(b.layered) && b.layers.Find(b.layered[end]) == b.layers.Find(b.layered[start]) {
			end++
		}
		b.scene.Model.Layers = append(b.scene.Model.Layers, b.layered[start:end:end])
	}
}

// layTogether puts the segments that meet in a touch on one layer. Of a hand's, the nearest have first claim.
func (b *Builder) layTogether(t *Touch, hand bool) {
	b.abutting = b.abutting[:0]
	reach, theirs := b.scene.Tolerance+sagShare*(b.Things[t.A].Radius+b.Things[t.B].Radius), movie.Bounds(b.figures[t.B])
	for n, f := range b.figures[t.A] {
		box := geom.BoxOf(f)
		if t.Segment != evidence.Whole && n != t.Segment || !box.Near(theirs, reach) {
			continue
		}
		for k, g := range b.figures[t.B] {
			if !box.Near(geom.BoxOf(g), reach) {
				continue
			}
			if gap := f.Distance(g); gap <= reach {
				b.abutting = append(b.abutting, abutment{b.index(t.A, n), b.index(t.B, k), gap + geom.TieBreak*f.At(0.5).Sub(g.At(0.5)).Len()})
			}
		}
	}
	if hand {
		slices.SortFunc(b.abutting, func(x, y abutment) int { return cmp.Compare(x.cost, y.cost) })
	}
	for _, m := range b.abutting {
		if !hand || !b.layersCross(m.a, m.b) {
			b.joinLayers(m.a, m.b)
			b.layered = append(b.layered, m.a, m.b)
		}
	}
}

// joinLayers makes one layer of those of two segments.
func (b *Builder) joinLayers(f, g int) {
	if b.layers.Find(f) != b.layers.Find(g) {
		b.layers.Join(f, g)
		b.nextOnLayer[f], b.nextOnLayer[g] = b.nextOnLayer[g], b.nextOnLayer[f]
	}
}

// layerOf yields the segments on the layer of one, itself first.
func (b *Builder) layerOf(first int) iter.Seq[movie.Segment] {
	return func(yield func(movie.Segment) bool) {
		for i := first; yield(b.scene.Segments[i]) && b.nextOnLayer[i] != first; {
			i = b.nextOnLayer[i]
		}
	}
}

// layersCross reports whether any segment on one's layer crosses one on the other's.
func (b *Builder) layersCross(one, other int) bool {
	if b.layers.Find(one) == b.layers.Find(other) {
		return false
	}
	theirs := movie.Bounds(nil)
	for g := range b.layerOf(other) {
		theirs = theirs.Union(geom.BoxOf(g))
	}
	for f := range b.layerOf(one) {
		box := geom.BoxOf(f)
		if !box.Near(theirs, 0) {
			continue
		}
		for g := range b.layerOf(other) {
			if box.Near(geom.BoxOf(g), 0) && geom.Cross(f, g, b.scene.Tolerance) {
				return true
			}
		}
	}
	return false
}
