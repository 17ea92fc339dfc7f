// Package median finds the middle of some numbers. It stands apart from geom, which imports movie, so that movie can use it too.
//
// The three functions differ only for an even count. Each reorders the values, and returns 0 if there are none.
package median

import (
	"cmp"
	"math/bits"
	"slices"
)

// ToSigma converts the median size of a normal error to its standard deviation.
const ToSigma = 1.4826

// Of returns the mean of the two middle values.
func Of(values []float64) float64 {
	high, n := High(values), len(values)
	if n == 0 || n%2 == 1 {
		return high
	}
	return (slices.MaxFunc(values[:n/2], cmp.Compare) + high) / 2
}

// Low returns the lesser of the two middle values.
func Low[T cmp.Ordered](values []T) T { return ranked(values, (len(values)-1)/2) }

// High returns the greater of the two middle values.
func High[T cmp.Ordered](values []T) T { return ranked(values, len(values)/2) }

// fewValues is the number of values that it is quicker to sort than to partition.
const fewValues = 4

// ranked returns the value that sorting would put at an index, and leaves none greater before it.
// It is Hoare's selection, which hands over to sorting if the pivots are so poor that it might take quadratic time.
func ranked[T cmp.Ordered](values []T, rank int) (value T) {
	if len(values) == 0 {
		return value
	}
	for rounds := 2 * bits.Len(uint(len(values))); rounds > 0 && len(values) > fewValues; rounds-- {
		pivot := values[len(values)/2]
		less := partition(values, pivot)
		if less == 0 { // the pivot is the least value, and often one of many
			if less = gatherEqual(values, pivot); rank < less {
				return pivot
			}
		}
		if rank < less {
			values = values[:less]
		} else {
			values, rank = values[less:], rank-less
		}
	}
	slices.Sort(values)
	return values[rank]
}

// gatherEqual moves the values that equal the pivot to the front, and returns how many they are.
func gatherEqual[T cmp.Ordered](values []T, pivot T) (equal int) {
	for i, v := range values {
		values[i], values[equal] = values[equal], v
		if v == pivot {
			equal++
		}
	}
	return equal
}

// partition moves the values below the pivot to the front, and returns how many they are.
// It swaps every value, since that costs less than a branch that cannot be predicted.
func partition[T cmp.Ordered](values []T, pivot T) (less int) {
	for i, v := range values {
		values[i], values[less] = values[less], v
		if !(v >= pivot) { // a NaN sorts first
			less++
		}
	}
	return less
}
