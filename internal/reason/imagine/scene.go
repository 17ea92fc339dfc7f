package imagine

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

const (
	// cellsAcross is the default length of the object's diagonal, in cells.
	cellsAcross = 100
	// fewestAcross is the coarsest grid that noise can force, and leastAcross the coarsest that a user can.
	fewestAcross, leastAcross = 12, 2

	// Limits on the size of a grid, in cells.
	maxOutline = 100_000
	maxFilled  = 4_000_000
	maxReach   = 1e9
	// maxLines is the most segments that the moving object may have.
	maxLines = 2000
)

// lift is how far the body is raised on the grid. Lines have no thickness and cells do, so a thing that is drawn
// on a line belongs in the row above it.
var lift = movie.Point{Y: 1}

// gridScene is a scene laid on a grid.
type gridScene struct {
	scene     *ontology.Scene
	object    int
	tolerance float64
	// lines is the object as it is drawn, and centre its centre of mass.
	lines  []movie.Segment
	centre movie.Point
	// origin is the middle of cell (0, 0), and size the side of a cell. The grid is laid from the object, so that
	// moving the whole scene changes nothing.
	origin movie.Point
	size   float64
	// owners gives each segment's object, and blocks says whether the segment is an obstacle.
	owners []int
	blocks []bool

	// corners is the outline, in cells.
	corners []vertex
	grid    *grid
	body    *body
	// slack is how far the body had to be shifted or pared to find room, beyond the lift.
	slack float64
}

// unowned is the owner of a segment that belongs to no object.
const unowned = ontology.Floor - 1

func (s *gridScene) toGrid(p movie.Point) movie.Point { return p.Sub(s.origin).Scale(1 / s.size) }

// toScene returns the place in the drawing of a point of the body.
func (s *gridScene) toScene(p movie.Point) movie.Point {
	return p.Sub(lift).Scale(s.size).Add(s.origin)
}

func (s *gridScene) name(owner int) string {
	switch owner {
	case ontology.Floor:
		return movie.GroundName
	case unowned:
		return "a loose line"
	}
	return s.scene.Objects[owner].Name
}

func (s *gridScene) names(owners []int) []string { return lists.Map(owners, s.name) }

func newGridScene(scene *ontology.Scene, object int, size float64) (*gridScene, error) {
	s := &gridScene{scene: scene, object: object, owners: slices.Repeat([]int{unowned}, len(scene.Segments))}
	for i, o := range scene.Objects {
		for _, segment := range o.Segments {
			s.owners[segment] = i
		}
	}
	if s.tolerance = scene.Tolerance; s.tolerance == 0 {
		s.tolerance = ontology.DefaultTolerance(scene.Segments)
	}
	mass := 0.0
	for _, i := range scene.Objects[object].Segments {
		if line := scene.Segments[i]; line.Seen() && line.Len() > 0 {
			s.lines, mass = append(s.lines, line), mass+line.Len()
			s.centre = s.centre.Add(line.At(0.5).Scale(line.Len()))
		}
	}
	if len(s.lines) == 0 {
		return nil, fmt.Errorf("%s cannot be seen in this frame", s.name(object))
	}
	if len(s.lines) > maxLines {
		return nil, fmt.Errorf("%s has %d segments; the limit is %d", s.name(object), len(s.lines), maxLines)
	}
	s.centre = s.centre.Scale(1 / mass)
	s.findObstacles()
	if err := s.chooseCell(size, mass); err != nil {
		return nil, err
	}
	lines := make([]movie.Segment, len(s.lines))
	for i, line := range s.lines {
		lines[i] = movie.Segment{A: s.toGrid(line.A), B: s.toGrid(line.B)}
	}
	s.corners = ring(lines)
	return s, s.place()
}

// findObstacles follows a given model's layers. A hypothesised model knows only of things that touch,
// so there everything is an obstacle unless the picture shows it in front of the object or behind it.
func (s *gridScene) findObstacles() {
	s.blocks = make([]bool, len(s.owners))
	mine := func(segment int) bool { return s.owners[segment] == s.object }
	if s.scene.Hypothesised {
		crossing := map[int]bool{s.object: true}
		for i, line := range s.scene.Segments {
			if s.crossedBy(line) {
				crossing[s.owners[i]] = true
			}
		}
		for i := range s.blocks {
			s.blocks[i] = !crossing[s.owners[i]]
		}
	}
	for _, layer := range s.scene.Model.Layers {
		if slices.ContainsFunc(layer, mine) {
			for _, i := range layer {
				s.blocks[i] = !mine(i)
			}
		}
	}
	for i, line := range s.scene.Segments {
		s.blocks[i] = s.blocks[i] && line.Seen()
	}
}

// crossedBy reports whether a line and one of the object's each reach past the other by more than the tolerance.
func (s *gridScene) crossedBy(line movie.Segment) bool {
	beyond := func(a, b movie.Segment) bool {
		return min(b.Closest(a.A).Sub(a.A).Len(), b.Closest(a.B).Sub(a.B).Len()) > s.tolerance
	}
	return slices.ContainsFunc(s.lines, func(own movie.Segment) bool {
		_, meet := own.Intersection(line)
		return meet && beyond(own, line) && beyond(line, own)
	})
}

func (s *gridScene) chooseCell(size, outline float64) error {
	box := movie.Bounds(s.lines)
	s.origin = movie.Point{X: s.centre.X, Y: box.Min.Y}
	diagonal := box.Max.Sub(box.Min).Len()
	filled, reach := 0.0, diagonal
	if !s.scene.Ground.Absent {
		reach = max(reach, math.Abs(s.scene.Ground.Level-s.origin.Y))
	}
	for i, line := range s.scene.Segments {
		if s.blocks[i] {
			filled += math.Abs(line.B.X-line.A.X) + math.Abs(line.B.Y-line.A.Y)
			reach = max(reach, line.A.Sub(s.origin).Len(), line.B.Sub(s.origin).Len())
		}
	}
	finest := max(outline/maxOutline, filled/maxFilled, reach/maxReach)
	if s.size = size; size == 0 {
		s.size = max(diagonal/cellsAcross, min(s.tolerance, diagonal/fewestAcross), finest)
	}
	switch {
	case !(finest <= diagonal/leastAcross):
		return fmt.Errorf("%s is too small beside the rest of the scene to share a grid with it", s.name(s.object))
	case s.size < finest:
		const roundedUp = 1.1 // so that the two digits which are printed are enough
		return fmt.Errorf("a cell of %g makes too large a grid; the least for this scene is about %.2g", s.size, finest*roundedUp)
	case s.size > diagonal/leastAcross:
		return fmt.Errorf("a cell of %g is too coarse for %s, which is %.3g across", s.size, s.name(s.object), diagonal)
	}
	return nil
}
