package score

import (
	"math"
	"strconv"
)

// Figure is a score of at most 1, or NaN where there is nothing to score. In JSON, NaN is null.
type Figure float64

// Defined reports whether there was anything to score.
func (f Figure) Defined() bool { return !math.IsNaN(float64(f)) }

// MarshalJSON writes the figure in full.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Defined() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(f), 'f', -1, 64), nil
}

// String gives three decimals, or a dash.
func (f Figure) String() string {
	if !f.Defined() {
		return "-"
	}
	return strconv.FormatFloat(float64(f), 'f', 3, 64)
}

// Interval is the ends of a confidence interval.
type Interval [2]Figure

func (i Interval) String() string {
	if !i[0].Defined() {
		return "-"
	}
	return i[0].String() + " to " + i[1].String()
}

// Summary holds something of each of the headline figures.
type Summary[T any] struct {
	// Main is the F1 over lift, put-down, throw and drop, and Other that over the other six standard verbs.
	Main  T `json:"main"`
	Other T `json:"other"`
	// Relations is the lowest F1 of the four relations, counted in frames.
	Relations T `json:"relations"`
	// Objects is the share of labelled objects that were found exactly.
	Objects T `json:"objects"`
	// Everyday is the F1 over the eight everyday verbs, in the clips whose labels say that they cover them.
	Everyday T `json:"everyday"`
	// Kinds is the mean, over the labelled kinds of support, of the share of their frames that get them.
	Kinds T `json:"kinds"`
}

// SummaryNames returns the names of the headline figures, in the order of [Summary.List].
func SummaryNames() []string {
	return []string{"main", "other", "relations", "objects", "everyday", "kinds"}
}

// alwaysShown is how many of the headline figures, from the first, are shown even with nothing to score.
const alwaysShown = 4

// List returns the figures in order.
func (s Summary[T]) List() []T {
	return []T{s.Main, s.Other, s.Relations, s.Objects, s.Everyday, s.Kinds}
}
