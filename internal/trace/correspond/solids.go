package correspond

import (
	"slices"
)

// still is the drawing of all that never moves, with the floor as its last line.
type still struct {
	*graph
	faces []face
	// sides has the faces beside each edge.
	sides [][]int
	// stroke says which edges belong to the floor or to a line with a free end, and so need no solid to explain them.
	stroke       []bool
	solid, empty []bool
}

// outlinesOf divides lines that never move into closed outlines and open strokes. A line that two things share is given to both.
// entered reports whether something that moves goes into an outline.
func outlinesOf(lines, floor ink, entered func(ink) bool) (pieces []ink) {
	s := still{graph: graphOf(slices.Concat(lines, floor), true)}
	s.faces, s.sides = s.graph.faces(), make([][]int, len(s.edges))
	s.solid, s.empty = make([]bool, len(s.faces)), make([]bool, len(s.faces))
	degrees, free := s.degrees(), map[int]bool{len(lines): true}
	for i, loose := range s.loose() {
		free[s.edges[i].source] = free[s.edges[i].source] || loose
	}
	for _, e := range s.edges {
		s.stroke = append(s.stroke, free[e.source])
	}
	onFloor := func(edge int) bool { return s.edges[edge].source == len(lines) }
	for i, f := range s.faces {
		for _, e := range f.edges {
			s.sides[e] = append(s.sides[e], i)
		}
		s.empty[i] = slices.ContainsFunc(f.edges, onFloor) && entered(s.outline(f))
		s.solid[i] = !s.empty[i] && s.hasOwnCorner(f, degrees)
	}
	for s.peel(onFloor) {
	}
	for i, f := range s.faces {
		if s.solid[i] {
			pieces = append(pieces, s.outline(f))
		}
	}
	for source := range lines {
		if stroke := s.strokeOf(source); stroke != nil {
			pieces = append(pieces, stroke)
		}
	}
	return pieces
}

// hasOwnCorner reports whether a face has a convex corner that no other line comes to. The space between things has none.
func (s *still) hasOwnCorner(f face, degrees []int) bool {
	for i, n := range f.nodes {
		before, after := s.nodes[f.nodes[(i+len(f.nodes)-1)%len(f.nodes)]], s.nodes[f.nodes[(i+1)%len(f.nodes)]]
		if degrees[n] == 2 && s.nodes[n].Sub(before).Unit().Cross(after.Sub(s.nodes[n]).Unit()) > 0.2 {
			return true
		}
	}
	return false
}

func (s *still) owned(edge int) bool {
	return slices.ContainsFunc(s.sides[edge], func(f int) bool { return s.solid[f] })
}

// peel decides one more face, from the outside in, and reports whether there was one. A face is solid if it has a side that
// nothing else can explain, unless it is the room between the floor and a stroke, as under a table.
func (s *still) peel(onFloor func(int) bool) bool {
	for i, f := range s.faces {
		if s.solid[i] || s.empty[i] {
			continue
		}
		open := func(e int) bool { return !s.stroke[e] && !s.owned(e) }
		onlyOurs := func(e int) bool {
			return open(e) && !slices.ContainsFunc(s.sides[e], func(other int) bool { return other != i && !s.empty[other] })
		}
		roofed := slices.ContainsFunc(f.edges, onFloor) && slices.ContainsFunc(f.edges, func(e int) bool { return s.stroke[e] && !onFloor(e) })
		switch {
		case roofed || !slices.ContainsFunc(f.edges, open):
			s.empty[i] = true
		case slices.ContainsFunc(f.edges, onlyOurs):
			s.solid[i] = true
		default:
			continue
		}
		return true
	}
	return false
}

// strokeOf returns what is left of a line without the solids' sides, or nil. It goes on beneath them to its last leg.
func (s *still) strokeOf(source int) ink {
	var own, bare []int
	for i, e := range s.edges {
		if e.source == source {
			if !s.owned(i) {
				bare = append(bare, len(own), len(own)+1)
			}
			own = append(own, i)
		}
	}
	if bare == nil {
		return nil
	}
	node := func(k int) int {
		if k == len(own) {
			return s.edges[own[k-1]].ends[1]
		}
		return s.edges[own[k]].ends[0]
	}
	for k := range len(own) + 1 {
		for i, e := range s.edges {
			if e.source != source && slices.Contains(e.ends[:], node(k)) && !s.owned(i) && s.nodes[e.ends[0]+e.ends[1]-node(k)].Y > s.nodes[node(k)].Y+snap {
				bare = append(bare, k)
			}
		}
	}
	if l := lineOf(s.nodes[node(slices.Min(bare))], s.nodes[node(slices.Max(bare))]); l.length > speck {
		return ink{l}
	}
	return nil
}
