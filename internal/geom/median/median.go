// Package median finds the middle of some numbers. It stands apart from geom, which imports movie, so that movie can use it too.
//
// The three functions differ only for an even count. Each sorts the values in place, and returns 0 if there are none.
package median

import (
	"cmp"
	"slices"
)

// ToSigma converts the median size of a normal error to its standard deviation.
const ToSigma = 1.4826

// Of returns the mean of the two middle values.
func Of(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return (Low(values) + values[len(values)/2]) / 2
}

// Low returns the lesser of the two middle values.
func Low[T cmp.Ordered](values []T) T { return ranked(values, (len(values)-1)/2) }

// High returns the greater of the two middle values.
func High[T cmp.Ordered](values []T) T { return ranked(values, len(values)/2) }

func ranked[T cmp.Ordered](values []T, rank int) (value T) {
	if len(values) == 0 {
		return value
	}
	slices.Sort(values)
	return values[rank]
}
