package correspond

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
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
		roofed := slices.ContainsFunc(f.edges, func(e int) bool { return s.stroke[e] && !onFloor(e) })
		s.empty[i] = slices.ContainsFunc(f.edges, onFloor) && (roofed || entered(s.outline(f)))
		s.solid[i] = !s.empty[i] && s.hasOwnCorner(f, degrees)
	}
	for s.peel() {
	}
	for i, f := range s.faces {
		if s.solid[i] {
			pieces = append(pieces, s.outline(f))
		}
	}
	var strokes ink
	for source := range lines {
		strokes = append(strokes, s.strokeOf(source)...)
	}
	return append(pieces, withCups(strokes, slices.Concat(lines, floor))...)
}

// withCups makes a piece of each stroke, except that two which stand on one line and end freely, as mirror images, are the sides of a
// cup. Its bottom lies on that line, and so cannot be seen.
func withCups(strokes, all ink) (pieces []ink) {
	const steep, widest, tallest = 0.75, 4, 3 // a sine, and the bottom's width against the height
	isSide := func(l *line) bool {
		others := slices.DeleteFunc(slices.Clone(all), func(g line) bool { return g.under(l).len() > l.length/2 })
		return -l.along.Y > steep && !others.reaches(l.B, clusterGap) && others.reaches(l.A, snap)
	}
	var sides ink
	for _, l := range strokes {
		if l.along.Y > 0 {
			l = lineOf(l.B, l.A)
		}
		if isSide(&l) {
			sides = append(sides, l)
		} else {
			pieces = append(pieces, ink{l})
		}
	}
	slices.SortStableFunc(sides, func(a, b line) int { return cmp.Compare(a.A.X, b.A.X) })
	for len(sides) > 0 {
		left := sides[0]
		i := slices.IndexFunc(sides[1:], func(right line) bool {
			bottom, mirrored := lineOf(left.A, right.A), movie.Point{X: left.A.X + right.A.X - right.B.X, Y: right.B.Y}
			symmetric := mirrored.Sub(left.B).Len() < snap+left.length/10
			inProportion := bottom.length < widest*left.length && left.length < tallest*bottom.length
			return symmetric && inProportion && all.uncovered(&bottom) < speck
		})
		if sides = sides[1:]; i < 0 {
			pieces = append(pieces, ink{left})
			continue
		}
		pieces, sides = append(pieces, ink{left, lineOf(left.A, sides[i].A), sides[i]}), slices.Delete(sides, i, i+1)
	}
	return pieces
}

// hasOwnCorner reports whether a face has a convex corner that no other line comes to. The space between things has none.
func (s *still) hasOwnCorner(f face, degrees []int) bool {
	const leastTurn = 0.2 // a sine
	for i, n := range f.nodes {
		before, after := s.nodes[f.nodes[(i+len(f.nodes)-1)%len(f.nodes)]], s.nodes[f.nodes[(i+1)%len(f.nodes)]]
		if degrees[n] == 2 && s.nodes[n].Sub(before).Unit().Cross(after.Sub(s.nodes[n]).Unit()) > leastTurn {
			return true
		}
	}
	return false
}

func (s *still) owned(edge int) bool {
	return slices.ContainsFunc(s.sides[edge], func(f int) bool { return s.solid[f] })
}

// peel decides one more face, from the outside in, and reports whether there was one. A face is solid if it has a side that
// nothing else can explain. If none has, the one that would explain least is empty.
func (s *still) peel() bool {
	leastNeeded, fewest := -1, len(s.edges)+1
	for i, f := range s.faces {
		if s.solid[i] || s.empty[i] {
			continue
		}
		open := slices.DeleteFunc(slices.Clone(f.edges), func(e int) bool { return s.stroke[e] || s.owned(e) })
		if slices.ContainsFunc(open, func(e int) bool {
			return !slices.ContainsFunc(s.sides[e], func(other int) bool { return other != i && !s.empty[other] })
		}) {
			s.solid[i] = true
			return true
		}
		if len(open) < fewest {
			leastNeeded, fewest = i, len(open)
		}
	}
	if leastNeeded >= 0 {
		s.empty[leastNeeded] = true
	}
	return leastNeeded >= 0
}

// strokeOf returns what is left of a line without the solids' sides, or nil. A top on legs goes on beneath them,
// and juts out as far at one end as at the other.
func (s *still) strokeOf(source int) ink {
	var own, bare, legs []int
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
			if e.source == source || !slices.Contains(e.ends[:], node(k)) || s.owned(i) {
				continue
			}
			if farEnd := s.nodes[e.ends[0]+e.ends[1]-node(k)]; farEnd.Y > s.nodes[node(k)].Y+snap {
				legs = append(legs, k)
			}
		}
	}
	whole := lineOf(s.nodes[node(0)], s.nodes[node(len(own))])
	place := func(k int) float64 { return s.nodes[node(k)].Sub(whole.A).Dot(whole.along) }
	part := stretch{place(slices.Min(bare)), place(slices.Max(bare))}
	if len(legs) > 1 {
		first, last := place(legs[0]), place(legs[len(legs)-1])
		overhang := max(0, first-part.from, part.to-last)
		part = stretch{max(0, first-overhang), min(whole.length, last+overhang)}
	}
	if part.len() < speck {
		return nil
	}
	return ink{whole.part(part)}
}
