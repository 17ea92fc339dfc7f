package objects

import (
	"math"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// loosestFeature is how far a feature may move within its outline, as a share of the outline's width:
// enough for an eye that looks about, and less than a thing that rattles in a box.
const loosestFeature = 0.2

// joinInsides joins to an outline what floats in one place inside it, such as an eye.
// An outline that holds anything else is a container or a room, and owns none of its contents.
func (a *assembly) joinInsides(pieces []*piece) {
	items := make([]geom.BoxItem, len(a.outlines))
	for k, outline := range a.outlines {
		items[k] = a.boxOf(outline, 2, k)
	}
	var tree geom.BoxTree
	tree.Build(items)
	features, container := make([][]int, len(a.outlines)), make([]bool, len(a.outlines))
	visits := make([]int, len(a.outlines))
	for root, p := range pieces {
		if p == nil || !a.picture[root].Seen() || a.cancelled() {
			continue
		}
		own, tried := a.boxOf(p.segments, 1, root), 0
		tree.Near(movie.Box{Min: p.centre, Max: p.centre}, 0, own.Rank, func(k int) bool {
			outline := a.outlines[k]
			switch visits[k]++; {
			case container[k] || visits[k] > mostTried:
				container[k] = true
			case a.groups.Find(outline[0]/2) == root || !a.encloses(outline, p):
			case !p.onFloor && !p.rests && a.keepsPlace(outline, root):
				features[k] = append(features[k], root)
			case !a.segments[outline[0]/2].changes || len(pieces[a.groups.Find(outline[0]/2)].segments) == len(outline):
				container[k] = true
			}
			tried++
			return tried < mostNeighbours
		})
	}
	for k, roots := range features {
		for _, root := range roots {
			if !container[k] {
				a.groups.Join(root, a.outlines[k][0]/2)
				a.ties = append(a.ties, tie{a: root, b: a.outlines[k][0] / 2})
			}
		}
	}
}

// boxOf returns the box around some segments, each given as its index times per, and its diagonal as its rank.
func (a *assembly) boxOf(numbers []int, per, id int) geom.BoxItem {
	box := movie.Bounds(nil)
	for _, n := range numbers {
		box = box.Union(movie.Bounds(a.picture[n/per : n/per+1]))
	}
	return geom.BoxItem{Box: box, Rank: geom.Diagonal(box), ID: id}
}

// encloses reports whether the middles of some of a piece's segments, taken evenly, all lie inside an outline.
func (a *assembly) encloses(outline []int, p *piece) bool {
	for i := 0; i < len(p.segments); i += 1 + len(p.segments)/mostNeighbours {
		point, inside := a.picture[p.segments[i]].At(0.5), false
		for k, end := range outline {
			side := movie.Segment{A: endOf(a.picture, end), B: endOf(a.picture, outline[(k+1)%len(outline)])}
			inside = inside != geom.RayCrosses(point, side)
		}
		if !inside {
			return false
		}
	}
	return true
}

// keepsPlace reports whether a segment stays at about the same distance from sides all round an outline.
func (a *assembly) keepsPlace(outline []int, segment int) bool {
	limit := loosestFeature * a.boxOf(outline, 2, 0).Rank / math.Sqrt2
	for k := range 3 {
		side := outline[k*len(outline)/3] / 2
		usual := a.picture[side].At(0.5).Sub(a.picture[segment].At(0.5)).Len()
		var moved lapses
		for _, frame := range a.movie.Frames {
			if d := frame[side].At(0.5).Sub(frame[segment].At(0.5)).Len(); !math.IsNaN(d) {
				moved.note(math.Abs(d-usual) > limit)
			}
		}
		if moved.frames == 0 || moved.significant(a.glitchFrames()) {
			return false
		}
	}
	return true
}
