package picture

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// contours gives outlines, whose corners differ from frame to frame, one number of points. Each corner has a point, and
// each point moves as little as that allows, so the tip of a finger stays the same point.
func contours(outlines [][]movie.Point) []movie.Frame {
	const fewest, most = 12, 96
	size := fewest
	for _, corners := range outlines {
		size = max(size, min(len(corners)*3/2, most))
	}
	frames := make([]movie.Frame, len(outlines))
	var contour []movie.Point
	for t, corners := range outlines {
		switch {
		case len(corners) < 3:
		case t > 0 && slices.Equal(corners, outlines[t-1]):
			frames[t] = frames[t-1]
		default:
			corners = simplified(corners, size*3/4)
			if contour == nil {
				contour = divided(corners, size)
			} else {
				contour = rematch(carried(contour, corners), corners)
			}
			for i, p := range contour {
				frames[t] = append(frames[t], movie.Segment{A: p, B: contour[(i+1)%size]})
			}
		}
	}
	return frames
}

// simplified drops the corners that cut off least, until few enough are left.
func simplified(corners []movie.Point, most int) []movie.Point {
	corners = slices.Clone(corners)
	for n := len(corners); n > most; n-- {
		slightest, least := 0, math.Inf(1)
		for i, p := range corners {
			if area := math.Abs(corners[(i+n-1)%n].Sub(p).Cross(corners[(i+1)%n].Sub(p))); area < least {
				slightest, least = i, area
			}
		}
		corners = slices.Delete(corners, slightest, slightest+1)
	}
	return corners
}

// divided halves a loop's longest edge until it has a number of points.
func divided(corners []movie.Point, size int) []movie.Point {
	contour := slices.Clone(corners)
	for n := len(contour); n < size; n++ {
		longest, most := 0, 0.0
		for i, p := range contour {
			if length := contour[(i+1)%n].Sub(p).Len(); length > most {
				longest, most = i, length
			}
		}
		contour = slices.Insert(contour, longest+1, contour[longest].Add(contour[(longest+1)%n]).Scale(0.5))
	}
	return contour
}

// carried moves a contour as far as the middle of its line has gone in becoming an outline.
func carried(contour, corners []movie.Point) []movie.Point {
	middle := func(loop []movie.Point) (sum movie.Point) {
		for _, e := range edgesOf([][]movie.Point{loop}) {
			sum = sum.Add(e.At(0.5).Scale(e.Len()))
		}
		return sum.Scale(1 / lengthOf(loop))
	}
	edges := edgesOf([][]movie.Point{corners})
	misfit := func(shift movie.Point) (sum float64) {
		for _, p := range contour {
			sum += geom.DistanceTo(edges, p.Add(shift))
		}
		return sum
	}
	shift := middle(corners).Sub(middle(contour))
	if misfit(movie.Point{}) < misfit(shift) { // only a limb has moved
		return contour
	}
	moved := make([]movie.Point, len(contour))
	for i, p := range contour {
		moved[i] = p.Add(shift)
	}
	return moved
}

// site is a place on an outline that a point of a contour may take. A corner must be taken.
type site struct {
	at     movie.Point
	corner bool
}

// rematch puts a contour's points on an outline in their order, with the least sum of squared moves, by dynamic programming.
func rematch(contour, corners []movie.Point) []movie.Point {
	const sitesPerPoint = 4
	var sites []site
	spacing := lengthOf(corners) / float64(sitesPerPoint*len(contour))
	for _, e := range edgesOf([][]movie.Point{corners}) {
		for i, n := 0.0, math.Ceil(e.Len()/spacing); i < n; i++ {
			sites = append(sites, site{e.At(i / n), i == 0})
		}
	}
	move := func(p, q movie.Point) float64 { return p.Sub(q).Dot(p.Sub(q)) }

	// 1. Begin with the point that is nearest to a corner.
	var first, start int
	for k, s := range sites {
		for i := 0; s.corner && i < len(contour); i++ {
			if move(contour[i], s.at) < move(contour[first], sites[start].at) {
				first, start = i, k
			}
		}
	}
	sites = slices.Concat(sites[start:], sites[:start+1])

	// 2. cost[k] is the least for the points so far, with the last of them in site k. Going round, the first point ends in the last site.
	cost, from := slices.Repeat([]float64{math.Inf(1)}, len(sites)), make([][]int, len(contour)+1)
	cost[0] = 0
	for i := 1; i <= len(contour); i++ {
		from[i] = make([]int, len(sites))
		best, least := 0, math.Inf(1)
		for k, s := range sites {
			before := cost[k]
			cost[k], from[i][k] = least+move(contour[(first+i)%len(contour)], s.at), best
			if s.corner || before < least {
				best, least = k, before
			}
		}
	}

	// 3. Read the sites back.
	matched := make([]movie.Point, len(contour))
	for i, k := len(contour), len(sites)-1; i > 0; i, k = i-1, from[i][k] {
		matched[(first+i)%len(contour)] = sites[k].at
	}
	return matched
}
