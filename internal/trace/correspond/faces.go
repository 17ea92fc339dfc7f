package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// face is an area that lines enclose. Each of its nodes is followed by the edge to the next.
type face struct{ nodes, edges []int }

// loose reports, for each edge, whether it is part of a branch that ends freely.
func (g *graph) loose() []bool {
	degrees, loose := g.degrees(), make([]bool, len(g.edges))
	for pruned := true; pruned; {
		pruned = false
		for i, e := range g.edges {
			if !loose[i] && min(degrees[e.ends[0]], degrees[e.ends[1]]) == 1 {
				degrees[e.ends[0]]--
				degrees[e.ends[1]]--
				loose[i], pruned = true, true
			}
		}
	}
	return loose
}

// faces returns the enclosed areas that are more than slivers.
func (g *graph) faces() (faces []face) {
	const thinnest = 1.1 // a mean width
	// A half-edge, or way, is an edge in one direction: twice its index, plus the end that it leaves.
	from := func(way int) int { return g.edges[way/2].ends[way%2] }
	leaving, angles := make([][]int, len(g.nodes)), make([]float64, 2*len(g.edges))
	walked := make([]bool, len(angles))
	for i, loose := range g.loose() {
		for way := 2 * i; way < 2*i+2; way++ {
			if walked[way] = loose; !loose {
				d := g.nodes[from(way^1)].Sub(g.nodes[from(way)])
				leaving[from(way)], angles[way] = append(leaving[from(way)], way), math.Atan2(d.Y, d.X)
			}
		}
	}
	for _, ways := range leaving {
		slices.SortStableFunc(ways, func(a, b int) int { return cmp.Compare(angles[b], angles[a]) })
	}
	for first := range walked {
		var f face
		var area, perimeter float64
		for way := first; !walked[way]; {
			a, b := g.nodes[from(way)], g.nodes[from(way^1)]
			walked[way], area, perimeter = true, area+a.Cross(b)/2, perimeter+b.Sub(a).Len()
			f.nodes, f.edges = append(f.nodes, from(way)), append(f.edges, way/2)
			next := leaving[from(way^1)]
			way = next[(slices.Index(next, way^1)+1)%len(next)]
		}
		if area > 0 && 2*area > thinnest*perimeter {
			faces = append(faces, f)
		}
	}
	return faces
}

// outline returns a face's sides, in order.
func (g *graph) outline(f face) (sides ink) {
	var corners []movie.Point
	for i, n := range f.nodes {
		if g.edges[f.edges[i]].source != g.edges[f.edges[(i+len(f.edges)-1)%len(f.edges)]].source {
			corners = append(corners, g.nodes[n])
		}
	}
	return loopOf(simplified(corners))
}

// simplified drops the corners of a loop that only bend or blunt it by as much as tracing does where lines meet.
func simplified(corners []movie.Point) []movie.Point {
	const (
		bend, blunt = 0.6, 2 * snap // the most by which a corner is off its chord, and the longest side that only blunts one
		long        = 2.5           // a blunted corner's sides, in its own length
		straight    = 0.95          // a cosine
	)
	for i := 0; i < len(corners) && len(corners) > 3; i++ {
		at := func(k int) movie.Point { return corners[(i+k+len(corners))%len(corners)] }
		chord, before, own, after := lineOf(at(-1), at(1)), lineOf(at(-1), at(0)), lineOf(at(0), at(1)), lineOf(at(1), at(2))
		sharp, ok := before.crossing(&after)
		bends := chord.squaredDistance(at(0)) < bend*bend && (before.along.Dot(own.along) > straight || max(before.length, own.length) > long*blunt)
		blunts := ok && own.length < blunt && min(before.length, after.length) > long*own.length && own.squaredDistance(sharp) < snap*snap
		if !bends && !blunts {
			continue
		}
		if !bends {
			corners[(i+1)%len(corners)] = sharp
		}
		corners, i = slices.Delete(corners, i, i+1), -1
	}
	return corners
}

func loopOf(corners []movie.Point) (sides ink) {
	for i, p := range corners {
		sides = append(sides, lineOf(p, corners[(i+1)%len(corners)]))
	}
	return sides
}

// encloses reports whether a point is inside a closed outline.
func (k ink) encloses(p movie.Point) (inside bool) {
	for i := range k {
		inside = inside != geom.RayCrosses(p, k[i].Segment)
	}
	return inside
}

// patterned returns the convex outlines that are divided by lines which meet inside them, as a wheel is by its spokes and a crate by
// its braces. Things that merely stand together seldom look so.
func (g *graph) patterned(faces []face) (all []candidate) {
	sets, beside := disjoint.New(len(faces)), make([][]int, len(g.edges))
	for i, f := range faces {
		for _, e := range f.edges {
			beside[e] = append(beside[e], i)
			sets.Join(beside[e][0], i)
		}
	}
	for _, members := range sets.List() {
		var rim, inner ink
		for _, i := range members {
			for _, e := range faces[i].edges {
				if len(beside[e]) == 1 {
					rim = append(rim, g.line(g.edges[e]))
				} else if beside[e][0] == i {
					inner = append(inner, g.line(g.edges[e]))
				}
			}
		}
		hull := geom.HullOf(rim.segments())
		within := func(l line) bool { return max(hull.Depth(l.A), hull.Depth(l.B)) > snap }
		if slices.ContainsFunc(inner, within) && !slices.ContainsFunc(rim, within) {
			all = append(all, candidate{lines: loopOf(simplified(hull)), pattern: inner.straightened()})
		}
	}
	return all
}
