package depict

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

func line(x1, y1, x2, y2 float64) movie.Segment {
	return movie.Segment{A: draw.Pt(x1, y1), B: draw.Pt(x2, y2)}
}

func box(x, y, w, h float64) []movie.Segment {
	return []movie.Segment{line(x, y, x+w, y), line(x+w, y, x+w, y+h), line(x+w, y+h, x, y+h), line(x, y+h, x, y)}
}

func area(corners []draw.Point) float64 {
	sum := 0.0
	for i, p := range corners {
		sum += p.Cross(corners[(i+1)%len(corners)])
	}
	return math.Abs(sum) / 2
}

func TestOutlineIsTheRimInAnyOrderOfSegmentsAndEnds(t *testing.T) {
	const tolerance = 0.01
	withDiagonalAndTail := append(box(0, 0, 2, 1), line(0, 0, 2, 1), line(2, 1, 3, 3))
	rapid.Check(t, func(t *rapid.T) {
		frame := rapid.Permutation(withDiagonalAndTail).Draw(t, "order")
		turn := rapid.Float64Range(0, 2*math.Pi).Draw(t, "turn")
		for i, s := range frame {
			if rapid.Bool().Draw(t, "flip") {
				s.A, s.B = s.B, s.A
			}
			frame[i] = movie.Segment{A: s.A.Rotate(turn), B: s.B.Rotate(turn)}
		}
		rims := outlines(frame, []int{0, 1, 2, 3, 4, 5}, tolerance)
		if len(rims) != 1 || len(rims[0]) != 4 || math.Abs(area(ring(frame, rims[0]))-2) > 1e-9 {
			t.Fatalf("the rims are %v", rims)
		}
	})
	if rims := outlines(box(0, 0, 1, 1), []int{0, 1, 3}, tolerance); rims != nil {
		t.Errorf("an open cup has the rims %v", rims)
	}
}

// tower returns the drawing of a 4 by 1 box that lies, shifted, on a 2 by 1 box.
func tower(shift float64) *Drawing {
	m := &movie.Movie{Frames: []movie.Frame{slices.Concat(box(-1, 0, 2, 1), box(shift-2, 1, 4, 1))}}
	lower, upper := []int{0, 1, 2, 3}, []int{4, 5, 6, 7}
	scene := &ontology.Scene{
		Segments: m.Frames[0], Tolerance: 1e-3, Objects: []movie.Object{{Segments: lower}, {Segments: upper}},
		Model: movie.Model{Rigid: [][]int{lower, upper}, Layers: [][]int{slices.Concat(lower, upper)}, Friction: 0.5},
	}
	objects := []timeline.Object{{Name: "lower", Segments: lower}, {Name: "upper", Segments: upper}}
	return New(m, &timeline.Analysis{Objects: objects}, func(int) *ontology.Scene { return scene })
}

func TestForcesAreInProportionToTheWeights(t *testing.T) {
	m, err := tower(0).Mechanics(0)
	if err != nil || !m.Stable || len(m.Forces) != 4 {
		t.Fatalf("got %+v, %v", m, err)
	}
	var onFloor, between float64
	for _, force := range m.Forces {
		if math.Abs(force.Vector.X) > 1e-9 {
			t.Errorf("%v uses friction where none is needed", force)
		}
		if force.From.Y < 0.5 {
			onFloor += force.Vector.Y
		} else {
			between += force.Vector.Y
		}
	}
	if want := (6.0 + 10) / 10; math.Abs(onFloor/between-want) > 1e-6 {
		t.Errorf("the floor bears %g times what the lower box does, want %g", onFloor/between, want)
	}
}

func TestAnOverhangTips(t *testing.T) {
	m, err := tower(1.5).Mechanics(0)
	if err != nil || m.Stable || len(m.Forces) > 0 {
		t.Fatalf("got %+v, %v", m, err)
	}
	if underside := m.Shifts[4]; underside.A.Y <= 0 || underside.B.Y >= 0 {
		t.Errorf("the upper box should rise on the left and sink on the right, but shifts by %v", underside)
	}
	if len(m.Falls) != 1 || m.Falls[0].From != draw.Pt(1.5, 1.5) || m.Falls[0].Vector.Y >= 0 {
		t.Errorf("the arrows are %v", m.Falls)
	}
}

func TestOneWildPointDoesNotWidenTheView(t *testing.T) {
	still, wild, moved := box(0, 0, 1, 1), box(0, 0, 1, 1), box(9, 0, 1, 1)
	wild[2].A = draw.Pt(-5000, 5000)
	s := Plain(&movie.Movie{Frames: []movie.Frame{still, wild, still, moved, moved}})
	if got, want := s.Bounds(timeline.Span{End: 4}), (movie.Box{Max: draw.Pt(10, 1)}); got != want {
		t.Errorf("the view is %v, want %v", got, want)
	}
}
