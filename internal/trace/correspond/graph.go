package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// graph is lines cut at the places where they meet.
type graph struct {
	nodes []movie.Point
	edges []edge
}

type edge struct {
	ends [2]int
	// source numbers the line that it is a part of. The parts of a line follow each other.
	source int
}

func (g *graph) line(e edge) line { return lineOf(g.nodes[e.ends[0]], g.nodes[e.ends[1]]) }

func (g *graph) degrees() []int {
	degrees := make([]int, len(g.nodes))
	for _, e := range g.edges {
		degrees[e.ends[0]]++
		degrees[e.ends[1]]++
	}
	return degrees
}

// snap is the distance within which a line's end meets another line.
const snap = 1.8

// graphOf finds where straightened lines end on each other and, if crossings is set, where they cross.
func graphOf(lines ink, crossings bool) *graph {
	type stop struct {
		distance float64
		node     int
	}
	g, stops := &graph{}, make([][]stop, len(lines))
	visit := func(i, node int) {
		if !slices.ContainsFunc(stops[i], func(s stop) bool { return s.node == node }) {
			distance, _ := lines[i].locate(g.nodes[node])
			stops[i] = append(stops[i], stop{distance, node})
		}
	}
	nodeAt := func(p movie.Point, not int) int {
		best, least := len(g.nodes), snap*snap
		for n, q := range g.nodes {
			if d := q.Sub(p); d.Dot(d) < least && n != not {
				best, least = n, d.Dot(d)
			}
		}
		if best == len(g.nodes) {
			g.nodes = append(g.nodes, p)
		}
		return best
	}

	// 1. Make a node of each end, or find one there.
	for i, l := range lines {
		first := nodeAt(l.A, -1)
		if visit(i, first); l.length > snap {
			visit(i, nodeAt(l.B, first))
		} else {
			visit(i, nodeAt(l.B, -1))
		}
	}

	// 2. Let each line stop at the nodes that lie on it, and at its crossings.
	for i := range lines {
		for n, p := range g.nodes {
			if along, aside := lines[i].locate(p); along > 1 && along < lines[i].length-1 && math.Abs(aside) < snap {
				visit(i, n)
			}
		}
	}
	for i := 0; crossings && i < len(lines); i++ {
		for j := range i {
			if p, ok := lines[i].Intersection(lines[j].Segment); ok && !slices.ContainsFunc(stops[i], func(s stop) bool {
				return slices.ContainsFunc(stops[j], func(t stop) bool { return s.node == t.node })
			}) {
				n := nodeAt(p, -1)
				visit(i, n)
				visit(j, n)
			}
		}
	}

	// 3. Join the stops of each line by edges, and move each node to where its lines meet best.
	known, meeting := map[[2]int]bool{}, make([][]*line, len(g.nodes))
	for i, own := range stops {
		slices.SortStableFunc(own, func(a, b stop) int { return cmp.Compare(a.distance, b.distance) })
		for k, s := range own {
			if meeting[s.node] = append(meeting[s.node], &lines[i]); k == 0 {
				continue
			}
			if key := [2]int{min(s.node, own[k-1].node), max(s.node, own[k-1].node)}; !known[key] {
				known[key], g.edges = true, append(g.edges, edge{[2]int{own[k-1].node, s.node}, i})
			}
		}
	}
	for n, p := range g.nodes {
		g.nodes[n] = corner(p, meeting[n])
	}
	return g
}

// corner returns the point near p that is nearest to some lines, of which the longer count for more.
func corner(p movie.Point, lines []*line) movie.Point {
	const stay, sure = 0.05, 20 // the weight of p itself, and the length of a line that is fully trusted
	xx, xy, yy, rhs := stay, 0.0, stay, movie.Point{}
	for _, l := range lines {
		_, aside := l.locate(p)
		normal, weight := l.along.Perp(), min(l.length/sure, 1)+stay
		xx, xy, yy = xx+weight*normal.X*normal.X, xy+weight*normal.X*normal.Y, yy+weight*normal.Y*normal.Y
		rhs = rhs.Sub(normal.Scale(weight * aside))
	}
	return p.Add(movie.Point{X: yy*rhs.X - xy*rhs.Y, Y: xx*rhs.Y - xy*rhs.X}.Scale(1 / (xx*yy - xy*xy)))
}
