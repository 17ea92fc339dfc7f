package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// straightened joins the lines that continue or overlie each other, and returns them from the longest down.
func (k ink) straightened() ink {
	lines := slices.Clone(k)
	for merged := true; merged; {
		merged = false
		slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.length, a.length) })
		for i := 0; i < len(lines); i++ {
			for j := i + 1; j < len(lines); j++ {
				if both, ok := joined(&lines[i], &lines[j]); ok {
					lines[i], lines, merged = both, slices.Delete(lines, j, j+1), true
					j--
				}
			}
		}
	}
	return lines
}

// joined returns one line for a line and a shorter one, if they are one.
func joined(long, short *line) (line, bool) {
	const widestGap, straight = 1.5, 0.6
	fromA, asideA := long.locate(short.A)
	fromB, asideB := long.locate(short.B)
	from, to := min(fromA, fromB), max(fromA, fromB)
	if from > long.length+widestGap || to < -widestGap || min(math.Abs(asideA), math.Abs(asideB)) > 1 || !short.runsWith(long) {
		return line{}, false
	}
	inside, stub := from > -1 && to < long.length+1, short.length < min(4*speck, long.length/4)
	if (inside || stub) && max(math.Abs(asideA), math.Abs(asideB)) < 1 {
		return long.part(stretch{min(from, 0), max(to, long.length)}), true
	}
	along := short.along.Scale(math.Copysign(short.length*short.length, short.along.Dot(long.along))).Add(long.along.Scale(long.length * long.length))
	between := short.At(0.5).Sub(long.At(0.5))
	middle := long.At(0.5).Add(between.Scale(short.length / (short.length + long.length)))
	along = along.Add(between.Scale(math.Copysign(short.length, between.Dot(along)))).Unit()
	both, span := line{Segment: movie.Segment{A: middle}, along: along}, stretch{}
	for _, p := range [...]movie.Point{long.A, long.B, short.A, short.B} {
		along, aside := both.locate(p)
		if span = (stretch{min(span.from, along), max(span.to, along)}); math.Abs(aside) > straight {
			return line{}, false
		}
	}
	const sameWay = 0.25 // a sine: the sides of a small circle turn by more
	return both.part(span), math.Abs(long.along.Cross(short.along)) < sameWay
}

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
	for i, l := range lines {
		first := nodeAt(l.A, -1)
		if visit(i, first); l.length > snap {
			visit(i, nodeAt(l.B, first))
		} else {
			visit(i, nodeAt(l.B, -1))
		}
	}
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
	const stay, sure = 0.05, 20 // the pull of p itself, and the length of a line that is fully trusted
	xx, xy, yy, pull := stay, 0.0, stay, movie.Point{}
	for _, l := range lines {
		_, aside := l.locate(p)
		normal, weight := l.along.Perp(), min(l.length/sure, 1)+stay
		xx, xy, yy = xx+weight*normal.X*normal.X, xy+weight*normal.X*normal.Y, yy+weight*normal.Y*normal.Y
		pull = pull.Sub(normal.Scale(weight * aside))
	}
	return p.Add(movie.Point{X: yy*pull.X - xy*pull.Y, Y: xx*pull.Y - xy*pull.X}.Scale(1 / (xx*yy - xy*xy)))
}

// clusters divides lines into the sets that come within a gap of each other, the longest first.
func (k ink) clusters(gap float64) (all []ink) {
	sets := disjoint.New(len(k))
	for i := range k {
		for j := range k {
			if k[j].squaredDistance(k[i].A) < gap*gap || k[j].squaredDistance(k[i].B) < gap*gap {
				sets.Join(i, j)
			}
		}
	}
	for _, members := range sets.Members() {
		var cluster ink
		for _, i := range members {
			cluster = append(cluster, k[i])
		}
		if cluster != nil {
			all = append(all, cluster)
		}
	}
	slices.SortStableFunc(all, func(a, b ink) int { return cmp.Compare(b.length(), a.length()) })
	return all
}

// connected draws out the ends of a cluster's lines, across the narrowest gaps, until all of them meet. The first few lines stay as they are.
func (k ink) connected(kept int) ink {
	type gap struct {
		from, end, to int
		width         float64
	}
	var gaps []gap
	for i := range k {
		for end, p := range [2]movie.Point{k[i].A, k[i].B} {
			for j := range k {
				if width := math.Sqrt(k[j].squaredDistance(p)); i != j && width < 2*clustered && (i >= kept || width < snap) {
					gaps = append(gaps, gap{i, end, j, width})
				}
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(a.width, b.width) })
	lines, sets := slices.Clone(k), disjoint.New(len(k))
	for _, g := range gaps {
		if sets.Find(g.from) == sets.Find(g.to) {
			continue
		}
		if sets.Join(g.from, g.to); g.from < kept {
			continue
		}
		ends := [2]movie.Point{lines[g.from].A, lines[g.from].B}
		if crossing, ok := lines[g.from].crossing(&lines[g.to]); ok && crossing.Sub(ends[g.end]).Len() < 2*clustered && lines[g.to].squaredDistance(crossing) < snap*snap {
			ends[g.end] = crossing
		}
		ends[g.end] = lines[g.to].Closest(ends[g.end])
		lines[g.from] = lineOf(ends[0], ends[1])
	}
	return lines
}
