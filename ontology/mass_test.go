package ontology

import (
	"math"
	"testing"

	"github.com/abigail/abigail/movie"
)

// seesaw has a beam on a narrow strut, a block 1 to the left of it and another 3 to the right.
func seesaw(masses ...float64) *Scene {
	s := newSketch().box("strut", -0.01, 0, 0.02, 1).fixed().box("beam", -4, 1, 8, 0.1).box("near", -1.5, 1.1, 1, 1).box("far", 2.5, 1.1, 1, 1).rough(0.5)
	s.Masses = masses
	return &s.Scene
}

func TestMassesObeyTheLawOfTheLever(t *testing.T) {
	var e Engine
	for _, c := range []struct {
		masses []float64
		falls  string
	}{
		{nil, "far"},
		{[]float64{0, 1, 3, 1}, ""},
		{[]float64{0, 0, 12, 0}, ""}, // the far block's lines are 4 long
		{[]float64{0, 1, 3.2, 1}, "near"},
		{[]float64{0, 1000, 1, 1}, ""}, // the beam's own weight holds it on the strut
		{[]float64{0, 1e-9, 3e-9, 1e-9}, ""},
		{[]float64{0, 1e9, 2.8e9, 1e9}, "far"},
	} {
		if got := falling(t, &e, seesaw(c.masses...)); got != c.falls {
			t.Errorf("with masses %v, %q falls, want %q", c.masses, got, c.falls)
		}
	}
}

func TestALoadIsInTheUnitOfTheMasses(t *testing.T) {
	loads, err := new(Engine).Loads(seesaw(0, 2, 3, 1))
	if err != nil || loads[0].Of != 1 || math.Abs(loads[0].Force.Y-6) > 1e-6 || math.Abs(loads[0].Share-3) > 1e-6 {
		t.Errorf("the loads are %+v, %v; want 6 under the beam, three times its weight", loads, err)
	}
}

// A rod that pivots at one end starts with its other end at 1.5 g, whatever it weighs.
func TestMassLeavesTheSpreadOfInertia(t *testing.T) {
	s := newSketch().lines("post", 0, 0, 0, 3).fixed().lines("rod", 0, 3, 2, 3).joined(movie.Joint{A: 0, B: 1, Turns: true})
	s.Masses = []float64{0, 50}
	if v, err := new(Engine).Verdict(&s.Scene); err != nil || math.Abs(v.Motion[1].B.Y+1.5) > 1e-6 {
		t.Errorf("%+v, %v", v, err)
	}
}

func TestTheLightestThingStillTipsOffTheHeaviest(t *testing.T) {
	s := newSketch().box("truck", 0, 0, 4, 1).box("crumb", 3.51, 1, 1, 1).rough(0.5)
	s.Masses = []float64{movie.MaxMassRatio, 1}
	if got := falling(t, new(Engine), &s.Scene); got != "crumb" {
		t.Errorf("%q falls", got)
	}
}

func TestBadMassesAreAnError(t *testing.T) {
	for _, masses := range [][]float64{{1}, {0, -1, 0, 0}, {0, math.NaN(), 0, 0}, {0, math.Inf(1), 0, 0}} {
		if _, err := new(Engine).Verdict(seesaw(masses...)); err == nil {
			t.Errorf("the masses %v are accepted", masses)
		}
	}
}
