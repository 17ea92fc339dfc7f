package ontology

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// maxHolders is the number of things under or beside an object up to which all their subsets are tried.
	maxHolders = 12
	// maxPile is the number of movable objects that touch each other up to which minimal sets are sought.
	maxPile = 150
)

// MinimalSets lists the ways in which what touches an object can hold it.
type MinimalSets struct {
	// Sets holds each set of objects, the [Floor] among them, that suffices and has no subset that does; the smallest come first.
	// An object that is not supported has none. One that needs nothing has the empty set.
	Sets [][]int
	// Skipped means that the object has too many holders, or lies in too large a pile, so that the sets are not known.
	Skipped bool
}

// MinimalSets has an entry per object. It takes the [Support] of the same scene.
//
// An object's holders are the things that touch it from below or the side, are joined to it, or support it directly.
// A set of them suffices if the object stays supported when the other holders are taken away.
// The rest of the scene stays, and so does the floor under everything else.
func (e *Engine) MinimalSets(s *Scene, support Support) ([]MinimalSets, error) {
	if _, err := e.solveScene(s, false); err != nil {
		return nil, err
	}
	direct := make([][]int, len(s.Objects))
	for _, r := range support.Supports {
		if r.Direct {
			direct[r.Of] = append(direct[r.Of], r.By)
		}
	}
	crowded := e.crowdedObjects()
	all := make([]MinimalSets, len(s.Objects))
	for o := range all {
		if !support.Supported[o] {
			continue
		}
		holders := e.holders(o, direct[o])
		if all[o].Skipped = len(holders) > maxHolders || crowded[o]; all[o].Skipped {
			continue
		}
		var err error
		if all[o].Sets, err = e.searchSets(o, holders); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// crowdedObjects marks the objects that have a body in a component of more than maxPile objects.
func (e *Engine) crowdedObjects() []bool {
	crowded := make([]bool, len(e.scene.Objects))
	e.eachComponent(func() {
		pile := map[int]bool{}
		for _, b := range e.component {
			if o := e.bodies[b].object; o != none {
				pile[o] = true
			}
		}
		for o := range pile {
			crowded[o] = crowded[o] || len(pile) > maxPile
		}
	})
	return crowded
}

func (e *Engine) holders(o int, direct []int) []int {
	holders := direct
	e.eachLink(o, func(k, other int) {
		l := &e.links[k]
		// A normal that points a little downward can still lift, by friction.
		steepest := math.Max(uprightSine, e.scene.Model.Friction*math.Abs(l.along.X))
		lifts := !l.isContact() || signed(other == l.b, l.along.Y) > -steepest
		if by := e.objectOf(other); by != none && lifts && e.free(l.other(other)) {
			holders = append(holders, by)
		}
	})
	slices.Sort(holders)
	return slices.Compact(holders)
}

// searchSets tries the subsets of the holders by rising size, except those that hold a set already found.
func (e *Engine) searchSets(o int, holders []int) ([][]int, error) {
	var found []uint
	var sets [][]int
	for size := range len(holders) + 1 {
		for kept := range uint(1) << len(holders) {
			if bits.OnesCount(kept) != size || slices.ContainsFunc(found, func(set uint) bool { return kept&set == set }) {
				continue
			}
			set, ok, err := e.suffices(o, holders, kept)
			if err != nil {
				return nil, err
			}
			if ok {
				found, sets = append(found, kept), append(sets, set)
			}
		}
	}
	return sets, nil
}

// suffices tries object o with those of its holders whose bits are set in kept, and returns them.
func (e *Engine) suffices(o int, holders []int, kept uint) (set []int, ok bool, err error) {
	set = []int{}
	for k, by := range holders {
		switch {
		case kept>>k&1 == 1:
			set = append(set, by)
		case by == Floor:
			e.liftedOff = o
			defer func() { e.liftedOff = none }()
		default:
			e.setAbsent(by, true)
			defer e.setAbsent(by, false)
		}
	}
	if len(set) == len(holders) {
		return set, true, nil
	}
	e.seeds = append(e.seeds[:0], e.parts.of(o)...)
	_, err = e.solveSeeds(&e.trial, acceleration)
	return set, err == nil && e.stays(o, &e.trial), err
}
