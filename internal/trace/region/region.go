// Package region works on sets of pixels, kept as runs: it finds their connected components, their outlines and their centre lines.
// Pixel (x, y) covers the square from (x, y) to (x+1, y+1), and y points down.
package region

import (
	"cmp"
	"image"
	"math"
	"slices"
	"sort"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// Run is the pixels of row Y from X0 up to, but not including, X1.
type Run struct{ Y, X0, X1 int16 }

// Region is a set of pixels. Its runs are in reading order, and none overlaps another.
type Region []Run

// Area counts the pixels.
func (r Region) Area() (area int) {
	for _, run := range r {
		area += int(run.X1 - run.X0)
	}
	return area
}

// Bounds returns the smallest rectangle around a region that is not empty.
func (r Region) Bounds() image.Rectangle {
	left, right := r[0].X0, r[0].X1
	for _, run := range r {
		left, right = min(left, run.X0), max(right, run.X1)
	}
	return image.Rect(int(left), int(r[0].Y), int(right), int(r[len(r)-1].Y)+1)
}

// Centre returns the centre of mass.
func (r Region) Centre() movie.Point {
	var sum movie.Point
	for _, run := range r {
		sum = sum.Add(movie.Point{X: (float64(run.X0) + float64(run.X1)) / 2, Y: float64(run.Y) + 0.5}.Scale(float64(run.X1 - run.X0)))
	}
	return sum.Scale(1 / float64(r.Area()))
}

// Has reports whether a pixel is in the region.
func (r Region) Has(x, y int) bool {
	i := sort.Search(len(r), func(i int) bool { return int(r[i].Y) > y || int(r[i].Y) == y && int(r[i].X1) > x })
	return i < len(r) && int(r[i].Y) == y && int(r[i].X0) <= x
}

// Near reports whether a pixel of the region is within a distance of a pixel.
func (r Region) Near(p image.Point, distance float64) bool {
	reach := int(distance)
	for i := sort.Search(len(r), func(i int) bool { return int(r[i].Y) >= p.Y-reach }); i < len(r) && int(r[i].Y) <= p.Y+reach; i++ {
		dx, dy := max(int(r[i].X0)-p.X, p.X+1-int(r[i].X1), 0), int(r[i].Y)-p.Y
		if float64(dx*dx+dy*dy) <= distance*distance {
			return true
		}
	}
	return false
}

// Inside returns the pixels whose middles lie inside closed loops of edges, by the even-odd rule.
func Inside(edges []movie.Segment) (r Region) {
	box := movie.Bounds(edges)
	var crossings []float64
	for y := math.Floor(box.Min.Y) + 0.5; y < box.Max.Y; y++ {
		crossings = crossings[:0]
		for _, e := range edges {
			if (e.A.Y > y) != (e.B.Y > y) {
				crossings = append(crossings, math.Round(e.At((y-e.A.Y)/(e.B.Y-e.A.Y)).X))
			}
		}
		slices.Sort(crossings)
		for i := 1; i < len(crossings); i += 2 {
			if crossings[i-1] < crossings[i] {
				r = append(r, Run{int16(math.Floor(y)), int16(crossings[i-1]), int16(crossings[i])})
			}
		}
	}
	return r
}

// Of returns the region that runs in any order cover. It reuses their memory.
func Of(runs []Run) Region {
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(int(a.Y)-int(b.Y), int(a.X0)-int(b.X0)) })
	r := runs[:0]
	for _, run := range runs {
		if last := len(r) - 1; last >= 0 && r[last].Y == run.Y && r[last].X1 >= run.X0 {
			r[last].X1 = max(r[last].X1, run.X1)
		} else {
			r = append(r, run)
		}
	}
	return r
}

// Dilated returns the pixels within a distance of the region.
func (r Region) Dilated(distance float64) Region {
	reach := int(distance)
	runs := make([]Run, 0, len(r)*(2*reach+1))
	for dy := -reach; dy <= reach; dy++ {
		dx := int16(math.Sqrt(distance*distance - float64(dy*dy)))
		for _, run := range r {
			runs = append(runs, Run{run.Y + int16(dy), run.X0 - dx, run.X1 + dx})
		}
	}
	return slices.Clone(Of(runs))
}

// Without returns the pixels that are not in another region.
func (r Region) Without(other Region) Region {
	rest := make(Region, 0, len(r))
	for _, run := range r {
		for len(other) > 0 && (other[0].Y < run.Y || other[0].Y == run.Y && other[0].X1 <= run.X0) {
			other = other[1:]
		}
		for _, cut := range other {
			if cut.Y != run.Y || cut.X0 >= run.X1 {
				break
			}
			if cut.X0 > run.X0 {
				rest = append(rest, Run{run.Y, run.X0, cut.X0})
			}
			run.X0 = cut.X1
		}
		if run.X0 < run.X1 {
			rest = append(rest, run)
		}
	}
	return rest
}

// Bridge returns a line of pixels across the narrowest gap between two regions.
func (r Region) Bridge(other Region) (line []Run) {
	var from, to image.Point
	least := math.MaxInt
	for _, a := range r {
		for _, b := range other {
			x := min(max(b.X0, a.X0), a.X1-1)
			p, q := image.Pt(int(x), int(a.Y)), image.Pt(int(min(max(x, b.X0), b.X1-1)), int(b.Y))
			if d := q.Sub(p); d.X*d.X+d.Y*d.Y < least {
				from, to, least = p, q, d.X*d.X+d.Y*d.Y
			}
		}
	}
	steps := int(math.Sqrt(float64(least))) + 1
	for i := range steps + 1 {
		p := from.Add(to.Sub(from).Mul(i).Div(steps))
		line = append(line, Run{int16(p.Y), int16(p.X - 1), int16(p.X + 2)})
	}
	return line
}

// Connected divides runs that are in reading order into sets that hang together, by sides or corners.
// Two runs that touch are joined only if alike, given their indices, says so.
func Connected(runs []Run, alike func(i, j int) bool) [][]int {
	sets, above := disjoint.New(len(runs)), 0
	for i, run := range runs {
		if i > 0 && runs[i-1].Y == run.Y && runs[i-1].X1 == run.X0 && alike(i-1, i) {
			sets.Join(i-1, i)
		}
		for runs[above].Y < run.Y-1 || runs[above].Y < run.Y && runs[above].X1 < run.X0 {
			above++
		}
		for j := above; runs[j].Y < run.Y && runs[j].X0 <= run.X1; j++ {
			if alike(j, i) {
				sets.Join(j, i)
			}
		}
	}
	return sets.List()
}

// Components returns the connected components.
func (r Region) Components() (parts []Region) {
	for _, set := range Connected(r, func(int, int) bool { return true }) {
		part := make(Region, len(set))
		for k, i := range set {
			part[k] = r[i]
		}
		parts = append(parts, part)
	}
	return parts
}
