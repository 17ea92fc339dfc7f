package rubric

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/timeline"
)

// Pair pairs as many labelled and found events as can be, among those whose times match and that alike accepts.
// It asks only about events that are near in time.
func Pair(labelled []timeline.LabelledEvent, found []timeline.Event, fps float64, alike func(labelled, found int) bool) (ofLabelled, ofFound []int) {
	byKey := indexOf(len(found), func(j int) int { return found[j].Key })
	byStart := indexOf(len(found), func(j int) int { return found[j].Start })
	candidates := make([][]int, len(labelled))
	for i, e := range labelled {
		if p := e.Period; p != nil {
			// An event that starts before this would be too long to overlap the period enough.
			earliest := float64(p.End) - float64(p.End-p.Start)/LeastOverlap
			candidates[i] = byStart(int(earliest/1000*fps)-1, int(float64(p.End)/1000*fps)+1)
		} else {
			reach := KeyReach(e, fps)
			candidates[i] = byKey(e.Key-reach, e.Key+reach)
		}
	}
	return pairing.Among(candidates, len(found), func(i, j int) (float64, bool) {
		frames, close := Offset(labelled[i], found[j], fps)
		return math.Abs(frames), close && alike(i, j)
	})
}

// indexOf returns a search for the items, in their own order, whose frame lies from first to last.
func indexOf(n int, frame func(int) int) func(first, last int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(frame(a), frame(b)) })
	return func(first, last int) []int {
		from := sort.Search(n, func(k int) bool { return frame(order[k]) >= first })
		to := sort.Search(n, func(k int) bool { return frame(order[k]) > last })
		return slices.Sorted(slices.Values(order[from:max(from, to)]))
	}
}
