package ontology

import (
	"cmp"
	"slices"
)

const (
	// stillSpeed is the acceleration, in units of gravity, below which a body is at rest. It is well above the solver's error.
	stillSpeed = 1e-8
	// levelSlope is the steepest descent of a centre of mass that is only rounding in a level motion.
	levelSlope = 1e-7
)

// Supported says for each object whether, let go from rest, its centre of mass would not start to sink.
// An object of which no segment is seen is not supported.
func (e *Engine) Supported(s *Scene) ([]bool, error) {
	support, err := e.solveScene(s, false)
	return support.Supported, err
}

// solveScene finds the initial acceleration of the whole scene, and from it what is supported.
func (e *Engine) solveScene(s *Scene, spread bool) (Support, error) {
	if err := e.prepare(s); err != nil {
		return Support{}, err
	}
	e.embedded.Spread = spread
	stable, err := e.solveSeeds(&e.base, acceleration)
	if err != nil {
		return Support{}, err
	}
	support := Support{Stable: stable, Supported: make([]bool, len(s.Objects))}
	for o := range s.Objects {
		support.Supported[o] = e.stays(o, &e.base)
	}
	return support, nil
}

// stays reports whether an object's centre of mass does not sink. Bodies that the last solve reached move as in latest.
func (e *Engine) stays(o int, latest *state) bool {
	rise, moved := 0.0, 0.0
	for _, b := range e.parts.of(o) {
		st := &e.base
		if e.reached.has(b) {
			st = latest
		}
		if !e.still(st, b) {
			rise += e.bodies[b].mass * st.motion[b].velocity.Y
			moved += e.bodies[b].mass * e.speed(st, b)
		}
	}
	return len(e.parts.of(o)) > 0 && rise >= -levelSlope*moved
}

// Support finds what is supported, and takes away the floor and each object in turn to find what supports it.
// Supports is sorted by supporter, the floor first, and then by what is supported.
func (e *Engine) Support(s *Scene) (Support, error) {
	support, err := e.solveScene(s, false)
	if err != nil {
		return Support{}, err
	}
	e.findBalancedPiles()
	e.supports = e.supports[:0]
	for by := Floor; by < len(s.Objects); by++ {
		if err := e.tryWithout(by); err != nil {
			return Support{}, err
		}
		first := len(e.supports)
		e.objects.reset(len(s.Objects))
		for _, b := range e.solved {
			if o := e.bodies[b].object; o != none && support.Supported[o] && e.objects.add(o) && !e.stays(o, &e.trial) {
				e.supports = append(e.supports, Supporter{By: by, Of: o})
			}
		}
		found := e.supports[first:]
		slices.SortFunc(found, func(a, b Supporter) int { return cmp.Compare(a.Of, b.Of) })
		e.describe(found)
	}
	support.Supports = append(support.Supports, e.supports...)
	return support, nil
}

// tryWithout solves, into the trial state, what an object or the Floor exerts a force on, with it taken away.
// For all else the forces found before still hold.
func (e *Engine) tryWithout(o int) error {
	e.seeds = e.seeds[:0]
	e.eachLinkInPlay(o, func(k, other int) {
		if e.base.loads[k] != (load{}) || e.searched[k] {
			e.seeds = append(e.seeds, other)
		}
	})
	e.setAbsent(o, true)
	defer e.setAbsent(o, false)
	if e.rebalances() {
		e.seeds = e.seeds[:0]
	}
	_, err := e.solveSeeds(&e.trial, acceleration)
	return err
}

func (e *Engine) setAbsent(o int, absent bool) {
	if o == Floor {
		e.noFloor = absent
	} else {
		e.absent[o] = absent
	}
}

// eachLinkInPlay is eachLink without the corner pairs that play no part in the whole scene.
func (e *Engine) eachLinkInPlay(o int, visit func(k, other int)) {
	e.eachLink(o, func(k, other int) {
		if e.inPlay(k) {
			visit(k, other)
		}
	})
}

func (e *Engine) inPlay(k int) bool { return e.links[k].face == unpaired || e.searched[k] }

// eachLink visits the links from an object, or the Floor, to anything else, with the body at the far end.
func (e *Engine) eachLink(o int, visit func(k, other int)) {
	if o == Floor {
		for k := 0; k < len(e.links) && e.links[k].b == Floor; k++ { // these come first
			visit(k, e.links[k].a)
		}
		return
	}
	for _, b := range e.parts.of(o) {
		for _, k := range e.linksByBody.of(b) {
			if other := e.links[k].other(b); e.objectOf(other) != o {
				visit(k, other)
			}
		}
	}
}
