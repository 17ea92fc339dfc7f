package geom

import "slices"

// SigmaPerMedian converts the median size of a normal error to its standard deviation.
const SigmaPerMedian = 1.4826

// Median sorts the values and returns their middle, or 0 if there are none.
func Median(values []float64) float64 {
	n := len(values)
	if n == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(n-1)/2] + values[n/2]) / 2
}
