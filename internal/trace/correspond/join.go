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
	const widestGap, straight = 1.5, 0.6 // along the two, and of an end from the line that they make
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
	for _, members := range sets.List() {
		var cluster ink
		for _, i := range members {
			cluster = append(cluster, k[i])
		}
		all = append(all, cluster)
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
				if width := math.Sqrt(k[j].squaredDistance(p)); i != j && width < 2*clusterGap && (i >= kept || width < snap) {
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
		crossing, ok := lines[g.from].crossing(&lines[g.to])
		if ok && crossing.Sub(ends[g.end]).Len() < 2*clusterGap && lines[g.to].squaredDistance(crossing) < snap*snap {
			ends[g.end] = crossing
		}
		ends[g.end] = lines[g.to].Closest(ends[g.end])
		lines[g.from] = lineOf(ends[0], ends[1])
	}
	return lines
}
