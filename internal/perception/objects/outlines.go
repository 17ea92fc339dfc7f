package objects

import (
	"container/heap"
	"slices"
)

const (
	// gapCost is what a gap at a corner adds to the length of a way round, per unit of its own length.
	// Above 1, ends that meet well beat a short cut along a neighbour's nearly equal side.
	gapCost = 8
	// mostChoices bounds the search for one outline, in ways tried at corners where more than two ends meet.
	mostChoices = 512
)

// peeler takes closed outlines out of the picture one at a time, no two of them sharing a segment.
//
// At a corner with only two ends left, both belong to the same outline, and the shortest way round
// through that corner is taken as it. Removing it uncovers more such corners, so a wall of equal boxes
// comes apart from the outside in.
type peeler struct {
	*follower
	gone   []bool
	degree []int
	// loose lists corners whose degree has fallen to 1, and forced those at 2.
	loose, forced []int
	// from gives the end by which the search left the previous segment, for each end by which it entered one.
	from map[int]int
	ways ways
}

// findOutlines returns closed outlines among the free segments, each as the ends by which it enters its segments.
func (f *follower) findOutlines(free []bool) [][]int {
	p := peeler{follower: f, gone: make([]bool, len(free)), degree: make([]int, 2*len(free)), from: map[int]int{}}
	for end, corner := range f.corners.of {
		if p.gone[end/2] = !free[end/2]; free[end/2] {
			p.degree[corner]++
		}
	}
	for corner := range p.degree {
		p.enlist(corner)
	}
	var outlines [][]int
	for step := 0; step < len(p.forced) && !f.interrupted(step); step++ {
		p.prune()
		if corner := p.forced[step]; p.degree[corner] == 2 {
			start := p.firstLeft(corner)
			outline := p.wayRound(start)
			if outline == nil {
				p.remove(start / 2)
				continue
			}
			for _, end := range outline {
				p.remove(end / 2)
			}
			outlines = append(outlines, outline)
		}
	}
	return outlines
}

func (p *peeler) enlist(corner int) {
	switch p.degree[corner] {
	case 1:
		p.loose = append(p.loose, corner)
	case 2:
		p.forced = append(p.forced, corner)
	}
}

func (p *peeler) remove(segment int) {
	p.gone[segment] = true
	for _, corner := range p.corners.of[2*segment : 2*segment+2] {
		p.degree[corner]--
		p.enlist(corner)
	}
}

func (p *peeler) firstLeft(corner int) int {
	ends := p.corners.ends[corner]
	return ends[slices.IndexFunc(ends, func(end int) bool { return !p.gone[end/2] })]
}

// prune removes the segments that lead nowhere.
func (p *peeler) prune() {
	for len(p.loose) > 0 {
		corner := p.loose[len(p.loose)-1]
		if p.loose = p.loose[:len(p.loose)-1]; p.degree[corner] == 1 {
			p.remove(p.firstLeft(corner) / 2)
		}
	}
}

// wayRound returns the shortest outline that enters a segment by the end start, by Dijkstra's method.
func (p *peeler) wayRound(start int) []int {
	if len(p.from) > mostChoices {
		p.from = map[int]int{} // clearing costs as much as the map has ever held
	}
	clear(p.from)
	p.ways = append(p.ways[:0], way{end: start, from: -1})
	for choices := 0; len(p.ways) > 0 && choices < mostChoices; {
		w := heap.Pop(&p.ways).(way)
		if w.end == start && w.from >= 0 {
			return p.trace(w.from ^ 1)
		}
		if _, done := p.from[w.end]; done {
			continue
		}
		p.from[w.end] = w.from
		exit := w.end ^ 1
		junction := p.degree[p.corners.of[exit]] > 2
		for _, k := range p.corners.links[exit] {
			l := &p.links[k]
			next := l.endA() + l.endB() - exit
			if p.gone[next/2] {
				continue
			}
			if doublesBack := p.corners.of[next^1] == p.corners.of[w.end] || junction && p.flush(exit/2, next/2); doublesBack {
				continue
			}
			if junction {
				choices++
			}
			heap.Push(&p.ways, way{end: next, from: exit, cost: w.cost + p.segments[exit/2].length + gapCost*l.gap})
		}
	}
	return nil
}

// trace lists the way that led to an end, or returns nil if it passes a corner twice.
func (p *peeler) trace(last int) []int {
	var outline, passed []int
	for end := last; end >= 0; end = p.from[end] ^ 1 {
		outline, passed = append(outline, end), append(passed, p.corners.of[end])
	}
	slices.Sort(passed)
	if len(slices.Compact(passed)) < len(outline) {
		return nil
	}
	slices.Reverse(outline)
	return outline
}

// way is a path that is about to enter a segment by an end.
type way struct {
	end, from int
	cost      float64
}

// ways is a heap with the cheapest on top.
type ways []way

func (w ways) Len() int           { return len(w) }
func (w ways) Less(i, j int) bool { return w[i].cost < w[j].cost }
func (w ways) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }
func (w *ways) Push(x any)        { *w = append(*w, x.(way)) }
func (w *ways) Pop() any {
	last := (*w)[len(*w)-1]
	*w = (*w)[:len(*w)-1]
	return last
}
