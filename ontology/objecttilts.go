package ontology

import (
	"math"
	"slices"
)

// ObjectTilts returns, for each of some objects, the least tilt to either side at which some of it starts to move, in radians.
// Other things may have begun to move at a lesser one, and the scene need not be stable.
// It is NaN for an object in a pile of over 150 movable bodies, and [MaxTilt] for one that is not seen.
func (e *Engine) ObjectTilts(s *Scene, objects []int) ([]float64, error) {
	if err := e.prepare(s); err != nil {
		return nil, err
	}
	asked, limits := make([]bool, len(s.Objects)), slices.Repeat([]float64{MaxTilt}, len(s.Objects))
	for _, o := range objects {
		asked[o] = true
	}
	var err error
	e.eachComponent(func() {
		bodies := slices.DeleteFunc(slices.Clone(e.component), func(b int) bool { return e.objectOf(b) == none || !asked[e.objectOf(b)] })
		note := func(b int, angle float64) { limits[e.objectOf(b)] = min(limits[e.objectOf(b)], angle) }
		if len(e.component) > maxPile {
			for _, b := range bodies {
				note(b, math.NaN())
			}
		} else if err == nil {
			err = e.bisectTilts(bodies, 0, MaxTilt, note)
		}
	})
	found := make([]float64, len(objects))
	for n, o := range objects {
		found[n] = limits[o]
	}
	return found, err
}

// bisectTilts finds the limits of some bodies of the current component, which lie between two angles. One solve serves them all.
// Dinkelbach's method would not do, since it finds only what gives way first.
func (e *Engine) bisectTilts(bodies []int, low, high float64, note func(b int, angle float64)) error {
	if len(bodies) == 0 {
		return nil
	}
	middle := (low + high) / 2
	if high-low <= 2*tiltSlack {
		switch {
		case low == 0:
			middle = 0
		case high == MaxTilt:
			middle = MaxTilt
		}
		for _, b := range bodies {
			note(b, middle)
		}
		return nil
	}
	var moving []int
	for _, toward := range [2]side{leftward, rightward} {
		if len(bodies) == 0 {
			break
		}
		if err := e.solveTilted(toward, middle); err != nil {
			return err
		}
		bodies = slices.DeleteFunc(bodies, func(b int) bool {
			moves := e.speed(&e.trial, b) > slipSpeed
			if moves {
				moving = append(moving, b)
			}
			return moves
		})
	}
	if err := e.bisectTilts(moving, low, middle, note); err != nil {
		return err
	}
	return e.bisectTilts(bodies, middle, high, note)
}
