package ontology

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
)

// tiltError is the most by which a limit may be off, in radians.
const tiltError = 3 * tiltSlack

func (s *sketch) weighing(masses ...float64) *sketch { s.Masses = masses; return s }

// told puts what gives way as "a b turn" or "a slide".
func told(s *Scene, limit TiltLimit) string {
	var words []string
	for _, o := range limit.First {
		words = append(words, s.Objects[o].Name)
	}
	if len(words) == 0 {
		return "holds"
	}
	return strings.Join(append(words, map[bool]string{true: "turn", false: "slide"}[limit.Turns]), " ")
}

func TestTiltAgainstClosedForms(t *testing.T) {
	atan := math.Atan
	block := func(width, height float64) *sketch { return newSketch().box("it", 0, 0, width, height) }
	bench := func() *sketch { return newSketch().box("bench", -5, 0, 5, 1).fixed() }
	hook := func() *sketch { return newSketch().lines("ceiling", -1, 5, 1, 5).fixed().lines("it", 0, 5, 0, 3) }
	pair := func() *sketch { return newSketch().box("low", 0, 0, 2, 4).box("high", 0, 4, 2, 1).rough(2) }
	ramp := newSketch().lines("ramp", 0, 1, 9, 1).fixed().turned(0.2, 0, 1).box("it", 2, 1, 4, 1).turned(0.2, 0, 1).rough(0.5)
	gate := newSketch().lines("post", 0, 0, 0, 1).fixed().lines("stop", 3, 0, 3, 2).fixed().lines("it", 0, 1, 6, 3).
		joined(movie.Joint{A: 0, B: 2, Turns: true})
	wheel := newSketch().ball("it", 0, 0, 1, 16).rough(0.5)
	wheel.Discs = []Disc{{0, 1}}
	var e Engine
	for _, c := range []struct {
		name            string
		scene           *sketch
		left, right     float64
		toLeft, toRight string
	}{
		{"a tall block", block(1, 4).rough(0.5), atan(0.25), atan(0.25), "it turn", "it turn"},
		{"a flat block", block(4, 1).rough(0.5), atan(0.5), atan(0.5), "it slide", "it slide"},
		{"a hypothesised flat block", block(4, 1).rough(0.25).guessed(), atan(0.25), atan(0.25), "it slide", "it slide"},
		{"no friction", block(4, 1), 0, 0, "it slide", "it slide"},
		{"two piles that slide alike", block(4, 1).box("twin", 6, 0, 3, 1).rough(0.3), atan(0.3), atan(0.3), "it twin slide", "it twin slide"},
		{"the weaker of two piles", block(4, 1).box("thin", 6, 0, 1, 5).rough(0.3), atan(0.2), atan(0.2), "thin turn", "thin turn"},
		{"an overhang", bench().box("it", -1.2, 1, 2, 2).rough(3), atan(1), atan(0.2), "it turn", "it turn"},
		{"an exact balance", bench().box("it", -1, 1, 2, 2).rough(0.5), atan(0.5), 0, "it slide", "it turn"},
		{"a light top", pair().weighing(9, 1), atan(1 / 2.25), atan(1 / 2.25), "low high turn", "low high turn"},
		{"a heavy top", pair().weighing(1, 9), atan(1 / 4.25), atan(1 / 4.25), "low high turn", "low high turn"},
		{"a slope", ramp, atan(0.5) - 0.2, atan(0.5) + 0.2, "it slide", "it slide"},
		{"a prop on the right", block(1, 4).box("prop", 1, 1.5, 1, 2).fixed().rough(0.5), atan(0.25), MaxTilt, "it turn", "holds"},
		{"a hypothesised wall, which does not squeeze", block(1, 4).box("wall", 1, 0, 1, 5).fixed().rough(0.5).guessed(), atan(0.25), MaxTilt, "it turn", "holds"},
		{"a pendulum", hook().joined(movie.Joint{A: 0, B: 1, Turns: true}), 0, 0, "it turn", "it turn"},
		{"a weld", hook().joined(movie.Joint{A: 0, B: 1}), MaxTilt, MaxTilt, "holds", "holds"},
		{"a hinged bar on a stop", gate, atan(3), MaxTilt, "it turn", "holds"},
		{"a disc", wheel, 0, 0, "it turn", "it turn"},
	} {
		s := &c.scene.Scene
		got, stable, err := e.Tilt(s)
		if err != nil || !stable || math.Abs(got.Left.Angle-c.left) > tiltError || math.Abs(got.Right.Angle-c.right) > tiltError {
			t.Errorf("%s: got %+v, %v, %v; want %v and %v", c.name, got, stable, err, c.left, c.right)
		}
		if left, right := told(s, got.Left), told(s, got.Right); left != c.toLeft || right != c.toRight {
			t.Errorf("%s: to the left %q, and to the right %q", c.name, left, right)
		}
		everyone := make([]int, len(s.Objects))
		for o := range everyone {
			everyone[o] = o
		}
		if least := slices.Min(must(e.ObjectTilts(s, everyone))(t, 0)); math.Abs(least-min(c.left, c.right)) > tiltError {
			t.Errorf("%s: the first object moves at %v", c.name, least)
		}
	}
}

func TestAnUnstableSceneHasNoTilt(t *testing.T) {
	if _, stable, err := new(Engine).Tilt(&newSketch().box("it", 0, 1, 1, 1).Scene); stable || err != nil {
		t.Errorf("stable is %v, with the error %v", stable, err)
	}
}

// onBoard returns a scene, with a grounded board in place of its floor, turned clockwise by an angle.
func onBoard(s *Scene, angle float64) *Scene {
	turned := &sketch{*s}
	turned.Segments, turned.Objects, turned.Ground = slices.Clone(s.Segments), slices.Clone(s.Objects), movie.Ground{Absent: true}
	turned.Model.Rigid, turned.Model.Grounded = slices.Clone(s.Model.Rigid), slices.Clone(s.Model.Grounded)
	turned.Model.Layers = [][]int{slices.Clone(s.Model.Layers[0])}
	turned.box("board", -50, -1, 100, 1).fixed()
	for o := range turned.Objects {
		turned.move(o, func(p movie.Point) movie.Point { return p.Rotate(-angle) })
	}
	return &turned.Scene
}

func TestAPileThatIsDrawnTiltedFallsJustBeyondItsLimit(t *testing.T) {
	const margin = 10 * tiltError
	scenes := []*sketch{brickWall(12, 8, 2.1, 0.7).rough(0.6), brickWall(8, 7, 2, 1).rough(0.9), pots(1, false).rough(0.5)}
	for seed := range uint64(60) {
		scenes = append(scenes, heap(seeded(seed), 5, 9).rough(0.2+float64(seed%4)/4))
	}
	var e Engine
	tried := 0
	for n, s := range scenes {
		tilt, stable, err := e.Tilt(&s.Scene)
		if err != nil {
			t.Fatal(n, err)
		}
		for toward, limit := range map[side]float64{leftward: tilt.Left.Angle, rightward: tilt.Right.Angle} {
			if !stable || limit < margin || limit == MaxTilt {
				continue
			}
			tried++
			stands := func(angle float64) bool {
				return must(e.Verdict(onBoard(&s.Scene, float64(toward)*angle)))(t, 0).Stable
			}
			if !stands(limit-margin) || stands(limit+margin) {
				t.Errorf("scene %d does not give way at %v toward %v", n, limit, toward)
			}
		}
	}
	if tried < 30 {
		t.Errorf("only %d limits were tried", tried)
	}
}

func TestEachObjectHasItsOwnTilt(t *testing.T) {
	s := newSketch().box("table", 0, 0, 12, 2).box("candle", 1, 2, 0.5, 4).box("flame", 1, 6, 0.5, 0.1).box("book", 6, 2, 3, 0.5).
		box("wall", 20, 0, 1, 9).fixed().box("stone", 15, 5, 1, 1).rough(0.5).weighing(100, 1, 1e-3, 1, 1, 1)
	got := must(new(Engine).ObjectTilts(&s.Scene, []int{5, 4, 3, 2, 1}))(t, 0)
	for n, want := range []float64{0, MaxTilt, math.Atan(0.5), math.Atan(0.125), math.Atan(0.125)} {
		if math.Abs(got[n]-want) > 0.1*math.Pi/180 {
			t.Errorf("%s moves at %v, want %v", s.Objects[5-n].Name, got[n], want)
		}
	}
}

func TestAnObjectInALargePileHasNoKnownTilt(t *testing.T) {
	s := brickWall(13, 12, 2.1, 0.7).box("apart", 40, 0, 1, 4).rough(0.5)
	got := must(new(Engine).ObjectTilts(&s.Scene, []int{0, len(s.Objects) - 1}))(t, 0)
	if !math.IsNaN(got[0]) || math.Abs(got[1]-math.Atan(0.25)) > tiltError {
		t.Errorf("got %v", got)
	}
}
