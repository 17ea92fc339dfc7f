package imagine

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/movie"
)

// place puts the body on the grid. In a drawing, things that touch share a line, and on a grid they cannot share
// a cell, so the body is lifted and what lies on it is raised further. If there is still no room, things that
// only touch it give up the cells that it needs, and under a hypothesised model others are taken to be on another layer.
func (s *gridScene) place() error {
	s.fill(nil)
	beneath := s.start(movie.Point{}, cell{0, -2}).overlaps()
	loads := slices.DeleteFunc(s.start(movie.Point{}, shifts[0]).overlaps(), func(owner int) bool { return slices.Contains(beneath, owner) })
	if len(loads) > 0 {
		s.fill(loads)
	}
	crowding := s.fit()
	if crowding != nil && !s.isCrossed() {
		s.body = s.start(pares[0], shifts[0])
		for _, agent := range s.body.sensors {
			delete(s.grid.owners, agent.now.cell)
		}
		crowding = s.body.overlaps()
	}
	if crowding != nil && s.scene.Hypothesised {
		for i, owner := range s.owners {
			s.blocks[i] = s.blocks[i] && !slices.Contains(crowding, owner)
		}
		s.fill(loads)
		crowding = s.fit()
	}
	if crowding != nil {
		return fmt.Errorf("%s overlaps %s on a grid with cells of %.3g, so it has nowhere to start",
			s.name(s.object), strings.Join(s.names(crowding), " and "), s.size)
	}
	s.grid.bounds = s.grid.bounds.Union(s.body.bounds())
	return nil
}

// isCrossed reports whether some obstacle does more than touch the object.
func (s *gridScene) isCrossed() bool {
	for i, line := range s.scene.Segments {
		if s.blocks[i] && s.crossedBy(line) {
			return true
		}
	}
	return false
}

// fill lays out the obstacles. Those of the raised objects go a row above the lifted body, and more in a noisy movie.
func (s *gridScene) fill(raised []int) {
	s.grid = newGrid()
	if !s.scene.Ground.Absent {
		s.grid.floor = cellOf(s.toGrid(movie.Point{X: s.origin.X, Y: s.scene.Ground.Level})).y
	}
	for i, line := range s.scene.Segments {
		if !s.blocks[i] {
			continue
		}
		shift := movie.Point{}
		if slices.Contains(raised, s.owners[i]) {
			shift.Y = 2*lift.Y + math.Round(s.tolerance/s.size)
		}
		s.grid.trace(movie.Segment{A: s.toGrid(line.A).Add(shift), B: s.toGrid(line.B).Add(shift)}, s.owners[i])
	}
}

// The starts that are tried, in cells: shifts from the drawing, of which the first is the lift, and amounts
// to pare from each side of a body that fits snugly.
var (
	shifts = [...]cell{{0, 1}, {1, 1}, {-1, 1}, {0, 2}, {1, 2}, {-1, 2}, {0, 0}, {1, 0}, {-1, 0}, {2, 1}, {-2, 1}, {0, 3}, {0, -1}}
	pares  = [...]movie.Point{{}, {X: 1}, {X: 2}, {X: 1, Y: 1}, {X: 2, Y: 2}}
)

// fit looks for room near the drawing. If there is none, it returns what is in the way of the lifted body.
func (s *gridScene) fit() []int {
	for _, pare := range pares {
		for _, shift := range shifts {
			if s.body = s.start(pare, shift); s.body.overlaps() == nil {
				s.slack = (shift.point().Sub(lift).Len() + pare.Y) * s.size
				return nil
			}
		}
	}
	return s.start(pares[0], shifts[0]).overlaps()
}

// start returns the body, pared and shifted. Paring scales it about its centre, which keeps its balance.
func (s *gridScene) start(pare movie.Point, shift cell) *body {
	box, centre := movie.Bounds(s.lines), s.toGrid(s.centre)
	below, above := centre.Sub(s.toGrid(box.Min)), s.toGrid(box.Max).Sub(centre)
	const leastScale = 0.5
	shrink := func(pare, half float64) float64 { return max(1-pare/max(half, 1), leastScale) }
	sx, sy := shrink(pare.X, max(below.X, above.X)), shrink(pare.Y, max(below.Y, above.Y))
	corners, middle := slices.Clone(s.corners), centre.Add(shift.point())
	for i, corner := range corners {
		arm := corner.at.Sub(centre)
		corners[i].at = middle.Add(movie.Point{X: sx * arm.X, Y: sy * arm.Y})
	}
	return newBody(s.grid, corners, middle)
}
