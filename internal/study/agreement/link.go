package agreement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/internal/study/score"
)

const (
	// momentMillis is how far a marked moment may lie from the other side's annotation.
	momentMillis = 200
	// maxNeighbours bounds the pairs of annotations at the same time in one clip, and so the time and memory of linking.
	maxNeighbours = 10_000_000
)

// item is an annotation. Two items with different groups are never linked, unless one has none.
type item struct {
	label, object, group string
	start, end           int64
	// number tells apart annotations of one coder that are alike in all else.
	number int
}

// category returns the label, or [Unmatched] for nil.
func (it *item) category() string {
	if it == nil {
		return Unmatched
	}
	return it.label
}

func (it item) length() int64 { return it.end - it.start }

// shared is the time that two items have in common, or minus the gap between them.
func shared(a, b item) int64 { return min(a.end, b.end) - max(a.start, b.start) }

// neighbours lists in order, for each item of A, those of B that are near enough in time and of a group to be linked.
// It sweeps over both sides by their starts, and compares an item only with those that are still open.
func neighbours(sides [2][]item) ([][]int, error) {
	type place struct{ side, index int }
	var order []place
	for side, items := range sides {
		for index := range items {
			order = append(order, place{side, index})
		}
	}
	slices.SortFunc(order, func(p, q place) int { return cmp.Compare(sides[p.side][p.index].start, sides[q.side][q.index].start) })
	near, found := make([][]int, len(sides[0])), 0
	open := [2]map[string][]int{{}, {}}
	for _, p := range order {
		it, others := sides[p.side][p.index], open[1-p.side]
		groups := []string{"", it.group}
		if it.group == "" {
			groups = slices.Collect(maps.Keys(others))
		}
		for _, group := range groups {
			still := slices.DeleteFunc(others[group], func(k int) bool { return sides[1-p.side][k].end+momentMillis < it.start })
			others[group] = still
			if len(still) == 0 {
				delete(others, group)
			}
			found += len(still)
			if found > maxNeighbours {
				return nil, fmt.Errorf("more than the limit of %d pairs of annotations are at the same time; pick tiers with --tier", maxNeighbours)
			}
			for _, k := range still {
				var pair [2]int
				pair[p.side], pair[1-p.side] = p.index, k
				near[pair[0]] = append(near[pair[0]], pair[1])
			}
		}
		open[p.side][it.group] = append(open[p.side][it.group], p.index)
	}
	for _, list := range near {
		slices.Sort(list)
	}
	return near, nil
}

// distance reports whether two neighbours may be linked, and how poor a link that is.
func (r *Report) distance(a, b item) (float64, bool) {
	common := float64(shared(a, b))
	if a.length() == 0 || b.length() == 0 {
		return -common / momentMillis, -common <= momentMillis
	}
	share := common / float64(max(a.length(), b.length()))
	return 1 - share, share >= r.Overlap
}

// link pairs items with the same label first, since one object can undergo two events at once, and then the rest.
func (r *Report) link(s *Section, clip string, a, b []item) error {
	near, err := neighbours([2][]item{a, b})
	if err != nil {
		return err
	}
	sameA, sameB := pairing.Among(near, len(b), func(i, j int) (float64, bool) {
		cost, ok := r.distance(a[i], b[j])
		return cost, ok && a[i].label == b[j].label
	})
	isFree := func(i, j int) bool { return sameA[i] == pairing.Unpaired && sameB[j] == pairing.Unpaired }
	otherA, otherB := pairing.Among(near, len(b), func(i, j int) (float64, bool) {
		cost, ok := r.distance(a[i], b[j])
		return cost, ok && isFree(i, j)
	})
	if s.Name == eventsName {
		r.findUnequal(a, b, near, isFree)
	}
	before := len(r.Disagreements)
	count := func(ofA, ofB *item) {
		at, labelA, labelB := cmp.Or(ofA, ofB), ofA.category(), ofB.category()
		m := match{scope: scope{clip: clip}, items: [2]*item{ofA, ofB}}
		if s.Name != eventsName {
			m.figure = at.object
			s.scopes = append(s.scopes, m.scope)
		}
		if ofA != nil && ofB != nil {
			m.cost, _ = r.distance(*ofA, *ofB)
			if labelA != labelB {
				m.cost++ // equal labels are joined first
			}
		}
		s.matches = append(s.matches, m)
		s.Table[[2]string{labelA, labelB}]++
		if labelA != labelB {
			r.Disagreements = append(r.Disagreements, Disagreement{clip, s.Name, at.object, score.Figure(at.start) / 1000, score.Figure(at.end) / 1000, labelA, labelB})
		}
	}
	for i := range a {
		if j := max(sameA[i], otherA[i]); j != pairing.Unpaired {
			count(&a[i], &b[j])
		} else {
			count(&a[i], nil)
		}
	}
	for j := range b {
		if max(sameB[j], otherB[j]) == pairing.Unpaired {
			count(nil, &b[j])
		}
	}
	slices.SortStableFunc(r.Disagreements[before:], func(x, y Disagreement) int { return cmp.Compare(x.Start, y.Start) })
	return nil
}
