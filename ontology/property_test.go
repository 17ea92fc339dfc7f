package ontology

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

// randomScenes is how many seeded scenes each property is tried on.
const randomScenes = 600

// must returns a result, and stops the test on an error.
func must[T any](result T, err error) func(testing.TB, uint64) T {
	return func(t testing.TB, seed uint64) T {
		t.Helper()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		return result
	}
}

// disguise scales, mirrors and shifts a scene, and shuffles its segments and their endpoints.
func disguise(s *Scene, random *rand.Rand) *Scene {
	scale, mirror, shift := math.Pow(10, 12*random.Float64()-6), signed(random.IntN(2) == 0, 1), 100*random.Float64()
	to := func(p movie.Point) movie.Point { return movie.Point{X: mirror*p.X + shift, Y: p.Y}.Scale(scale) }
	order := random.Perm(len(s.Segments))
	renumber := func(group []int) (out []int) {
		for _, i := range group {
			out = append(out, order[i])
		}
		return out
	}
	d := &Scene{Segments: make([]movie.Segment, len(order)), Tolerance: s.Tolerance * scale, Hypothesised: s.Hypothesised}
	d.Model = movie.Model{Friction: s.Model.Friction, Grounded: renumber(s.Model.Grounded)}
	for i, g := range s.Segments {
		if random.IntN(2) == 0 {
			g.A, g.B = g.B, g.A
		}
		d.Segments[order[i]] = movie.Segment{A: to(g.A), B: to(g.B)}
	}
	for _, o := range s.Objects {
		d.Objects = append(d.Objects, movie.Object{Name: o.Name, Segments: renumber(o.Segments)})
		d.Model.Rigid = append(d.Model.Rigid, renumber(o.Segments))
	}
	for _, disc := range s.Discs {
		d.Discs = append(d.Discs, Disc{disc.Object, disc.Radius * scale})
	}
	for _, layer := range s.Model.Layers {
		d.Model.Layers = append(d.Model.Layers, renumber(layer))
	}
	for _, j := range s.Model.Joints {
		d.Model.Joints = append(d.Model.Joints, movie.Joint{A: order[j.B], B: order[j.A], Turns: j.Turns, SlidesA: j.SlidesB, SlidesB: j.SlidesA})
	}
	return d
}

func TestDisguiseChangesNothing(t *testing.T) {
	var e Engine
	seeds := []uint64{15091, 35296, 39966} // collapses with friction, whose loads can be split in several ways
	for seed := range uint64(randomScenes) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		s := randomScene(seed)
		want := must(e.Support(s))(t, seed)
		if got := must(e.Support(disguise(s, seeded(seed))))(t, seed); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func TestCertificatesHoldPhysically(t *testing.T) {
	for _, e := range []*Engine{{}, {Spread: true}} {
		for seed := range uint64(randomScenes) {
			s := randomScene(seed)
			if err := checkPhysically(s, must(e.Verdict(s))(t, seed)); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
}

// Support skips removals and reuses earlier forces. Here every removal is solved from nothing.
func TestSupportAgreesWithItsDefinition(t *testing.T) {
	var e Engine
	for seed := range uint64(randomScenes) {
		s := randomScene(seed)
		support := must(e.Support(s))(t, seed)
		for by := Floor; by < len(s.Objects); by++ {
			for of, stays := range must(e.Supported(s.Without(by)))(t, seed) {
				got := slices.ContainsFunc(support.Supports, func(r Supporter) bool { return r.By == by && r.Of == of })
				if want := of != by && support.Supported[of] && !stays; got != want {
					t.Errorf("seed %d: supports(%d, %d) is %v", seed, by, of, got)
				}
			}
		}
	}
}

func TestSpreadingForcesLeavesTheMotion(t *testing.T) {
	plain, spread := Engine{}, Engine{Spread: true}
	for seed := range uint64(randomScenes) {
		s := randomScene(seed)
		want, got := must(plain.Verdict(s))(t, seed), must(spread.Verdict(s))(t, seed)
		if !slices.EqualFunc(got.Motion, want.Motion, func(a, b Motion) bool { return near(a.A, b.A, 1e-5) && near(a.B, b.B, 1e-5) }) {
			t.Errorf("seed %d: the motions differ", seed)
		}
	}
}

// Segments between the points of a small grid cross, overlap, coincide and shrink to dots, under a model that fits nothing.
func TestAnyModelOfAnyScribbleHasAnAnswer(t *testing.T) {
	var e Engine
	for seed := range uint64(randomScenes) {
		random, s := seeded(seed), newSketch()
		for range 1 + random.IntN(6) {
			coordinates := make([]float64, 4*(1+random.IntN(4)))
			for k := range coordinates {
				coordinates[k] = float64(random.IntN(4))
			}
			if s.lines("", coordinates...); random.IntN(4) == 0 {
				s.fixed()
			}
		}
		for range random.IntN(4) {
			s.joined(movie.Joint{A: random.IntN(len(s.Segments)), B: random.IntN(len(s.Segments)), Turns: random.IntN(2) == 0, SlidesA: random.IntN(2) == 0, SlidesB: random.IntN(2) == 0})
		}
		s.rough(float64(random.IntN(3))/2).shaken(random, random.Float64(), float64(random.IntN(2)))
		s.Segments[random.IntN(len(s.Segments))], s.Hypothesised = movie.Missing(), random.IntN(2) == 0
		support := must(e.Support(&s.Scene))(t, seed)
		must(e.MinimalSets(&s.Scene, support))(t, seed)
		must(e.Loads(&s.Scene))(t, seed)
		must(e.PaperSupport(&s.Scene))(t, seed)
		if verdict := must(e.Verdict(&s.Scene))(t, seed); verdict.Stable != support.Stable {
			t.Errorf("seed %d: stable is %v in the verdict, and %v in the support", seed, verdict.Stable, support.Stable)
		}
	}
}
