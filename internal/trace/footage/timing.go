package footage

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
)

const (
	// jitter is how far, as a share of the usual delay, a delay may be off and still mean one frame.
	jitter = 0.25
	// rateSlip is how far apart, as a share, two figures for one rate may be when times are rounded.
	rateSlip = 0.005
	// mostDrift is how far, in frames, a picture may be shown from its true time. It exceeds a half so that
	// rounded delays do not drop and double pictures by turns.
	mostDrift = 0.75
)

// usualRate returns the frame rate of the usual delay. Delays are in ticks, above zero, and there is at least one.
// Those near the median are averaged, since a GIF can give 30 fps only as 3, 3 and 4 hundredths.
func usualRate(delays []int, ticksPerSecond float64) float64 {
	middle := float64(median.Low(slices.Clone(delays)))
	var sum, count float64
	for _, delay := range delays {
		if math.Abs(float64(delay)-middle) <= max(1, jitter*middle) {
			sum, count = sum+float64(delay), count+1
		}
	}
	rate := ticksPerSecond * count / sum
	if whole := math.Round(rate); sum != middle*count && sameRate(rate, whole) {
		return whole
	}
	return rate
}

// repeats returns for how many frames each picture is shown, and their sum, if a frame lasts period ticks.
func repeats(delays []int, period float64) (each []int, total int) {
	end := 0.0 // the true end of the picture, in frames
	for _, delay := range delays {
		length := float64(delay) / period
		end += length
		count := int(math.Round(length))
		if math.Abs(float64(total+count)-end) > mostDrift {
			count = max(0, int(math.Round(end))-total)
		}
		each, total = append(each, count), total+count
	}
	return each, total
}

func sameRate(a, b float64) bool { return math.Abs(a-b) < rateSlip*a }
