package perception_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

// carried is the path of a box that is lifted from a table at 1 s and held in the air from 2 s.
var carried = film.Eased(0, 0, 0.7, 1, 0, 0.7, 2, 1, 1.2)

// reaching is the path of a hand that takes that box by its top.
var reaching = film.Eased(0, -0.5, 1.4, 0.4, -0.5, 1.4, 0.9, 0, 0.9, 1, 0, 0.9, 2, 1, 1.4)

// dropping is a movie in which the hand lets the box go at 2.5 s.
func dropping() film.Sketch {
	s := film.New(4)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), carried.DroppedAt(2.5, 0))
	s.Add("hand", film.Hand(0.1), reaching)
	return s
}

func TestLiftAndDrop(t *testing.T) {
	got := perceive(t, dropping())
	got.events("lift hand box table", "drop hand box", "fall box")
	got.at(10, "supports table box", "supports ground box", "contacts box table", "not attached box hand")
	got.at(29, "contacts box hand", "not attached box hand", "not supports hand box")
	got.at(60, "attached box hand", "supports hand box", "not supports ground box")
	got.at(82, "not supported box", "not contacts box hand")
}

func TestNothingIsDatedWhileUnseen(t *testing.T) {
	s := dropping()
	s.Hide("box", 68, 105)
	got := perceive(t, s)
	got.events("lift hand box table")
	got.at(80, "unknown supported box", "unknown attached box hand", "unknown supports ground box", "supported table")
}

func TestALiftIsFoundAcrossAShortGap(t *testing.T) {
	const lost = 9 // frames, or 0.3 s
	for from := 20; from <= 40; from++ {
		s := dropping()
		s.Hide("box", from, from+lost-1)
		perceive(t, s).events("lift hand box table", "drop hand box", "fall box")
	}
}

func TestSupportIsUnknownWhileItsBearerIsUnseen(t *testing.T) {
	s := dropping()
	s.Hide("table", 0, 20)
	got := perceive(t, s)
	got.at(10, "unknown supported box", "unknown supports table box")
	got.events("lift hand box table", "drop hand box", "fall box")
}

func TestShelfStaysGroundedUnderALoad(t *testing.T) {
	s := film.New(3)
	s.Add("shelf", film.Box(0.8, 0.04), film.Still(0, 1))
	s.Add("box", film.Box(0.2, 0.2), film.Still(0.2, 1.04))
	s.Add("hand", film.Hand(-0.1), film.Eased(0, -1, 0.5, 0.5, -1, 0.5, 1, -0.2, 1, 2, -0.2, 1, 2.5, -1, 0.5))
	got := perceive(t, s)
	got.events()
	for _, frame := range []int{5, 45} {
		got.at(frame, "supported shelf", "supports shelf box", "not supports ground box", "not supports hand shelf", "not attached box shelf")
	}
}

func TestFingertipBeneathIsPlainContact(t *testing.T) {
	s := film.New(3)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("plank", film.Box(1, 0.04), film.Still(0.7, 0.7).DroppedAt(1.5, 0))
	s.Add("hand", film.Hand(-0.1), film.Eased(0, 1.1, 0.7, 1.4, 1.1, 0.7, 1.6, 2, 0.4))
	got := perceive(t, s)
	got.at(20, "supports hand plank", "supports table plank", "contacts hand plank", "not attached hand plank")
}

func TestBeingJustBelowIsNotSupport(t *testing.T) {
	s := film.New(1)
	for i, name := range []string{"left", "middle", "right"} {
		s.Add(name, film.Box(0.1, 0.3), film.Still(0.4*float64(i-1), 0))
	}
	s.Add("plank", film.Box(1, 0.04), film.Still(0, 0.3))
	perceive(t, s).at(15, "supported plank", "contacts middle plank", "not supports middle plank", "not supports left plank", "supports ground plank")
}

func TestHandThatNeverLetsGoIsTheAgent(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 1, 0.5, 0, 1, 2.5, 1, 1.2)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("hand", film.Hand(0.1), way.Plus(0, 0.2))
	got := perceive(t, s)
	got.at(45, "supports hand box", "attached box hand")
	if got.Objects[0].Agent || !got.Objects[1].Agent {
		t.Errorf("objects are %v, want only the hand an agent", got.Objects)
	}
}

func TestTwoAgentsLiftTogether(t *testing.T) {
	s := film.New(3)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("plank", film.Box(0.8, 0.05), carried)
	s.Add("one", film.Hand(0.1), reaching.Plus(-0.3, -0.15))
	s.Add("two", film.Hand(0.1), reaching.Plus(0.3, -0.15))
	got := perceive(t, s)
	got.events("lift one plank table", "lift two plank table")
	got.at(70, "attached one plank", "attached plank two", "supported plank")
}

func TestWhatRestsOnASteepRampHasMoreFriction(t *testing.T) {
	s := film.New(1)
	s.Add("ramp", film.Line(0, 0, 2, 0, 0, 1, 0, 0), film.Still(0, 0))
	s.Add("block", film.Line(0.8, 0.6, 1.2, 0.4, 1.25, 0.5, 0.85, 0.7, 0.8, 0.6), film.Still(0, 0))
	perceive(t, s).at(15, "supports ramp block", "not attached block ramp")
}

func TestWhatStaysUnderATableIsJoinedToIt(t *testing.T) {
	s := film.New(1)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("drawer", film.Box(0.3, 0.1), film.Still(0, 0.6))
	s.Add("bell", film.Box(0.05, 0.1), film.Still(0, 0.5))
	perceive(t, s).at(15, "attached drawer table", "attached bell drawer", "supports table bell", "supports ground drawer")
}

func TestDishRestsInsideACupboard(t *testing.T) {
	s := film.New(1)
	s.Add("stand", film.Table(1, 0.5), film.Still(0, 0))
	s.Add("cupboard", film.Box(0.8, 0.8), film.Still(0, 0.5))
	s.Add("dish", film.Box(0.2, 0.1), film.Still(0.1, 0.5))
	perceive(t, s).at(15, "supported dish", "supports stand dish", "not attached cupboard dish")
}

func TestFallingPastATableIsNoContact(t *testing.T) {
	s := film.New(1.5)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), film.Still(0, 0.7+9.8/2*0.4*0.4).DroppedAt(0, 0)) // level with the top in frame 12
	got := perceive(t, s)
	got.at(12, "not contacts box table", "not supported box")
	got.events("fall box")
}

func TestMotionlessStartIsNoAgent(t *testing.T) {
	s := film.New(2.5)
	s.Add("apple", film.Box(0.1, 0.1), film.Still(0, 2).DroppedAt(1, 0))
	got := perceive(t, s)
	got.at(15, "supported apple", "not supports ground apple")
	got.events("fall apple")
}

func TestDeclarationsOverruleTheHypothesis(t *testing.T) {
	s := dropping()
	s.Declared = []movie.Declaration{
		{Assumption: movie.Attached, Objects: [2]string{"table", "box"}, Holds: true, Start: 0, End: 10},
		{Assumption: movie.Attached, Objects: [2]string{"hand", "box"}, Start: 40, End: 45},
	}
	got := perceive(t, s)
	got.at(5, "attached box table")
	got.at(15, "not attached box table")
	got.at(42, "not attached box hand", "unknown supported box") // it does not fall, and nothing is left to say why
	for _, r := range got.Relations {
		if r.Relation == "attached" && r.Declared != slices.Contains(r.Args, "table") {
			t.Errorf("%v is marked wrongly", r)
		}
	}
}

func TestGivenModelIsComplete(t *testing.T) {
	s := film.New(0.5)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("on", film.Box(0.2, 0.2), film.Still(-0.2, 0.7))
	s.Add("behind", film.Box(0.2, 0.2), film.Still(0.2, 0.7))
	s.Model = &movie.Model{
		Rigid:  [][]int{s.Objects[0].Segments, s.Objects[1].Segments, s.Objects[2].Segments},
		Layers: [][]int{slices.Concat(s.Objects[0].Segments, s.Objects[1].Segments)},
	}
	perceive(t, s).at(5, "supports table on", "contacts on table", "not supported behind", "not contacts behind table")
}

func TestBadRequestsAreErrors(t *testing.T) {
	declare := func(a, b string) func(*movie.Movie) {
		return func(m *movie.Movie) {
			m.Declared = []movie.Declaration{{Assumption: movie.Attached, Objects: [2]string{a, b}, Holds: true, End: 5}}
		}
	}
	for want, spoil := range map[string]func(*movie.Movie){
		`no object "tabel"; did you mean "table"?`: declare("tabel", "box"),
		"frame 0: \"box\" and \"hand\" cannot be":  declare("hand", "box"),
		"frame 3 has 2 segments":                   func(m *movie.Movie) { m.Frames[3] = m.Frames[3][:2] },
		"at least one frame":                       func(m *movie.Movie) { m.Frames = nil },
		"frame 0: ":                                func(m *movie.Movie) { m.Model = &movie.Model{Joints: []movie.Joint{{A: 0, B: 7}}} },
	} {
		m := dropping().Movie
		spoil(m)
		if _, err := abigail.Perceive(t.Context(), m, abigail.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := abigail.Perceive(ctx, dropping().Movie, abigail.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want context.Canceled", err)
	}
}

func TestGoalIsTheContainerAndNotWhatItStandsOn(t *testing.T) {
	s, way := film.New(4), film.Eased(0, -0.6, 0.7, 1, -0.6, 0.7, 1.5, -0.6, 1.1, 2, 0.3, 1.1, 2.5, 0.3, 0.7)
	s.Add("table", film.Table(2, 0.7), film.Still(0, 0))
	s.Add("bowl", film.Line(-0.25, 0.3, -0.2, 0, 0.2, 0, 0.25, 0.3), film.Still(0.3, 0.7))
	s.Add("box", film.Box(0.1, 0.1), way)
	s.Add("hand", film.Hand(0.1), func(t float64) movie.Point {
		return way(t).Add(film.Eased(0, 0, 0.5, 0.5, 0, 0.5, 0.9, 0, 0.1, 3, 0, 0.1, 3.5, 0, 0.6)(t))
	})
	perceive(t, s).events("lift hand box table", "put-down hand box bowl")
}

func TestHandDrawnAsAnOutlineHolds(t *testing.T) {
	s := film.New(4)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), carried.DroppedAt(2.5, 0))
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, -0.04, -0.1, 0.04, -0.1, 0, 0), reaching.Plus(0, 0.1))
	got := perceive(t, s)
	got.events("lift arm box table", "drop arm box", "fall box")
	got.at(45, "attached arm box")
}

func TestThingRestsOnAnOpenPalm(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 1, 0.5, 0, 1, 2.5, 1, 1.2)
	s.Add("box", film.Box(0.1, 0.1), way.Plus(0.2, 0))
	s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0.4, 0), way)
	perceive(t, s).at(45, "supports arm box", "not attached arm box")
}

func TestWhatIsUnseenElsewhereHidesNoEvent(t *testing.T) {
	s := dropping()
	s.Add("bystander", film.Box(0.1, 0.1), film.Still(-0.4, 0.7))
	s.Add("visitor", film.Hand(0.1), film.Eased(0, -0.4, 0.8, 0.5, -0.4, 0.8, 1, -1.5, 1.5))
	s.Hide("bystander", 60, 120)
	s.Hide("visitor", 50, 120)
	got := perceive(t, s)
	got.events("lift hand box table", "drop hand box", "fall box")
	got.at(82, "not attached box visitor", "not contacts box bystander", "unknown contacts bystander table", "unknown attached bystander hand")
}

func TestABounceInABinIsOnTheBin(t *testing.T) {
	for _, floor := range []float64{0, -0.0001} { // the bin's bottom may be measured a little low
		s := film.New(2.5)
		s.Add("bin", film.Line(-0.3, 0.3, -0.3, 0, 0.3, 0, 0.3, 0.3), film.Still(0, floor))
		s.Add("box", film.Box(0.2, 0.2), func(t float64) movie.Point {
			const landing, rebound = 0.51, 2.5 // seconds, and metres a second
			if after := t - landing; after > 0 {
				return movie.Point{Y: max(0, rebound*after-4.9*after*after)}
			}
			return movie.Point{Y: 4.9 * (landing*landing - t*t)}
		})
		perceive(t, s).events("fall box", "bounce box bin", "fall box")
	}
}

func TestAScribbleIsRefusedByItsLimit(t *testing.T) {
	s := film.New(0)
	for n := range 2100 { // parallel strokes, whose boxes all overlap
		s.Add(strconv.Itoa(n), film.Line(0, 0, 1000, 1000), film.Still(float64(n)/4, 1))
	}
	_, err := abigail.Perceive(t.Context(), s.Movie, abigail.Options{})
	if err == nil || !strings.Contains(err.Error(), "frame 0: too many objects lie over each other") {
		t.Errorf("got %v, want the limit on near pairs", err)
	}
}
