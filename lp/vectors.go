package lp

import "math"

func dot(a, b []float64) float64 {
	sum := 0.0
	b = b[:len(a)]
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// addScaled adds k times x to sum.
func addScaled(sum []float64, k float64, x []float64) {
	x = x[:len(sum)]
	for i := range sum {
		sum[i] += k * x[i]
	}
}

func largest(x []float64) float64 {
	most := 0.0
	for _, v := range x {
		if v = math.Abs(v); v > most {
			most = v
		}
	}
	return most
}

// zeroed returns n zeros, in the storage of s if they fit.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	s = s[:n]
	clear(s)
	return s
}
