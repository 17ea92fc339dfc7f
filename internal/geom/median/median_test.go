package median

import (
	"slices"
	"testing"
)

func TestMedians(t *testing.T) {
	for _, c := range []struct {
		values        []float64
		low, of, high float64
	}{
		{nil, 0, 0, 0},
		{[]float64{7}, 7, 7, 7},
		{[]float64{9, 1, 4}, 4, 4, 4},
		{[]float64{9, 1, 4, 2}, 2, 3, 4},
	} {
		low, of, high := Low(slices.Clone(c.values)), Of(slices.Clone(c.values)), High(c.values)
		if low != c.low || of != c.of || high != c.high || !slices.IsSorted(c.values) {
			t.Errorf("the medians of %v are %v, %v and %v", c.values, low, of, high)
		}
	}
}
