package chance

import (
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
)

// fate is what becomes of an object in one sample. Each implies those before it, but for the first.
type fate uint8

const (
	stayed fate = iota
	moved
	fell
)

// apart reports whether two poses of a body are different places: some corner is further off than its tolerance.
func (b *body) apart(one, other planar.Pose) bool {
	return slices.ContainsFunc(b.corners, func(corner movie.Point) bool {
		return one.Centre.Add(corner.Rotate(one.Angle)).Sub(other.Centre.Add(corner.Rotate(other.Angle))).Len() > b.tolerance
	})
}

// noteDisplaced marks the bodies that are now out of their places.
func (p *player) noteDisplaced() {
	for b := range p.bodies {
		p.displaced[b] = p.displaced[b] || p.bodies[b].apart(p.starts[b], p.world.Bodies[b].Pose)
	}
}

// fates reads the end of a sample. An object fares as the worst of its bodies.
func (p *player) fates() []fate {
	fates, fallen := make([]fate, len(p.scene.Objects)), p.fallen()
	for b, body := range p.bodies {
		switch {
		case body.object < 0:
		case fallen[b]:
			fates[body.object] = fell
		case p.displaced[b]:
			fates[body.object] = max(fates[body.object], moved)
		}
	}
	return fates
}

// fallen finds the bodies that have come down on the floor, or on the heap of others that have.
// Where there is no floor, they are those that have dropped past everything.
func (p *player) fallen() []bool {
	floor := len(p.bodies)
	lyingOn := make([][]int, floor+1)
	p.world.EachTouch(func(a, b int, normal movie.Point) {
		if normal.Y < 0 {
			a, b, normal = b, a, normal.Scale(-1)
		}
		if b == floor || normal.Y > bearingSine && !p.staysOn(a, b) {
			lyingOn[b] = append(lyingOn[b], a)
		}
	})
	fallen := make([]bool, floor)
	for heap := []int{floor}; len(heap) > 0; heap = heap[1:] {
		for _, b := range lyingOn[heap[0]] {
			if p.displaced[b] && !p.bodies[b].onFloor && !fallen[b] {
				fallen[b], heap = true, append(heap, b)
			}
		}
	}
	for b := range fallen {
		fallen[b] = fallen[b] || p.world.Bodies[b].Motion == planar.Absent
	}
	return fallen
}

// staysOn reports whether a body is still where it was on another, wherever that has gone.
func (p *player) staysOn(rider, mount int) bool {
	from, to := p.starts[mount], p.world.Bodies[mount].Pose
	turn := to.Angle - from.Angle
	seat := planar.Pose{Centre: to.Centre.Add(p.starts[rider].Centre.Sub(from.Centre).Rotate(turn)), Angle: p.starts[rider].Angle + turn}
	return !p.bodies[rider].apart(seat, p.world.Bodies[rider].Pose)
}
