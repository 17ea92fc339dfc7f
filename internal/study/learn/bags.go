package learn

import (
	"context"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// bag is some frames of a clip, of which people said that the word applies somewhere in them, or nowhere.
type bag struct {
	clip   *Clip
	frames timeline.Spans
	// weight runs from -1, where it surely does not apply, to 1.
	weight float64
}

// bagLearner learns from bags. Those of one clip must be neighbours.
type bagLearner struct {
	Task
	ctx     context.Context
	bags    []bag
	surveys []*survey
}

func (t Task) overBags(ctx context.Context, bags []bag) *bagLearner {
	return &bagLearner{t, ctx, bags, t.surveys(bags)}
}

// weights returns a weight for every bag, which is 0 for those that are not listed.
func (l *bagLearner) weights(listed []int) []float64 {
	weights := make([]float64, len(l.bags))
	for _, i := range listed {
		weights[i] = l.bags[i].weight
	}
	return weights
}

func (l *bagLearner) every() []int {
	all := make([]int, len(l.bags))
	for i := range all {
		all[i] = i
	}
	return all
}

// witnesses runs the definition, and returns its first event in each bag that has a weight, or nil.
func (l *bagLearner) witnesses(d definition, weights []float64) []*timeline.Event {
	match, first := l.matcher(d), make([]*timeline.Event, len(l.bags))
	covered := eventKey
	if slices.ContainsFunc(d.senses, func(s sense) bool { return s.change == noChange }) {
		covered = eventSpan // a state has no moment of its own
	}
	var clip *Clip
	var found eventIndex
	for i, b := range l.bags {
		if weights[i] == 0 {
			continue
		}
		if b.clip != clip {
			clip, found = b.clip, b.clip.index(match(b.clip), covered)
		}
		first[i] = found.firstIn(b.frames)
	}
	return first
}

// gain sums the weights of the bags in which the definition applies.
func (l *bagLearner) gain(d definition, weights []float64) (sum float64) {
	for i, e := range l.witnesses(d, weights) {
		if e != nil {
			sum += weights[i]
		}
	}
	return sum
}

// draft is a definition with its price.
type draft struct {
	definition
	price float64
}

const (
	// mostSenses and mostExceptions keep a definition readable.
	mostSenses     = 2
	mostExceptions = 2
	// lenientWeight is what a wrong bag weighs for a sense that may leave it to an exception.
	lenientWeight = 0.15
	// strictWeight is what it weighs for a first sense that may leave right bags to a second.
	strictWeight = 3
	// leastFurtherGain is what a further sense or exception must gain beyond its conditions' price. One clip alone may be misnamed.
	leastFurtherGain = 1
	// leastPriceOfTwoClauses is that of two clauses of two conditions each.
	leastPriceOfTwoClauses = clausePrice + 4*forcePrice
)

// induce returns the definition that is worth most, of one sense, of two, or of one with exceptions.
func (l *bagLearner) induce(weights []float64) definition {
	plain := l.first(weights, 1, 0)
	if plain.senses == nil {
		return definition{}
	}
	worth := func(d draft) float64 { return l.worth(d, weights) }
	ceiling := 0.0
	for _, w := range weights {
		ceiling += max(w, 0)
	}
	best := plain
	for _, rival := range []func() draft{
		func() draft { return l.withSenses(plain, weights) },
		func() draft { return l.withSenses(l.first(weights, strictWeight, tersePrice), weights) },
		func() draft {
			return l.refitted(l.withExceptions(l.first(weights, lenientWeight, 0), weights), weights)
		},
	} {
		if worth(best) >= ceiling-leastPriceOfTwoClauses {
			break
		}
		if d := rival(); d.senses != nil && compareWorth(worth(d), worth(best)) > 0 {
			best = d
		}
	}
	return best.definition
}

// first returns a definition of one sense, for which each wrong bag counts so many times, and each condition costs a surcharge more.
func (l *bagLearner) first(weights []float64, times, surcharge float64) draft {
	weights = slices.Clone(weights)
	for i := range weights {
		if weights[i] < 0 {
			weights[i] *= times
		}
	}
	if s, price, found := l.best(weights, surcharge); found {
		return draft{definition{senses: []sense{s}}, price}
	}
	return draft{}
}

// withSenses adds senses for the bags in which the definition does not apply, while they are worth their price.
func (l *bagLearner) withSenses(d draft, weights []float64) draft {
	for d.senses != nil && len(d.senses) < mostSenses {
		s, price, ok := l.clause(l.outside(d.definition, weights))
		if !ok {
			break
		}
		d.senses = append(slices.Clip(d.senses), s)
		d.price += price
	}
	return d
}

// withExceptions adds exceptions for the wrong bags in which the definition applies. Speakers who have a more
// distinguishing word for a clip, as "throw" is beside "lift", do not use the plainer one that also fits.
func (l *bagLearner) withExceptions(d draft, weights []float64) draft {
	for d.senses != nil && d.senses[0].change != noChange && len(d.exceptions) < mostExceptions {
		reversed := make([]float64, len(weights))
		for i, e := range l.witnesses(d.definition, weights) {
			if e != nil {
				reversed[i] = -weights[i]
			}
		}
		s, price, ok := l.clause(reversed)
		if !ok {
			break
		}
		d.exceptions = append(slices.Clip(d.exceptions), s)
		d.price += price
	}
	return d
}

// refitted learns a sense anew, now that it is known which wrong bags the exceptions take off it, and then its exceptions.
func (l *bagLearner) refitted(d draft, weights []float64) draft {
	if d.exceptions == nil {
		return d
	}
	rest := l.outside(definition{senses: d.exceptions}, weights)
	again := l.withExceptions(l.first(rest, lenientWeight, 0), weights)
	if again.senses == nil || l.worth(again, weights) < l.worth(d, weights) {
		return d
	}
	return again
}

// outside returns the weights of the bags in which a definition does not apply, and 0 for the others.
func (l *bagLearner) outside(d definition, weights []float64) []float64 {
	rest := slices.Clone(weights)
	for i, e := range l.witnesses(d, weights) {
		if e != nil {
			rest[i] = 0
		}
	}
	return rest
}

func (l *bagLearner) worth(d draft, weights []float64) float64 {
	return l.gain(d.definition, weights) - d.price
}

// clause returns a further sense or exception, and whether it is worth its price.
func (l *bagLearner) clause(weights []float64) (sense, float64, bool) {
	s, price, found := l.best(weights, 0)
	return s, price + clausePrice, found && l.gainOf(s, weights) > price+leastFurtherGain
}
