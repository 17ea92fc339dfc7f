package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/study/naming"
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
	if err != nil {
		return nil, err
	}
	for i, d := range r.Disagreements {
		r.Disagreements[i].Usage = new(answers.verb[d.Clip])
	}
	return r, nil
}
