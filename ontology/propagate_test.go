package ontology

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

// brickPile builds a pyramid of bricks 2 wide. Each is set off by up to half of play, and one in ten is left out if there are holes.
func brickPile(seed uint64, rows int, play float64, holes bool) *sketch {
	random, s, pitch := seeded(seed), newSketch(), 2+play
	for row := range rows {
		for k := range rows - row {
			if x := pitch*(float64(row)/2+float64(k)) + play*(random.Float64()-0.5); !holes || random.IntN(10) > 0 {
				s.box("", x, float64(row), 2, 1)
			}
		}
	}
	return s
}

// brickWall lays courses of bricks 2 wide at some pitch, with every other course set off by the stagger.
func brickWall(courses, across int, pitch, stagger float64) *sketch {
	s := newSketch()
	for y := range courses {
		for k := range across {
			s.box("", float64(k)*pitch+float64(y%2)*stagger, float64(y), 2, 1)
		}
	}
	return s
}

// randomPile returns a wall or a pyramid of over 40 bricks, which may fall in places. Friction, masses, noise and pins vary.
func randomPile(seed uint64) *Scene {
	random := seeded(seed)
	var s *sketch
	switch seed % 4 {
	case 0:
		s = brickPile(seed, 11, 0.4*float64(random.IntN(3)), random.IntN(2) == 0)
	case 1:
		s = brickWall(8, 7, 2, 0.3+1.2*random.Float64())
	default:
		s = brickWall(8, 7, 2.05+0.6*random.Float64(), 0.3+1.2*random.Float64())
	}
	s.rough([]float64{0, 0.15, 0.5, 0.9}[random.IntN(4)])
	if random.IntN(2) == 0 {
		for range s.Objects {
			s.Masses = append(s.Masses, math.Exp(3*random.Float64()))
		}
	}
	if random.IntN(3) == 0 { // a sign that hangs from the top brick
		top := s.Objects[len(s.Objects)-1].Segments[2]
		at := s.Segments[top].A
		s.lines("sign", at.X, at.Y, at.X+1, at.Y+0.5).joined(movie.Joint{A: top, B: len(s.Segments) - 1, Turns: random.IntN(2) == 0})
		if s.Masses != nil {
			s.Masses = append(s.Masses, 0)
		}
	}
	if s.Model.Friction > 0 && random.IntN(2) == 0 {
		s.shaken(random, 0.02, 0.2)
	}
	s.Hypothesised = random.IntN(4) == 0
	return &s.Scene
}

// Spread forces are found without the propagator, so they are a second opinion.
func TestRemovalsInAPileAgreeWithWholeSolves(t *testing.T) {
	var e, plain Engine
	supports := 0
	for seed := range uint64(12) {
		s := randomPile(seed)
		support := must(e.Support(s))(t, seed)
		if want := must(plain.solveScene(s, true))(t, seed); support.Stable != want.Stable || !slices.Equal(support.Supported, want.Supported) {
			t.Errorf("seed %d: the whole pile is judged otherwise", seed)
		}
		supports += len(support.Supports)
		for by := range s.Objects {
			for of, stays := range must(plain.solveScene(s.Without(by), true))(t, seed).Supported {
				got := slices.ContainsFunc(support.Supports, func(r Supporter) bool { return r.By == by && r.Of == of })
				if want := of != by && support.Supported[of] && !stays; got != want {
					t.Errorf("seed %d: supports(%d, %d) is %v", seed, by, of, got)
				}
			}
		}
	}
	if supports == 0 {
		t.Error("nothing supports anything")
	}
}

func TestRemovalsInAPileSeldomNeedAWholeSolve(t *testing.T) {
	for name, s := range map[string]*sketch{
		"a pyramid with gaps":        brickPile(0, 20, 0.1, false),
		"a hypothesised pyramid":     brickPile(0, 20, 0, false).rough(0.2).guessed(),
		"a wall":                     brickWall(20, 20, 2.1, 0.7).rough(0.5),
		"a wall with deep overhangs": brickWall(32, 32, 2.1, 1.3).rough(0.5),
		"a noisy wall":               brickWall(20, 20, 2.1, 0.7).rough(0.5).shaken(seeded(1), 0.02, 0.2),
		"a wall with no gaps":        brickWall(20, 20, 2, 1).rough(0.5),
		"a wall that crumbles":       brickWall(20, 20, 2.1, 0.7).box("loose", -1.2, 20, 2, 1).rough(0.5),
	} {
		var e Engine
		if must(e.Support(&s.Scene))(t, 0); e.wholeSolves > len(s.Objects)/200 {
			t.Errorf("%s: %d whole solves for %d removals", name, e.wholeSolves, len(s.Objects))
		}
	}
}

func TestARemovalThatMovesNothingGathersNoPile(t *testing.T) {
	var e Engine
	must(e.Support(&brickWall(20, 20, 2.1, 0.7).rough(0.5).Scene))(t, 0)
	if err := e.tryWithout(10*20 + 10); err != nil || len(e.solved) > 0 {
		t.Errorf("%d bodies were gathered, with the error %v", len(e.solved), err)
	}
}
