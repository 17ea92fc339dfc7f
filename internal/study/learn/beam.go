package learn

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

const (
	// beamWidth is how many conjunctions are extended at each length, and mostChildren how many extensions of each are kept.
	beamWidth    = 400
	mostChildren = 12
	// mostConditions is how many conditions a sense has beside its change.
	mostConditions = 5
	// mostFinalists is how many of the best conjunctions are run as definitions.
	mostFinalists = 40
	// leeway, in clips, is how far below the best a conjunction is still kept, since running it may change the order.
	leeway = 0.25
	// shedShare is the share of its wrong bags that a conjunction is expected to shed as it grows.
	shedShare = 0.6
)

// conjunction is a hypothesis in the making, with the moments that meet it.
type conjunction struct {
	*survey
	change  int
	added   []int
	moments []int32
	linked  linkSet
	price   float64
	// right and wrong sum the positive and the negative weights of the bags in which it holds.
	right, wrong float64
	// common marks a change that two contrasted words share, and which so only says where to look.
	common bool
}

func (c *conjunction) unlinked() int  { return len(c.roles) - 1 - bits.OnesCount8(uint8(c.linked)) }
func (c *conjunction) worth() float64 { return c.right + c.wrong - c.price }

// upperBound bounds the worth of all that it can grow into.
func (c *conjunction) upperBound() float64 {
	return c.right - c.price - forcePrice*float64(c.unlinked())
}

// estimatedWorth is what it is expected to grow into.
func (c *conjunction) estimatedWorth() float64 { return c.upperBound() + (1-shedShare)*c.wrong }

// length counts its conditions, of which a change is two.
func (c *conjunction) length() int {
	if c.change == noChange {
		return len(c.added)
	}
	return len(c.added) + 2
}

func (c *conjunction) sense() sense {
	h := hypothesis{timing: c.timing, change: c.change, conditions: slices.Clone(c.sorts)}
	if c.change != noChange {
		h = h.with(throughout(negation(c.change), before)).with(throughout(c.change, after))
	}
	first := len(h.conditions)
	if c.change != noChange && !c.common {
		first -= 2
	}
	for _, i := range c.added {
		h = h.with(c.conditionAt(i))
	}
	return sense{c.terms, h, h.conditions[first:]}
}

// beam searches for the conjunctions that hold in the bags of positive weight and in no others.
type beam struct {
	weights []float64
	// surcharge is added to the price of every condition, to ask for the fewest.
	surcharge float64
	// contrast says that the wrong bags are those of one other word. A change of force that most of them
	// have too then costs nothing more: words are best told apart at the moment that they have in common.
	contrast bool

	finalists []*conjunction
	best      float64
}

// search returns the finalists, the best first.
func (b *beam) search(ctx context.Context, surveys []*survey) []*conjunction {
	var level []*conjunction
	for _, s := range surveys {
		level = append(level, b.roots(s)...)
	}
	for length := 0; len(level) > 0 && ctx.Err() == nil; length++ {
		for _, c := range level {
			saysSomething := c.change != noChange || length > 0
			if c.unlinked() == 0 && c.right > 0 && saysSomething {
				b.finalists = append(b.finalists, c)
				b.best = max(b.best, c.worth())
			}
		}
		if length == mostConditions {
			break
		}
		var next []*conjunction
		for _, c := range b.narrow(level) {
			next = append(next, b.children(c)...)
		}
		level = next
	}
	slices.SortStableFunc(b.finalists, func(x, y *conjunction) int { return compareWorth(y.worth(), x.worth()) })
	return b.finalists[:min(len(b.finalists), mostFinalists)]
}

// isOutOfReach reports whether a conjunction that can be worth so much at most is too far behind the best finalist.
func (b *beam) isOutOfReach(bound float64) bool { return b.best > 0 && bound < b.best-leeway }

// compareWorth takes sums that differ only by rounding for equal, so that the order of the vocabulary decides.
func compareWorth(a, b float64) int {
	const rounding = 1e-9
	if max(a-b, b-a) < rounding {
		return 0
	}
	return cmp.Compare(a, b)
}

// roots returns the conjunction for each change by itself, or the empty one for a state.
func (b *beam) roots(s *survey) (roots []*conjunction) {
	allWrong := 0.0
	for _, w := range b.weights {
		allWrong += min(w, 0)
	}
	root := func(change int, moments []int32, price float64, linked linkSet) {
		if slices.Contains(s.roles, thirdRole) {
			price += rolePrice
		}
		if s.roles[0] != agentRole {
			price += agentlessPrice
		}
		c := &conjunction{survey: s, change: change, price: price, linked: linked}
		last := -1
		for _, m := range moments {
			bag := s.moments[m].bag
			if b.weights[bag] != 0 {
				c.moments = append(c.moments, m)
			}
			if bag != last {
				c.right += max(b.weights[bag], 0)
				c.wrong += min(b.weights[bag], 0)
				last = bag
			}
		}
		isOfForce := change != noChange && s.literals[change].basic
		inMostWrongBags := 2*c.wrong < allWrong // both are negative
		if b.contrast && isOfForce && inMostWrongBags {
			c.common, c.price = true, c.price-2*b.surcharge
		}
		if c.right > 0 {
			roots = append(roots, c)
		}
	}
	for literal, moments := range s.onsets {
		root(literal, moments, s.prices[positive(literal)]+2*b.surcharge, s.links[literal]|s.links[negation(literal)])
	}
	if s.isState() {
		all := make([]int32, len(s.moments))
		for i := range all {
			all[i] = int32(i)
		}
		root(noChange, all, statePrice, 0)
	}
	return roots
}

// narrow keeps the most promising conjunctions, and of those that hold at the same moments only the cheapest.
func (b *beam) narrow(level []*conjunction) (kept []*conjunction) {
	type extent struct {
		*survey
		linked linkSet
		hash   uint64
	}
	level = slices.DeleteFunc(level, func(c *conjunction) bool {
		isDone := c.wrong == 0 && c.unlinked() == 0 && len(c.added) > 0
		return isDone || b.isOutOfReach(c.upperBound()-forcePrice-b.surcharge)
	})
	slices.SortStableFunc(level, func(x, y *conjunction) int { return compareWorth(y.estimatedWorth(), x.estimatedWorth()) })
	seen := map[extent]bool{}
	for _, c := range level {
		if len(c.added) > 0 { // until now it has had its parent's moments
			last := c.added[len(c.added)-1]
			c.moments = slices.DeleteFunc(slices.Clone(c.moments), func(m int32) bool { return !c.survey.moments[m].meets.has(last) })
		}
		const fnvPrime = 1099511628211
		key := extent{c.survey, c.linked, 1}
		for _, m := range c.moments {
			key.hash = (key.hash ^ uint64(m)) * fnvPrime
		}
		if !seen[key] {
			seen[key] = true
			kept = append(kept, c)
		}
		if len(kept) == beamWidth {
			break
		}
	}
	return kept
}

// children returns the most promising ways to add a condition that rules out some moment or links two roles.
func (b *beam) children(c *conjunction) (children []*conjunction) {
	right, wrong := make([]float64, len(c.prices)), make([]float64, len(c.prices))
	everywhere := slices.Clone(c.survey.moments[c.moments[0]].meets)
	inBag := make(conditionSet, len(everywhere))
	for n, index := range c.moments {
		m := c.survey.moments[index]
		for w, word := range m.meets {
			inBag[w] |= word
			everywhere[w] &= word
		}
		if n+1 < len(c.moments) && c.survey.moments[c.moments[n+1]].bag == m.bag {
			continue
		}
		sums, weight := right, b.weights[m.bag]
		if weight < 0 {
			sums = wrong
		}
		for i := range inBag.all() {
			sums[i] += weight
		}
		clear(inBag)
	}
	for i := range c.prices {
		child := *c
		child.right = right[i]
		child.wrong = wrong[i]
		child.price = c.price + c.prices[i] + b.surcharge + lengthPrice*float64(max(0, len(c.added)-1))
		child.linked = c.linked | c.links[i]
		isIdle := everywhere.has(i) && child.linked == c.linked
		if child.right == 0 || isIdle || b.isOutOfReach(child.upperBound()) {
			continue
		}
		at := len(children)
		for at > 0 && compareWorth(child.estimatedWorth(), children[at-1].estimatedWorth()) > 0 {
			at--
		}
		if at < mostChildren {
			kept := child
			kept.added = append(slices.Clip(c.added), i)
			children = slices.Insert(children, at, &kept)[:min(len(children)+1, mostChildren)]
		}
	}
	return children
}
