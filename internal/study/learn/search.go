package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
)

// maxChanges is how many of the likeliest changes are tried as the key.
const maxChanges = 8

// timings lists the durations that are tried, the least general first.
// A tenth of a second is about the shortest state that people see as one.
var timings = []timing{
	{blur: 0, shortest: [sides]float64{0.1, 0.1}},
	{blur: 0.05, shortest: [sides]float64{0.1, 0.1}},
	{blur: 0.1, shortest: [sides]float64{0.1, 0.1}},
	{blur: 0.05, shortest: [sides]float64{0.2, 0.2}},
	{blur: 0, shortest: [sides]float64{0.2, 0.05}},
	{blur: 0, shortest: [sides]float64{0.05, 0.05}},
}

// search returns the best hypothesis, or the first that is ideal.
func (l *learner) search() (best scored) {
	starts := []hypothesis{}
	for _, change := range l.changes() {
		for _, t := range timings {
			starts = append(starts, hypothesis{timing: l.withReach(t, change), change: change})
		}
	}
	for _, start := range append(starts, hypothesis{change: noChange}) {
		if l.ctx.Err() != nil || l.ideal(best) {
			break
		}
		if candidate := l.refine(start, best); candidate.beats(best) {
			best = candidate
		}
	}
	return best
}

// changes returns the literals that become true near the keys of most examples, the likeliest first.
func (l *learner) changes() []int {
	type change struct {
		literal, examples int
		offset            float64 // in seconds, summed over the examples
	}
	var changes []change
	for i := range l.literals {
		c := change{literal: i}
		for _, e := range l.examples {
			if onset, ok := e.onset(i); ok {
				c.examples++
				c.offset += math.Abs(float64(onset-e.label.Key)) / e.clip.fps
			}
		}
		if 2*c.examples >= len(l.examples) {
			changes = append(changes, c)
		}
	}
	// Of changes that are in equally many examples, those of force come first.
	rank := func(c change) int {
		if l.literals[c.literal].basic {
			return 2*c.examples + 1
		}
		return 2 * c.examples
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(a.offset, b.offset)) })
	var literals []int
	for _, c := range changes[:min(len(changes), maxChanges)] {
		literals = append(literals, c.literal)
	}
	return literals
}

// withReach bounds the two sides by how far the labels typically reach from the change, if they have a start and an end.
func (l *learner) withReach(t timing, change int) timing {
	var reaches [sides][]float64
	for _, e := range l.examples {
		if onset, ok := e.onset(change); ok && e.stretch().Len() > 1 {
			reaches[before] = append(reaches[before], float64(onset-e.stretch().Start)/e.clip.fps)
			reaches[after] = append(reaches[after], float64(e.stretch().End+1-onset)/e.clip.fps)
		}
	}
	for side, seconds := range reaches {
		if 2*len(seconds) > len(l.examples) {
			t.longest[side] = max(t.shortest[side], math.Round(median.High(seconds)*10)/10)
		}
	}
	return t
}
