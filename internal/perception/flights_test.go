package perception_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

func TestABallThatReboundsBetweenFramesIsNoAgent(t *testing.T) {
	const gravity, bounce, speed = 9.8, 0.75, 3.0
	for _, stride := range []int{2, 4} {
		for offset := range stride {
			t.Run(fmt.Sprintf("one frame in %d, from %d", stride, offset), func(t *testing.T) {
				s := film.New(2)
				s.Add("ball", film.Ball(0.11), func(t float64) movie.Point {
					since, up := t+0.1, speed
					for ; since > 2*up/gravity; up *= bounce {
						since -= 2 * up / gravity
					}
					return movie.Point{X: 2 - math.Abs(3*t-2), Y: up*since - gravity/2*since*since}
				})
				s.Add("wall", film.Box(0.2, 2.4), film.Still(2.21, 0))
				all := s.Frames
				s.FPS, s.Frames = s.FPS/float64(stride), nil
				for f := offset; f < len(all); f += stride {
					s.Frames = append(s.Frames, all[f])
				}
				perceive(t, s).agents()
			})
		}
	}
}

func TestWhatSoarsIsThrownThoughTheHandIsNotSeenToSwing(t *testing.T) {
	way := film.Eased(0, -0.2, 0.6, 0.8, -0.1, 1).Then(0.8, linear(0.8, -0.1, 1, 1.6, 0.1, 1))
	s := film.New(2.6)
	s.Agents = []string{"hand"}
	s.Add("ball", film.Ball(0.1), way.Then(1.2, linear(1.1, -0.1, 0.6, 1.3, 0.1, 1.4).ThrownAt(1.2, 0)))
	s.Add("hand", film.Hand(-0.1), way)
	perceive(t, s).events("throw hand ball", "fall ball")
}

func TestATallThinBoxIsPulled(t *testing.T) {
	s, way := film.New(4), film.Eased(0, 0, 0.7, 1.5, 0, 0.7, 3, -0.6, 0.7)
	s.Add("bottle", film.Box(0.06, 0.4), way)
	s.Add("hand", film.Box(0.12, 0.1), visiting(way).Plus(0.04, 0.1))
	s.Track(0.001)
	s.Agents = []string{"hand"}
	analysis, err := abigail.Perceive(t.Context(), s.Movie, abigail.Options{Verbs: []string{"push", "pull", "lift"}})
	if err != nil {
		t.Fatal(err)
	}
	seen{t, analysis}.events("pull hand bottle")
}

func TestWhatSoarsFromAStandstillIsThrown(t *testing.T) {
	way := film.Eased(0, -0.2, 0.6, 0.8, 0, 1)
	s := film.New(2.6)
	s.Agents = []string{"hand"}
	s.Add("ball", film.Ball(0.1), way.Then(1.2, linear(1.1, -0.1, 0.6, 1.3, 0.1, 1.4).ThrownAt(1.2, 0)))
	s.Add("hand", film.Hand(-0.1), way)
	perceive(t, s).events("throw hand ball", "fall ball")
}
