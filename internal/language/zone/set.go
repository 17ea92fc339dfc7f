package zone

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Set is the union of its zones, which may overlap. No function changes a set that it is given.
type Set []Zone

// maxZones bounds one set, to 128 MB.
const maxZones = 1 << 21

// Algebra holds the operators on the sets of one movie.
type Algebra struct {
	Frames int
	// Budget is the work that may still be done, in pairs of zones. Once it is negative, results are incomplete.
	Budget int
}

// Spend takes work from the budget, and reports whether there was enough.
func (a *Algebra) Spend(work int) bool {
	a.Budget -= work
	return a.Budget >= 0
}

func (a *Algebra) add(set Set, z *Zone) Set {
	if len(set) >= maxZones {
		a.Budget = -1
		return set
	}
	return append(set, *z)
}

// box returns the intervals without a key that lie in first..after-1 and have at least the given length, which must fit.
func (a *Algebra) box(first, after, shortest int) Zone {
	lo, hi, d, n := int32(first), int32(after), int32(shortest), int32(a.Frames)
	return Zone{
		Origin: {0, -lo, -lo - d, 0},
		Start:  {hi - d, 0, -d, hi - d},
		End:    {hi, hi - lo, 0, hi},
		Key:    {n, n - lo, n - lo - d, 0},
	}
}

// Within returns the intervals all of whose frames are in spans.
func (a *Algebra) Within(spans timeline.Spans) Set {
	set := make(Set, len(spans))
	for i, span := range spans {
		set[i] = a.box(span.Start, span.End+1, 1)
	}
	return set
}

// Gap returns every interval of at most that length, the empty ones too.
func (a *Algebra) Gap(longest int) Set {
	return Set{a.box(0, a.Frames, 0)}.Where(End, Start, Range{0, longest})
}

// Where returns the intervals of s for which i - j lies in the range.
func (s Set) Where(i, j Var, r Range) Set {
	changes := func(z Zone) bool { return int(z[i][j]) > r.Max || -int(z[j][i]) < r.Min }
	first := slices.IndexFunc(s, changes)
	if first < 0 {
		return s
	}
	out := append(make(Set, 0, len(s)), s[:first]...)
	for _, z := range s[first:] {
		if z.confine(i, j, r) {
			out = append(out, z)
		}
	}
	return out
}

// At returns the intervals of s in which the variable has that value.
func (s Set) At(v Var, value int) Set { return s.Where(v, Origin, Range{value, value}) }

// Range returns the least and the greatest value of the variable in s, which must not be empty.
func (s Set) Range(v Var) Range {
	all := s[0].Range(v)
	for i := range s {
		r := s[i].Range(v)
		all = Range{min(all.Min, r.Min), max(all.Max, r.Max)}
	}
	return all
}

// pruneReach is how many neighbours Prune compares a zone with. It affects the size of a set, never its meaning.
const pruneReach = 8

// Prune sorts a set that the caller owns, and drops the zones that a neighbour covers.
func Prune(s Set) Set {
	if len(s) < 2 {
		return s
	}
	slices.SortFunc(s, func(x, y Zone) int {
		for i := range vars { // looser bounds first
			if c := slices.Compare(y[i][:], x[i][:]); c != 0 {
				return c
			}
		}
		return 0
	})
	kept := s[:1]
next:
	for i := 1; i < len(s); i++ {
		for k := max(0, len(kept)-pruneReach); k < len(kept); k++ {
			if kept[k].covers(&s[i]) {
				continue next
			}
		}
		kept = append(kept, s[i])
	}
	return kept
}

// measure picks the range by which a zone is paired with others.
type measure func(*Zone) Range

func starts(z *Zone) Range { return z.Range(Start) }
func ends(z *Zone) Range   { return z.Range(End) }
func keys(z *Zone) Range   { return z.Range(Key) }

type measured struct {
	Range
	zone *Zone
}

func sorted(s Set, by measure) []measured {
	out := make([]measured, len(s))
	for i := range s {
		out[i] = measured{by(&s[i]), &s[i]}
	}
	slices.SortFunc(out, func(x, y measured) int { return cmp.Compare(x.Min, y.Min) })
	return out
}

// fewPairs is the number of pairs up to which trying all is quicker than sorting.
const fewPairs = 32

// join combines each zone of x with each zone of y whose range meets its own. It sweeps along the
// movie, so its cost follows the number of pairs that meet and not the number of all pairs.
func (a *Algebra) join(x, y Set, ofX, ofY measure, combine func(x, y *Zone) (Zone, bool)) Set {
	var out Set
	visit := func(x, y *Zone) {
		if z, ok := combine(x, y); a.Spend(1) && ok {
			out = a.add(out, &z)
		}
	}
	if len(x)*len(y) <= fewPairs {
		for i := range x {
			for j := range y {
				if ofX(&x[i]).Meets(ofY(&y[j])) {
					visit(&x[i], &y[j])
				}
			}
		}
		return Prune(out)
	}
	xs, ys := sorted(x, ofX), sorted(y, ofY)
	for len(xs) > 0 && len(ys) > 0 && a.Spend(1) {
		if xs[0].Min <= ys[0].Min {
			for j := 0; j < len(ys) && ys[j].Min <= xs[0].Max; j++ {
				visit(xs[0].zone, ys[j].zone)
			}
			xs = xs[1:]
		} else {
			for i := 0; i < len(xs) && xs[i].Min <= ys[0].Max; i++ {
				visit(xs[i].zone, ys[0].zone)
			}
			ys = ys[1:]
		}
	}
	if a.Budget < 0 {
		return nil
	}
	return Prune(out)
}
