// Package chance estimates how likely each thing in a scene is to move and to fall, by playing the scene many times under noise.
//
// The linear program says which bodies there are, what links them, and which are out of balance as drawn.
// The planar dynamics plays each sample from rest. Lengths are in sizes: a size is the median diagonal of the bodies
// that can move, and things fall as if it were a metre. So a drawing gives the same chances in any unit.
package chance

import (
	"context"
	"sync/atomic"

	"github.com/abigail/abigail/ontology"
	"golang.org/x/sync/errgroup"
)

// Noise is how far a sample departs from the scene as drawn. Its zero value departs in nothing.
type Noise struct {
	// Shift is the standard deviation, in sizes, of the sideways error in where each body is seen.
	Shift float64 `json:"shift"`
	// Jolt is the mean speed, in sizes a second, that taking a thing away gives to each body that lies on it.
	Jolt float64 `json:"jolt"`
	// Drift is the standard deviation of the sideways speed, in sizes a second, that a body gains in travelling one size.
	Drift float64 `json:"drift"`
	// Focus is the share of the samples of a removal in which what it does not set moving is taken for fixed scenery.
	Focus float64 `json:"focus"`
	// Overlook is the greatest acceleration, as a share of gravity, that can go unnoticed in things that did not lie on
	// what is taken away. Each sample has its own threshold, drawn evenly from 0 to this.
	Overlook float64 `json:"overlook"`
}

// Fitted returns the noise that best matches people's judgements of towers of bricks. The manual has the method.
func Fitted() Noise { return Noise{Shift: 0.04, Jolt: 2.75, Drift: 3.5, Focus: 0.25, Overlook: 0.4} }

// Greatest returns the most of each noise. Beyond that a sample is no longer the same scene.
func Greatest() Noise { return Noise{Shift: 1, Jolt: 10, Drift: 10, Focus: 1, Overlook: 1} }

// The limits of one estimate.
const (
	MostSamples = 100_000
	mostBodies  = 2000
)

// Sampling says which samples to draw. Each depends on the seed and on its own number alone.
type Sampling struct {
	Samples int    `json:"samples"`
	Seed    uint64 `json:"seed"`
	Noise
}

// Chance is what becomes of an object that can move, as shares of the samples.
type Chance struct {
	Object int
	// Moves is the share in which it leaves its place, and Falls that in which it ends on the floor without having begun there.
	Moves, Falls float64
}

// Question is a scene, and what is done to it.
type Question struct {
	Scene *ontology.Scene
	// Removed lists the objects, or the [ontology.Floor], that are taken away.
	Removed []int
	// Agents lists the objects that move themselves, where the scene's model is hypothesised.
	Agents []int
}

// Estimate returns the chances of the objects that can move, in their order. The number of workers changes no result.
func Estimate(ctx context.Context, q Question, sampling Sampling, workers int) ([]Chance, error) {
	s, err := newSetup(q)
	if err != nil || len(s.movable) == 0 {
		return nil, err
	}
	var drawn atomic.Int64
	moves, falls := make([]atomic.Int64, len(q.Scene.Objects)), make([]atomic.Int64, len(q.Scene.Objects))
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, sampling.Samples) {
		group.Go(func() error {
			player := s.newPlayer(sampling.Noise)
			for sample := drawn.Add(1); sample <= int64(sampling.Samples); sample = drawn.Add(1) {
				fates, err := player.play(ctx, sampling.Seed, uint64(sample))
				if err != nil {
					return err
				}
				for _, o := range s.movable {
					if fates[o] >= moved {
						moves[o].Add(1)
					}
					if fates[o] == fell {
						falls[o].Add(1)
					}
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	chances, samples := make([]Chance, len(s.movable)), float64(sampling.Samples)
	for k, o := range s.movable {
		chances[k] = Chance{o, float64(moves[o].Load()) / samples, float64(falls[o].Load()) / samples}
	}
	return chances, nil
}
