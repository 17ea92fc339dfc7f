package evidence_test

import (
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
)

func gather(t *testing.T, s film.Sketch) *evidence.Evidence {
	t.Helper()
	tracks, err := objects.Follow(t.Context(), s.Movie)
	if err != nil {
		t.Fatal(err)
	}
	e, err := evidence.Gather(t.Context(), tracks, evidence.Request{Clock: clock.Clock{FPS: s.FPS, Frames: len(s.Frames)}, Ground: s.Ground})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestFlightFitsOnlyWhatFalls(t *testing.T) {
	at := func(x, y func(t float64) float64) film.Path {
		return func(t float64) movie.Point { return movie.Point{X: x(t), Y: 5 + y(t)} }
	}
	steady, falling := func(t float64) float64 { return t }, func(t float64) float64 { return -4.9 * t * t }
	for name, c := range map[string]struct {
		path        film.Path
		least, most float32
	}{
		"a parabola":           {at(steady, falling), 0, 1},
		"a cartoon's fall":     {at(steady, func(t float64) float64 { return -t }), 1, 2},
		"a level glide":        {at(steady, func(float64) float64 { return 0 }), 3, 9},
		"a hand's gentle dip":  {at(steady, func(t float64) float64 { return 0.3*t - 0.3*t*t }), 3, 9},
		"a pull to the side":   {at(falling, falling), 3, 9},
		"a pull that lifts it": {at(steady, func(t float64) float64 { return 4.9 * t * t }), 3, 9},
	} {
		s := film.New(1)
		s.Add("ball", film.Box(0.2, 0.2), c.path)
		if got := gather(t, s).Things[0].Flight[15]; got < c.least || got > c.most {
			t.Errorf("%s: the misfit is %.1f, want %v to %v", name, got, c.least, c.most)
		}
	}
}

func TestSlipAndGapAreInStandardDeviations(t *testing.T) {
	s, way := film.New(2), film.Eased(0, 0, 1, 1, 1, 1.5)
	s.Add("box", film.Box(0.2, 0.2), way.DroppedAt(1.2, 0))
	s.Add("hand", film.Hand(0.1), way.Plus(0, 0.2))
	a := gather(t, s).Things[0].Approaches
	pair := a[slices.IndexFunc(a, func(a *evidence.Approach) bool { return a.B == 1 })]
	if held := pair.At(15); held.Clearance > 0.1 || held.Slip > 0.1 {
		t.Errorf("in the hand, the sample is %+v", held)
	}
	if let := pair.At(39); let.Clearance < 4 || let.Slip < 4 {
		t.Errorf("0.1 s after it is let go, the sample is %+v", let)
	}
}

func TestEachPairHasItsOwnTolerance(t *testing.T) {
	s := film.New(3)
	for n, name := range []string{"fine", "finer", "rough"} {
		s.Add(name, film.Box(0.2, 0.2), film.Still(float64(n), 0))
	}
	s.Shake(0.01, "rough")
	if e := gather(t, s); e.Tolerance(0, 1) > 0.005 || e.Tolerance(0, 2) < 0.02 {
		t.Errorf("the tolerance is %g between exact things, and %g with a rough one", e.Tolerance(0, 1), e.Tolerance(0, 2))
	}
}

func TestABoxThatIsUncoveredDoesNotMove(t *testing.T) {
	s := film.New(2)
	s.Add("cup", film.Box(0.1, 0.1), film.Still(0, 0))
	s.Redraw("cup", func(f int, _ []movie.Segment) []movie.Segment {
		return film.Rectangle(0, 0, 0.1, 0.05+0.05*min(1, max(0, float64(f-20)/10)))
	})
	if cup := gather(t, s).Things[0]; !cup.Bound || !cup.Immobile {
		t.Errorf("bound is %v, and it moves in %v", cup.Bound, cup.Moving)
	}
}

func TestSwapsAreFoundAndCrossingsAreNot(t *testing.T) {
	left, right := film.Eased(0, 0, 1, 2, 0.2, 1), film.Eased(0, 1, 1, 2, 0.8, 1.1)
	for name, c := range map[string]struct {
		one, two film.Path
		want     []evidence.Swap
	}{
		"swap":     {left.Then(0.99, right), right.Then(0.99, left), []evidence.Swap{{A: 0, B: 1, Frame: 30}}},
		"crossing": {film.Eased(0.8, 0, 1, 1.1, 1, 1), film.Eased(0.8, 1, 1, 1.1, 0, 1), nil},
	} {
		s := film.New(2)
		s.Add("one", film.Box(0.1, 0.1), c.one)
		s.Add("two", film.Box(0.1, 0.1), c.two)
		if got := gather(t, s).Swaps(); !slices.Equal(got, c.want) {
			t.Errorf("%s: swaps are %v, want %v", name, got, c.want)
		}
	}
}

// A hand stands still on a box and then draws off, ever faster. The windows that hold its first frames of motion
// fit only if they begin in the standstill.
func TestSlipIsMeasuredFromTheEndOfAStandstill(t *testing.T) {
	s := film.New(2)
	s.Tolerance = 0.01
	s.Add("box", film.Table(0.4, 0.4), film.Still(0, 0))
	s.Add("hand", film.Hand(0.1), film.Eased(1, 0, 0.4, 1.5, 0, 0.8))
	a := gather(t, s).Things[0].Approaches
	pair := a[slices.IndexFunc(a, func(a *evidence.Approach) bool { return a.Other(0) == 1 })]
	if first := pair.At(31); first.Start != 31 || first.Slip > evidence.Firm {
		t.Errorf("when the hand has moved by half a tolerance, the sample is %+v", first)
	}
}
