package zone

import "sort"

// Index finds the part of a set that concerns a stretch of time, without reading the rest.
type Index struct {
	set Set
	// hulls has, for each zone, the earliest start from it on, and the latest end up to it.
	hulls []Range
}

// NewIndex indexes a set. It helps as far as the zones are in order of time.
func NewIndex(s Set) Index {
	hulls := make([]Range, len(s))
	for i := range s {
		if hulls[i] = s[i].Hull(); i > 0 {
			hulls[i].Max = max(hulls[i].Max, hulls[i-1].Max)
		}
	}
	for i := len(s) - 2; i >= 0; i-- {
		hulls[i].Min = min(hulls[i].Min, hulls[i+1].Min)
	}
	return Index{s, hulls}
}

// Around returns a part of the set that has every interval that meets r.
func (x Index) Around(r Range) Set {
	from := sort.Search(len(x.hulls), func(i int) bool { return x.hulls[i].Max >= r.Min })
	to := sort.Search(len(x.hulls), func(i int) bool { return x.hulls[i].Min > r.Max })
	to = max(from, to)
	return x.set[from:to:to]
}
