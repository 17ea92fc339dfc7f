// Package timebase converts between frames and milliseconds, exactly.
//
// Boundary f is the moment at which frame f begins, so frames start to end last from
// boundary start to boundary end+1.
package timebase

import (
	"fmt"
	"math"
	"strconv"
)

// MaxFPS is the highest rate at which every boundary has a millisecond of its own.
const MaxFPS = 1000

// Rate is a frame rate of Num/Den frames a second.
type Rate struct{ Num, Den int64 }

const (
	// maxDen keeps the products below within 64 bits for 2^31 frames.
	maxDen = 1_000_000
	// ntscSlip is how far, as a share of the rate, a figure rounded like 23.98 lies from 24000/1001.
	ntscSlip = 2e-4
)

// RateOf returns the fraction that fps stands for. The television rates, written 23.976, 29.97,
// 59.94 and so on, are 24000/1001, 30000/1001 and 60000/1001. fps must be above zero.
func RateOf(fps float64) Rate {
	for _, nominal := range []int64{12, 15, 24, 30, 48, 60, 120, 240} {
		if math.Abs(fps*1.001/float64(nominal)-1) < ntscSlip {
			return Rate{nominal * 1000, 1001}
		}
	}
	// The convergents of the continued fraction are the best fractions for their size.
	rest := min(max(fps, 1.0/maxDen), maxDen)
	rate, before := Rate{1, 0}, Rate{0, 1}
	for {
		whole := math.Floor(rest)
		if rate.Den > 0 && whole*float64(rate.Den)+float64(before.Den) > maxDen {
			return rate
		}
		rate, before = Rate{int64(whole)*rate.Num + before.Num, int64(whole)*rate.Den + before.Den}, rate
		rest = 1 / (rest - whole)
	}
}

// String returns the rate as "30" or "30000/1001".
func (r Rate) String() string {
	if r.Den == 1 {
		return strconv.FormatInt(r.Num, 10)
	}
	return fmt.Sprintf("%d/%d", r.Num, r.Den)
}

// Millis returns the time of a boundary. It rounds up, so that the time lies inside the frame that begins there.
func (r Rate) Millis(boundary int) int64 { return (int64(boundary)*1000*r.Den + r.Num - 1) / r.Num }

// Frame returns the frame on show at a time. Up to [MaxFPS] it undoes [Rate.Millis].
func (r Rate) Frame(millis int64) int { return int(millis * r.Num / (1000 * r.Den)) }

// Seconds prints a time in seconds with three decimals.
func Seconds(millis int64) string {
	if millis < 0 {
		return "-" + Seconds(-millis)
	}
	return fmt.Sprintf("%d.%03d", millis/1000, millis%1000)
}

// Clock prints a time as hh:mm:ss.mmm.
func Clock(millis int64) string {
	return fmt.Sprintf("%02d:%02d:%02d.%03d", millis/3_600_000, millis/60_000%60, millis/1000%60, millis%1000)
}
