package zone

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func (s Set) has(start, end int) bool { return len(s.At(Start, start).At(End, end)) > 0 }

// The event language's own checker uses movies too short for the sweep, so this tries sets of many zones.
func TestOperatorsOnManyZones(t *testing.T) {
	const frames = 48
	rapid.Check(t, func(t *rapid.T) {
		a := &Algebra{Frames: frames, Budget: math.MaxInt}
		draw := func() Set {
			bits := rapid.Uint64().Draw(t, "bits") * 0x9E3779B97F4A7C15 // spread over all frames
			return a.Within(timeline.Where(timeline.Span{End: frames - 1}, func(f int) bool { return bits>>(f+8)&1 == 1 }))
		}
		x, y := draw(), draw()
		both, then := a.And(x, y), a.Then(x, y)
		around := a.Around(then)
		outside := a.Not(around)
		var contains [frames + 2][frames + 1]bool
		for start := frames - 1; start >= 0; start-- {
			for end := start + 1; end <= min(frames, start+12); end++ {
				cut := false
				for middle := start + 1; middle < end; middle++ {
					cut = cut || x.has(start, middle) && y.has(middle, end)
				}
				contains[start][end] = cut || contains[start+1][end] || contains[start][end-1]
				got := []bool{both.has(start, end), then.has(start, end), around.has(start, end), outside.has(start, end)}
				if want := []bool{x.has(start, end) && y.has(start, end), cut, contains[start][end], !contains[start][end]}; !slices.Equal(got, want) {
					t.Fatalf("from %d to %d, and, then, around and not give %v, want %v", start, end, got, want)
				}
			}
		}
	})
}

func TestWorkFollowsTheNumberOfChanges(t *testing.T) {
	work := func(frames int) int {
		a := &Algebra{Frames: frames, Budget: math.MaxInt}
		beat := func(phase int) Set {
			return a.Within(timeline.Where(timeline.Span{End: frames - 1}, func(f int) bool { return (f+phase)%20 < 12 }))
		}
		x, y := beat(0), beat(10)
		sequence := a.Then(a.Then(x, a.Gap(3)), y)
		a.And(x, a.Not(a.Around(sequence)))
		a.And(a.Around(y), x)
		a.Related(x, "overlaps", y)
		a.Related(x, "before", y)
		return math.MaxInt - a.Budget
	}
	if short, long := work(2000), work(20_000); long > 11*short {
		t.Errorf("ten times the changes took %d steps in place of %d", long, short)
	}
}
