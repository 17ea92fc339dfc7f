package ontology

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
	"pgregory.net/rapid"
)

// pots stands pots, with sides at 45°, on the corners of a row of pillars.
func pots(count int, grounded bool) *sketch {
	s := newSketch()
	for k := range count + 1 {
		if s.box(fmt.Sprint("pillar-", k), float64(5*k-4), 0, 3, 2); grounded {
			s.fixed()
		}
	}
	for k := range count {
		x := float64(5 * k)
		s.polygon("pot", x-1, 2, x+1, 2, x+2, 3, x-2, 3)
	}
	return s
}

// pistons stands pointed pistons on spikes, in the smooth shafts of one loose frame. Each presses on one wall or the other.
func pistons(count int) *sketch {
	s := newSketch()
	var frame []float64
	for k := range count {
		x := float64(3 * k)
		s.polygon("piston", x, 1, x+1, 2, x+1, 5, x-1, 5, x-1, 2)
		frame = append(frame, x-1, 6, x-1, 0, x-1, 0, x, 1, x, 1, x+1, 0, x+1, 0, x+1, 6)
	}
	return s.lines("frame", frame...)
}

// shapes are outlines on a grid, as x, y. One that ends where it began is closed.
var shapes = [][]float64{
	{0, 0, 1, 0, 1, 1, 0, 1, 0, 0}, {0, 0, 2, 0, 2, 1, 0, 1, 0, 0}, {0, 0, 1, 0, 1, 2, 0, 2, 0, 0},
	{0, 0, 1, 0, 2, 1, -1, 1, 0, 0}, {0, 0, 2, 0, 3, 2, -1, 2, 0, 0}, {0, 0, 3, 0, 2, 1, 1, 1, 0, 0},
	{0, 0, 2, 0, 1, 1, 0, 0}, {0, 0, 1, 1, -1, 1, 0, 0}, {0, 0, 1, 0, 0, 2, 0, 0}, {0, 0, 1, 1, 0, 2, -1, 1, 0, 0},
	{0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2, 0, 0},
	{0, 0, 0, 1}, {0, 0, 2, 0}, {0, 0, 1, 1}, {0, 0, 1, 2}, {-1, 1, 0, 0, 1, 1}, {0, 0, 1, 1, 2, 0}, {-1, 1, 0, 0, 1, 0, 2, 1},
}

// cornerScene puts each new shape with a corner on a corner of an earlier one, wherever it fits.
func cornerScene(draw func(n int) int) *Scene {
	s := newSketch().rough([]float64{0, 0, 0.3, 0.5, 1.2}[draw(5)])
	s.Ground.Absent = true
	for range 2 + draw(14) {
		outline, mirror, anchor := shapes[draw(len(shapes))], signed(draw(2) == 0, 1), movie.Point{}
		if len(s.Segments) > 0 {
			anchor = s.Segments[draw(len(s.Segments))].At(float64(draw(2)))
		}
		own := 2 * draw(len(outline)/2)
		var placed []movie.Segment
		var coordinates []float64
		at := func(k int) movie.Point {
			return anchor.Add(movie.Point{X: mirror * (outline[k] - outline[own]), Y: outline[k+1] - outline[own+1]})
		}
		for k := 2; k < len(outline); k += 2 {
			a, b := at(k-2), at(k)
			placed, coordinates = append(placed, movie.Segment{A: a, B: b}), append(coordinates, a.X, a.Y, b.X, b.Y)
		}
		if !slices.ContainsFunc(s.Objects, func(o movie.Object) bool {
			return overlap(placed, s.Segments[o.Segments[0]:][:len(o.Segments)])
		}) {
			if s.lines("", coordinates...); len(s.Objects) == 1 || draw(3) == 0 {
				s.fixed()
			}
		}
	}
	return &s.Scene
}

// overlap reports whether two outlines cross, even at a corner, or one is in the other: then no nudge clears them.
// Two bare sticks that are drawn over each other count too, since nothing says which lies on which side.
func overlap(a, b []movie.Segment) bool {
	if shared := a[0].Closest(b[0].A).Sub(a[0].Closest(b[0].B)); len(a)+len(b) == 2 && shared.Len() > 1e-9 &&
		a[0].B.Sub(a[0].A).Cross(b[0].B.Sub(b[0].A)) == 0 && a[0].Distance(b[0]) < 1e-9 {
		return true
	}
	for k := range 16 {
		nudged := slices.Clone(a)
		by := movie.Point{X: 1e-3}.Rotate(0.1 + float64(k)*math.Pi/8)
		for i, g := range a {
			nudged[i] = movie.Segment{A: g.A.Add(by), B: g.B.Add(by)}
		}
		meets := slices.ContainsFunc(nudged, func(f movie.Segment) bool {
			return slices.ContainsFunc(b, func(g movie.Segment) bool { return f.Distance(g) < 1e-9 })
		})
		if !meets {
			return false
		}
	}
	return true
}

// crossingAfterStep moves every segment a little along a motion, and reports two of different objects that then cross.
func crossingAfterStep(s *Scene, motion []Motion) error {
	const step, rounding = 1e-5, 1e-3 // the second is a share of the first, and far above its square
	fastest := 0.0
	for _, m := range motion {
		fastest = max(fastest, m.A.Len(), m.B.Len())
	}
	moved := make([]movie.Segment, len(s.Segments))
	for i, g := range s.Segments {
		moved[i] = movie.Segment{A: g.A.Add(motion[i].A.Scale(step / fastest)), B: g.B.Add(motion[i].B.Scale(step / fastest))}
	}
	straddles := func(f, g movie.Segment) bool {
		along := g.B.Sub(g.A).Unit()
		a, b := along.Cross(f.A.Sub(g.A)), along.Cross(f.B.Sub(g.A))
		return min(a, b) < -step*rounding && max(a, b) > step*rounding
	}
	for o, object := range s.Objects {
		for _, other := range s.Objects[:o] {
			for _, f := range object.Segments {
				for _, g := range other.Segments {
					if straddles(moved[f], moved[g]) && straddles(moved[g], moved[f]) {
						return fmt.Errorf("segments %d %v and %d %v cross", f, s.Segments[f], g, s.Segments[g])
					}
				}
			}
		}
	}
	return nil
}

func TestNoMotionCrosses(t *testing.T) {
	var e Engine
	rapid.Check(t, func(t *rapid.T) {
		s := cornerScene(func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") })
		s.Hypothesised = rapid.Bool().Draw(t, "hypothesised")
		verdict, err := e.Verdict(s)
		if err == nil {
			err = checkPhysically(s, verdict)
		}
		if err == nil && !verdict.Stable {
			err = crossingAfterStep(s, verdict.Motion)
		}
		if err != nil {
			t.Fatalf("%v\n%v\n%+v", err, s.Segments, s.Model)
		}
	})
}

func potCases() []sceneCase {
	tip := func() *sketch { return newSketch().polygon("base", 0, 0, 2, 0, 1, 1).polygon("top", 1, 1, 2, 2, 0, 2) }
	return []sceneCase{
		{"a rough pot on two corners", pots(1, true).rough(0.5), ""},
		{"a smooth pot slides onto one pillar and off the other", pots(1, true), "pot"},
		{"a pot between loose pillars", pots(1, false).rough(0.5), ""},
		{"three pots between loose pillars", pots(3, false).rough(0.5), ""},
		{"a pot with too little friction", pots(1, true).rough(0.41), "pot"},
		{"smooth pistons, which need a case for each way to slip", pistons(3), ""},
		{"a hypothesised pot", pots(1, true).rough(0.5).guessed(), ""},
		{"a rough tip on a tip", tip().rough(1.1), ""},
		{"a tip on a tip with too little friction", tip().rough(0.9), "top"},
	}
}

func TestCornersOnCorners(t *testing.T) {
	checkCases(t, append(potCases(), sceneCase{"forty pots, each a pile of its own", pots(40, true).rough(0.42), ""},
		sceneCase{"forty pots in one pile, whose forces suit either face", pots(40, false).rough(0.5), ""}))
	for _, e := range []*Engine{{}, {Spread: true}} {
		for _, c := range potCases() {
			verdict := must(e.Verdict(&c.scene.Scene))(t, 0)
			err := checkPhysically(&c.scene.Scene, verdict)
			if err == nil && !verdict.Stable {
				err = crossingAfterStep(&c.scene.Scene, verdict.Motion)
			}
			if err != nil || verdict.Stable != (c.falls == "") || (len(verdict.Cases) > 0) != (verdict.Stable && !c.scene.Hypothesised) {
				t.Errorf("%s: stable is %v, with %d cases: %v", c.name, verdict.Stable, len(verdict.Cases), err)
			}
		}
	}
}

func TestEachPillarSupportsThePot(t *testing.T) {
	var e Engine
	s := &pots(1, true).rough(0.5).Scene
	support := must(e.Support(s))(t, 0)
	if want := []Supporter{{0, 2, true, Resting, Below}, {1, 2, true, Resting, Below}}; !slices.Equal(support.Supports, want) {
		t.Errorf("got %v", support.Supports)
	}
	if paper := must(e.PaperSupport(s))(t, 0); !slices.Equal(paper.Supports, support.Supports) {
		t.Errorf("the paper's test gives %v", paper.Supports)
	}
	if sets := must(e.MinimalSets(s, support))(t, 0)[2].Sets; !reflect.DeepEqual(sets, [][]int{{0, 1}}) {
		t.Errorf("the minimal sets are %v", sets)
	}
}

func TestTooManyCasesAreNoVerdict(t *testing.T) {
	if cases := must(new(Engine).Verdict(&pistons(12).Scene))(t, 0).Cases; len(cases) != 1<<12 {
		t.Errorf("twelve pistons have %d cases", len(cases))
	}
	if _, err := new(Engine).Verdict(&pistons(20).Scene); !errors.Is(err, errTooManyCases) {
		t.Errorf("got %v", err)
	}
}

// The search skips cases. Here all are solved, and the one that gains most must have the verdict's motion.
func TestTheSearchAgreesWithTryingEveryCase(t *testing.T) {
	var e Engine
	branched := 0
	for seed := range uint64(randomScenes) {
		s := cornerScene(seeded(seed).IntN)
		s.Model.Friction = 0
		got, want := 0.0, 0.0
		for i, m := range must(e.Verdict(s))(t, seed).Motion {
			got -= s.Segments[i].Len() * e.scale * (m.A.Y + m.B.Y) / 2
		}
		if err := e.selectAll(); err != nil || len(e.pairs) > 7 || len(e.component) == 0 {
			continue
		}
		for choices := range 1 << len(e.pairs) {
			e.involved = e.involved[:e.unpairedLinks]
			for i, k := range e.pairs {
				e.involved = append(e.involved, k+choices>>i&1)
			}
			if err := e.solveOnce(&e.embedded, &e.trial); err != nil {
				t.Fatal(err)
			}
			want = max(want, squared(e.solution.Direction))
		}
		if math.Abs(got-want) > 1e-5 {
			t.Errorf("seed %d: the motion gains %g, and the best case %g", seed, got, want)
		}
		if slices.Contains(e.searched, true) {
			branched++
		}
	}
	if branched < randomScenes/4 {
		t.Errorf("only %d scenes needed a search", branched)
	}
}

// A pair forbids no more than it must: a shift breaks both of its links only if it makes segments cross.
func TestAPairForbidsJustTheShiftsThatCross(t *testing.T) {
	var e Engine
	for seed := range uint64(randomScenes) {
		random := seeded(seed)
		s := cornerScene(random.IntN)
		if err := e.prepare(s); err != nil {
			t.Fatal(err)
		}
		for k, l := range e.links {
			shift := right.Rotate(2 * math.Pi * random.Float64())
			if l.face != firstFace || max(shift.Dot(l.along), shift.Dot(e.links[k+1].along)) > -0.05 {
				continue
			}
			motion := make([]Motion, len(s.Segments))
			for _, i := range e.members.of(l.a) {
				motion[i] = Motion{A: shift, B: shift}
			}
			two := *s
			two.Objects = []movie.Object{s.Objects[e.objectOf(l.a)], s.Objects[e.objectOf(l.b)]}
			if crossingAfterStep(&two, motion) == nil {
				t.Errorf("seed %d: segments %d and %d may not shift by %v", seed, l.f, l.g, shift)
			}
		}
	}
}
