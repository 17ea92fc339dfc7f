package learn

import (
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/timeline"
)

const (
	// leastForSense is how many disagreements a second sense must remove, and how many examples it needs. One may be a wrong label.
	leastForSense = 2
	// senseShare is the least share of the examples that they must make, since a large corpus has more wrong labels.
	senseShare = 0.1
)

// divide returns a definition with two senses if they fit much better than the one. It tries giving the second
// the examples that the first misses, and parting the examples by the changes that they have.
func (l *learner) divide(one hypothesis) definition {
	best, s := l.define(one), l.score(one, l.clips)
	least := max(leastForSense, int(senseShare*float64(len(l.examples))))
	toBeat := s.Missed + s.False - least + 1
	try := func(first hypothesis, rest *learner) {
		if len(rest.examples) < least {
			return
		}
		if second, ok := rest.sense(); ok {
			both := l.define(first, second)
			if s := l.run(both, l.clips); s.Missed+s.False < toBeat {
				best, toBeat = both, s.Missed+s.False
			}
		}
	}
	if toBeat > 0 {
		try(one, l.of(s.misses()))
	}
	if toBeat <= 0 {
		return best
	}
	if change, ok := l.dividingChange(least); ok {
		if first, ok := l.of(func(e example) bool { _, has := e.onset(change); return has }).sense(); ok {
			try(first, l.of(l.score(first, l.clips).misses()))
		}
	}
	return best
}

// misses returns a test for the examples that were not found.
func (s scored) misses() func(example) bool {
	type place struct {
		clip string
		key  int
	}
	missed := map[place][]timeline.Roles{}
	for _, d := range s.disagreements {
		if at := (place{d.Clip, d.Frame}); d.Fault == corpus.Missed {
			missed[at] = append(missed[at], d.Roles)
		}
	}
	return func(e example) bool {
		return slices.ContainsFunc(missed[place{e.clip.name, e.label.Key}], func(roles timeline.Roles) bool { return slices.Equal(roles, e.label.Roles) })
	}
}

// dividingChange returns a change of force such that some other change is in as many as can be of the examples
// that lack it, and in as few of those that have it.
func (l *learner) dividingChange(least int) (change int, found bool) {
	has := make([][]bool, len(l.literals))
	for i := range has {
		for _, e := range l.examples {
			_, ok := e.onset(i)
			has[i] = append(has[i], ok)
		}
	}
	most := 0
	for a := range has {
		for b := 0; l.literals[a].basic && b < len(has); b++ {
			onlyA, onlyB := 0, 0
			for i := range l.examples {
				if has[a][i] && !has[b][i] {
					onlyA++
				} else if has[b][i] && !has[a][i] {
					onlyB++
				}
			}
			if min(onlyA, onlyB) >= least && onlyA+onlyB > most {
				change, most = a, onlyA+onlyB
			}
		}
	}
	return change, most > 0
}
