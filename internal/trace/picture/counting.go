package picture

import (
	"iter"
	"slices"

	"github.com/abigail/abigail/internal/trace/paint"
)

// sampled yields indices below a size that are evenly apart, from 0: at most so many of them.
func sampled(size, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < size && yield(i); i += 1 + size/most {
		}
	}
}

func countFunc[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func lastIndexFunc[T any](items []T, test func(T) bool) int {
	for i, item := range slices.Backward(items) {
		if test(item) {
			return i
		}
	}
	return -1
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// sameSize is the least ratio of the areas, or the perimeters, of two views of one thing.
const sameSize = 0.8

// similar reports whether the smaller of two sizes is at least a share of the larger.
func similar(a, b, share float64) bool { return min(a, b) >= share*max(a, b) }

// histogram counts the pixels of each label.
type histogram [256]int

// commonest returns the label that has most, the backdrop apart, whose count it clears.
func (h *histogram) commonest() paint.Label {
	h[paint.Backdrop] = 0
	return paint.Label(slices.Index(h[:], slices.Max(h[:])))
}
