package imagine

import (
	"cmp"
	"math"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// cell is a square of the grid, whose centre has these coordinates.
type cell struct{ x, y int }

// roundingSlack, in cells, keeps points that lie on the border of two cells in the same one, whatever their last bits.
const roundingSlack = 1e-9

func cellOf(p movie.Point) cell {
	return cell{int(math.Floor(p.X + 0.5 + roundingSlack)), int(math.Floor(p.Y + 0.5 + roundingSlack))}
}

func (c cell) add(d cell) cell    { return cell{c.x + d.x, c.y + d.y} }
func (c cell) point() movie.Point { return movie.Point{X: float64(c.x), Y: float64(c.y)} }

// grid is the workspace: the cells that things which stand still have filled.
type grid struct {
	// owners maps a filled cell to the object that fills it.
	owners map[cell]int
	// floor is the highest row that the floor fills.
	floor  int
	bounds movie.Box
}

const noFloor = math.MinInt

func newGrid() *grid {
	return &grid{owners: map[cell]int{}, floor: noFloor, bounds: movie.Bounds(nil)}
}

// at returns the object that fills a cell, which may be the [ontology.Floor].
// Lines have no thickness, so the bottom of a bin shares its row with the floor. It is the bin that is touched.
func (g *grid) at(c cell) (owner int, filled bool) {
	if owner, filled = g.owners[c]; !filled && c.y <= g.floor {
		return ontology.Floor, true
	}
	return owner, filled
}

// trace fills the cells under a line. Each shares a side with the next, so that nothing slips through at a corner.
func (g *grid) trace(line movie.Segment, owner int) {
	g.bounds = g.bounds.Union(movie.Bounds([]movie.Segment{line}))
	at, last := cellOf(line.A), cellOf(line.B)
	along := line.B.Sub(line.A)
	astray := func(c cell) float64 { return math.Abs(along.Cross(c.point().Sub(line.A))) }
	g.owners[at] = owner
	for at != last {
		across, up := at.add(cell{cmp.Compare(last.x, at.x), 0}), at.add(cell{0, cmp.Compare(last.y, at.y)})
		if up == at || across != at && astray(across) <= astray(up) {
			at = across
		} else {
			at = up
		}
		g.owners[at] = owner
	}
}

// leftBehind reports whether a body that goes on in a direction can meet nothing more.
func (g *grid) leftBehind(body movie.Box, direction cell) bool {
	if direction.y < 0 && g.floor != noFloor {
		return false
	}
	return direction.x > 0 && body.Min.X > g.bounds.Max.X+1 || direction.x < 0 && body.Max.X < g.bounds.Min.X-1 ||
		direction.y > 0 && body.Min.Y > g.bounds.Max.Y+1 || direction.y < 0 && body.Max.Y < g.bounds.Min.Y-1
}
