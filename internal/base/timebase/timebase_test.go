package timebase

import (
	"testing"

	"pgregory.net/rapid"
)

func TestRatesAreExactFractions(t *testing.T) {
	for fps, want := range map[float64]string{
		30: "30", 29.97: "30000/1001", 30000.0 / 1001: "30000/1001", 23.976: "24000/1001", 23.98: "24000/1001", 59.94: "60000/1001",
		12.5: "25/2", 100.0 / 3: "100/3", 0.1: "1/10", 29.9: "299/10", 1000: "1000", 1e-300: "1/1000000",
	} {
		if got := RateOf(fps).String(); got != want {
			t.Errorf("RateOf(%v) = %s, want %s", fps, got, want)
		}
	}
}

func TestEveryBoundaryLiesInItsOwnFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rate := RateOf(rapid.Float64Range(0.01, MaxFPS).Draw(t, "fps"))
		frame := rapid.IntRange(1, 1<<31).Draw(t, "frame")
		if ms := rate.Millis(frame); rate.Frame(ms) != frame || rate.Frame(ms-1) != frame-1 {
			t.Fatalf("at %s, boundary %d is at %d ms", rate, frame, ms)
		}
	})
}

func TestTimesArePrinted(t *testing.T) {
	got := Seconds(RateOf(30).Millis(1)) + " " + Seconds(-1500) + " " + Clock(3_723_004) + " " + Clock(360_000_000)
	if want := "0.034 -1.500 01:02:03.004 100:00:00.000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
