package camera_test

import (
	"math"
	"testing"

	"github.com/abigail/abigail/internal/perception/camera"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

func room() film.Sketch {
	s := film.New(4)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("window", film.Box(0.6, 0.5), film.Still(2, 1.5))
	s.Add("box", film.Box(0.3, 0.3), film.Eased(0, 0, 0.7, 3, 0, 0.7, 4, 1, 1.2)) // at rest for most of the time, and no scenery
	return s
}

func steady(t *testing.T, s film.Sketch) *camera.Shot {
	t.Helper()
	shot, err := camera.Steady(t.Context(), s.Movie)
	if err != nil {
		t.Fatal(err)
	}
	return shot
}

func TestPanTiltAndZoomAreTakenOut(t *testing.T) {
	s := room()
	s.Pan()
	s.Hide("window", 40, 60)
	shot := steady(t, s)
	if !shot.Moves() {
		t.Fatal("the camera is taken to keep still")
	}
	first, last := shot.Movie.Frames[0], shot.Movie.Frames[len(s.Frames)-1]
	for f, frame := range shot.Movie.Frames {
		if off := frame[1].A.Sub(first[1].A).Len(); off > 1e-4 {
			t.Fatalf("frame %d: the table has moved by %g", f, off)
		}
		if back := shot.View(f).Segment(frame[8]); back.A.Sub(s.Frames[f][8].A).Len() > 1e-9 {
			t.Fatalf("frame %d: the view gives %v, and the file has %v", f, back, s.Frames[f][8])
		}
	}
	scale := first[1].Len()
	if top := first[1]; math.Abs(top.A.Y-top.B.Y) > 1e-4 {
		t.Errorf("the table's top is not level: %v", top)
	}
	if way := last[8].A.Sub(first[8].A).Scale(1 / scale); way.Sub(movie.Point{X: 1, Y: 0.5}).Len() > 1e-3 {
		t.Errorf("the box goes %v, want (1, 0.5)", way)
	}
	if off := shot.Movie.Ground.Level - first[0].A.Y; math.Abs(off) > 1e-3 {
		t.Errorf("the floor is %g from the table's foot", off)
	}
}

func TestAStillCameraLeavesTheMovieAsItIs(t *testing.T) {
	glide := film.Eased(0, 0, 1, 4, 1.5, 1.2)
	for name, draw := range map[string]func(film.Sketch){
		"a thing that glides alone": func(s film.Sketch) { s.Add("cart", film.Box(1, 1), glide) },
		"a hand and what it holds": func(s film.Sketch) {
			s.Add("tray", film.Box(1, 0.1), glide)
			s.Add("hand", film.Hand(0.3), glide.Plus(0, 0.1))
		},
		"things that fall side by side": func(s film.Sketch) {
			s.Add("one", film.Box(0.2, 0.2), film.Still(0, 80).DroppedAt(0, 0))
			s.Add("two", film.Box(0.2, 0.2), film.Still(1, 80).DroppedAt(0, 0))
		},
		"two that keep pace before a table": func(s film.Sketch) {
			s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
			s.Add("one", film.Box(0.3, 0.3), glide)
			s.Add("two", film.Box(0.3, 0.3), glide.Plus(1, 0))
		},
	} {
		s := film.New(4)
		if draw(s); steady(t, s).Movie != s.Movie {
			t.Errorf("%s: the camera is taken to move", name)
		}
	}
}

func TestOneWhoTakesAStepIsNoScenery(t *testing.T) {
	s, step := film.New(6), film.Eased(0, 1, 0, 2.6, 1, 0, 2.9, 1.3, 0)
	s.Add("table", film.Table(1, 0.7), film.Still(-1, 0))
	s.Add("window", film.Box(0.8, 0.8), film.Still(3, 1.5))
	s.Add("legs", film.Line(-0.15, 0, -0.1, 0.4, 0, 0.8, 0.1, 0.4, 0.15, 0), step)
	s.Add("trunk", film.Line(0, 0.8, 0, 1.4), step)
	s.Add("head", film.Ball(0.12), step.Plus(0, 1.4))
	s.Pan()
	shot := steady(t, s)
	if !shot.Moves() {
		t.Fatal("the camera is taken to keep still")
	}
	for f, frame := range shot.Movie.Frames {
		if off := frame[1].A.Sub(shot.Movie.Frames[0][1].A).Len(); off > 1e-4 {
			t.Fatalf("frame %d: the table has moved by %g", f, off)
		}
	}
}

func TestTwoHandsThatKeepPaceForAWhileAreNoPan(t *testing.T) {
	s := film.New(6)
	left := film.Eased(0, 0, 1, 4, 1, 1.2, 6, 1.5, 1.2)
	right := left.Then(4, film.Eased(4, 1, 1.2, 6, 0.8, 2)).Plus(2, 0)
	s.Add("tray", film.Box(0.6, 0.2), left)
	s.Add("left", film.Hand(0.1), left.Plus(0, 0.2))
	s.Add("cup", film.Box(0.1, 0.1), right)
	s.Add("right", film.Hand(0.1), right.Plus(0, 0.1))
	if steady(t, s).Moves() {
		t.Error("the camera is taken to move")
	}
}
