package ontology

import (
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// checkPhysically verifies a verdict as a user could, from the scene and the certificate alone.
func checkPhysically(s *Scene, v Verdict) error {
	if v.Stable {
		return checkForces(s, v.Forces)
	}
	return checkMotion(s, v.Motion)
}

// checkForces sums the forces and torques on each rigid group that is not grounded.
func checkForces(s *Scene, forces []Force) error {
	groups := disjoint.New(len(s.Segments))
	for _, group := range s.Model.Rigid {
		for _, i := range group {
			groups.Join(group[0], i)
		}
	}
	for _, j := range s.Model.Joints {
		if isWeld(j) {
			groups.Join(j.A, j.B)
		}
	}
	net, torque := make([]movie.Point, len(s.Segments)), make([]float64, len(s.Segments))
	apply := func(i int, at, force movie.Point, couple float64) {
		if i != Floor {
			root := groups.Find(i)
			net[root] = net[root].Add(force)
			torque[root] += at.Sub(s.Segments[root].A).Cross(force) + couple
		}
	}
	longest := 0.0
	for i, g := range s.Segments {
		if g.Seen() {
			apply(i, g.At(0.5), movie.Point{Y: -g.Len()}, 0)
			longest = max(longest, g.Len())
		}
	}
	for _, f := range forces {
		if f.By == Floor && math.Abs(f.Vector.X) > s.Model.Friction*f.Vector.Y*(1+1e-9) {
			return fmt.Errorf("the floor's force %v leaves its cone", f.Vector)
		}
		apply(f.On, f.At, f.Vector, f.Torque)
		apply(f.By, f.At, f.Vector.Scale(-1), -f.Torque)
	}
	for _, i := range s.Model.Grounded {
		net[groups.Find(i)], torque[groups.Find(i)] = movie.Point{}, 0
	}
	for i := range net {
		if net[i].Len() > 1e-4*longest || math.Abs(torque[i]) > 1e-4*longest*longest {
			return fmt.Errorf("segment %d is left with the force %v and the torque %g", i, net[i], torque[i])
		}
	}
	return nil
}

// checkMotion demands that energy falls, that no segment stretches, and that nothing enters the floor.
func checkMotion(s *Scene, motion []Motion) error {
	energy := 0.0
	for i, g := range s.Segments {
		if !g.Seen() {
			continue
		}
		m := motion[i]
		energy += g.Len() * (m.A.Y + m.B.Y) / 2
		if m.B.Sub(m.A).Sub(g.B.Sub(g.A).Perp().Scale(m.Spin)).Len() > 1e-6 {
			return fmt.Errorf("segment %d is not rigid", i)
		}
		if !s.Ground.Absent && (g.A.Y == s.Ground.Level && m.A.Y < -1e-6 || g.B.Y == s.Ground.Level && m.B.Y < -1e-6) {
			return fmt.Errorf("segment %d sinks into the floor", i)
		}
	}
	if !(energy < 0) {
		return fmt.Errorf("the energy changes by %g", energy)
	}
	return nil
}
