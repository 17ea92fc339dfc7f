package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/abigail/abigail/timeline"
)

// Answers are how speakers used the task's words, by clip.
type Answers struct{ verb, against map[string]naming.Usage }

// Answers finds the task's words in a table.
func (t Task) Answers(table naming.Table) (a Answers, err error) {
	word, err := table.Word(t.Verb)
	if err != nil {
		return a, err
	}
	a.verb = table.Usage(word)
	if t.Against == "" {
		return a, checkName(t.Verb)
	}
	rival, err := table.Word(t.Against)
	if err == nil && rival == word {
		err = fmt.Errorf("%q and %q are the same word", t.Verb, t.Against)
	}
	if err != nil {
		return a, err
	}
	a.against = table.Usage(rival)
	return a, checkName(t.Verb)
}

// evidence weighs a word's usage in each clip. It is 0 for a clip that nobody named in its language.
func evidence(usage map[string]naming.Usage, clips []*Clip) []float64 {
	var named []naming.Usage
	for _, c := range clips {
		if u := usage[c.name]; u.Asked > 0 {
			named = append(named, u)
		}
	}
	weights, ofNamed := make([]float64, len(clips)), naming.Evidence(named)
	for i, c := range clips {
		if usage[c.name].Asked > 0 {
			weights[i], ofNamed = ofNamed[0], ofNamed[1:]
		}
	}
	return weights
}

// LearnNamed induces a definition from what speakers called whole clips.
func (t Task) LearnNamed(ctx context.Context, clips []*Clip, answers Answers) (*Result, error) {
	t.Verb = syntax.Normal(t.Verb)
	weights := evidence(answers.verb, clips)
	if slices.Max(weights) <= 0 {
		return nil, fmt.Errorf("no clip is called %s by enough speakers to tell the word from a slip", t.Verb)
	}
	origin, cases := "Learned from a naming table.", "Clips so named and"
	if t.Against != "" {
		for i, rival := range evidence(answers.against, clips) {
			switch {
			case (weights[i] > 0) == (rival > 0):
				weights[i] = 0
			case rival > 0:
				weights[i] = -rival
			}
		}
		if slices.Max(weights) <= 0 || slices.Min(weights) >= 0 {
			return nil, fmt.Errorf("to separate %s from %s, each needs a clip that is called by it and not by the other", t.Verb, t.Against)
		}
		origin = t.separation()
	}
	var bags []bag
	for i, c := range clips {
		if weights[i] != 0 {
			bags = append(bags, bag{c, c.whole(), weights[i]})
		}
	}
	if slices.Min(weights) >= 0 {
		return nil, fmt.Errorf("every clip is called %s; add some that are not, from which to tell them", t.Verb)
	}
	r, err := t.overBags(ctx, bags).report(Clips, origin, cases)
	for i := 0; err == nil && i < len(r.Disagreements); i++ {
		r.Disagreements[i].Usage = new(answers.verb[r.Disagreements[i].Clip])
	}
	return r, err
}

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
