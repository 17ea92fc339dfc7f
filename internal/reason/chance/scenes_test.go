package chance

import (
	"math"
	"testing"

	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// scene is a scene that a test draws, with everything on one layer.
type scene struct{ ontology.Scene }

func newScene() *scene {
	return &scene{ontology.Scene{Tolerance: 1e-3, Model: movie.Model{Friction: 0.6, Layers: [][]int{nil}}}}
}

// add makes a rigid object of some lines.
func (s *scene) add(lines []movie.Segment) (object int) {
	var indices []int
	for _, line := range lines {
		indices, s.Segments = append(indices, len(s.Segments)), append(s.Segments, line)
	}
	s.Objects = append(s.Objects, movie.Object{Segments: indices})
	s.Model.Rigid, s.Model.Layers[0] = append(s.Model.Rigid, indices), append(s.Model.Layers[0], indices...)
	return len(s.Objects) - 1
}

func (s *scene) box(x0, y0, x1, y1 float64) int {
	return s.line(x0, y0, x1, y0, x1, y1, x0, y1, x0, y0)
}

// brick adds a box of diagonal 1, by the middle of its base.
func (s *scene) brick(x, y float64) int { return s.box(x-0.4, y, x+0.4, y+brickHeight) }

const brickHeight = 0.6

func (s *scene) line(xy ...float64) int {
	var points []movie.Point
	for k := 0; k < len(xy); k += 2 {
		points = append(points, movie.Point{X: xy[k], Y: xy[k+1]})
	}
	return s.add(sketch.Line(points...))
}

func (s *scene) ball(x, y, radius float64) int {
	o := s.add(sketch.Ring(movie.Point{X: x, Y: y}, radius, 16, 0))
	s.Discs = append(s.Discs, ontology.Disc{Object: o, Radius: radius})
	return o
}

func (s *scene) fix(object int) int {
	s.Model.Grounded = append(s.Model.Grounded, s.Objects[object].Segments...)
	return object
}

// table adds a fixed block from x = -4 to 0, whose top is at y = 2.
func (s *scene) table() int { return s.fix(s.box(-4, 0, 0, 2)) }

// join ties the first lines of two objects.
func (s *scene) join(a, b int, j movie.Joint) {
	j.A, j.B = s.Objects[a].Segments[0], s.Objects[b].Segments[0]
	s.Model.Joints = append(s.Model.Joints, j)
}

// ask returns the chances by object. Without noise, one sample is enough.
func (s *scene) ask(t *testing.T, noise Noise, removed ...int) map[int]Chance {
	t.Helper()
	return estimate(t, Question{Scene: &s.Scene, Removed: removed}, noise)
}

func estimate(t *testing.T, q Question, noise Noise) map[int]Chance {
	t.Helper()
	sampling := Sampling{Samples: 400, Seed: 1, Noise: noise}
	if noise == (Noise{}) {
		sampling.Samples = 1
	}
	chances, err := Estimate(t.Context(), q, sampling, 2)
	if err != nil {
		t.Fatal(err)
	}
	byObject := map[int]Chance{}
	for _, c := range chances {
		byObject[c.Object] = c
	}
	return byObject
}

// samplingError is three standard errors of a share of 400 samples.
const samplingError = 0.075

func expect(t *testing.T, what string, got Chance, moves, falls float64) {
	t.Helper()
	off := func(got, want float64) bool {
		if want == 0 || want == 1 {
			return got != want
		}
		return math.Abs(got-want) > samplingError
	}
	if off(got.Moves, moves) || off(got.Falls, falls) {
		t.Errorf("%s moves in %.3f and falls in %.3f of the samples, want %.3f and %.3f", what, got.Moves, got.Falls, moves, falls)
	}
}

// beyond returns the chance that a normal deviate exceeds z.
func beyond(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }
