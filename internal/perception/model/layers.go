package model

import (
	"cmp"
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

// stratify makes the least layers on which all touches hold: only segments that meet are put together.
// Hands come last, and stay off a layer that they would cross.
func (b *Builder) stratify() {
	b.layers, b.layered = append(b.layers[:0], b.indices[:len(b.scene.Segments)]...), b.layered[:0]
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
			b.layers.Join(m.a, m.b)
			b.layered = append(b.layered, m.a, m.b)
		}
	}
}

// layersCross reports whether any segment on one's layer crosses one on the other's.
func (b *Builder) layersCross(one, other int) bool {
	crosses := func(f, g int) bool { return geom.Cross(b.scene.Segments[f], b.scene.Segments[g], b.scene.Tolerance) }
	first, second := b.layers.Find(one), b.layers.Find(other)
	if first == second {
		return false
	}
	known := append(b.layered, one, other)
	for _, f := range known {
		if b.layers.Find(f) == first && slices.ContainsFunc(known, func(g int) bool { return b.layers.Find(g) == second && crosses(f, g) }) {
			return true
		}
	}
	return false
}
