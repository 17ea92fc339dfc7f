// Package region works on sets of pixels, kept as runs: it finds their connected parts, their outlines and their centre lines.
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

// Grown returns the pixels within a distance of the region.
func (r Region) Grown(distance float64) Region {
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
	return slices.DeleteFunc(sets.Members(), func(set []int) bool { return len(set) == 0 })
}

// Parts returns the connected parts.
func (r Region) Parts() (parts []Region) {
	for _, set := range Connected(r, func(int, int) bool { return true }) {
		part := make(Region, len(set))
		for k, i := range set {
			part[k] = r[i]
		}
		parts = append(parts, part)
	}
	return parts
}
