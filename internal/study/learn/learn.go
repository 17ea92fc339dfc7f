// Package learn induces a verb's definition from labelled clips, or from what speakers called them.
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
//
// Answers about whole clips give no examples to align. For them the same definitions are searched from the general
// to the specific, as in multiple-instance learning: a clip is a bag of moments, and has the word if any moment does.
package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// Task says what is to be learned, and from which predicates.
type Task struct {
	Verb       string
	Predicates []events.Signature
	// Specific asks for every condition that the examples share, and not only those that matter.
	Specific bool
	// Against, if set, asks only for the fewest conditions that tell the verb from this one.
	Against string
	// Folds is into how many parts the clips are divided for cross-validation. Below 2 there is none.
	Folds int
}

// learner learns from examples.
type learner struct {
	Task
	terms
	ctx       context.Context
	clips     []*Clip
	examples  []example
	timelines map[casting][]timeline.Spans
	// otherSenses counts the labelled events that are left to another sense of the verb.
	otherSenses int
}

// Learn induces a definition from labelled events. Whatever a clip's labels do not mark counts as a case in which the verb does not apply.
func (t Task) Learn(ctx context.Context, clips []*Clip) (*Result, error) {
	t.Verb = syntax.Normal(t.Verb)
	if t.Against != "" {
		return t.separateLabels(ctx, clips)
	}
	clips, err := t.castUnnamed(ctx, clips)
	if err != nil {
		return nil, err
	}
	roles, err := commonRoles(t.Verb, clips)
	if err != nil {
		return nil, err
	}
	l := learner{Task: t, terms: termsFor(t.Predicates, roles, clips), ctx: ctx, timelines: map[casting][]timeline.Spans{}}.on(clips)
	if len(l.examples) == 0 {
		return nil, fmt.Errorf(`no label of %s names objects that were found in its movie; "abigail eval" shows which objects differ`, t.Verb)
	}
	d := l.induce()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(d.senses) == 0 {
		return nil, fmt.Errorf("the %d examples of %s share no change at their keys and no state; check their roles and key frames", len(l.examples), t.Verb)
	}
	s := t.run(d, clips)
	r := &Result{Verb: t.Verb, Clips: len(clips), Unit: Events, Counts: s.Counts, Disagreements: s.disagreements}
	r.CrossValidation = crossValidate(clips, t.Folds, func(c *Clip) (*Clip, bool) { return c, len(c.labels.Events) > 0 }, func(train, test []*Clip) corpus.Counts {
		return t.run(l.on(train).induce(), test).Counts
	})
	r.describe(d, "Learned from labels.", "Labelled events")
	return r, ctx.Err()
}

// on returns a learner for some clips, which shares what this one has worked out about them.
func (l learner) on(clips []*Clip) *learner {
	l.clips, l.examples = clips, nil
	for _, c := range clips {
		l.examples = append(l.examples, l.examplesIn(c)...)
	}
	return &l
}

// of returns a learner for one sense of the verb, which has only some of the examples.
func (l learner) of(keep func(example) bool) *learner {
	all := len(l.examples)
	l.examples = slices.DeleteFunc(slices.Clone(l.examples), func(e example) bool { return !keep(e) })
	l.otherSenses = all - len(l.examples)
	return &l
}

// induce returns the definition with one sense, or with two if that is much better. It has none if the examples share nothing.
func (l *learner) induce() definition {
	one, ok := l.sense()
	if !ok {
		return definition{}
	}
	return l.divide(one)
}

// sense returns the best single hypothesis, in the form in which it is printed.
func (l *learner) sense() (hypothesis, bool) {
	if len(l.examples) == 0 {
		return hypothesis{}, false
	}
	switch best := l.search(); {
	case best.Hit == 0:
		return hypothesis{}, false
	case l.Specific:
		return l.leastGeneral(best.hypothesis), true
	default:
		best = l.simplify(best)
		return l.loosen(best.hypothesis, func(h hypothesis) bool { return !best.better(l.score(h, l.clips)) }), true
	}
}

func (l *learner) define(senses ...hypothesis) (d definition) {
	for _, h := range senses {
		d.senses = append(d.senses, sense{terms: l.terms, hypothesis: h})
	}
	return d
}
