package ontology

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// face tells the two links of a corner pair from each other, and from the links that always hold.
//
// Where two convex corners coincide, one body's corner runs into the other's exactly if its relative velocity lies inside
// the wedge between all of the other's edges and the opposites of its own. The wedge has two faces. A motion
// must stay in front of one of them, whichever it likes, so the pair has a link for each, one after the other.
type face uint8

const (
	unpaired face = iota
	firstFace
	secondFace
)

// edge is a ray of the wedge of a corner pair, and its angle from a direction in that wedge.
type edge struct {
	segment int
	along   movie.Point
	angle   float64
}

// linkCornerPair adds the two links, if they are new, for an end p of segment f that meets
// the end q of segment g. The body of f lies on the side n of g.
func (w *world) linkCornerPair(p movie.Point, f int, q movie.Point, g int, n movie.Point) {
	low, high := edge{angle: math.Inf(1)}, edge{angle: math.Inf(-1)}
	earliest, inside := [2]int{f, g}, n.Scale(-1)
	for k, own := range earliest {
		corner := [2]movie.Point{p, q}[k]
		for _, i := range w.around(cornerBuffer, w.lines[own].body, movie.Segment{A: corner, B: corner}) {
			l := &w.lines[i]
			if l.layer != w.lines[g].layer || !l.within(corner, w.tolerance) {
				continue
			}
			along := w.inward(l, corner).Scale(signed(own == g, 1))
			if along == (movie.Point{}) {
				return // the segment runs through the corner, and stops the other corner as any face does
			}
			e := edge{i, along, math.Atan2(inside.Cross(along), inside.Dot(along))}
			if e.angle < low.angle {
				low = e
			}
			if e.angle > high.angle {
				high = e
			}
			earliest[k] = min(earliest[k], i)
		}
	}
	pair := [2]int{min(earliest[0], earliest[1]), max(earliest[0], earliest[1])}
	if high.angle-low.angle >= math.Pi || w.cornerPairs[pair] {
		return
	}
	if w.cornerPairs == nil {
		w.cornerPairs = map[[2]int]bool{}
	}
	w.cornerPairs[pair] = true
	add := func(which face, segment int, normal movie.Point) {
		if w.lines[segment].body == w.lines[f].body {
			w.link(substantiality, segment, g, p, normal, false)
		} else {
			w.link(substantiality, f, segment, p, normal, false)
		}
		w.links[len(w.links)-1].face = which
	}
	add(firstFace, low.segment, low.along.Perp().Scale(-1))
	add(secondFace, high.segment, high.along.Perp())
}

// pairOfLink returns the first link of the corner pair that has link k. A pair goes by that link.
func (w *world) pairOfLink(k int) int {
	if w.links[k].face == secondFace {
		return k - 1
	}
	return k
}

// otherFace returns the other link of the corner pair that has link k.
func (w *world) otherFace(k int) int { return 2*w.pairOfLink(k) + 1 - k }
