package median

import (
	"cmp"
	"math"
	"math/rand/v2"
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
		if low != c.low || of != c.of || high != c.high {
			t.Errorf("the medians of %v are %v, %v and %v", c.values, low, of, high)
		}
	}
}

func TestSelectionAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		values, levels := make([]float64, 1+random.IntN(100)), 1+random.IntN(200)
		for i := range values {
			if values[i] = float64(random.IntN(levels)); values[i] == 3 {
				values[i] = math.NaN()
			}
		}
		sorted, n := slices.Sorted(slices.Values(values)), len(values)
		want := []float64{sorted[(n-1)/2], (sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[n/2]}
		got := []float64{Low(slices.Clone(values)), Of(slices.Clone(values)), High(slices.Clone(values))}
		if slices.CompareFunc(got, want, cmp.Compare) != 0 {
			t.Fatalf("the medians of %v are %v, want %v", values, got, want)
		}
	}
}
