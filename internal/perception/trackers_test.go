package perception_test

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/movie"
)

// moved is the path of a cup that is lifted at 1.5 s and put down at 3.5 s, a little higher up the picture.
var moved = film.Eased(0, 0, 0.7, 1.5, 0, 0.7, 2.2, 0.1, 1, 2.8, 0.5, 1, 3.5, 0.6, 0.78)

// visiting is the path of a hand that comes to a thing on its way, and leaves it at 3.8 s.
func visiting(way film.Path) film.Path {
	return func(t float64) movie.Point {
		return way(t).Add(film.Eased(0, -0.5, 0.3, 0.4, -0.5, 0.3, 1.2, -0.07, 0.03, 3.8, -0.07, 0.03, 4.4, -0.4, 0.3)(t))
	}
}

// kitchen is a sketch of boxes, with no furniture, in which a hand moves a cup.
func kitchen() film.Sketch {
	s := film.New(5)
	s.Add("cup", film.Box(0.1, 0.12), moved)
	s.Add("hand", film.Box(0.12, 0.1), visiting(moved))
	return s
}

// withAndWithoutAgents checks a sketch with its agents named, and with them left to be found.
func withAndWithoutAgents(t *testing.T, s film.Sketch, agents []string, events ...string) {
	t.Helper()
	for _, s.Agents = range [][]string{agents, nil} {
		got := perceive(t, s)
		got.agents(agents...)
		got.events(events...)
	}
}

func TestBoxesAreMovedBetweenSurfacesThatAreNotDrawn(t *testing.T) {
	s := kitchen()
	s.Track(0.003)
	withAndWithoutAgents(t, s, []string{"hand"}, "lift hand cup ground", "put-down hand cup ground")
	got := perceive(t, s)
	got.at(10, "supported cup", "contacts cup ground")
	got.at(42, "not attached cup hand")
	got.at(75, "attached cup hand", "not contacts cup ground")
}

func TestAHandComesIntoThePictureHoldingSomething(t *testing.T) {
	s, way := film.New(3), film.Eased(0, -0.6, 1, 0.6, -0.6, 1, 1.8, 0.3, 0.7)
	s.Add("cup", film.Box(0.1, 0.12), way)
	s.Add("hand", film.Box(0.2, 0.1), way.Plus(-0.12, 0.02).Then(2.2, film.Eased(2.2, 0.18, 0.72, 2.7, -0.6, 0.9)))
	s.Track(0.002)
	for _, name := range []string{"cup", "hand"} { // the picture ends at x = -0.3
		s.Redraw(name, func(_ int, outline []movie.Segment) []movie.Segment {
			if b := movie.Bounds(outline); b.Max.X > -0.29 {
				return film.Rectangle(max(b.Min.X, -0.3), b.Min.Y, b.Max.X, b.Max.Y)
			}
			return slices.Repeat([]movie.Segment{movie.Missing()}, 4)
		})
	}
	withAndWithoutAgents(t, s, []string{"hand"}, "put-down hand cup ground")
}

func TestABoxThatSlidesUpThePictureIsPushedAndNotLifted(t *testing.T) {
	s, way := film.New(4), film.Eased(0, 0, 0.7, 1.5, 0, 0.7, 3, 0.6, 0.76) // the camera looks down, so further off is higher
	s.Add("cup", film.Box(0.1, 0.12), way)
	s.Add("hand", film.Box(0.12, 0.1), visiting(way))
	s.Track(0.002)
	s.Agents = []string{"hand"}
	perceive(t, s).events("push hand cup")
}

func TestBoxesStillThrowAndDrop(t *testing.T) {
	swing := film.Eased(0, 0, 0.7, 1.5, 0, 0.7, 2.2, 0, 1, 2.5, 0, 1, 2.9, 0.8, 1.7)
	for want, way := range map[string]film.Path{"throw": swing.ThrownAt(2.7, 0), "drop": swing.DroppedAt(2.4, 0)} {
		s, hand := film.New(4.5), swing
		if want == "drop" {
			hand = swing.Then(2.4, film.Still(0, 1))
		}
		s.Add("cup", film.Box(0.1, 0.12), way)
		s.Add("hand", film.Box(0.12, 0.1), visiting(hand))
		s.Track(0.003)
		withAndWithoutAgents(t, s, []string{"hand"}, "lift hand cup ground", want+" hand cup", "fall cup")
	}
}

func TestBoxesThatOverlapNeedNotTouch(t *testing.T) {
	s := kitchen()
	s.Add("bowl", film.Box(0.5, 0.25), film.Still(0.3, 0.75)) // the cup is carried along its top edge
	s.Track(0.002)
	s.Agents = []string{"hand"}
	got := perceive(t, s)
	got.events("lift hand cup ground", "put-down hand cup ground")
	got.at(75, "not contacts bowl cup")
}

func TestABoxIsPutOnAnother(t *testing.T) {
	s := kitchen()
	s.Add("book", film.Box(0.3, 0.08), film.Still(0.6, 0.7))
	s.Track(0.002)
	withAndWithoutAgents(t, s, []string{"hand"}, "lift hand cup ground", "put-down hand cup book")
}

func TestWholePeopleAsBoxesHandSomethingOver(t *testing.T) {
	s := film.New(6)
	ann, bob := film.Eased(0, -2, 0, 0.3, -2, 0, 2, -0.35, 0, 3, -0.35, 0, 4.5, -1.5, 0), film.Eased(0, 1, 0, 0.5, 1, 0, 1.8, 0.35, 0, 3.2, 0.35, 0, 5.5, 2.5, 0)
	bob, ann = bobbing(bob), bobbing(ann)
	s.Add("parcel", film.Box(0.3, 0.2), ann.Plus(0.35, 1).Then(2.5, bob.Plus(-0.35, 1)))
	s.Add("ann", film.Box(0.6, 1.7), ann)
	s.Add("bob", film.Box(0.6, 1.8), bob)
	s.Track(0.008)
	s.Agents = []string{"ann", "bob"}
	perceive(t, s).events("give ann parcel bob")
}

// bobbing adds the rise and fall of a walk.
func bobbing(way film.Path) film.Path {
	return func(t float64) movie.Point { return way(t).Add(movie.Point{Y: 0.02 * math.Sin(9*way(t).X)}) }
}

func TestAHoldOutlastsABoxThatLeapsAwayAndBack(t *testing.T) {
	s := kitchen()
	s.Redraw("hand", func(f int, outline []movie.Segment) []movie.Segment {
		if 50 <= f && f < 62 {
			return film.Rectangle(1, 1.5, 1.1, 1.6)
		}
		return outline
	})
	s.Track(0.002)
	withAndWithoutAgents(t, s, []string{"hand"}, "lift hand cup ground", "put-down hand cup ground")
}

func TestAHoldOutlastsABoxThatFlickers(t *testing.T) {
	s := kitchen()
	s.Redraw("cup", func(f int, outline []movie.Segment) []movie.Segment {
		if b := movie.Bounds(outline); 60 <= f && f < 90 && f%3 > 0 { // the mask keeps losing the half that is in the hand
			return film.Rectangle(b.Min.X+0.06, b.Min.Y, b.Max.X, b.Max.Y-0.07)
		}
		return outline
	})
	s.Track(0.002)
	s.Agents = []string{"hand"}
	perceive(t, s).events("lift hand cup ground", "put-down hand cup ground")
}

func TestEventsAreFoundWhileEitherIsHiddenForASecond(t *testing.T) {
	for _, name := range []string{"cup", "hand"} {
		for from := 20; from <= 110; from += 10 {
			s := kitchen()
			s.Track(0.002)
			s.Hide(name, from, from+29)
			s.Agents = []string{"hand"}
			if got := perceive(t, s); len(got.Events) != 2 || got.Events[0].Verb != "lift" || got.Events[1].Verb != "put-down" {
				t.Errorf("with the %s hidden from frame %d, events are %v", name, from, got.Events)
			}
		}
	}
}

func TestAThrowIsFoundWhereverTheBallIsHidden(t *testing.T) {
	swing := film.Eased(0, 0, 1, 1, 0, 1, 1.5, 1, 2.6)
	for _, gap := range [][2]int{{25, 45}, {33, 52}, {0, 44}} {
		s := film.New(2.6)
		s.Add("ball", film.Ball(0.12), swing.ThrownAt(1.25, 0))
		s.AddArm("arm", movie.Point{X: -0.2, Y: 1.4}, film.Line(0, 0, 0.1, 0), swing.Plus(-0.22, 0.1))
		s.Shake(0.006, "ball")
		s.Hide("ball", gap[0], gap[1])
		got := perceive(t, s)
		if got.events("throw arm ball", "fall ball"); len(got.Events) > 0 && math.Abs(float64(got.Events[0].Key-37)) > 0.2*film.FPS {
			t.Errorf("hidden in %v, the throw is at frame %d, want 37", gap, got.Events[0].Key)
		}
	}
}

// A hand of markers is drawn as a small rigid shape that stays well clear of the outline of what it holds.
func TestCapturedHandsAndThingsWithErrorsOfTheirOwn(t *testing.T) {
	s := film.New(5)
	s.Add("jar", film.Box(0.08, 0.16), moved)
	s.Add("lid", film.Box(0.08, 0.02), film.Still(-0.3, 0.7))
	s.Add("hand", film.Line(0, 0, -0.07, 0.02, -0.07, -0.03, 0, 0), visiting(moved).Plus(0, 0.05))
	s.Shake(0.0005, "jar", "lid")
	s.Shake(0.006, "hand")
	withAndWithoutAgents(t, s, []string{"hand"}, "lift hand jar ground", "put-down hand jar ground")
}

// linear goes between key places at one speed, as a robot does.
func linear(keys ...float64) film.Path {
	return func(t float64) movie.Point {
		at := movie.Point{X: keys[1], Y: keys[2]}
		for i := 3; i < len(keys) && t > keys[i-3]; i += 3 {
			at = at.Add(movie.Point{X: keys[i+1], Y: keys[i+2]}.Sub(at).Scale(min(1, (t-keys[i-3])/(keys[i]-keys[i-3]))))
		}
		return at
	}
}

func TestAFloatingRobotMovesABlock(t *testing.T) {
	block := linear(0, 0, 0, 2, 0, 0, 2.5, 0, 0.5, 3.5, 1, 0.5, 4, 1, 0)
	body := linear(0, -1, 1, 1.2, 0, 0.8, 1.8, 0, 0.2, 2, 0, 0.2, 2.5, 0, 0.7, 3.5, 1, 0.7, 4, 1, 0.2, 4.2, 1, 0.2, 4.8, 1, 0.8)
	open := linear(0, 0.06, 0, 1.8, 0.06, 0, 2, 0, 0, 4, 0, 0, 4.2, 0.06, 0)
	for name, robot := range map[string]func(t float64) []movie.Segment{
		"suction cup": func(float64) []movie.Segment { // which stops short of the block
			return slices.Concat(film.Rectangle(-0.05, 0.015, 0.05, 0.03), film.Line(0, 0.03, 0, 0.1), shifted(film.Ball(0.12), 0, 0.1))
		},
		"gripper": func(t float64) []movie.Segment {
			finger := film.Rectangle(-0.01, -0.1, 0.01, 0.03)
			return slices.Concat(film.Rectangle(-0.16, 0.03, 0.16, 0.06), shifted(film.Ball(0.12), 0, 0.06), shifted(finger, -0.085-open(t).X, 0), shifted(finger, 0.085+open(t).X, 0))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := film.New(5.2)
			s.Add("block", film.Box(0.15, 0.2), block)
			s.Add("other", film.Box(0.2, 0.1), film.Still(0.5, 0))
			s.Add("robot", robot(0), body)
			s.Redraw("robot", func(f int, _ []movie.Segment) []movie.Segment {
				at := body(float64(f) / film.FPS)
				return shifted(robot(float64(f)/film.FPS), at.X, at.Y)
			})
			withAndWithoutAgents(t, s, []string{"robot"}, "lift robot block ground", "put-down robot block ground")
		})
	}
}

func shifted(shape []movie.Segment, x, y float64) []movie.Segment {
	shape, by := slices.Clone(shape), movie.Point{X: x, Y: y}
	for n, g := range shape {
		shape[n] = movie.Segment{A: g.A.Add(by), B: g.B.Add(by)}
	}
	return shape
}

func TestAMovingCameraChangesNoEvent(t *testing.T) {
	s := dropping()
	s.Add("window", film.Box(0.6, 0.5), film.Still(2, 1.8))
	s.Pan()
	got := perceive(t, s)
	got.events("lift hand box table", "drop hand box", "fall box")
	got.at(10, "supports table box", "supports ground table")
	if !got.Settings.CameraMoves {
		t.Error("the settings do not say that the camera moves")
	}
}

func TestABoxThatLevelsOffInMidMoveIsPutDownWhereItStops(t *testing.T) {
	s, way := film.New(5), film.Eased(0, 0, 0.7, 1.5, 0, 0.7, 2, 0.1, 1, 2.2, 0.1, 1)
	way = way.Then(2.2, func(t float64) movie.Point {
		return movie.Point{X: film.Eased(2.2, 0.1, 0, 3.6, 1.1, 0)(t).X, Y: film.Eased(2.2, 0, 1, 2.7, 0, 0.85)(t).Y}
	})
	s.Add("cup", film.Box(0.1, 0.12), way)
	s.Add("hand", film.Box(0.12, 0.1), visiting(way))
	s.Track(0.002)
	s.Agents = []string{"hand"}
	got := perceive(t, s)
	got.events("lift hand cup ground", "put-down hand cup ground")
	got.at(93, "attached cup hand", "not contacts cup ground")
}
