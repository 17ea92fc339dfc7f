// Package learn induces a verb's definition from labelled clips.
//
// It follows Fern, Givan and Siskind (Specific-to-general learning for temporal events, JAIR 17, 2002): each example
// is a sequence of states, and the definition is the least general conjunction of state sequences that covers them all.
// Their algorithm tries every way to interleave the examples, which gives formulas too large to read, and it needs
// clips that are cut to the event. Here labels give a key frame, so the examples are aligned at a change that they all
// have near it. On each side of that change, a definition then holds a state S that lasts, and any number of
// sequences "S ; S and p ; S", written "S and sometime p".
//
// From that least general definition the relations of force are kept. Any other condition is kept only if it
// rules out a match that the labels do not have, since a few examples share much by chance. Every candidate is
// scored by running the very text that would be printed.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// Result is a learned definition, and how it fares on the clips that it was learned from.
type Result struct {
	Verb  string   `json:"verb"`
	Roles []string `json:"roles"`
	// Definition is lexicon source, with a comment that gives the counts.
	Definition string `json:"definition"`
	Clips      int    `json:"clips"`
	corpus.Counts
	Disagreements []Disagreement `json:"disagreements"`
}

// Disagreement is a labelled event that the definition misses, or one that it finds and the labels lack.
type Disagreement struct {
	Clip string `json:"clip"`
	corpus.Disagreement
}

type learner struct {
	Task
	ctx       context.Context
	clips     []*Clip
	roles     []string
	literals  []literal
	examples  []example
	timelines map[casting][]timeline.Spans
}

// Learn induces a definition. Whatever a clip's labels do not mark counts as a case in which the verb does not apply.
func (t Task) Learn(ctx context.Context, clips []*Clip) (*Result, error) {
	t.Verb = syntax.Normal(t.Verb)
	roles, err := commonRoles(t.Verb, clips)
	if err != nil {
		return nil, err
	}
	l := &learner{Task: t, ctx: ctx, clips: clips, roles: roles, literals: vocabulary(t.Predicates, roles, clips), timelines: map[casting][]timeline.Spans{}}
	for _, c := range clips {
		l.examples = append(l.examples, l.examplesIn(c)...)
	}
	if len(l.examples) == 0 {
		return nil, fmt.Errorf(`no label of %s names objects that were found in its movie; "abigail eval" shows which objects differ`, t.Verb)
	}
	l.dropRepeats()
	best := l.search()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if best.Hit == 0 {
		return nil, fmt.Errorf("the %d examples of %s share no change at their keys and no state; check their roles and key frames", len(l.examples), t.Verb)
	}
	if t.Specific {
		return l.result(l.leastGeneral(best.hypothesis)), nil
	}
	return l.result(l.loosen(l.simplify(best))), nil
}

// dropRepeats empties the mirror image of each symmetric literal, so that it is never chosen.
func (l *learner) dropRepeats() {
	for i := range l.literals {
		for k := range i {
			a, b := &l.literals[i], &l.literals[k]
			mirrored := a.predicate == b.predicate && a.negated == b.negated && len(a.args) == 2 && a.args[0] == b.args[1] && a.args[1] == b.args[0]
			if mirrored && l.symmetric(a.predicate) {
				for _, e := range l.examples {
					e.holds[i] = nil
				}
			}
		}
	}
}

// symmetric reports whether a predicate of two objects holds somewhere, and always both ways.
func (l *learner) symmetric(predicate string) bool {
	seen := false
	for _, c := range l.clips {
		for _, fact := range c.facts[predicate] {
			if c.entities[fact.Args[0].Entity].Sort != events.Object || c.entities[fact.Args[1].Entity].Sort != events.Object {
				continue
			}
			mirror := c.Facts(predicate, []events.Term{fact.Args[1], fact.Args[0]})
			if seen = true; len(mirror) == 0 || !slices.Equal(mirror[0].True, fact.True) {
				return false
			}
		}
	}
	return seen
}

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
		if l.ctx.Err() != nil || best.ideal() {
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
				c.examples, c.offset = c.examples+1, c.offset+math.Abs(float64(onset-e.label.Key))/e.clip.fps
			}
		}
		if 2*c.examples >= len(l.examples) {
			changes = append(changes, c)
		}
	}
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
		if slices.Sort(seconds); 2*len(seconds) > len(l.examples) {
			t.longest[side] = max(t.shortest[side], math.Round(seconds[len(seconds)/2]*10)/10)
		}
	}
	return t
}

func (l *learner) result(h hypothesis) *Result {
	s := l.score(h, l.clips)
	r := &Result{Verb: l.Verb, Roles: l.roles, Clips: len(l.clips), Counts: s.Counts, Disagreements: append([]Disagreement{}, s.disagreements...)}
	r.Definition = fmt.Sprintf("# Learned from labels. Clips: %d. Labelled events found: %d of %d. Other matches: %d.\n%s",
		r.Clips, r.Hit, r.Hit+r.Missed, r.False, l.source(h))
	return r
}
