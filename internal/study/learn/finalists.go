package learn

import (
	"slices"
)

// best returns the sense that is worth most when it is run, and its price. It chooses as if each condition cost a surcharge more.
func (l *bagLearner) best(weights []float64, surcharge float64) (best sense, price float64, found bool) {
	search := beam{weights: weights, surcharge: surcharge, contrast: l.Against != ""}
	var winner *conjunction
	most := 0.0
	for _, c := range search.search(l.ctx, l.surveys) {
		if winner != nil && compareWorth(c.worth(), most) <= 0 {
			break // running a conjunction seldom makes it better
		}
		worth := l.robustGain(c.sense(), weights) - c.price
		if search.contrast && slices.ContainsFunc(c.sense().conditions, func(k condition) bool { return k.sometime }) {
			worth -= surcharge // it stands for a sequence of states, and so is more than one condition
		}
		if winner == nil || compareWorth(worth, most) > 0 {
			winner, most = c, worth
		}
	}
	if winner == nil {
		return sense{}, 0, false
	}
	return l.polish(winner, weights), winner.price - surcharge*float64(winner.length()), true
}

// retimedShare is how much of a sense's gain is taken under each of two other timings.
const retimedShare = 0.1

// robustGain is the gain of a sense, less a part of what it loses when its durations are cut to a third, or made half as long again.
// Of two that fit the clips, that which does not hang on a frame or two will fit other clips better.
func (l *bagLearner) robustGain(s sense, weights []float64) float64 {
	gain := l.gainOf(s, weights)
	robust := gain
	for _, factor := range []float64{0.33, 1.5} {
		retimed := s
		for side := range retimed.shortest {
			retimed.shortest[side] *= factor
			retimed.longest[side] = horizon / factor
		}
		robust -= retimedShare * max(0, gain-l.gainOf(retimed, weights))
	}
	return robust
}

func (l *bagLearner) gainOf(s sense, weights []float64) float64 {
	return l.gain(definition{senses: []sense{s}}, weights)
}

// polish brings a conjunction into the form in which it is printed, by steps that cost it no bag.
func (l *bagLearner) polish(c *conjunction, weights []float64) sense {
	s := c.sense()
	gain := l.gainOf(s, weights)
	asGood := func(h hypothesis) bool {
		return compareWorth(l.gainOf(sense{terms: s.terms, hypothesis: h}, weights), gain) >= 0
	}
	if l.Against == "" {
		for _, shared := range c.sharedChanges(weights) {
			if h := s.with(shared); c.tellsMore(s.hypothesis, shared) && asGood(h) {
				s.hypothesis = h
			}
		}
		if h := s.withLateRelease(s.hypothesis); asGood(h) {
			s.hypothesis = h
		}
	}
	if s.roles[0] == agentRole && len(s.roles) > 1 { // that the patient is no agent mostly goes without saying
		if h := s.without(c.sorts[len(c.sorts)-1]); asGood(h) {
			s.hypothesis = h
		}
	}
	return s.withThirdRoleNamed()
}

// sharedChanges returns the relations of force that begin or end at the key in every right bag in which the conjunction holds.
// They belong to the event, even if no wrong bag shows that they matter.
func (c *conjunction) sharedChanges(weights []float64) (shared []condition) {
	if c.change == noChange {
		return nil
	}
	for literal, lit := range c.literals {
		if !lit.basic {
			continue
		}
		is := throughout(literal, after)
		holds, changes := map[int]bool{}, map[int]bool{}
		for _, index := range c.moments {
			m := c.survey.moments[index]
			if weights[m.bag] <= 0 || slices.ContainsFunc(c.added, func(i int) bool { return !m.meets.has(i) }) {
				continue
			}
			holds[m.bag] = true
			if m.meets.has(c.indexOf(is)) && m.meets.has(c.indexOf(is.reversed())) {
				changes[m.bag] = true
			}
		}
		if len(changes) == len(holds) {
			shared = append(shared, is, is.reversed())
		}
	}
	return shared
}

// tellsMore reports whether some moment meets all that the hypothesis says of a side, and not the condition.
func (s *survey) tellsMore(h hypothesis, c condition) bool {
	return slices.ContainsFunc(s.moments, func(m moment) bool {
		meets := func(c condition) bool { return m.meets.has(s.indexOf(c)) }
		failsOnThisSide := func(other condition) bool { return other.side == c.side && !meets(other) }
		return !meets(c) && meets(throughout(negation(c.literal), c.side)) && !slices.ContainsFunc(h.conditions, failsOnThisSide)
	})
}

// withThirdRoleNamed calls a third thing the source, unless the patient is linked to it after the key.
func (s sense) withThirdRoleNamed() sense {
	third := slices.Index(s.roles, thirdRole)
	linksItAfter := func(c condition) bool { return c.side == after && s.literals[c.literal].links().has(third-1) }
	if third >= 0 && !slices.ContainsFunc(s.conditions, linksItAfter) {
		s.roles = append(slices.Clone(s.roles[:third]), "source")
	}
	return s
}
