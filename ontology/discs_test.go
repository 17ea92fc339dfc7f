package ontology

import (
	"math"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
)

// disc adds a disc of radius 1 about x, y. At an angle of 0 it has a side down.
func (s *sketch) disc(name string, x, y, angle float64, sides int) *sketch {
	s.ball(name, x, y-math.Cos(math.Pi/float64(sides)), 1, sides).turned(angle, x, y)
	s.Discs = append(s.Discs, Disc{Object: len(s.Objects) - 1, Radius: 1})
	return s
}

func discCases(angle float64, sides int) []sceneCase {
	apothem, slope := math.Cos(math.Pi/float64(sides)), 0.1
	ball := func(s *sketch, x, y float64) *sketch { return s.disc("ball", x, y, angle, sides).rough(0.5) }
	block := func() *sketch { return newSketch().box("block", 0, 0, 4, 2) }
	notch := func() *sketch { return newSketch().lines("notch", -3, 4, 0, 1, 0, 1, 3, 4).fixed() }
	pair := func() *sketch {
		return newSketch().disc("left", -1.2, 1, angle, sides).fixed().disc("right", 1.2, 1, 0, sides).fixed()
	}
	return []sceneCase{
		{"on the floor", ball(newSketch(), 0, 1), ""},
		{"as low as its sides, on the floor", ball(newSketch(), 0, apothem), ""},
		{"just above the floor", ball(newSketch(), 0, 1.01), "ball"},
		{"on a block", ball(block(), 2, 3), ""},
		{"as low as its sides, on a block", ball(block(), 2, 2+apothem), ""},
		{"just above a block", ball(block(), 2, 3.01), "ball"},
		{"on another layer", ball(block(), 2, 3).unlayered(), "ball"},
		{"just short of an edge", ball(block(), 3.98, 3), ""},
		{"just past an edge", ball(block(), 4+math.Sin(0.05), 2+math.Cos(0.05)), "ball"},
		{"on a slope", ball(newSketch().lines("slope", -3, 3, 3, 3).fixed().turned(slope, 0, 3), -math.Sin(slope), 3+math.Cos(slope)), "ball"},
		{"in a notch", ball(notch(), 0, 1+math.Sqrt2), ""},
		{"on the rims of a cup", ball(newSketch().lines("cup", -0.6, 2, -0.6, 0, -0.6, 0, 0.6, 0, 0.6, 0, 0.6, 2), 0, 2.8), ""},
		{"on two discs", ball(pair(), 0, 2.6), ""},
		{"on the side of one disc", ball(pair(), 2.4, 2.6), "ball"},
		{"under a plank", ball(newSketch(), 0, 1).box("post", 4, 0, 1, 2).box("plank", -1, 2, 6, 0.2), ""},
	}
}

func TestDiscsRestAndRollHoweverTheyAreTurned(t *testing.T) {
	var e Engine
	for _, sides := range []int{12, 32} {
		for _, angle := range []float64{0, 0.1, math.Pi / float64(sides)} {
			cases := discCases(angle, sides)
			checkCases(t, cases)
			for _, c := range cases {
				if verdict := must(e.Verdict(&c.scene.Scene))(t, 0); verdict.Stable {
					if err := checkForces(&c.scene.Scene, verdict.Forces, false); err != nil {
						t.Errorf("%s: %v", c.name, err)
					}
				}
			}
		}
	}
}

// The ball lies as low as its sides, so that the block's corner and the table's leg are within its circle too.
func TestDiscHasOneContactWithAFace(t *testing.T) {
	apothem := math.Cos(math.Pi / 12)
	for name, s := range map[string]*sketch{
		"beside a corner":  newSketch().box("block", -4, 1, 4.1, 1),
		"beside a leg":     newSketch().lines("table", -3, 2, 3, 2, 0.1, 0, 0.1, 2),
		"over a seam":      newSketch().lines("shelf", -3, 2, 0, 2, 0, 2, 3, 2),
		"on a gable's tip": newSketch().lines("roof", -1, 1, 0, 2, 0, 2, 1, 1),
	} {
		var e Engine
		forces := must(e.Verdict(&s.fixed().disc("ball", 0, 2+apothem, 0, 12).Scene))(t, 0).Forces
		if want := (movie.Point{Y: 1 + apothem}); len(forces) != 1 || !near(forces[0].At, want, 1e-9) || s.Segments[forces[0].On].Closest(want).Y > 2.001 {
			t.Errorf("%s: the forces are %v, want one on the lowest side, at %v", name, forces, want)
		}
	}
}

func TestNoiseDoesNotRollADiscOfAHypothesisedScene(t *testing.T) {
	on := func(s *sketch, x float64) *sketch {
		s.Tolerance = 0.02
		return s.fixed().disc("ball", x, 3, 0, 16).rough(0.5)
	}
	shelf := func(rise float64) *sketch { return newSketch().lines("shelf", -2, 2-rise/2, 2, 2+rise/2) }
	post := func() *sketch { return newSketch().lines("post", 0, 0, 0, 2) }
	checkCases(t, []sceneCase{
		{"a given shelf that is nearly level", on(shelf(0.015), 0), "ball"},
		{"a shelf that is nearly level", on(shelf(0.015), 0).guessed(), ""},
		{"a shelf that slopes", on(shelf(0.1), 0).guessed(), "ball"},
		{"nearly above a post", on(post(), 0.015).guessed(), ""},
		{"beside a post's top", on(post(), 0.1).guessed(), "ball"},
	})
}

func TestCheckOfDiscs(t *testing.T) {
	ball := func(y float64) *sketch { return newSketch().disc("ball", 0, y, 0, 12) }
	with := func(s *sketch, d Disc) *sketch { s.Discs = []Disc{d}; return s }
	loose := ball(1)
	loose.Model.Rigid = nil
	for _, c := range []struct {
		scene *sketch
		want  string
	}{
		{ball(0.9), "below the floor by 0.06593"},
		{ball(3).box("block", -2, 0, 4, 2.1), "cross by 0.06593"},
		{ball(1).disc("other", 1.8, 1, 0, 12), "cross by 0.1319"},
		{ball(3).lines("finger", 0, 4, 0, 5).joined(movie.Joint{A: 5, B: 12}), ""},
		{ball(3).lines("finger", 0, 3.5, 0, 5).joined(movie.Joint{A: 5, B: 12}), ""},
		{with(ball(1), Disc{Object: 1, Radius: 1}), "a disc names object 1, beyond the scene's 1"},
		{with(ball(1), Disc{Radius: math.NaN()}), `the disc "ball" has the radius NaN`},
		{loose, ""},
	} {
		if err := c.scene.Check(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
	if err := ball(0.9).Without(0).Check(); err != nil {
		t.Errorf("without the disc: %v", err)
	}
}

func TestDiscDeepInAThingDoesNotRestOnIt(t *testing.T) {
	s := newSketch().lines("shelf", -3, 2, 3, 2).fixed().disc("ball", 0, 2.5, 0, 12).guessed()
	if got := falling(t, &Engine{}, &s.Scene); got != "ball" {
		t.Errorf("%q falls, want the ball", got)
	}
}
