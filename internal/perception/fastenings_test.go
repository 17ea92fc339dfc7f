package perception_test

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

// posting is a clip in which a hand brings a poster to a wall at 2 s, level for the last second, and leaves it at 2.2 s.
func posting(seconds float64) film.Sketch {
	s, way := film.New(seconds), film.Eased(0, 0, 0.8, 1, 0.2, 1.3, 2, 0.98, 1.3)
	s.Agents = []string{"hand"}
	s.Add("wall", film.Box(0.2, 2.4), film.Still(1.1, 0))
	s.Add("poster", film.Box(0.04, 0.4), way)
	s.Add("hand", film.Line(0, 0, -0.1, 0, -0.15, 0.03, -0.15, -0.03, -0.1, 0), way.Plus(-0.02, 0.2).Then(2.2, film.Eased(2.2, 0.96, 1.5, 2.5, 0.4, 1.5)))
	return s
}

func TestAPosterIsOnTheWallThoughTheClipEndsSoonAfter(t *testing.T) {
	for _, seconds := range []float64{2.6, 2.9} {
		s := posting(seconds)
		perceive(t, s).at(len(s.Frames)-1, "attached poster wall", "supports wall poster", "not contacts ground poster")
	}
}

func TestAPosterThatIsCarriedLevelIsHeldUntilItMeetsTheWall(t *testing.T) {
	got := perceive(t, posting(5))
	got.throughout(30, 54, "attached hand poster", "not contacts ground poster")
	got.at(120, "attached poster wall")
}

// The ball has too few corners to be a disc, and would tip from the one that it stands on unless the next touches too.
func TestABallThatNeedsAWiderToleranceIsBorneByItsBin(t *testing.T) {
	for under, level := range map[string]float64{"ground": 0, "table": 0.7} {
		s, ball := film.New(2), polygon(8, 0.12, 9)
		s.Tolerance = 0.01
		if under == "table" {
			s.Add("table", film.Table(2, level), film.Still(0, 0))
		}
		s.Add("bin", film.Line(-0.3, 0.5, -0.25, 0, 0.25, 0, 0.3, 0.5), film.Still(0, level))
		s.Add("ball", ball, film.Still(0, level-movie.Bounds(ball).Min.Y))
		perceive(t, s).at(30, "supports bin ball", "not attached ball bin", "not contacts ball "+under)
	}
}

func TestASwingingLampOwnsItsCord(t *testing.T) {
	lamp := slices.Concat(film.Line(0, 0, 0, -0.6), film.Line(-0.05, -0.6, 0.05, -0.6, 0.2, -0.75, -0.2, -0.75, -0.05, -0.6))
	s := film.New(4)
	s.Add("room", film.Line(2, 0, 2, 2.4, -1, 2.4), film.Still(0, 0))
	s.Add("lamp", lamp, film.Still(0, 2.4))
	s.Redraw("lamp", func(f int, outline []movie.Segment) []movie.Segment {
		angle := 0.4 * math.Cos(3.8*float64(f)/film.FPS)
		for n, g := range lamp {
			outline[n] = movie.Segment{A: g.A.Rotate(angle), B: g.B.Rotate(angle)}
		}
		return shifted(outline, 0, 2.4)
	})
	want := s.Objects
	s.Objects = nil
	got := perceive(t, s)
	got.agents()
	if len(got.Objects) != len(want) {
		t.Fatalf("objects are %+v, want %+v", got.Objects, want)
	}
	for n, object := range got.Objects {
		if !slices.Equal(object.Segments, want[n].Segments) {
			t.Errorf("the %s has segments %v, want %v", want[n].Name, object.Segments, want[n].Segments)
		}
	}
}
