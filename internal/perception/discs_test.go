package perception_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

// polygon is a regular one about the origin. Unturned, one of its corners points straight down.
func polygon(corners int, radius, degrees float64) []movie.Segment {
	var xy []float64
	for n := range corners + 1 {
		sin, cos := math.Sincos(2*math.Pi*float64(n%corners)/float64(corners) + degrees*math.Pi/180)
		xy = append(xy, radius*sin, -radius*cos)
	}
	return film.Line(xy...)
}

func TestABallRestsOnAnyCorner(t *testing.T) {
	const radius = 0.1
	for name, bearer := range map[string][]movie.Segment{
		"table": film.Table(2, 0.7),
		"bowl":  slices.Concat(film.Line(-0.3, 0.9, -0.15, 0.7, 0.15, 0.7, 0.3, 0.9), film.Table(0.3, 0.7)),
	} {
		for degrees := 0.0; degrees < 30; degrees += 5 {
			t.Run(fmt.Sprint(name, " at ", degrees), func(t *testing.T) {
				s, ball := film.New(1), polygon(12, radius, degrees)
				s.Add(name, bearer, film.Still(0, 0))
				s.Add("ball", ball, film.Still(0, 0.7-movie.Bounds(ball).Min.Y))
				perceive(t, s).at(15, "supports "+name+" ball", "contacts ball "+name, "not attached ball "+name)
			})
		}
	}
}

// rolling is a clip in which a ball of twelve corners rolls to a halt at some level. Its circle is on that level,
// and its sides are up to five tolerances clear of it.
func rolling(level float64) film.Sketch {
	const radius = 0.3
	way := func(t float64) movie.Point { return movie.Point{X: 0.6*t - 0.1*t*t, Y: level + radius} }
	s := film.New(3)
	s.Tolerance = 0.002
	s.Add("ball", polygon(12, radius, 0), way)
	s.Redraw("ball", func(f int, _ []movie.Segment) []movie.Segment {
		at := way(float64(f) / film.FPS)
		return shifted(polygon(12, radius, -at.X/radius*180/math.Pi), at.X, at.Y)
	})
	return s
}

func TestARollingBallNeverLeavesTheFloor(t *testing.T) {
	perceive(t, rolling(0)).throughout(0, 90, "supports ground ball", "contacts ball ground")
}

func TestARollingBallKeepsTouchingATable(t *testing.T) {
	s := rolling(0.7)
	s.Add("table", film.Table(3, 0.7), film.Still(0, 0))
	perceive(t, s).throughout(0, 90, "contacts ball table", "supports table ball", "not attached ball table")
}

func TestAFingerTouchesABallAtItsCircle(t *testing.T) {
	s := film.New(2)
	s.Tolerance, s.Agents = 0.002, []string{"arm"}
	s.Add("ball", polygon(12, 0.3, 15), film.Still(0, 0.3))
	s.AddArm("arm", movie.Point{X: -1, Y: 1.5}, film.Line(0, 0, 0, -0.1), film.Eased(0, -0.4, 1.3, 0.8, 0, 0.7))
	perceive(t, s).at(45, "contacts arm ball")
}
