package perception_test

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// onTable is a movie of a box that is lifted from a table and dropped at 2.5 s, with no agent drawn yet.
func onTable() film.Sketch {
	s := film.New(4)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), carried.DroppedAt(2.5, 0))
	return s
}

func (s seen) agents(want ...string) {
	s.Helper()
	var got []string
	for _, o := range s.Objects {
		if o.Agent {
			got = append(got, o.Name)
		}
	}
	if !slices.Equal(got, want) {
		s.Errorf("agents are %q, want %q", got, want)
	}
}

func TestRobotArmOwnsItsBase(t *testing.T) {
	for name, base := range map[string][]movie.Segment{
		"block":    film.Box(0.2, 0.3),
		"triangle": film.Line(-0.15, 0, 0.15, 0, 0, 0.3, -0.15, 0),
		"post":     slices.Concat(film.Line(-0.2, 0, 0.2, 0), film.Line(0, 0, 0, 0.3)),
	} {
		s := onTable()
		s.AddArm("arm", movie.Point{X: -0.9, Y: 0.3}, film.Line(0, 0, 0, -0.1), reaching.Plus(0, 0.1))
		s.Add("base", base, film.Still(-0.9, 0))
		s.Objects = s.Objects[:2]
		got := perceive(t, s)
		if len(got.Objects) != 3 {
			t.Errorf("on a %s, objects are %v, want the table, the box and one robot", name, got.Objects)
		}
		got.events("lift agent-1 box table", "drop agent-1 box", "fall box")
	}
}

func TestFigureThatEntersBitByBitIsOneObject(t *testing.T) {
	s, walk := film.New(3), film.Eased(0, -1, 0, 2, 1, 0)
	s.Add("figure", slices.Concat(film.Line(-0.2, 0, 0, 0.8, 0.2, 0), film.Line(0, 0.8, 0, 1.4), film.Line(0, 1.2, 0.4, 1.1)), walk)
	s.Add("head", film.Line(0, 1.4, 0.1, 1.5, 0, 1.6, -0.1, 1.5, 0, 1.4), walk)
	s.Objects = nil
	for f, frame := range s.Frames {
		frame[3].B.Y += 0.2 * math.Sin(float64(f)/5)
		for n := range frame {
			if f < 30 && n != 5 && n != 6 { // the crown is seen long before the rest
				frame[n] = movie.Missing()
			}
		}
	}
	if got := perceive(t, s); len(got.Objects) != 1 {
		t.Errorf("objects are %v, want one", got.Objects)
	}
}

func TestCraneLiftsByItsCable(t *testing.T) {
	s := onTable()
	first := len(s.Frames[0])
	s.Add("crane", film.Line(0, 3, 0, 0.1, 0.04, 0.05, 0, 0.03, 0, 0), reaching)
	for _, frame := range s.Frames {
		frame[first].A.Y = 3
	}
	perceive(t, s).events("lift crane box table", "drop crane box", "fall box")
}

func TestCartThatSetsOffByItselfPushes(t *testing.T) {
	s, way := film.New(4), film.Eased(0, -1, 0, 0.5, -1, 0, 1.5, -0.3, 0, 2, -0.3, 0, 3.5, 0.5, 0)
	s.Add("cart", film.Box(0.4, 0.3), way)
	s.Add("crate", film.Box(0.2, 0.2), film.Eased(0, 0, 0, 2, 0, 0, 3.5, 0.8, 0))
	got := perceive(t, s)
	got.agents("cart")
	got.events("push cart crate")
}

func TestBlowBetweenTwoFramesMakesNoAgent(t *testing.T) {
	s := film.New(2)
	s.Add("puck", film.Box(0.1, 0.1), func(t float64) movie.Point { return movie.Point{X: 1.5 * max(0, t-1.03)} })
	s.Add("hand", film.Hand(0.1), func(t float64) movie.Point { return movie.Point{X: -0.05 - min(1, 10*math.Abs(t-1.02)), Y: 0.05} })
	perceive(t, s).agents("hand")
}

func TestThingOnAnUndrawnShelfIsNoAgent(t *testing.T) {
	s := film.New(4)
	s.Add("box", film.Box(0.2, 0.2), carried.DroppedAt(2.5, 0))
	s.Add("hand", film.Hand(0.1), reaching)
	got := perceive(t, s)
	got.agents("hand")
	got.events("lift hand box ground", "drop hand box", "fall box")
}

func TestBouncesInQuickSuccessionMakeNoAgent(t *testing.T) {
	s := film.New(0.9)
	s.Add("ball", film.Box(0.1, 0.1), func(t float64) movie.Point { // on steps that are not drawn, one every 0.2 s
		since := math.Mod(t, 0.2)
		return movie.Point{X: t, Y: 1 + since*(0.98-4.9*since)}
	})
	perceive(t, s).agents()
}

func TestHeldThingMayLagBehindTheHand(t *testing.T) {
	s := film.New(4)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), carried.DroppedAt(2.5, 0))
	s.Add("hand", film.Hand(0.1), func(t float64) movie.Point {
		return reaching(t).Add(film.Eased(0, 0, 0, 1.2, 0, 0, 1.5, 0, 0.015, 1.8, 0, 0)(t))
	})
	got := perceive(t, s)
	got.events("lift hand box table", "drop hand box", "fall box")
	got.at(45, "attached box hand")
}

func TestFullCupIsLiftedFromTheTable(t *testing.T) {
	s := film.New(3)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("cup", film.Line(-0.15, 0.2, -0.12, 0, 0.12, 0, 0.15, 0.2), carried)
	s.Add("die", film.Box(0.1, 0.1), carried)
	s.Add("hand", film.Hand(0.1), reaching.Plus(-0.15, 0))
	perceive(t, s).events("lift hand cup table")
}

func TestHeldTrayDoesNotRestOnItsLoad(t *testing.T) {
	s := film.New(3)
	s.Add("tray", film.Line(-0.3, 0.3, -0.3, 0, 0.3, 0), film.Still(0, 1))
	s.Add("box", film.Box(0.1, 0.1), film.Eased(0, 0.27, 1, 1, 0.27, 1, 1.3, 0.5, 1).DroppedAt(1.25, 0))
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0, -0.1), film.Eased(0, -0.3, 1.4, 2.5, -0.3, 1.4, 3, -0.31, 1.4))
	if got := perceive(t, s); slices.ContainsFunc(got.Events, func(e timeline.Event) bool { return e.Verb == "lift" }) {
		t.Errorf("events are %v, want no lift", got.Events)
	}
}

func TestSlowLiftBesideANeighbour(t *testing.T) {
	s, way := film.New(5), film.Eased(0, 0, 0.7, 1, 0, 0.7, 5, 0, 1)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("neighbour", film.Box(0.2, 0.2), film.Still(0.2, 0.7))
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("hand", film.Hand(0.1), func(t float64) movie.Point { return way(t).Add(film.Eased(0, 0, 0.5, 0.5, 0, 0.5, 0.9, 0, 0.2)(t)) })
	perceive(t, s).events("lift hand box table")
}

func TestHoldOutlastsALostHand(t *testing.T) {
	s := onTable()
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0, -0.1), reaching.Plus(0, 0.1))
	for _, frame := range s.Frames[40:55] {
		frame[len(frame)-1] = movie.Missing()
	}
	perceive(t, s).events("lift arm box table", "drop arm box", "fall box")
}

func TestHoldOutlastsAGuessedPath(t *testing.T) {
	s, swerve := film.New(3), film.Eased(0, 0, 1, 1, 0, 1, 1.1, 0.2, 1, 1.2, 0, 1)
	s.Add("box", film.Box(0.1, 0.1), swerve)
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0, -0.1), swerve.Plus(0, 0.2))
	s.Hide("box", 31, 35)
	got := perceive(t, s)
	got.events()
	got.at(33, "attached arm box")
}

func TestThingThatRestsJustAboveTheFloorIsOnIt(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 0.07, 1, 0, 0.07, 2, 0, 0.8)
	s.Tolerance = 0.05
	s.Add("box", film.Box(0.4, 0.4), way)
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0, -0.2), way.Plus(0, 0.6))
	got := perceive(t, s)
	got.events("lift arm box ground")
	got.at(15, "supports ground box", "not attached arm box")
}

func TestBounceThatSinksIn(t *testing.T) {
	s := film.New(0.8)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("ball", film.Box(0.1, 0.1), func(t float64) movie.Point {
		since := math.Abs(t - 0.4)
		return movie.Point{Y: 0.68 + since*(4-4.9*since)}
	})
	perceive(t, s).events("fall ball", "bounce ball table")
}

func TestOddMoviesAreAnalysed(t *testing.T) {
	for name, spoil := range map[string]func(*movie.Movie){
		"one frame":  func(m *movie.Movie) { m.Frames = m.Frames[60:61] },
		"two frames": func(m *movie.Movie) { m.Frames = m.Frames[76:78] },
		"nothing seen": func(m *movie.Movie) {
			m.Frames = slices.Repeat([]movie.Frame{slices.Repeat(movie.Frame{movie.Missing()}, 11)}, 9)
		},
		"very fast":      func(m *movie.Movie) { m.FPS = 1e5 },
		"vast tolerance": func(m *movie.Movie) { m.Tolerance = 50 },
	} {
		s := dropping()
		spoil(s.Movie)
		if got := perceive(t, s); len(got.Objects) != 3 || len(got.Events) > 0 {
			t.Errorf("%s: got objects %v and events %v, want three objects and no event", name, got.Objects, got.Events)
		}
	}
}
