package ontology

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
)

// leastShare is the smallest force that is listed, as a share of the weight of what it acts on.
const leastShare = 1e-3

// Load says that object By, or the [Floor], bears some of the load of object Of, which it touches.
type Load struct {
	By, Of int
	// Force is the sum of all that By exerts on Of.
	Force movie.Point
	// Share is the upward part of Force over Of's own weight. It exceeds 1 under a thing that carries others.
	Share     float64
	Kind      Kind
	Direction Direction
}

// Loads lists who pushes or pulls each supported object up or sideways, sorted by that object.
// Where rigid bodies leave the split open, as under a plank on three pillars, it is spread as springs would spread it.
func (e *Engine) Loads(s *Scene) ([]Load, error) {
	support, err := e.solveScene(s, true)
	if err != nil {
		return nil, err
	}
	var loads []Load
	for o, supported := range support.Supported {
		if supported && slices.ContainsFunc(e.parts.of(o), e.free) {
			loads = append(loads, e.loadsOn(o)...)
		}
	}
	return loads, nil
}

func (e *Engine) loadsOn(o int) []Load {
	sums := map[int]movie.Point{}
	e.eachLinkInPlay(o, func(k, other int) {
		if by := e.objectOf(other); by != none {
			sums[by] = sums[by].Add(e.force(&e.base, k).Scale(signed(other == e.links[k].b, 1)))
		}
	})
	_, mass := e.centreOf(o)
	var loads []Load
	for by, force := range sums {
		if least := leastShare * mass; force.Len() > least && force.Y > -least {
			load := Load{By: by, Of: o, Force: force.Scale(1 / e.scale), Share: force.Y / mass}
			load.Kind, load.Direction = e.manner(o, func(b int) bool { return e.objectOf(b) == by })
			loads = append(loads, load)
		}
	}
	slices.SortFunc(loads, func(a, b Load) int { return cmp.Compare(a.By, b.By) })
	return loads
}
