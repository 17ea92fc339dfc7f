package chance

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

const (
	// driftSpeed (sizes a second) is the speed below which a body is settling, and does not drift. A fall of half a thousandth gives it.
	driftSpeed = 0.1
	// lastSteps is the last second of a sample that does not come to rest. What swings is out of its place at some time in it.
	lastSteps = 1 / planar.CoarseStep
)

// player plays one sample after another, on one goroutine.
type player struct {
	*setup
	noise   Noise
	world   *planar.Coarse
	source  *rand.PCG
	random  *rand.Rand
	offsets []movie.Point
	// starts has the pose of each body as this sample sees it.
	starts []planar.Pose
	// displaced says which bodies have left those places.
	displaced []bool
	engine    ontology.Engine
}

func (s *setup) newPlayer(noise Noise) *player {
	p := &player{setup: s, noise: noise, world: s.rig.NewCoarse(), source: new(rand.PCG)}
	p.random, p.offsets, p.starts = rand.New(p.source), make([]movie.Point, len(s.bodies)), make([]planar.Pose, len(s.bodies))
	p.displaced = make([]bool, len(s.bodies))
	return p
}

// play returns the fate of each object in one sample.
func (p *player) play(ctx context.Context, seed, sample uint64) ([]fate, error) {
	p.source.Seed(seed, sample)
	p.world.Reset()
	p.applyShift()
	p.release()
	clear(p.displaced)
	for step := 0; step < p.steps && ctx.Err() == nil && p.world.Step(); step++ {
		for b := range p.bodies {
			if body := &p.world.Bodies[b]; body.Motion == planar.Dynamic {
				p.drift(body)
				if body.Centre.Y < p.lowestLevel {
					body.Motion = planar.Absent
				}
			}
		}
		if step >= p.steps-lastSteps {
			p.noteDisplaced()
		}
	}
	p.noteDisplaced()
	return p.fates(), ctx.Err()
}

// applyShift puts each body where this sample sees it.
func (p *player) applyShift() {
	if p.noise.Shift > 0 {
		for b := range p.bodies {
			p.offsets[b].X = p.noise.Shift * p.random.NormFloat64()
		}
		p.world.Shift(p.offsets)
	}
	for b := range p.bodies {
		p.starts[b] = p.world.Bodies[b].Pose
	}
}

// drift makes a body's sideways speed a random walk along its path, so that the further it goes, the less sure its course.
func (p *player) drift(body *planar.Body) {
	if speed := body.Velocity.Len(); speed > driftSpeed {
		body.Velocity.X += p.noise.Drift * math.Sqrt(speed*planar.CoarseStep) * p.random.NormFloat64()
	}
}
