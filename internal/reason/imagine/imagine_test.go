package imagine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// sceneOf puts rigid objects on one layer. The first is called "it", and the others "1", "2" and so on.
func sceneOf(objects ...[]movie.Segment) *ontology.Scene {
	scene := &ontology.Scene{Model: movie.Model{Layers: [][]int{nil}}}
	for i, lines := range objects {
		object := movie.Object{Name: fmt.Sprint(i)}
		for _, line := range lines {
			object.Segments, scene.Segments = append(object.Segments, len(scene.Segments)), append(scene.Segments, line)
		}
		scene.Objects, scene.Model.Rigid = append(scene.Objects, object), append(scene.Model.Rigid, object.Segments)
		scene.Model.Layers[0] = append(scene.Model.Layers[0], object.Segments...)
	}
	scene.Objects[0].Name = "it"
	return scene
}

func strokes(coordinates ...[4]float64) []movie.Segment {
	var lines []movie.Segment
	for _, c := range coordinates {
		lines = append(lines, movie.Segment{A: pt(c[0], c[1]), B: pt(c[2], c[3])})
	}
	return lines
}

func table(left, right, top float64) []movie.Segment {
	return strokes([4]float64{left, top, right, top}, [4]float64{left + 0.1, 0, left + 0.1, top}, [4]float64{right - 0.1, 0, right - 0.1, top})
}

func run(t testing.TB, scene *ontology.Scene, o Options, forces ...string) *Result {
	t.Helper()
	o.Object = "it"
	for _, text := range forces {
		push, err := ParsePush(text)
		if err != nil {
			t.Fatal(err)
		}
		o.Path = append(o.Path, push)
	}
	r, err := Imagine(t.Context(), &movie.Movie{Name: "test"}, 0, scene, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(got, want Point, within float64) bool {
	return math.Hypot(got[0]-want[0], got[1]-want[1]) <= within
}

// levelScene is one block on up to three pillars or tables of one height, at any scale. It also returns the
// distance from the block's centre to the nearest point at which it would just balance.
func levelScene(random *rand.Rand) (*ontology.Scene, float64) {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	width, top := between(1, 5), between(0.5, 3)
	objects := [][]movie.Segment{box(0, top, width, top+between(0.1, 4))}
	first, last := math.Inf(1), math.Inf(-1)
	for left := between(-2, 0.9*width); len(objects) <= 3 && left < width-0.1; {
		right := max(left, 0) + between(0.3, 0.7*width+0.3)
		objects = append(objects, [...][]movie.Segment{box(left, 0, right, top), table(left, right, top)}[random.IntN(2)])
		first, last, left = min(first, max(left, 0)), min(right, width), right+between(0.2, 2*width)
	}
	scene := sceneOf(objects...)
	scale, shift := math.Pow(10, between(-2, 3)), between(-50, 50)
	for i, line := range scene.Segments {
		scene.Segments[i] = movie.Segment{A: line.A.Add(pt(shift, 0)).Scale(scale), B: line.B.Add(pt(shift, 0)).Scale(scale)}
	}
	return scene, scale * min(math.Abs(width/2-first), math.Abs(width/2-last))
}

func TestAgreesWithTheLinearProgram(t *testing.T) {
	verdicts, closest := map[bool]int{}, math.Inf(1)
	for seed := uint64(0); verdicts[true]+verdicts[false] < 500; seed++ {
		scene, margin := levelScene(rand.New(rand.NewPCG(seed, 0)))
		r := run(t, scene, Options{})
		if margin <= 2*r.Cell {
			continue
		}
		if !*r.LinearProgram.Agrees || r.Stable != (r.Pivot == nil) || r.Rest == nil {
			t.Errorf("seed %d, %.1f cells from balance: stable %v, pivot %v, rest %v; the linear program says %v",
				seed, margin/r.Cell, r.Stable, r.Pivot, r.Rest, r.LinearProgram.Stable)
		}
		verdicts[r.LinearProgram.Stable]++
		closest = min(closest, margin/r.Cell)
	}
	t.Logf("%d stable and %d not; the closest is %.2f cells from balance", verdicts[true], verdicts[false], closest)
	if min(verdicts[true], verdicts[false]) < 150 || closest > 2.5 {
		t.Error("the scenes are too easy")
	}
}

func TestPivotAndRestingPlace(t *testing.T) {
	for _, mirror := range []float64{1, -1} {
		r := run(t, sceneOf(box(1.7*mirror, 2, 2.7*mirror, 2.4), table(min(0, 2*mirror), max(0, 2*mirror), 2)), Options{})
		if r.Stable || r.LinearProgram.Stable || !near(*r.Pivot, Point{2 * mirror, 2}, r.Cell) {
			t.Errorf("stable %v, pivot %v", r.Stable, r.Pivot)
		}
		if first := r.Legs[0].Episodes[0]; first.Turn*mirror > -30 || !slices.Equal(first.About, []string{"1"}) {
			t.Errorf("it begins by %v", first)
		}
		lowest := math.Inf(1)
		for _, line := range r.Rest.Segments {
			lowest = min(lowest, line[1], line[3])
		}
		if !slices.Equal(r.Rest.On, []string{"ground"}) || math.Abs(lowest) > r.Cell || r.Rest.Centre[0]*mirror < 2 {
			t.Errorf("it rests at %+v", r.Rest)
		}
	}
}

func TestShapesThatAreNoPolygons(t *testing.T) {
	cup := strokes([4]float64{0, 2, 0, 0}, [4]float64{0, 0, 1, 0}, [4]float64{1, 0, 1, 2})
	for name, c := range map[string]struct {
		scene  *ontology.Scene
		stable bool
	}{
		"a table":                 {sceneOf(table(0, 3, 1)), true},
		"a table with one leg":    {sceneOf(table(0, 3, 1)[:2]), false},
		"a plank on a table":      {sceneOf(strokes([4]float64{0, 1, 2, 1}), table(0, 3, 1)), true},
		"a plank over the edge":   {sceneOf(strokes([4]float64{2.5, 1, 4.5, 1}), table(0, 3, 1)), false},
		"an upright stick":        {sceneOf(strokes([4]float64{0, 0, 0, 2})), true},
		"a tilted stick":          {sceneOf(strokes([4]float64{0, 0, 0.1, 2})), false},
		"a box snug in a cup":     {sceneOf(box(0, 0, 1, 1), cup), true},
		"a box above a snug cup":  {sceneOf(box(0, 0.5, 1, 1.5), cup), false},
		"a box under another":     {sceneOf(box(0, 0, 1, 1), box(0, 1, 1, 2)), true},
		"a plank under a box":     {sceneOf(strokes([4]float64{0, 1, 2, 1}), table(0, 3, 1), box(0.5, 1, 1.5, 2)), true},
		"a table under a plank":   {sceneOf(table(0, 3, 1), strokes([4]float64{0, 1, 2, 1})), true},
		"a table under a box":     {sceneOf(table(0, 3, 1), box(0.5, 1, 1.5, 2)), true},
		"a wedge in a groove":     {sceneOf(polygon(pt(0, 0.5), pt(1, 1.5), pt(-1, 1.5)), strokes([4]float64{-2, 2.5, 0, 0.5}, [4]float64{0, 0.5, 2, 2.5})), true},
		"a box just off a table":  {sceneOf(box(0, 1.05, 1, 2), table(0, 3, 1)), false},
		"a hook on a peg's point": {sceneOf(strokes([4]float64{-1, 1, 0, 2}, [4]float64{0, 2, 1, 1}), strokes([4]float64{0, 0, 0, 2})), true},
	} {
		if r := run(t, c.scene, Options{}); r.Stable != c.stable || r.LinearProgram.Stable != c.stable {
			t.Errorf("%s: imagined %v, linear program %v: %+v", name, r.Stable, r.LinearProgram.Stable, r.Legs)
		}
	}
}

func TestWhatOnlyTouchesNeverDeniesAStart(t *testing.T) {
	groove := strokes([4]float64{-2, 2.5, 0, 0.5}, [4]float64{0, 0.5, 2, 2.5})
	if r := run(t, sceneOf(groove, polygon(pt(0, 0.5), pt(1, 1.5), pt(0, 2.5), pt(-1, 1.5))), Options{}); r.Stable || r.LinearProgram.Stable {
		t.Errorf("a groove in the air, with a block in it: %+v", r.Legs)
	}
}

func TestOnlyItsOwnLayerStopsIt(t *testing.T) {
	scene := sceneOf(box(1, 1, 2, 2), table(0, 3, 1))
	scene.Model.Layers = nil
	if r := run(t, scene, Options{}); r.Stable || !near(r.Rest.Shift, Point{0, -1}, r.Cell) {
		t.Errorf("it rests at %+v", r.Rest)
	}
	scene.Ground.Absent = true
	if r := run(t, scene, Options{}); r.Stable || r.Rest != nil || r.Legs[0].Outcome != Leaves {
		t.Errorf("with no floor: %+v", r.Legs)
	}
}

func TestUnderAHypothesisWhatCrossesItIsNoObstacle(t *testing.T) {
	scene := sceneOf(box(1, 2, 2, 3), table(0, 3, 1), strokes([4]float64{0, 2.5, 3, 2.5}))
	if _, err := Imagine(t.Context(), &movie.Movie{}, 0, scene, Options{Object: "it"}); err == nil || !strings.Contains(err.Error(), "it overlaps 2") {
		t.Errorf("an overlapping start gives %v", err)
	}
	scene.Model.Layers, scene.Hypothesised = nil, true
	if r := run(t, scene, Options{}); !slices.Equal(r.Legs[0].Contacts, []string{"1"}) || !near(r.Rest.Centre, Point{1.5, 1.5}, r.Cell) {
		t.Errorf("%+v", r.Legs)
	}
}

func TestWhatStopsItIsNamed(t *testing.T) {
	bin := strokes([4]float64{0, 2, 0, 0}, [4]float64{0, 0, 3, 0}, [4]float64{3, 0, 3, 2})
	if r := run(t, sceneOf(box(1, 3, 2, 4), bin), Options{}); !slices.Equal(r.Rest.On, []string{"1"}) {
		t.Errorf("a box that falls into a bin rests on %v", r.Rest.On)
	}
	r := run(t, sceneOf(strokes([4]float64{3, 0, 0, 4}), strokes([4]float64{0, 0, 0, 5})), Options{})
	if want := []string{"ground", "1"}; r.Legs[0].Outcome != Jammed || !slices.Equal(r.Legs[0].Contacts, want) || !slices.Equal(r.Rest.On, want) {
		t.Errorf("a ladder against a wall: %+v, on %v", r.Legs, r.Rest.On)
	}
}

func TestAssemblyPath(t *testing.T) {
	scene := sceneOf(box(0, 0, 1, 1), box(2, 0, 3, 1.5), box(4.2, 0, 5, 4))
	goal := Options{Goal: &Point{3.7, 0.5}}
	r := run(t, scene, goal, "up:2", "right", "down")
	var story []string
	for _, leg := range r.Legs {
		story = append(story, fmt.Sprint(leg.Outcome, leg.Contacts))
	}
	if want := []string{"arrives[]", "rests[2]", "rests[ground]"}; !slices.Equal(story, want) || !r.Goal.Reached || r.Stable || r.LinearProgram.Agrees != nil {
		t.Errorf("got %v, %+v; want %v", story, r.Goal, want)
	}
	if r = run(t, scene, goal, "up:0.5", "right", "down"); r.Goal.Reached || r.Legs[1].Contacts[0] != "1" {
		t.Errorf("a path that is too low: %+v, %+v", r.Legs, r.Goal)
	}
}

func TestEightDirections(t *testing.T) {
	for i, name := range Directions {
		r := run(t, sceneOf(box(0, 5, 1, 6)), Options{}, name+":2")
		want := pt(0, -2).Rotate(float64(i) * math.Pi / 4)
		if !near(r.Rest.Shift, Point{want.X, want.Y}, 2*r.Cell) {
			t.Errorf("%s moves it by %v", name, r.Rest.Shift)
		}
	}
}

func TestLimits(t *testing.T) {
	scene := sceneOf(box(0, 5, 1, 6))
	if r := run(t, scene, Options{MaxSteps: 7}); r.Rest != nil || r.Legs[0].Outcome != Moving || r.Legs[0].Steps != 7 {
		t.Errorf("%+v", r.Legs)
	}
	for size, want := range map[float64]string{1e-9: "too large a grid", 5: "too coarse"} {
		if _, err := Imagine(t.Context(), &movie.Movie{}, 0, scene, Options{Object: "it", Cell: size}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("cell %g: %v", size, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Imagine(ctx, &movie.Movie{}, 0, scene, Options{Object: "it"}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestFilmRunsFromTheDrawingToTheRest(t *testing.T) {
	scene := sceneOf(box(1.7, 2, 2.7, 2.4), table(0, 2, 2))
	r := run(t, scene, Options{})
	frames := r.Film().Frames
	first, last := frames[0], frames[len(frames)-1]
	if first[0].Distance(scene.Segments[0]) > 1e-12 || !slices.Equal(last[4:], scene.Segments[4:]) {
		t.Error("the film does not start with the drawing, or the table moves")
	}
	if end := r.Rest.Segments[0]; !near(Point{last[0].A.X, last[0].A.Y}, Point{end[0], end[1]}, r.Cell) || math.Abs(last[0].Len()-1) > 1e-9 {
		t.Errorf("the film ends with %v, and the rest is %v", last[0], end)
	}
}

// FuzzImagine lets a drawing of any shape go, among obstacles of any shape.
func FuzzImagine(f *testing.F) {
	f.Add([]byte{0, 9, 9, 9, 9, 9, 9, 20, 3, 5, 30, 2, 1, 1, 4, 4}, "down")
	f.Add([]byte{5, 5, 5, 5, 0, 0, 9, 0, 0, 1, 0, 9}, "up-left:1e300")
	f.Fuzz(func(t *testing.T, data []byte, force string) {
		push, err := ParsePush(force)
		if err != nil || len(data) < 8 || len(data) > 64 {
			return
		}
		var lines []movie.Segment
		for ; len(data) >= 4; data = data[4:] {
			lines = append(lines, strokes([4]float64{float64(data[0]), float64(data[1]), float64(data[2]), float64(data[3])})...)
		}
		scene := sceneOf(lines[:len(lines)/2], lines[len(lines)/2:])
		r, err := Imagine(t.Context(), &movie.Movie{}, 0, scene, Options{Object: "it", Path: []Push{push}, MaxSteps: 300})
		if err == nil && r.onGrid.body.overlaps() != nil {
			t.Errorf("it ends inside an obstacle: %+v", r.Legs)
		}
	})
}

func BenchmarkImagine(b *testing.B) {
	scene := sceneOf(box(1.7, 2, 2.7, 2.4), table(0, 2, 2))
	for _, across := range []float64{cellsAcross, 10 * cellsAcross} {
		b.Run(fmt.Sprint("cells-across-", across), func(b *testing.B) {
			for b.Loop() {
				run(b, scene, Options{Cell: math.Hypot(1, 0.4) / across})
			}
		})
	}
}
