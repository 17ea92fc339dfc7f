package learn

import (
	"fmt"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/timeline"
)

func (t Task) separation() string {
	return fmt.Sprintf("The fewest conditions that tell %q from %q, and no full definition.", t.Verb, t.Against)
}

// solve learns from the listed bags.
func (l *bagLearner) solve(listed []int) definition {
	if l.Against == "" {
		return l.induce(l.weights(listed))
	}
	if s, _, found := l.best(l.weights(listed), fewestPrice); found {
		return definition{senses: []sense{s}}
	}
	return definition{}
}

// report learns from all the bags, and cross-validates.
func (l *bagLearner) report(unit Unit, origin, cases string) (*Result, error) {
	d := l.solve(l.every())
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	r, clips := &Result{Verb: l.Verb, Against: l.Against, Unit: unit}, map[*Clip]bool{}
	r.Counts, r.Disagreements = l.judge(d, l.every())
	if r.Hit == 0 {
		return nil, fmt.Errorf(`nothing was found in the clips of %s to tell them by; "abigail view" shows what is seen in a clip`, l.Verb)
	}
	for _, b := range l.bags {
		clips[b.clip] = true
	}
	r.Clips = len(clips)
	r.CrossValidation = crossValidate(l.every(), l.Folds, func(i int) (*Clip, bool) { return l.bags[i].clip, l.bags[i].weight > 0 }, func(train, test []int) corpus.Counts {
		counts, _ := l.judge(l.solve(train), test)
		return counts
	})
	r.describe(d, origin, cases)
	return r, l.ctx.Err()
}

// judge counts the listed bags that a definition gets right and wrong.
func (l *bagLearner) judge(d definition, listed []int) (counts corpus.Counts, disagreements []Disagreement) {
	found := l.witnesses(d, l.weights(listed))
	for _, i := range listed {
		b, e := l.bags[i], found[i]
		switch {
		case b.weight > 0 && e != nil:
			counts.Hit++
		case b.weight > 0:
			counts.Missed++
			span := timeline.Span{Start: b.frames[0].Start, End: b.frames[len(b.frames)-1].End}
			disagreements = append(disagreements, Disagreement{Clip: b.clip.name,
				Disagreement: corpus.Disagreement{Fault: corpus.Missed, Verb: l.Verb, Span: span, Frame: (span.Start + span.End) / 2}})
		case e != nil:
			counts.False++
			disagreements = append(disagreements, Disagreement{Clip: b.clip.name,
				Disagreement: corpus.Disagreement{Fault: corpus.False, Verb: l.Verb, Roles: e.Roles, Span: e.Span, Frame: e.Key}})
		}
	}
	return counts, disagreements
}
