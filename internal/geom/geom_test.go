package geom

import (
	"math"
	"testing"

	"github.com/abigail/abigail/movie"
)

func segment(x0, y0, x1, y1 float64) movie.Segment {
	return movie.Segment{A: movie.Point{X: x0, Y: y0}, B: movie.Point{X: x1, Y: y1}}
}

var cup = []movie.Segment{segment(0, 1, 0, 0), segment(0, 0, 2, 0), segment(2, 0, 2, 1), movie.Missing()}

func TestHull(t *testing.T) {
	hull := HullOf(cup)
	if len(hull) != 4 || hull.Depth(movie.Point{X: 1, Y: 0.25}) != 0.25 || hull.Depth(movie.Point{X: 3, Y: 0.5}) != -1 {
		t.Errorf("the hull of a cup is %v", hull)
	}
	if hull.DrawnBy(cup, 0.1) || !hull.DrawnBy(append(cup, segment(0, 1, 2, 1)), 0.1) {
		t.Error("a cup is drawn all round only with its lid")
	}
}

func TestMeetSettlesTiesByTheFocus(t *testing.T) {
	lid := []movie.Segment{segment(-1, 1.5, 3, 1.5)}
	for _, x := range []float64{0, 2} {
		if m := Meet(cup, lid, 1, movie.Point{X: x}); m.Gap != 0.5 || m.On != (movie.Point{X: x, Y: 1}) {
			t.Errorf("toward x = %v they meet at %+v", x, m)
		}
	}
	if m := Meet(cup, lid, 0.4, movie.Point{}); !math.IsInf(m.Gap, 1) {
		t.Errorf("beyond reach they meet at %+v", m)
	}
}

func TestCrossNeedsDepth(t *testing.T) {
	if peg := segment(1, 1, 1, -0.2); !Cross(cup[1], peg, 0.1) || Cross(cup[1], peg, 0.3) {
		t.Error("a peg that goes 0.2 through a line crosses it by more than 0.1 and less than 0.3")
	}
}
