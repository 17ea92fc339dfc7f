package ontology

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// checkPhysically verifies a verdict as a user could, from the scene and the certificate alone.
func checkPhysically(s *Scene, v Verdict) error {
	if v.Stable {
		return cmp.Or(checkForces(s, v.Forces, false), checkCornerCases(s, v.Cases))
	}
	return checkMotion(s, v.Motion)
}

// weightsOf returns the weight of each segment.
func weightsOf(s *Scene) []float64 {
	weights := make([]float64, len(s.Segments))
	for i, g := range s.Segments {
		if g.Seen() {
			weights[i] = g.Len()
		}
	}
	for o, mass := range s.Masses {
		length := 0.0
		for _, i := range s.Objects[o].Segments {
			length += weights[i]
		}
		for _, i := range s.Objects[o].Segments {
			weights[i] *= cmp.Or(mass, length) / length
		}
	}
	return weights
}

// checkForces sums the forces and torques on each rigid group that is not grounded, or only on those that the forces touch.
func checkForces(s *Scene, forces []Force, touchedOnly bool) error {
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
	longest, heaviest, weights := 0.0, 0.0, weightsOf(s)
	for i, g := range s.Segments {
		if g.Seen() {
			apply(i, g.At(0.5), movie.Point{Y: -weights[i]}, 0)
			longest, heaviest = max(longest, g.Len()), max(heaviest, weights[i])
		}
	}
	touched := map[int]bool{}
	for _, f := range forces {
		if touched[groups.Find(f.On)] = true; f.By != Floor {
			touched[groups.Find(f.By)] = true
		}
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
		if touchedOnly && !touched[i] {
			continue
		}
		if net[i].Len() > 1e-4*heaviest || math.Abs(torque[i]) > 1e-4*heaviest*longest {
			return fmt.Errorf("segment %d is left with the force %v and the torque %g", i, net[i], torque[i])
		}
	}
	return nil
}

// checkCornerCases demands that each case balances, with the force at each face in that face's friction cone, and that none is missing.
func checkCornerCases(s *Scene, cases []Case) error {
	piles := map[int][][]Face{}
	for _, c := range cases {
		piles[c.Pile] = append(piles[c.Pile], c.Faces)
		if err := checkForces(s, c.Forces, true); err != nil {
			return err
		}
		for _, face := range c.Faces {
			if !slices.ContainsFunc(c.Forces, func(f Force) bool {
				v := f.Vector.Scale(signed(f.On == face.On, 1))
				return f.At == face.At && f.On+f.By == face.On+face.By && math.Abs(v.Cross(face.Normal)) <= (s.Model.Friction+1e-9)*v.Dot(face.Normal)
			}) {
				return fmt.Errorf("no force lies in the cone of %v", face)
			}
		}
	}
	for pile, assumptions := range piles {
		if !exhaustive(s, assumptions) {
			return fmt.Errorf("pile %d lacks a case: %v", pile, assumptions)
		}
	}
	return nil
}

// exhaustive reports whether every choice of one of two faces at each place agrees with one of the lists.
func exhaustive(s *Scene, lists [][]Face) bool {
	if len(lists) == 0 || slices.ContainsFunc(lists, func(faces []Face) bool { return len(faces) == 0 }) {
		return len(lists) > 0
	}
	owner := func(i int) int {
		return slices.IndexFunc(s.Objects, func(o movie.Object) bool { return slices.Contains(o.Segments, i) })
	}
	split := lists[0][0]
	var same, other [][]Face
	for _, faces := range lists {
		i := slices.IndexFunc(faces, func(f Face) bool {
			return f.At == split.At && owner(f.On) == owner(split.On) && owner(f.By) == owner(split.By)
		})
		switch {
		case i < 0:
			same, other = append(same, faces), append(other, faces)
		case faces[i] == split:
			same = append(same, slices.Delete(slices.Clone(faces), i, i+1))
		default:
			other = append(other, slices.Delete(slices.Clone(faces), i, i+1))
		}
	}
	return exhaustive(s, same) && exhaustive(s, other)
}

// checkMotion demands that energy falls, that no segment stretches, and that nothing enters the floor.
func checkMotion(s *Scene, motion []Motion) error {
	energy, weights := 0.0, weightsOf(s)
	for i, g := range s.Segments {
		if !g.Seen() {
			continue
		}
		m := motion[i]
		energy += weights[i] * (m.A.Y + m.B.Y) / 2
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
