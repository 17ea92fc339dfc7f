package zone

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// And returns the intervals that are in both sets. Only x may have keys.
func (a *Algebra) And(x, y Set) Set {
	ofX, ofY := starts, starts
	if breadth(x, keys)+breadth(y, (*Zone).Hull) < breadth(x, starts)+breadth(y, starts) {
		ofX, ofY = keys, (*Zone).Hull // a key lies within its interval
	}
	return a.join(x, y, ofX, ofY, func(x, y *Zone) (Zone, bool) {
		z := *x
		return z, z.intersect(y)
	})
}

// breadth sums the lengths of the ranges. Narrow ranges meet few others.
func breadth(s Set, of measure) (sum int) {
	for i := range s {
		r := of(&s[i])
		sum += r.Max - r.Min
	}
	return sum
}

// Then returns each interval of x joined to each interval of y that begins in the next frame. At most one set may have keys.
func (a *Algebra) Then(x, y Set) Set {
	const middle = otherStart
	blank := newSystem()
	return a.join(x, y, ends, starts, func(x, y *Zone) (Zone, bool) {
		s := blank
		s.place(x, Start, middle)
		s.place(y, middle, End)
		return s.project(middle + 1)
	})
}

// Around returns the intervals that contain an interval of s, with that interval's key.
func (a *Algebra) Around(s Set) Set {
	all := a.box(0, a.Frames, 1)
	out := make(Set, 0, len(s))
	for i := range s {
		sys := newSystem()
		sys.place(&all, Start, End)
		sys.place(&s[i], otherStart, otherEnd)
		sys.order(Start, otherStart, 0)
		sys.order(otherEnd, End, 0)
		if z, ok := sys.project(systemVars); ok && a.Spend(1) {
			out = append(out, z)
		}
	}
	return staircase(out)
}

// staircase gives each zone only the starts that the zone before it does not already cover.
// Otherwise all zones of Around would begin at frame 0, and each would meet every other in a join.
func staircase(s Set) Set {
	slices.SortStableFunc(s, func(x, y Zone) int { return cmp.Compare(starts(&x).Max, starts(&y).Max) })
	out := make(Set, 0, len(s))
	for i, z := range s {
		left := true
		for k := i - 1; k >= max(0, i-pruneReach); k-- {
			last := starts(&s[k]).Max
			if early := z; early.bound(Start, Origin, last) && s[k].covers(&early) {
				left = z.bound(Origin, Start, -last-1)
				break
			}
		}
		if left {
			out = append(out, z)
		}
	}
	return out
}

// Not returns the intervals of one frame or more that are not in s, which must have no keys.
// It works through the stretches of starts in which the same zones apply.
func (a *Algebra) Not(s Set) Set {
	cuts := []int{0, a.Frames}
	for i := range s {
		cuts = append(cuts, starts(&s[i]).Min, starts(&s[i]).Max+1)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var out, left, next Set
	var active []measured
	waiting := sorted(s, starts)
	for i, from := range cuts[:len(cuts)-1] {
		for len(waiting) > 0 && waiting[0].Min <= from {
			active, waiting = append(active, waiting[0]), waiting[1:]
		}
		active = slices.DeleteFunc(active, func(m measured) bool { return m.Max < from })
		slab := a.box(from, a.Frames, 1)
		slab.bound(Start, Origin, cuts[i+1]-1)
		left = append(left[:0], slab)
		for _, cut := range active {
			if !a.Spend(1 + len(left)) {
				return nil
			}
			next = next[:0]
			for _, z := range left {
				next = z.subtract(cut.zone, next)
			}
			left, next = next, left
		}
		for k := range left {
			out = a.add(out, &left[k])
		}
	}
	return out
}

// Stretches returns the intervals that lie in inside, and have a frame of outside, or the edge of the movie, on either side.
func (a *Algebra) Stretches(inside, outside timeline.Spans) Set {
	var opening, closing Set
	add := func(set Set, v Var, r Range) Set {
		return append(set, Set{a.box(0, a.Frames, 1)}.Where(v, Origin, r)...)
	}
	opening, closing = add(opening, Start, Range{0, 0}), add(closing, End, Range{a.Frames, a.Frames})
	for _, span := range outside {
		opening = add(opening, Start, Range{span.Start + 1, span.End + 1})
		closing = add(closing, End, Range{span.Start, span.End})
	}
	return a.join(a.And(a.Within(inside), opening), closing, ends, ends, func(x, y *Zone) (Zone, bool) {
		z := *x
		return z, z.intersect(y)
	})
}

// order says that one end of an interval comes at least gap frames before another.
type order struct {
	earlier, later Var
	gap            int
}

func less(x, y Var) []order { return []order{{x, y, 1}} }
func same(x, y Var) []order { return []order{{x, y, 0}, {y, x, 0}} }

// demands returns what one of Allen's relations asks of the two intervals' ends.
func demands(relation string) []order {
	s, e, otherS, otherE := Start, End, otherStart, otherEnd
	switch relation {
	case "after", "met-by", "overlapped-by", "started-by", "contains", "finished-by":
		s, e, otherS, otherE = otherS, otherE, s, e
	}
	switch relation {
	case "before", "after":
		return less(e, otherS)
	case "meets", "met-by":
		return same(e, otherS)
	case "overlaps", "overlapped-by":
		return slices.Concat(less(s, otherS), less(otherS, e), less(e, otherE))
	case "starts", "started-by":
		return slices.Concat(same(s, otherS), less(e, otherE))
	case "during", "contains":
		return slices.Concat(less(otherS, s), less(e, otherE))
	case "finishes", "finished-by":
		return slices.Concat(less(otherS, s), same(e, otherE))
	}
	return slices.Concat(same(s, otherS), same(e, otherE))
}

// Related returns the intervals of x that stand in the named one of Allen's relations to some interval of y.
// Only x may have keys.
func (a *Algebra) Related(x Set, relation string, y Set) Set {
	switch {
	case len(y) == 0:
		return nil
	case relation == "before":
		return x.Where(End, Origin, Range{0, y.Range(Start).Max - 1})
	case relation == "after":
		return x.Where(Start, Origin, Range{y.Range(End).Min + 1, a.Frames})
	}
	return a.join(x, y, (*Zone).Hull, (*Zone).Hull, relate(demands(relation)))
}

// Partners returns the intervals of y to which some interval of x stands in the named relation. Neither may have keys.
func (a *Algebra) Partners(x Set, relation string, y Set) Set {
	orders := demands(relation)
	swap := map[Var]Var{Start: otherStart, End: otherEnd, otherStart: Start, otherEnd: End}
	for i, o := range orders {
		orders[i] = order{swap[o.earlier], swap[o.later], o.gap}
	}
	anywhere := func(*Zone) Range { return Range{} }
	return a.join(y, x, anywhere, anywhere, relate(orders))
}

func relate(orders []order) func(x, y *Zone) (Zone, bool) {
	related := newSystem()
	for _, o := range orders {
		related.order(o.earlier, o.later, o.gap)
	}
	return func(x, y *Zone) (Zone, bool) {
		s := related
		s.place(x, Start, End)
		s.place(y, otherStart, otherEnd)
		return s.project(systemVars)
	}
}
