package stage

import (
	"fmt"
	"testing"
)

// A plank lies with its middle 0.1 past the edge of the table, and a box stands on its inner end.
func TestOnlyAHeavyBoxHoldsAnOverhangingPlank(t *testing.T) {
	for mass, holds := range map[float64]bool{0.01: false, 0.2: false, 2: true, 100: true} {
		things := fmt.Sprintf(`%s, {"name": "plank", "kind": "plank", "width": 1, "x": 1.6, "on": "table", "mass": 1, "velocity": [0, 0]},
			{"name": "box", "kind": "box", "width": 0.1, "height": 0.1, "on": "plank", "x": 1.2, "mass": %g, "velocity": [0, 0]}`, table, mass)
		clip := play(t, things, ``, `{"do": "wait", "seconds": 2}`)
		if stays := clip.bounds("plank", -1).Min.Y > clip.bounds("plank", 0).Min.Y-0.001; stays != holds {
			t.Errorf("under a box of %g kg, the plank stays: %t", mass, stays)
		}
		if got := clip.Movie.Mass; len(got) != 2 || got["box"] != mass || got["plank"] != 1 {
			t.Errorf("the movie has the masses %v", got)
		}
	}
}

func TestTheLightestBoxBearsTheHeaviest(t *testing.T) {
	clip := play(t, `{"name": "light", "kind": "box", "x": 0, "mass": 0.01}, {"name": "heavy", "kind": "box", "x": 0.02, "y": 0.5, "velocity": [0, 0], "mass": 100}`, ``, `{"do": "wait", "seconds": 2}`)
	if gap := clip.bounds("heavy", -1).Min.Y - clip.bounds("light", 0).Max.Y; gap < -0.001 || gap > 0.001 {
		t.Errorf("the heavy box ends %g above the light one", gap)
	}
}
